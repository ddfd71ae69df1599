"""Crowd workers' judgements of whether one sentence entails another."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bench.data.reading import read_csv
from bench.run import Row


def rows(clone: Path) -> Iterator[Row]:
    """Yield a row for each pair of sentences, with the votes of only the workers who saw it."""
    folder, votes = clone / "data/SpectralMethodsMeetEM/rte", defaultdict(dict)
    for vote in read_csv(folder / "label.csv"):
        votes[vote["item"]][f"w{vote['worker']}"] = vote["label"]
    for key in read_csv(folder / "truth.csv"):
        item = {"id": f"rte-{key['item']}", "topic": "rte"}
        yield item | {"candidates": ["0", "1"], "gold": key["truth"], "votes": votes[key["item"]]}
