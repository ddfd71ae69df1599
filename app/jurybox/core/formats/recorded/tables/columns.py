"""A table's columns, a sample of their values, and the roles that they have been given so far."""

from collections.abc import Iterable
from itertools import islice

from jurybox.core.errors import InvalidInput, Suggestion
from jurybox.core.formats.cells import MISSING
from jurybox.core.formats.csv_table import CsvRow, CsvTable, heading_key
from jurybox.core.formats.lines import error_on_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.building import RowBuilder

_SAMPLE_ROWS = 1_000
_SAMPLE_CELLS = 200_000
_FEWEST_VALUES = 10


class TableColumns:
    """Columns are known by position. What the options say is settled from the start."""

    def __init__(self, table: CsvTable, options: ReadOptions, notes: Notes) -> None:
        self.options, self.notes, self.headings = options, notes, table.header.cells
        self.keys = [heading_key(heading) for heading in self.headings]
        self._table = table
        self.roles = {role: table.named(name, "columns") for role, name in options.columns.items()}
        self.judges = list(dict.fromkeys(table.named(name, "voters") for name in options.voters))
        self._ignored = {table.named(name, "ignore") for name in options.ignore}
        self.sample = _sample(table)

    def free(self) -> list[int]:
        """Those that have a heading and no role."""
        return list(self._table.other_columns({*self.roles.values(), *self.judges, *self._ignored}))

    def find(self, names: Iterable[str]) -> list[int]:
        """The free columns that go by these names, in the names' order."""
        free = {self.keys[at] for at in self.free()}
        return [at for name in names if name in free and (at := self._table.column([name])) is not None]

    def claim(self, role: str, names: Iterable[str]) -> None:
        """Give a role that is still open to the first free column of these names."""
        if role not in self.roles and (found := self.find(names)):
            self.roles[role] = found[0]

    def values(self, at: int) -> dict[int, str]:
        """A column's values in the sample, by line."""
        return {line: cells[at] for line, cells in self.sample if not self.is_blank(cells[at])}

    def is_blank(self, cell: str) -> bool:
        """Say whether a cell holds no value, or a word that the option `missing` names."""
        return cell in MISSING or self.options.is_missing(cell)

    def row_builder(self) -> RowBuilder:
        return RowBuilder(self.options, self.notes, {role: self.headings[at] for role, at in self.roles.items()})

    def metadata(self) -> dict[int, str]:
        """Return the heading of each column that has no role, by position."""
        return self._table.other_columns({*self.roles.values(), *self.judges})

    def read_as(self) -> dict[str, str]:
        roles = {at: role for role, at in reversed(self.roles.items())} | dict.fromkeys(self.judges, "voter")
        return {heading: roles.get(at, "metadata") for at, heading in enumerate(self.headings) if heading}

    def refusal(self, message: str, *suggestions: Suggestion) -> InvalidInput:
        return error_on_line(self._table.header.line, message, list(suggestions))

    def suggest_roles(self, purpose: str, **roles: int | None) -> Suggestion:
        """Suggest the `columns` option that adds these roles. None leaves the column for the caller to name."""
        named = {role: "NAME" if at is None else self.headings[at] for role, at in roles.items()}
        return Suggestion.of(purpose, columns=self.options.columns_with(named))

    def suggest_ignoring(self, purpose: str, columns: Iterable[int]) -> Suggestion:
        return Suggestion.of(purpose, ignore=[self.headings[at] for at in sorted({*self._ignored, *columns})])

    def suggest_voters(self, purpose: str, columns: Iterable[int]) -> Suggestion:
        return Suggestion.of(purpose, voters=[self.headings[at] for at in sorted(columns)])


def _sample(table: CsvTable) -> list[CsvRow]:
    """The first rows, and later ones that show a column which is nearly empty in those."""
    width = len(table.header.cells)
    size = min(_SAMPLE_ROWS, max(_FEWEST_VALUES, _SAMPLE_CELLS // width))
    sample = list(islice(table.rows, size))
    wanted = {at: _FEWEST_VALUES - sum(row.cells[at] not in MISSING for row in sample) for at in range(width)}
    wanted = {at: more for at, more in wanted.items() if more > 0 and table.header.cells[at]}
    for row in table.rows:
        if not wanted or len(sample) == 2 * size:
            break
        if shown := {at for at in wanted if row.cells[at] not in MISSING}:
            sample.append(row)
            wanted = {at: left for at, more in wanted.items() if (left := more - (at in shown))}
    return sample
