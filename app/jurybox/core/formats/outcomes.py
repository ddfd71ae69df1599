"""The reader of outcomes: a sample's filled sheet, or any CSV or JSON Lines with `gold` and `item` or `election`."""

from collections.abc import Iterator
from typing import NamedTuple

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.csv_table import read_table
from jurybox.core.formats.json_objects import Fields, read_objects
from jurybox.core.formats.lines import decode, error_on_line, first_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import NO_OPTIONS, ReadOptions
from jurybox.core.formats.recorded.row import IDENTITY, as_text

_HEADINGS_BY_ROLE = {
    "election": ("election", "election_id"),
    "item": ("item", "item_id", "id"),
    "criterion": ("criterion",),
    "system": ("system",),
    "gold": ("gold", "truth", "ground_truth"),
}
_HEADINGS = frozenset(name for names in _HEADINGS_BY_ROLE.values() for name in names)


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


def read_outcomes(data: bytes, options: ReadOptions = NO_OPTIONS, notes: Notes | None = None) -> Iterator[OutcomeRow]:
    """Yield the rows whose `gold` is neither blank nor named by the option `missing`.

    InvalidInput names the first faulty line.
    """
    text = decode(data, options.encoding, notes)
    rows = (
        read_objects(text, _HEADINGS, _values_in_object)
        if first_line(text).startswith(("{", "["))
        else _values_in_table(text)
    )
    for line, given in rows:
        if not (gold := given.get("gold")) or options.is_missing(gold):
            continue
        if not given.get("election") and not given.get("item"):
            raise error_on_line(line, "The row names no item and no election.")
        yield OutcomeRow(line, gold=gold, **{role: given.get(role) or None for role in ("election", *IDENTITY)})


def _values_in_object(known: Fields, _: Fields) -> dict[str, str]:
    """Return the text that one JSON object gives for each role, such as `item` and `gold`."""
    keys = {role: key for role, names in _HEADINGS_BY_ROLE.items() for key in reversed(names) if key in known}
    if not keys:
        raise InvalidInput.at((), "A row needs 'item' or 'election', and 'gold'.")
    return {role: as_text(known[key], key) or "" for role, key in keys.items()}


def _values_in_table(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Return each CSV row's line and its cells by role. The header needs `gold`, and `item` or `election`."""
    table = read_table(text, _HEADINGS)
    columns = {role: at for role, names in _HEADINGS_BY_ROLE.items() if (at := table.column(names)) is not None}
    if "gold" not in columns or not columns.keys() & {"election", "item"}:
        raise error_on_line(table.header.line, "Expected a header with 'item' or 'election', and 'gold'.")
    return ((line, {role: cells[at] for role, at in columns.items()}) for line, cells in table.rows)
