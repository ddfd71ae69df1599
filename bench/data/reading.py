"""What the converters share: reading the publishers' files, and turning grades into verdicts."""

import csv
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from bench.run import Row

PASS_OR_FAIL = ["pass", "fail"]


def read_csv(file: Path, delimiter: str = ",") -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter=delimiter))


def read_json_lines(file: Path) -> list[Any]:
    return [json.loads(line) for line in file.read_bytes().splitlines() if line.strip()]


def find_files(folder: Path, pattern: str) -> list[Path]:
    """Return the files under the folder that match the pattern, sorted. Raise `FileNotFoundError` if none does."""
    if files := sorted(folder.glob(pattern)):
        return files
    raise FileNotFoundError(2, "No such file", str(folder / pattern))


def grades_as_verdicts(rows: Iterable[Row], criterion: str, pass_mark: float) -> Iterator[Row]:
    """Yield the labelled rows of one criterion, with each grade replaced by `pass` from the pass mark up, or `fail`."""

    def verdict(grade: float | None) -> str | None:
        return None if grade is None else "pass" if grade >= pass_mark else "fail"

    for row in rows:
        if row["criterion"] == criterion and row["gold"] is not None:
            item = {name: row[name] for name in ("id", "system", "group")}
            votes = {judge: verdict(grade) for judge, grade in row["votes"].items()}
            yield item | {"candidates": PASS_OR_FAIL, "gold": verdict(row["gold"]), "votes": votes}
