"""Reads outcomes: a sample's filled sheet, or any table with `gold` and `item` or `election`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import NamedTuple, TypeVar

from jurybox.core.errors import Fault, InvalidInput, Loc, quote
from jurybox.core.formats.cells import MISSING
from jurybox.core.formats.containers import is_binary_table, open_container
from jurybox.core.formats.csv_table import CsvRow, CsvTable, heading_words, row_numbers
from jurybox.core.formats.lines import decode, error_on_line, move_to_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import NO_OPTIONS, ReadOptions
from jurybox.core.formats.recorded import UnpackingAllowance
from jurybox.core.formats.recorded.headings import (
    HEADINGS,
    heading_for,
    is_description,
    matching,
    suggests_outcome,
    suggests_person,
)
from jurybox.core.formats.recorded.people import COMMENT_HEADINGS, PeopleHeadings, read_person
from jurybox.core.formats.recorded.row import IDENTITY
from jurybox.core.formats.spreadsheet_text import unescape_formula
from jurybox.core.tasks.task import SHOWN_BY_DEFAULT
from jurybox.core.voting.names import fold, listed
from jurybox.core.voting.validation import MOST_FAULTS

T = TypeVar("T")

SHEET_ID = "jurybox_id"
"""The heading under which a sample's sheet gives each election's id, since an expert need not know that word."""
SHEET_CODE = "jurybox_code"
"""The heading under which a sample's sheet gives each item's `system_code`."""

_ELECTION = ("election", "election_id", SHEET_ID)
_BY = ("by", "person", "annotator", "rater", "labeller", "labeler", "annotated_by", "labelled_by", "labeled_by")
_HEADER_WORDS = frozenset({*_ELECTION, *IDENTITY, *HEADINGS["item"], *HEADINGS["gold"]})
_NAMING_ROLES = ("election", "sample", SHEET_CODE, *IDENTITY)
_MOST_LINES = 1_000_000


class OutcomeRow(NamedTuple):
    """One row of a file of outcomes.

    Its values are as they were written, since only the election can say whether `NA` is a candidate.
    """

    line: int
    election: str | None
    item: str | None
    criterion: str | None
    system: str | None
    gold: str
    sample: str | None = None
    """The id of the sample that the row answers."""
    text: tuple[tuple[str, str], ...] = ()
    """The heading and the cell of each column that may hold the item's text, such as `response`."""
    by: str | None = None
    """The person whose annotation `gold` is. With none, `gold` is the last word."""
    comment: str | None = None
    row: int | None = None
    """The row's number in a spreadsheet, where cells span lines so that `line` would be hard to find."""
    jurybox_code: str | None = None
    """The `system_code` that stands in a sample's sheet in place of the system's name."""

    @property
    def place(self) -> Loc:
        """Return where the row is in its file, as the location of a fault."""
        return _place(self.line, self.row)


class RowFaults:
    """Collects the faults of a file's rows, so that a person can mend them all at once."""

    def __init__(self, most: int = MOST_FAULTS) -> None:
        self._most = most
        self._faults: list[Fault] = []

    @contextmanager
    def at(self, place: Loc) -> Iterator[None]:
        """Keep the faults of any InvalidInput that the block raises, as those of one row. Too many end the reading."""
        try:
            yield
        except InvalidInput as error:
            self.add(error.under(*place))

    def add(self, error: InvalidInput) -> None:
        """Keep the faults of an error that names its row. If there are now too many to go on, raise them all."""
        self._faults += error.faults
        if len(self._faults) >= self._most:
            self.raise_any()

    def passing(self, rows: Iterable[OutcomeRow], read: Callable[[OutcomeRow], T]) -> list[T]:
        """Return what `read` gives for each row, and keep the faults of the rows for which it raises InvalidInput."""
        results = []
        for row in rows:
            with self.at(row.place):
                results.append(read(row))
        return results

    def raise_any(self) -> None:
        """Raise InvalidInput with the faults so far, in the order of the file, if there are any."""
        if self._faults:
            raise InvalidInput(sorted(dict.fromkeys(self._faults), key=lambda fault: fault.loc[1])) from None


def read_outcomes(
    data: bytes,
    options: ReadOptions = NO_OPTIONS,
    notes: Notes | None = None,
    allowance: UnpackingAllowance | None = None,
    faults: RowFaults | None = None,
    *,
    with_blanks: bool = False,
) -> Iterator[OutcomeRow]:
    """Yield the rows whose `gold` is neither blank nor named by the option `missing`.

    Where people have columns of their own, a row gives an outcome for each of them who answered. With
    `with_blanks`, a row that names a sample and has no answer is yielded too, with an empty `gold`.

    InvalidInput names the first faulty row, unless `faults` is given to collect them. After the last row,
    `notes.reading` says which columns were read.
    """
    notes, faults, is_binary = notes or Notes(), faults or RowFaults(most=1), is_binary_table(data)
    if not is_binary and max(data.count(b"\n"), data.count(b"\r")) > _MOST_LINES:
        raise error_on_line(_MOST_LINES, f"The limit is {_MOST_LINES:,} lines a file. Leave out the rows with no gold.")
    source = data if is_binary else decode(data, options.encoding, notes)
    container = open_container(source, _HEADER_WORDS, allowance or UnpackingAllowance(), notes)
    table = container.open_table()
    row_of = row_numbers(source, table.delimiter) if isinstance(source, str) and not container.records else {}
    header, people = table.header.cells, PeopleHeadings.among(table.header.cells, options)
    columns = _columns_by_role(table.header, people, notes)
    notes.read_as |= dict.fromkeys(people.answer_of.values(), "annotations")
    texts = {name: at for at, heading in enumerate(header) if (name := fold(heading)) in SHOWN_BY_DEFAULT}
    rows = outcomes = 0
    for line, cells in _readable_rows(table, row_of, faults):
        rows += 1
        said = list(_answers_in(cells, header, columns, people))
        answers = [(by, gold, comment) for by, gold, comment in said if gold and not options.is_missing(gold)]
        if not answers:
            if any(comment not in MISSING for _, _, comment in said):
                notes.warn(
                    "A comment in a row with no answer was passed over, since a comment is kept only beside an answer.",
                    line,
                )
            if not (with_blanks and "sample" in columns and cells[columns["sample"]]):
                continue
        given = {role: cells[columns[role]] or None if role in columns else None for role in _NAMING_ROLES}
        outcomes += bool(answers)
        text = tuple((name, cells[at]) for name, at in texts.items() if cells[at])
        row = OutcomeRow(line, gold="", text=text, row=row_of.get(line), **given)
        with faults.at(row.place):
            if not row.election and not row.item:
                raise InvalidInput.at((), "The row has no id, so it names no item.")
            if not answers:
                yield row
            for by, gold, comment in answers:
                person, comment = read_person(by, "by") if by else None, "" if comment in MISSING else comment
                yield row._replace(gold=gold, by=person, comment=comment or None)
    naming = [header[columns[role]] for role in ("election", *IDENTITY) if role in columns]
    sources = [*people.answer_of.values(), *([header[columns["gold"]]] if "gold" in columns else [])]
    notes.reading = (
        f"Outcomes: {outcomes:,} of {rows:,} rows, from {listed(sources)}. Items are identified by {listed(naming)}."
    )


def system_code(item: str | None, system: str) -> str:
    """Return a code that tells one system's response to an item from another's, and means nothing to a labeller.

    It differs from item to item, so a system's rows cannot be picked out. The letter keeps a spreadsheet from taking
    it for a number.
    """
    return "s" + sha256(ascii((item, fold(system))).encode()).hexdigest()[:12]


def has_role(heading: str) -> bool:
    """Tell whether a file of outcomes could take a column with this heading for an id, an answer or a comment."""
    return bool(matching([heading], [*_HEADER_WORDS, *_NAMING_ROLES, *_BY, *COMMENT_HEADINGS])) or any(
        PeopleHeadings.among([heading], NO_OPTIONS).answer_of
    )


def _readable_rows(table: CsvTable, row_of: dict[int, int], faults: RowFaults) -> Iterator[CsvRow]:
    """Yield a table's rows up to any that cannot be read, whose fault is added to `faults`."""
    try:
        yield from table.rows
    except InvalidInput as error:
        match error.faults[0].loc:
            case ("line", int(line), *_):
                faults.add(error.relocated(lambda loc: (*_place(line, row_of.get(line)), *loc[2:])))
            case _:
                raise


def _place(line: int, row: int | None) -> Loc:
    """Return the location of a fault: the spreadsheet's row where that is known, and otherwise the line."""
    return ("line", line) if row is None else ("row", row)


def _answers_in(
    cells: list[str], header: list[str], columns: dict[str, int], people: PeopleHeadings
) -> Iterator[tuple[str, str, str]]:
    """Yield the person, the answer and the comment in each of a row's columns of answers. Any of them may be blank."""
    for person, heading in people.answer_of.items():
        comment = cells[header.index(people.comment_of[person])] if person in people.comment_of else ""
        yield person, cells[header.index(heading)], comment
    by, gold, comment = (cells[columns[role]] if role in columns else "" for role in ("by", "gold", "comment"))
    yield "" if by in MISSING else unescape_formula(by), gold, comment


def _columns_by_role(header: CsvRow, people: PeopleHeadings, notes: Notes) -> dict[str, int]:
    """Return the position of each role's column. The header needs `gold` or people's columns, and `item` or `election`.

    A heading that hints at outcomes stands for `gold`, where every other column has a role or is metadata.
    """
    elections, samples = matching(header.cells, _ELECTION), matching(header.cells, ("sample",))
    of_people = [*people.answer_of.values(), *people.comment_of.values()]
    others = [heading for heading in header.cells if heading not in (*elections, *of_people)]
    try:
        headings = {role: heading_for(role, others, NO_OPTIONS) for role in ("gold", *IDENTITY)}
    except InvalidInput as error:
        raise move_to_line(InvalidInput.at((), f"{error.faults[0].msg} Rename one."), header.line) from None
    headings["election"] = elections[0] if elections else None
    headings["sample"] = samples[0] if samples else None
    headings[SHEET_CODE] = next(iter(matching(others, [SHEET_CODE])), None)
    headings["by"] = next(iter(matching(others, _BY)), None)
    headings["comment"] = next(iter(matching(others, COMMENT_HEADINGS)), None)
    has = f"It has {listed([*filter(None, header.cells)])}."
    if not (headings["election"] or headings["item"]):
        raise error_on_line(header.line, f"The header has no column of ids. {has} Name the column of ids 'item'.")
    if not (headings["gold"] or people.answer_of):
        left = [each for each in header.cells if each and each not in headings.values() and not is_description(each)]
        if len(left) != 1 or not _hints_at_outcomes(left[0]):
            raise error_on_line(header.line, f"The header needs 'gold'. {has} Name the column of outcomes 'gold'.")
        headings["gold"] = left[0]
        notes.warn(f"The column {quote(left[0])} was read as the outcomes.")
    return {role: header.cells.index(heading) for role, heading in headings.items() if heading}


def _hints_at_outcomes(heading: str) -> bool:
    """Say whether a heading is like `label` or `Human verdict`, and not one under which sheets show an item's text."""
    words = heading_words(heading)
    return fold(heading) not in SHOWN_BY_DEFAULT and (suggests_outcome(words) or suggests_person(words))
