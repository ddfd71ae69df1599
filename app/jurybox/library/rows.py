"""Turns rows and data frames into a file's bytes, so that one reader serves both Python and the server."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from jurybox.client.encoding import as_plain, encode
from jurybox.core.errors import InvalidInput
from jurybox.core.formats.containers import STRUCT_GAPS, plain_value

Rows = Iterable[Mapping[str, Any]]


def as_file(rows: Rows | Any) -> bytes:
    """Serialise rows or a data frame as JSON Lines, so that a fault's line is the number of its row."""
    if isinstance(rows, str | bytes | PathLike | Mapping):
        raise TypeError(
            f"A panel takes a list of rows or a data frame, not a {type(rows).__name__}. To read a file, "
            "use Panel.read."
        )
    plain = [_plain_row(row, number) for number, row in enumerate(_rows_of(rows), 1)]
    if not plain:
        raise InvalidInput.at((), "There are no rows.")
    return b"".join(encode(row) + b"\n" for row in plain)


def _rows_of(source: Any) -> Iterable[object]:
    """Return the rows of a pandas or Polars frame as dicts. Any other iterable is returned unchanged."""
    if hasattr(source, "to_dicts"):  # Polars
        rows: Iterable[Any] = source.to_dicts()
        if any(isinstance(votes := row.get("votes"), dict) and None in votes.values() for row in rows):
            raise InvalidInput.at(["votes"], STRUCT_GAPS)
    elif hasattr(source, "collect"):
        raise TypeError("A panel takes a data frame, not a lazy one. Call its collect() first.")
    elif hasattr(source, "isna"):  # pandas, where a pivot leaves the items in the index
        levels = [name for name in source.index.names if name is not None and name not in source.columns]
        frame = source.reset_index(levels) if levels else source
        if not frame.columns.is_unique:
            raise InvalidInput.at((), "Two of the data frame's columns have the same name.")
        rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    else:
        rows = source
    return rows


def _plain_row(row: object, number: int) -> dict[str, Any]:
    """Convert a row into plain JSON data, or raise InvalidInput that names the row's number."""
    if not isinstance(row, Mapping):
        raise InvalidInput.at(["row", number], f"A row is a mapping of names to values, not a {type(row).__name__}.")
    try:
        return {str(name): plain_value(as_plain(value)) for name, value in row.items()}
    except (TypeError, ValueError) as error:
        raise InvalidInput.at(["row", number], str(error)) from None
