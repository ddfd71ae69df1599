"""Defines the flat rows in which a panel's items are exported, and their reader.

Every column's role is fixed, so nothing is guessed: a column that is not named here is the item's text.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from msgspec import DecodeError, Struct
from msgspec.json import Decoder

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.csv_table import CsvTable
from jurybox.core.formats.json_objects import Fields
from jurybox.core.formats.lines import move_to_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.building import DETAILS, RowBuilder
from jurybox.core.formats.recorded.json_lines import read_fields
from jurybox.core.formats.recorded.row import RecordedRow, as_text
from jurybox.core.formats.recorded.standing import ItemStanding
from jurybox.core.formats.spreadsheet_text import unescape_formula
from jurybox.core.formats.strict_json import dumps

Cell = str | bool | int | float | None

MORE = "more"
"""The last column of a CSV export, which holds as JSON any cells that the header has no column for."""

_VOTES, _REASONS, _METADATA = "votes.", "reasons.", "metadata."
_LEADING = ("item", "system", "criterion")


class ItemColumns(NamedTuple):
    """The columns that every row has. The last six hold JSON, as text."""

    item: str | None
    system: str | None
    criterion: str | None
    decision: str | float | None
    gold: str | float | None
    conflict: bool
    disputed: bool
    wrong: bool | None
    fair: bool | None
    group: str | None
    topic: str | None
    occurred_at: str
    election: str | None
    inherited_from: str | None
    annotations: Cell
    comments: Cell
    candidates: Cell
    scale: Cell
    ballots: Cell
    standing: Cell


class _BallotDetails(Struct, forbid_unknown_fields=True):
    """The contents of the column `ballots`."""

    ballots: list[dict[str, Any]] = []
    lengths: dict[str, Any] = {}
    authors: dict[str, Any] = {}


_FIXED = frozenset({*ItemColumns._fields, MORE})
_DECODERS: dict[str, Decoder[Any]] = {
    name: Decoder(shape, float_hook=Decimal)
    for name, shape in {
        "candidates": list[Any],
        "annotations": dict[str, Any],
        "comments": dict[str, Any],
        "ballots": _BallotDetails,
        "standing": ItemStanding,
        MORE: dict[str, Any],
    }.items()
}


def as_cell(value: object) -> Cell:
    """Return a JSON value as one cell, in which a list or an object is written as text."""
    if isinstance(value, Decimal):
        return float(value)
    return value if value is None or isinstance(value, str | int | float) else dumps(value).decode()


def flatten(
    columns: ItemColumns, text: Mapping[str, Any], votes: Mapping[str, Cell], reasons: Mapping[str, str]
) -> dict[str, Cell]:
    """Return an item as one flat row. A text whose name another column could have gets the prefix `metadata.`."""
    fixed = columns._asdict()
    row: dict[str, Cell] = {name: fixed[name] for name in _LEADING}
    for name, value in text.items():
        is_taken = not name.strip() or name in _FIXED or name.startswith((_VOTES, _REASONS, _METADATA))
        row[_METADATA + name if is_taken else name] = as_cell(value)
    row |= {_VOTES + voter: vote for voter, vote in votes.items()}
    return row | {_REASONS + voter: reason for voter, reason in reasons.items()} | fixed


def header_for(names: Iterable[str]) -> list[str]:
    """Return the header of a CSV export whose rows have these cells: the item, text, votes, reasons and the rest."""
    own = [name for name in dict.fromkeys(names) if name not in _FIXED]
    own.sort(key=lambda name: (name.startswith(_REASONS), name.startswith(_VOTES)))
    return [*_LEADING, *own, *ItemColumns._fields[len(_LEADING) :], MORE]


def is_item_export(names: Collection[str]) -> bool:
    """Tell whether a header, or the keys of a record, are those of exported items."""
    return all(name in names for name in ("decision", "ballots", "standing"))


def records_of_export(table: CsvTable) -> Iterator[tuple[int, Fields]]:
    """Yield the line and the filled cells of each row of a CSV export, as they were before they were escaped."""
    header = list(map(unescape_formula, table.header.cells))
    for line, cells in table.rows:
        yield line, {name: unescape_formula(cell) for name, cell in zip(header, cells, strict=True) if name and cell}


def read_item_rows(records: Iterable[tuple[int, Fields]], options: ReadOptions, notes: Notes) -> Iterator[RecordedRow]:
    """Yield a recorded row for each exported item, which is given with its line."""
    if options.columns or options.voters or options.criteria or options.ignore:
        notes.warn("The columns of exported items have fixed roles, so the options that give roles were not used.")
    notes.read_as |= {role: role for role in ("item", "gold", "candidates", *DETAILS)}
    builder = RowBuilder(options, notes, {})
    for line, record in records:
        try:
            row = builder.build(line, _fields_of(record))
        except InvalidInput as error:
            raise move_to_line(error, line) from None
        yield row


def _fields_of(record: Fields) -> Fields:
    """Turn the cells of one exported item into the values that `RowBuilder.build` takes."""
    cells = {name: cell for name, cell in (record | (_decoded(record, MORE) or {})).items() if cell is not None}
    details = _decoded(cells, "ballots") or _BallotDetails()
    ballots = {as_text(each.get("voter")) or f"(ballot {at})": each for at, each in enumerate(details.ballots, 1)}
    known = {role: cells[role] for role in ("item", "gold", *DETAILS) if role in cells}
    known |= {"votes": dict.fromkeys(ballots) | _with_prefix(cells, _VOTES), "reasons": _with_prefix(cells, _REASONS)}
    if candidates := _decoded(cells, "candidates"):
        known["candidates"] = candidates
    metadata = {
        name.removeprefix(_METADATA): cell
        for name, cell in cells.items()
        if name not in _FIXED and not name.startswith((_VOTES, _REASONS))
    }
    if metadata.get("simulated") == "true":  # CSV has no booleans.
        metadata["simulated"] = True
    return read_fields(known) | {
        "metadata": metadata,
        "annotations": _decoded(cells, "annotations") or {},
        "comments": _decoded(cells, "comments") or {},
        "ballots": ballots,
        "lengths": details.lengths,
        "authors": details.authors,
        "standing": _decoded(cells, "standing") or ItemStanding(),
    }


def _with_prefix(cells: Fields, prefix: str) -> Fields:
    """Return the cells whose names begin with the prefix, by the rest of their names."""
    return {name.removeprefix(prefix): cell for name, cell in cells.items() if name.startswith(prefix)}


def _decoded(cells: Fields, name: str) -> Any:
    """Return the JSON in the named cell as that column's type, or None where the cell is blank."""
    try:
        return _DECODERS[name].decode(text) if (text := as_text(cells.get(name), name)) else None
    except (DecodeError, RecursionError, UnicodeError) as error:
        raise InvalidInput.at([name], f"The cell is not as it was exported: {error}.") from None
