"""Holds a table's columns, a sample of their values, and the roles that they have been given so far."""

from collections.abc import Iterable, Sequence
from itertools import islice

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.cells import MISSING
from jurybox.core.formats.csv_table import CsvRow, CsvTable, heading_key
from jurybox.core.formats.lines import error_on_line, move_to_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.building import RowBuilder
from jurybox.core.formats.recorded.headings import HEADINGS, VOTE_OR_GOLD, heading_for, matching, plain_heading
from jurybox.core.formats.recorded.people import PEOPLE_ROLES, PeopleHeadings
from jurybox.core.formats.recorded.row import IDENTITY
from jurybox.core.tasks.task import SHOWN_BY_DEFAULT
from jurybox.core.voting.names import fold

_SAMPLE_ROWS = 1_000
_SAMPLE_CELLS = 200_000
_FEWEST_VALUES = 10


class TableColumns:
    """A table's columns, which are known by their positions. The roles that the options give are there from the start.

    Attributes:
        roles: The column that has each role, such as `item` or `gold`.
        judges: The columns of a wide table that hold its judges' votes.
        criteria: The columns that each hold the votes on one criterion.
        reasons: For a judge's or a criterion's column, the column that holds its reasons.
        people: The headings of people's answers. Those columns have no role here, and go with the metadata.
        sample: Some rows, whose values may raise a question about the roles.
    """

    def __init__(self, table: CsvTable, options: ReadOptions, notes: Notes) -> None:
        self.options, self.notes, self.headings = options, notes, table.header.cells
        self.keys = [heading_key(heading) for heading in self.headings]
        self._table = table
        named = {role: table.named(name, "columns") for role, name in options.columns.items()}
        self.roles = {role: at for role, at in named.items() if role not in PEOPLE_ROLES}
        self.judges = list(dict.fromkeys(table.named(name, "voters") for name in options.voters))
        self.criteria = list(dict.fromkeys(table.named(name, "criteria") for name in options.criteria))
        self.reasons: dict[int, int] = {}
        self._ignored = {table.named(name, "ignore") for name in options.ignore}
        self._shown: set[int] = set()
        self.people = PeopleHeadings.among(list(self.metadata().values()), options)
        self.sample = _sample(table)

    def free(self) -> list[int]:
        """Return the columns that have a heading and no role, are no person's, and that `ignore` does not name."""
        of_people, kept = self.people.all(), self._ignored | self._shown
        return [at for at, heading in self.metadata().items() if at not in kept and heading not in of_people]

    def keep_shown_as_text(self) -> None:
        """Keep the free columns that the task shows to judges from getting a role. One headed `gold` still gets it."""
        if task := self.options.task:
            shown = {fold(name) for name in task.show or SHOWN_BY_DEFAULT} - {"gold"}
            self._shown = {at for at in self.free() if fold(self.headings[at]) in shown}

    def find(self, names: Sequence[str], among: Iterable[int] | None = None) -> list[int]:
        """Return the columns whose headings spell these names, in the names' order. The default is the free columns."""
        positions = {self.headings[at]: at for at in (self.free() if among is None else among)}
        return [positions[heading] for heading in matching(positions, names)]

    def claim(self, *roles: str) -> None:
        """Give each of these roles that is still open to the free column that the table of headings names for it."""
        for role in roles:
            try:
                free = [] if role in self.roles else [self.headings[at] for at in self.free()]
                if heading := heading_for(role, free, self.options):
                    self.roles[role] = self.headings.index(heading)
            except InvalidInput as error:
                raise move_to_line(error, self._table.header.line) from None

    def claim_heading(self, role: str, names: Sequence[str]) -> None:
        """Give a role that is still open to the first free column that has one of these headings."""
        if role not in self.roles and (found := self.find(names)):
            self.roles[role] = found[0]

    def claim_reasons(self, voting: Iterable[int]) -> None:
        """Give each of these columns of votes the free column that is headed `NAME_reason`, if there is one."""
        free = {plain_heading(self.headings[at]): at for at in self.free()}
        for at in voting:
            for word in reversed(HEADINGS["reason"]):
                if (reason := free.get(plain_heading(self.headings[at]) + word)) is not None:
                    self.reasons[at] = reason

    def add_columns(self, *roles: str) -> None:
        """Give these roles to cells that the caller will add at the end of every row."""
        self.roles |= {role: at for at, role in enumerate(roles, len(self.headings))}
        self.headings = [*self.headings, *roles]

    def values(self, at: int) -> dict[int, str]:
        """Return the cells of a column that are not blank in the sample, by line."""
        return {line: cells[at] for line, cells in self.sample if not self.is_blank(cells[at])}

    def identity(self, cells: list[str]) -> tuple[str, ...]:
        """Return a row's id, and its case-folded criterion and system, as far as the table has those columns."""
        roles = self.roles
        identity: tuple[str, ...] = (cells[roles["item"]],) if "item" in roles else ()
        for role in IDENTITY[1:]:
            if role in roles:
                identity += ("" if cells[roles[role]] in MISSING else fold(cells[roles[role]]),)
        return identity

    def is_blank(self, cell: str) -> bool:
        """Say whether a cell holds no value, or a word that the option `missing` names."""
        return cell in MISSING or self.options.is_missing(cell)

    def row_builder(self) -> RowBuilder:
        """Return a builder of rows, whose refusals name this table's headings."""
        return RowBuilder(self.options, self.notes, {role: self.headings[at] for role, at in self.roles.items()})

    def metadata(self) -> dict[int, str]:
        """Return the heading of each column that has no role, by position."""
        return self._table.other_columns({*self.roles.values(), *self.judges, *self.criteria, *self.reasons.values()})

    def read_as(self) -> dict[str, str]:
        """Return each heading's role, as a reply gives it."""
        roles = {at: role for role, at in reversed(self.roles.items())} | dict.fromkeys(self.judges, "voter")
        roles |= dict.fromkeys(self.criteria, "criteria") | dict.fromkeys(self.reasons.values(), "reason")
        return {heading: roles.get(at, "metadata") for at, heading in enumerate(self.headings) if heading}

    def refusal(self, message: str, *suggestions: Suggestion) -> InvalidInput:
        """Make an error about the table's header."""
        return error_on_line(self._table.header.line, message, list(suggestions))

    def suggest_roles(self, purpose: str, **roles: int | None) -> Suggestion:
        """Suggest the `columns` option that adds these roles. None leaves the column for the caller to name."""
        named = {role: "NAME" if at is None else self.headings[at] for role, at in roles.items()}
        return Suggestion.of(purpose, columns=self.options.columns_with(named))

    def suggest_splitting(self, at: int) -> list[Suggestion]:
        """Suggest each open role by which a column would split the rows of one id into several items."""
        purposes = {"system": "what was judged", "criterion": "the quality that was judged"}
        return [
            self.suggest_roles(f"If {quote(self.headings[at])} names {purpose}", **{role: at})
            for role, purpose in purposes.items()
            if role not in self.roles
        ]

    def suggest_ignoring(self, purpose: str, columns: Iterable[int]) -> Suggestion:
        """Suggest the `ignore` option that adds these columns."""
        return Suggestion.of(purpose, ignore=[self.headings[at] for at in sorted({*self._ignored, *columns})])

    def suggest_voters(self, purpose: str, columns: Iterable[int]) -> Suggestion:
        """Suggest the `voters` option that names these columns. With none, it is for the caller to name them."""
        return Suggestion.of(purpose, voters=[self.headings[at] for at in sorted(columns)] or "NAME,NAME")

    def suggest_wide(self, purpose: str, judges: list[int], **roles: int) -> Suggestion:
        """Suggest reading a table that was taken for long as a wide one, with these judges and these further roles."""
        vote = self.roles["vote"]
        voters = self.suggest_voters(purpose, judges if self.keys[vote] in VOTE_OR_GOLD else judges and [*judges, vote])
        return Suggestion(voters.options + (self.suggest_roles("", **roles).options if roles else ()), purpose)


def _sample(table: CsvTable) -> list[CsvRow]:
    """Return a table's first rows, and later ones that show a column which is nearly empty in those."""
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
