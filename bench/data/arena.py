"""Three models' judgements of Chatbot Arena's battles among 20 systems."""

from collections.abc import Iterator
from pathlib import Path

from bench.data.reading import read_json_lines
from bench.run import Row

_JUDGES = {"gpt-4": "gpt-4-0125-preview", "claude-3-opus": "claude-3-opus-20240229", "gpt-3.5": "gpt-3.5-turbo"}
_CANDIDATE_OF = {"model_a": "A", "model_b": "B", "tie": "tie", "tie (bothbad)": "tie"}


def rows(clone: Path) -> Iterator[Row]:
    """Yield a row for each battle. The outcome is the vote of the Arena's user."""
    winners = {
        judge: {battle["num"]: battle["winner"] for battle in read_json_lines(clone / f"data/{file}.json")}
        for judge, file in _JUDGES.items()
    }
    for battle in read_json_lines(clone / "data/human.json"):
        yield {
            "id": f"n{battle['num']}",
            "candidates": ["A", "B", "tie"],
            "authors": {"A": battle["model_a"], "B": battle["model_b"]},
            "gold": _CANDIDATE_OF[battle["winner"]],
            "votes": {judge: _CANDIDATE_OF[own[battle["num"]]] for judge, own in winners.items()},
        }
