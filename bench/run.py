"""What every benchmark is given: its size, its data, and a way to print figures against their targets."""

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

import typer

T = TypeVar("T")
Row = dict[str, Any]
"""One line of a recorded-votes file."""

TINY_ROWS = 300


@dataclass
class Run:
    """One run of a benchmark."""

    is_tiny: bool = False
    data: Path | None = None
    only: tuple[str, ...] = ()
    """The words of `--only`, for a benchmark that can be narrowed to some of its parts."""
    prices: Path | None = None
    """The file of `--prices`, for a benchmark that would otherwise use the assumed prices."""
    has_missed_a_target: bool = False

    def size(self, full: T, *, tiny: T) -> T:
        """Return whichever of the two sizes this run is for."""
        return tiny if self.is_tiny else full

    def data_sets(self, *names: str, simulate: Callable[[int], list[Row]]) -> dict[str, list[Row]]:
        """Return the rows of each named data set that is in the `--data` folder, or of the one file that it names.

        A tiny run keeps only the first rows of each. Without `--data`, it takes as many rows from `simulate`.
        """
        if self.data is None:
            if self.is_tiny:
                return {"simulated": simulate(TINY_ROWS)}
            raise typer.BadParameter(f"Give a folder that holds {', '.join(names)}.", param_hint="--data")
        files = [self.data] if self.data.is_file() else _find_data_sets(self.data, names)
        most = self.size(None, tiny=TINY_ROWS)
        return {file.stem: list(map(json.loads, file.read_bytes().splitlines()[:most])) for file in files}

    def table(self, *headings: str) -> None:
        """Print the headings of a Markdown table."""
        print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")

    def row(self, *cells: object, is_met: bool = True) -> None:
        """Print a row of the table. Unless the run is tiny, a row whose target is not met makes the exit status 1."""
        is_missed = not is_met and not self.is_tiny
        self.has_missed_a_target |= is_missed
        print(f"| {' | '.join(map(str, cells))}{' **missed**' if is_missed else ''} |", flush=True)


def median_and_range(ratios: list[float]) -> str:
    """Format ratios as their median and range, such as `0.37 (0.28 to 0.44)`."""
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def _find_data_sets(folder: Path, names: Iterable[str]) -> list[Path]:
    """Return the file NAME.jsonl for each name, from anywhere under the folder. Warn of any that is not there."""
    files = {name: min(folder.rglob(f"{name}.jsonl"), default=None) for name in names}
    if missing := ", ".join(f"{name}.jsonl" for name, file in files.items() if file is None):
        if not any(files.values()):
            raise typer.BadParameter(f"{folder} has no {missing}. See `python -m bench data`.", param_hint="--data")
        print(f"Left out, since they are not in {folder}: {missing}.", file=sys.stderr)
    return [file for file in files.values() if file]
