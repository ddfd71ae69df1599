"""Three judges' verdicts on twelve systems' answers to 301 of the Natural Questions."""

import re
import string
from collections.abc import Iterator
from pathlib import Path

from bench.data.reading import PASS_OR_FAIL, find_files, read_csv, read_json_lines
from bench.run import Row

_VERDICT_OF = {"Yes": "pass", "No": "fail"}


class _Verdicts:
    """One judge's verdicts. The source judges each distinct answer once, so systems that gave one answer share it."""

    def __init__(self, lines: list[dict[str, str]]) -> None:
        self._verdicts = {}
        for line in lines:
            if verdict := _VERDICT_OF.get(line["Acceptable?"]):
                for spelling in enumerate(_spellings(line["Model answer"])):
                    self._verdicts.setdefault((line["Question"], spelling), verdict)

    def on(self, question: str, answer: str) -> str | None:
        """Return the verdict on the judged answer that is spelt most like this one, or None if there is none."""
        found = (self._verdicts.get((question, spelling)) for spelling in enumerate(_spellings(answer)))
        return next(filter(None, found), None)


def rows(clone: Path) -> Iterator[Row]:
    """Yield a row for each system's answer that the annotators judged."""
    folder = clone / "data"
    annotations = read_csv(folder / "NQ301_human.tsv", "\t")
    people, numbers = _Verdicts(annotations), {line["Question"]: line["id"] for line in annotations}
    davinci = _with_missing_tab(read_csv(folder / "NQ301_text-davinci-003.tsv", "\t"), numbers)
    judges = {
        "gpt-4": _Verdicts(read_csv(folder / "NQ301_gpt-4.tsv", "\t")),
        "bem": _Verdicts(read_csv(folder / "NQ301_BEM.tsv", "\t")),
        "text-davinci-003": _Verdicts(list(davinci)),
    }
    for file in find_files(folder, "model_outputs/*.jsonl"):
        system = file.stem.partition("_")[2]
        for output in read_json_lines(file):
            question, answer = output["question"], output["prediction"]
            answer = answer[0] if isinstance(answer, list) else answer
            if outcome := people.on(question, answer):
                yield {
                    "id": f"q{numbers[question]}-{system}",
                    "system": system,
                    "group": f"q{numbers[question]}",
                    "candidates": PASS_OR_FAIL,
                    "gold": outcome,
                    "votes": {judge: verdicts.on(question, answer) for judge, verdicts in judges.items()},
                }


def _with_missing_tab(lines: list[dict[str, str]], numbers: dict[str, str]) -> Iterator[dict[str, str]]:
    """Mend the lines of a file that has no tab between question and answer. `numbers` gives each question's id."""
    questions = {number: question for question, number in numbers.items()}
    for line in lines:
        question = questions[line["id"]]
        answer = line["Question"].removeprefix(question)
        yield {"Question": question, "Model answer": answer, "Acceptable?": line["Model answer"]}


def _spellings(answer: str) -> tuple[str, str, str]:
    """Return the answer as written, in lower case, and as SQuAD compares answers: without punctuation or articles."""
    bare = answer.lower().translate(str.maketrans("", "", string.punctuation))
    return answer, answer.lower(), " ".join(re.sub(r"\b(a|an|the)\b", " ", bare).split())
