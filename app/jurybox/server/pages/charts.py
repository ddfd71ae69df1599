"""Works out the geometry of charts. They are tables and inline SVG, since the pages' policy allows no inline style."""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import product
from math import ceil, copysign, floor, inf, log10
from typing import NamedTuple, Self

from jurybox.server.pages.text import clip, minus
from jurybox.view.elements import PERCENT, Column, Number, Table, Text
from jurybox.view.scatter import Point, Scatter

SHADES = 8
"""How many shades a heat map has. The style sheet has the classes `shade-0` to `shade-7`."""

SCATTER_HEIGHT = 340

_NARROWEST_SCATTER = 840
_LABEL_HEIGHT, _LETTER_WIDTH, _BESIDE_A_POINT = 12, 6.2, 8
_LONGEST_COLUMN_NAME = 8
_PERCENT_BETWEEN_LABELS = 27
_ROOM_FOR_COLUMNS = 640
"""The pixels that a table has beside its names, on a page 1,000 pixels wide."""


class Axis(NamedTuple):
    """The range of values that a chart spans."""

    low: float
    high: float
    step: float = 1
    """The distance between two ticks."""

    @classmethod
    def from_zero(cls, values: Iterable[float]) -> Self:
        """Return an axis that spans the values and zero, since bars compare only if they start at zero."""
        ends = [0.0, *map(float, values)]
        return cls(min(ends), max(ends))

    @classmethod
    def in_tenths(cls, rates: Iterable[float]) -> Self:
        """Return an axis that spans the rates and ends at whole tenths.

        It is at least two tenths wide, so that a slight difference does not look large.
        """
        tenths = [round(10 * rate, 6) for rate in rates] or [0, 10]
        low = min(floor(min(tenths)), 8)
        high = max(ceil(max(tenths)), low + 2)
        return cls(low / 10, high / 10, 0.1 if high - low <= 5 else 0.2)

    @classmethod
    def around(cls, values: Iterable[float | None]) -> Self:
        """Return an axis a little wider than the values, with at most seven ticks at round numbers. None is ignored."""
        given = [value for value in values if value is not None] or [0]
        least, most = min(given), max(given)
        rough = (most - least or abs(most) or 1) / 6
        power = 10.0 ** floor(log10(rough))
        step = next(power * each for each in (1, 2, 5, 10) if power * each >= rough)
        margin = rough / 4 if most > least else step
        return cls(least - margin, most + margin, step)

    def at(self, value: float) -> float:
        """Return how far along the axis a value lies, in percent."""
        half_span = self.high / 2 - self.low / 2  # The whole span of two large scores could overflow.
        return round(100 * ((float(value) / 2 - self.low / 2) / half_span), 2) if half_span else 0

    def shade(self, value: float) -> int:
        """Return the number of the shade, from 0 to `SHADES - 1`, that stands for a value in a heat map."""
        return min(int(self.at(value) * SHADES / 100), SHADES - 1)

    @property
    def ticks(self) -> list[float]:
        """The values at which the axis is marked: each multiple of `step` within it."""
        first, last = ceil(round(self.low / self.step, 6)), floor(round(self.high / self.step, 6))
        return [round(each * self.step, 12) for each in range(first, last + 1)]


class Cell(NamedTuple):
    """One cell of a matrix: its text, its CSS class and its tooltip."""

    text: str
    style: str
    title: str


class Matrix(NamedTuple):
    """A square table that compares each name with every other. A cell is None on the diagonal, or with no figure."""

    names: Sequence[str]
    rows: list[list[Cell | None]]
    total: int
    """The number of names, counting those that are not shown."""

    @property
    def is_numbered(self) -> bool:
        """Whether numbers head the columns, because the names are too many or too long to do so."""
        return len(self.names) > 12 or any(len(name) > _LONGEST_COLUMN_NAME for name in self.names)

    @property
    def has_gaps(self) -> bool:
        """Whether any cell off the diagonal has no figure."""
        return any(row.count(None) > 1 for row in self.rows)


class Label(NamedTuple):
    """The name of a point, and how many pixels from it that is written. A negative `dx` ends the name there."""

    point: Point
    text: str
    dx: int
    dy: int


def labels_of(chart: Scatter) -> list[Label]:
    """Place each single point's name beside it, clear of the other names and points. One with no room is left out."""

    def position(point: Point) -> tuple[float, float]:
        return chart.x(point.cost) * _NARROWEST_SCATTER, chart.y(point.rate) * SCATTER_HEIGHT

    named, labels = [chart.total, *chart.singles], []
    taken = [(x - 4, x + 4, y) for x, y in map(position, [*named, *chart.curve])]
    for point in named:
        text, (x, y) = clip(point.name, 28), position(point)
        for dy, dx in product((0, -8, 8, 16, -16), (_BESIDE_A_POINT, -_BESIDE_A_POINT)):
            left, right = sorted((x + dx, x + dx + copysign(_LETTER_WIDTH * len(text), dx)))
            in_line = [(start, end) for start, end, height in taken if abs(height - y - dy) < _LABEL_HEIGHT - 1]
            if 0 < left < right < _NARROWEST_SCATTER and all(end < left or right < start for start, end in in_line):
                taken.append((left, right, y + dy))
                labels.append(Label(point, text, dx, dy))
                break
    return labels


def axis_of(table: Table) -> Axis:
    """Return an axis that spans every number and interval that the table's chart draws, and its reference line."""
    drawn = [column for column in table.columns if column.series or table.chart in ("heat map", "lines")]
    cells = [cell for column in drawn for cell in column.cells if isinstance(cell, Number)]
    ends = [table.reference, *(end for cell in cells for end in (cell.value, *(cell.interval or ())))]
    values = [end for end in ends if end is not None]
    is_of_rates = table.chart == "heat map" or all(cell.unit == PERCENT for cell in cells)
    return Axis.in_tenths(values) if is_of_rates else Axis.around(values)


def heat_map_of(table: Table, axis: Axis) -> Matrix:
    """Return a square table as a matrix whose cells are shaded by their place on the axis."""

    def shaded(cell: Number | Text) -> Cell | None:
        if isinstance(cell, Text) or cell.value is None:
            return None
        return Cell(minus(cell.text), f"shade-{axis.shade(cell.value)}", clip(cell.tooltip, 160))

    rows = [list(map(shaded, row)) for row in zip(*(column.cells for column in table.columns), strict=True)]
    return Matrix([cell.text for cell in table.names.cells], rows, len(rows))


class LinePoint(NamedTuple):
    """A point of a line over time and the ends of its interval, in percent of the chart from its top left."""

    x: float
    y: float
    ends: list[float]
    text: str


def places_of_periods(table: Table) -> list[float]:
    """Return how far across a chart each row's day, week or month lies, in percent. A gap in time stays a gap."""
    days = [date.fromisoformat(f"{cell.text}-01"[:10]).toordinal() for cell in table.names.cells]
    margin = (days[-1] - days[0]) / 16
    return list(map(Axis(days[0] - margin, days[-1] + margin).at, days))


def labelled_periods(places: Sequence[float]) -> list[int]:
    """Return the rows whose periods are named under a chart, which are far enough apart to be read on a phone."""
    rows = [0]
    for row, place in enumerate(places):
        if place - places[rows[-1]] >= _PERCENT_BETWEEN_LABELS:
            rows.append(row)
    return rows


def line_of(column: Column, places: Sequence[float], axis: Axis) -> list[LinePoint]:
    """Return the points of a column's line, for the periods in which it has a figure."""
    return [
        LinePoint(
            x,
            round(100 - axis.at(cell.value), 2),
            [round(100 - axis.at(end), 2) for end in cell.interval or ()],
            cell.text,
        )
        for x, cell in zip(places, column.cells, strict=True)
        if isinstance(cell, Number) and cell.value is not None
    ]


def runs_of_columns(table: Table) -> list[list[Column]]:
    """Split a table's columns into runs that each fit a page 1,000 pixels wide. A chart keeps its columns together."""
    return table.split_to_fit(inf if table.chart == "intervals" else _ROOM_FOR_COLUMNS, _width_in_pixels)


def _width_in_pixels(column: Column) -> float:
    """Return roughly how wide a column is drawn, if its heading wraps at every space."""
    small_print = [cell.small_print for cell in column.cells if isinstance(cell, Number)]
    words = [*clip(column.heading, 24).split(), *(cell.text for cell in column.cells)]
    return 20 + max([9 * len(word) for word in words] + [6.5 * len(each) for each in small_print])
