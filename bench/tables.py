"""Tables of measurements, each against its mark."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import typer


class Table:
    """Markdown, printed a row at a time."""

    def __init__(self, headings: Sequence[str]) -> None:
        self.is_met = True
        print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")

    def row(self, *cells: object, is_met: bool) -> None:
        self.is_met &= is_met
        print(f"| {' | '.join(map(str, cells))}{'' if is_met else ' **missed**'} |", flush=True)


@contextmanager
def table(*headings: str) -> Iterator[Table]:
    yield (printed := Table(headings))
    if not printed.is_met:
        raise typer.Exit(1)
