"""The elements that a report's view is made of. All their text is plain, and each renderer escapes it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from jurybox.core.formats.recorded.item_rows import ItemColumns
from jurybox.core.stats.intervals import Interval
from jurybox.view.paging import Paged
from jurybox.view.scatter import Scatter


class Unit(NamedTuple):
    """How to write one kind of number: multiply it by `factor`, format it by `spec`, and add `suffix`."""

    spec: str
    factor: int = 1
    suffix: str = ""

    def write(self, value: float | None) -> str:
        """Return the value as text, which is empty for None."""
        return "" if value is None else format(value * self.factor, self.spec) + self.suffix

    def write_interval(self, interval: Interval | None) -> str:
        """Return the interval as text, such as "15.0 to 85.0%", which is empty for None."""
        return f"{interval[0] * self.factor:{self.spec}} to {self.write(interval[1])}" if interval else ""


COUNT = Unit("z,.0f")
DECIMAL = Unit("z,.2f")
SIGNED_DECIMAL = Unit("+z,.2f")
PERCENT = Unit("z.1f", 100, "%")
WHOLE_PERCENT = Unit("z.0f", 100, "%")
PERCENTAGE_POINTS = Unit("+z.1f", 100)


class Link(NamedTuple):
    """An address on a server, relative to the panel's page. The terminal and a saved page leave links out."""

    path: str = ""
    """The path below the panel's page. With none, the link is to this page with `query` changed."""
    query: Mapping[str, str] = {}


class Text(NamedTuple):
    """A table cell that holds a name or a few words."""

    text: str
    link: Link | None = None


class Number(NamedTuple):
    """A number in a table cell or a headline figure. Its value is None where it does not apply."""

    value: float | None
    unit: Unit
    interval: Interval | None = None
    note: str = ""
    """A few words to show beside a number that has no interval."""
    tooltip: str = ""
    link: Link | None = None

    @property
    def text(self) -> str:
        """Return the number as it is written in its unit."""
        return self.unit.write(self.value)

    @property
    def small_print(self) -> str:
        """The text that goes beside the number: its interval, or else its note."""
        return self.unit.write_interval(self.interval) or self.note


class Column(NamedTuple):
    """One column of a table, with a cell for each row."""

    heading: str
    cells: Sequence[Number | Text]
    meaning: str = ""
    """A plain explanation of the column."""
    series: Literal["first", "second"] | None = None
    """The style in which a chart of intervals plots the column, if it does."""
    is_minor: bool = False
    """Whether a phone may hide the column."""


@dataclass
class Table:
    """Rows of cells, each row headed by a name. A column in which no cell applies is dropped."""

    names: Column
    columns: Sequence[Column]
    chart: Literal["intervals", "stacked bars", "heat map", "lines"] | None = None
    """How a page draws the numbers. The terminal only prints them."""
    reference: float | None = None
    """The value at which a chart of intervals draws a line."""
    summary_rows: int = 0
    """How many of the last rows sum up the others, or are there to compare them with."""
    first_ordinal: int | None = None
    """The ordinal of the first row, where the rows are numbered."""

    def __post_init__(self) -> None:
        if self.chart != "heat map":  # A heat map stays square.
            self.columns = [column for column in self.columns if any(cell.text for cell in column.cells)]

    def split_to_fit(self, room: float, width_of: Callable[[Column], float]) -> list[list[Column]]:
        """Split the columns into runs that each fit in `room`. A renderer draws each run beside the names again."""
        runs: list[list[Column]] = []
        for column in self.columns:
            if not runs or sum(map(width_of, [*runs[-1], column])) > room:
                runs.append([])
            runs[-1].append(column)
        return runs


class Figure(NamedTuple):
    """A headline number, with its label and a plain explanation."""

    label: str
    number: Number
    explanation: str


class FigureRow(NamedTuple):
    """Headline figures that belong side by side."""

    figures: Sequence[Figure]


class Sentences(NamedTuple):
    """A list of sentences. A word in backticks is the name of a field or an option."""

    sentences: Sequence[str]


class Tabs(NamedTuple):
    """Links, by their labels, to other ways of showing a section. `current` is the label of the one shown."""

    links: Mapping[str, Link]
    current: str


class Button(NamedTuple):
    """A button that posts to a link. Only a reader whose key has the scope `label` sees it."""

    label: str
    link: Link


class JudgeSaid(NamedTuple):
    """One judge's vote on one item, and its reason."""

    name: str
    vote: str | None
    reason: str
    is_wrong: bool


class PersonSaid(NamedTuple):
    """One person's answer to one item, and their comment."""

    name: str
    answer: str | None
    comment: str


class ItemCard(NamedTuple):
    """One item, with its texts by name, what its judges said, their decision together, and its outcome."""

    columns: ItemColumns
    texts: Mapping[str, str]
    judges: Sequence[JudgeSaid]
    more_judges: int
    decision: str | None
    outcome: str | None
    people: Sequence[PersonSaid]


class ItemCards(NamedTuple):
    """A list of items. Only a page draws them."""

    cards: Sequence[ItemCard]


Block: TypeAlias = "Table | ItemCards | FigureRow | Sentences | Tabs | Button | Scatter | Paged[Any] | Section"


@dataclass
class Section:
    """A heading, and the blocks under it. A section may hold further sections."""

    id: str
    """The section's anchor in a page. A section within another needs none."""
    heading: str
    blocks: Sequence[Block] = field(default_factory=list)
    caption: str = ""
    tone: Literal["alarm", "warnings", "empty"] | None = None
    is_folded: bool = False
    """Whether the section is fine detail, which a page shows on request and the terminal leaves out."""


class ReportView(NamedTuple):
    """Everything that a report shows."""

    title: str
    size: str
    """A sentence that counts the judges, the elections and the outcomes."""
    is_simulated: bool
    sections: Sequence[Section]


def names(heading: str, texts: Iterable[str]) -> Column:
    """Return a column whose cells are these texts."""
    return Column(heading, [Text(text) for text in texts])


def numbers(rows: Iterable[Mapping[str, Any]], key: str, unit: Unit, interval_key: str = "") -> list[Number]:
    """Return a cell for each row's number at `key`, with its interval at `interval_key` or else at `KEY_interval`."""
    return [Number(row.get(key), unit, row.get(interval_key or f"{key}_interval")) for row in rows]
