"""The probabilities that eleven models wrote for the options of LSAT questions."""

from collections.abc import Iterator
from pathlib import Path

from bench.data.reading import find_files, read_csv
from bench.run import Row

_LETTERS = list("ABCDE")


def rows(clone: Path) -> Iterator[Row]:
    """Yield a row for each question. A model with no reply, or with no usable probabilities, has a failed seat."""
    replies = {
        file.parent.name: {reply["Question ID"]: reply for reply in read_csv(file)}
        for file in find_files(clone, "Parsed Results/*/*/lsat_ar_test_*.csv")
    }
    for question in read_csv(clone / "Formatted Benchmarks/lsat_ar_test_formatted.csv"):
        number = question["Question ID"]
        votes = {model: _distribution(own.get(number, {})) for model, own in replies.items()}
        item = {"id": f"lsat_ar-{number}", "topic": "lsat_ar"}
        yield item | {"candidates": _LETTERS, "gold": question["Correct Answer Letter"], "votes": votes}


def _distribution(reply: dict[str, str]) -> dict[str, float] | None:
    """Return the reply's probabilities, scaled to sum to 1; None if the source could not read them or all are 0."""
    if reply.get("coerce") != "True" or not all(reply[letter] for letter in _LETTERS):
        return None
    stated = {letter: float(reply[letter]) for letter in _LETTERS}
    total = sum(stated.values())
    return {letter: round(share / total, 4) for letter, share in stated.items()} if total > 0 else None
