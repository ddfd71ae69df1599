"""The reader of outcomes: a sample's filled sheet, or any table with `gold` and `item` or `election`."""

from collections.abc import Iterator
from typing import NamedTuple

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.containers import is_binary_table, open_container
from jurybox.core.formats.csv_table import CsvRow, heading_words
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
from jurybox.core.formats.recorded.row import IDENTITY
from jurybox.core.tasks.task import SHOWN_BY_DEFAULT
from jurybox.core.voting.names import fold, listed

_ELECTION = ("election", "election_id")
_HEADER_WORDS = frozenset({*_ELECTION, *IDENTITY, *HEADINGS["item"], *HEADINGS["gold"]})
_NAMING_ROLES = ("election", "sample", *IDENTITY)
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


def read_outcomes(
    data: bytes,
    options: ReadOptions = NO_OPTIONS,
    notes: Notes | None = None,
    allowance: UnpackingAllowance | None = None,
) -> Iterator[OutcomeRow]:
    """Yield the rows whose `gold` is neither blank nor named by the option `missing`.

    InvalidInput names the first faulty line. After the last row, `notes.reading` says which columns were read.
    """
    notes, is_binary = notes or Notes(), is_binary_table(data)
    if not is_binary and max(data.count(b"\n"), data.count(b"\r")) > _MOST_LINES:
        raise error_on_line(_MOST_LINES, f"The limit is {_MOST_LINES:,} lines a file. Leave out the rows with no gold.")
    source = data if is_binary else decode(data, options.encoding, notes)
    table = open_container(source, _HEADER_WORDS, allowance or UnpackingAllowance(), notes).open_table()
    columns = _columns_by_role(table.header, notes)
    texts = {name: at for at, heading in enumerate(table.header.cells) if (name := fold(heading)) in SHOWN_BY_DEFAULT}
    rows = outcomes = 0
    for line, cells in table.rows:
        rows += 1
        if not (gold := cells[columns["gold"]]) or options.is_missing(gold):
            continue
        given = {role: cells[columns[role]] or None if role in columns else None for role in _NAMING_ROLES}
        if not given["election"] and not given["item"]:
            raise error_on_line(line, "The row names no item and no election.")
        outcomes += 1
        yield OutcomeRow(
            line, gold=gold, text=tuple((name, cells[at]) for name, at in texts.items() if cells[at]), **given
        )
    naming = [table.header.cells[columns[role]] for role in ("election", *IDENTITY) if role in columns]
    heading = quote(table.header.cells[columns["gold"]])
    notes.reading = f"Outcomes: {outcomes:,} of {rows:,} rows, from {heading}. Items: by {listed(naming)}."


def _columns_by_role(header: CsvRow, notes: Notes) -> dict[str, int]:
    """Return the position of each role's column. The header needs `gold`, and `item` or `election`.

    A heading that hints at outcomes stands for `gold`, where every other column has a role or is metadata.
    """
    elections, samples = matching(header.cells, _ELECTION), matching(header.cells, ("sample",))
    others = [heading for heading in header.cells if heading not in elections]
    try:
        headings = {role: heading_for(role, others, NO_OPTIONS) for role in ("gold", *IDENTITY)}
    except InvalidInput as error:
        raise move_to_line(InvalidInput.at((), f"{error.faults[0].msg} Rename one."), header.line) from None
    headings["election"] = elections[0] if elections else None
    headings["sample"] = samples[0] if samples else None
    has = f"It has {listed([*filter(None, header.cells)])}."
    if not (headings["election"] or headings["item"]):
        raise error_on_line(header.line, f"The header needs 'item' or 'election'. {has} Name the column of ids 'item'.")
    if not headings["gold"]:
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
