"""What the report for a terminal is made of: headings, sentences and tables."""

from collections.abc import Sequence
from typing import NamedTuple

from jurybox.core.stats.intervals import Interval

SHARE, POINTS = ".1%", ".2f"

Grid = list[dict[str, str]]
"""Rows, each with its cells by heading. An empty cell does not apply."""


class Section(NamedTuple):
    heading: str
    parts: Sequence[str | Grid]
    is_list: bool = False
    most: int = 20
    """Rows of a table, or items of a list."""


def shown(value: float | None, form: str) -> str:
    return "" if value is None else format(value, form)


def between(interval: Interval | None, form: str) -> str:
    return "" if interval is None else f"{interval[0]:{form}} to {interval[1]:{form}}"


def more(count: int) -> str:
    return f"... and {count:,} more, which --json has."
