"""The geometry of charts. They are tables and inline SVG, since the pages' policy allows no inline style."""

from collections.abc import Iterable, Sequence
from math import ceil, floor, log10
from typing import NamedTuple, Self

SHADES = 8
"""The style sheet has the classes `shade-0` to `shade-7`."""

_LONGEST_COLUMN_NAME = 8


class Axis(NamedTuple):
    low: float
    high: float
    step: float = 1
    """Between ticks."""

    @classmethod
    def from_zero(cls, values: Iterable[float]) -> Self:
        """For bars, whose lengths compare only if they start at zero."""
        ends = [0.0, *map(float, values)]
        return cls(min(ends), max(ends))

    @classmethod
    def in_tenths(cls, rates: Iterable[float]) -> Self:
        """Round these rates, and at least two tenths wide, so that a slight difference does not look like a gulf."""
        tenths = [round(10 * rate, 6) for rate in rates] or [0, 10]
        low = min(floor(min(tenths)), 8)
        high = max(ceil(max(tenths)), low + 2)
        return cls(low / 10, high / 10, 0.1 if high - low <= 5 else 0.2)

    @classmethod
    def around(cls, values: Iterable[float | None]) -> Self:
        """A little wider than these values, with at most seven ticks at round numbers. None is no value."""
        given = [value for value in values if value is not None] or [0]
        least, most = min(given), max(given)
        rough = (most - least or abs(most) or 1) / 6
        power = 10.0 ** floor(log10(rough))
        step = next(power * each for each in (1, 2, 5, 10) if power * each >= rough)
        margin = rough / 4 if most > least else step
        return cls(least - margin, most + margin, step)

    def at(self, value: float) -> float:
        """How far along, in percent."""
        half_span = self.high / 2 - self.low / 2  # The whole span of two large scores could overflow.
        return round(100 * ((float(value) / 2 - self.low / 2) / half_span), 2) if half_span else 0

    def shade(self, value: float) -> int:
        return min(int(self.at(value) * SHADES / 100), SHADES - 1)

    @property
    def ticks(self) -> list[float]:
        first, last = ceil(round(self.low / self.step, 6)), floor(round(self.high / self.step, 6))
        return [round(each * self.step, 12) for each in range(first, last + 1)]


class Cell(NamedTuple):
    text: str
    style: str
    title: str


class Matrix(NamedTuple):
    """Each of some names against each other. A cell is None on the diagonal, and where there is nothing to say."""

    names: Sequence[str]
    rows: list[list[Cell | None]]
    total: int
    """How many names there are, shown or not."""

    @property
    def is_numbered(self) -> bool:
        """Names too long to head a column are numbered instead."""
        return len(self.names) > 12 or any(len(name) > _LONGEST_COLUMN_NAME for name in self.names)

    @property
    def has_gaps(self) -> bool:
        return any(row.count(None) > 1 for row in self.rows)
