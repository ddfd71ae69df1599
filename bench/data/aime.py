"""Repeated samples of eleven models' answers to the AIME problems of 2024 and 2025."""

from collections.abc import Iterator
from pathlib import Path

from bench.data.reading import find_files, read_json_lines
from bench.run import Row

_MOST_SAMPLES = 40
_NO_ANSWER = "", "unextractable"


def rows(clone: Path) -> Iterator[Row]:
    """Yield a row for each problem and model, with its first 40 samples. A sample with no answer is null."""
    for file in find_files(clone, "boinf/jsonl/analysis_aime*.jsonl"):
        _, year, model = file.stem.split("_", 2)
        for problem in read_json_lines(file):
            samples = [None if text in _NO_ANSWER else text for text, _ in problem["all_answers"][:_MOST_SAMPLES]]
            yield {"id": f"{year}-{problem['problem_num']}/{model}", "gold": problem["gold_answer"], "samples": samples}
