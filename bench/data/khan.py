"""Fifteen models' verdicts on pupils' short answers, given with no rubric."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bench.data.reading import PASS_OR_FAIL, read_csv
from bench.run import Row

_VERDICT_OF = {"1": "pass", "0": "fail", "NA": None}


def rows(clone: Path) -> Iterator[Row]:
    """Yield a row for each answer. A vote is a model's first run of three, and the outcome three people's majority."""
    folder, votes = clone / "data/raw", defaultdict(dict)
    for file in ("llm_labels.csv", "llm_labels_new_models.csv"):
        for vote in read_csv(folder / file):
            if vote["rubric_type"] == "Empty":
                votes[vote["response_id"]][vote["model_name"].lower().replace(" ", "-")] = _VERDICT_OF[vote["llm_1"]]
    for answer in sorted(read_csv(folder / "human_labels.csv"), key=lambda answer: answer["response_id"]):
        yield {
            "id": f"r{answer['response_id']}",
            "topic": answer["domain"].lower(),
            "candidates": PASS_OR_FAIL,
            "gold": _VERDICT_OF[answer["human_avg"]],
            "votes": dict(sorted(votes[answer["response_id"]].items())),
        }
