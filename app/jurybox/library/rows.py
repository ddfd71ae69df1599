"""Rows and data frames as the file that they stand for, so that one reader serves Python and the server alike."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from math import isnan
from os import PathLike
from typing import Any

from jurybox.client.encoding import as_plain, encode
from jurybox.core.errors import InvalidInput

Rows = Iterable[Mapping[str, Any]]


def as_file(rows: Rows | Any) -> bytes:
    """Serialise rows or a data frame: as JSON Lines where the rows have `votes` or `samples`, and otherwise as CSV.

    The CSV is long or wide, as the rows' keys say.
    """
    if isinstance(rows, str | bytes | PathLike | Mapping):
        raise TypeError(f"A panel takes a list of rows or a data frame, not a {type(rows).__name__}. See Panel.read.")
    plain = [_plain_row(row, number) for number, row in enumerate(_rows_of(rows), 1)]
    if not plain:
        raise InvalidInput.at((), "There are no rows.")
    if any(isinstance(row.get("votes"), dict) or isinstance(row.get("samples"), list) for row in plain):
        return b"".join(encode(row) + b"\n" for row in plain)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in plain for name in row)), quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in row.items()} for row in plain)
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")


def _rows_of(source: Any) -> Iterable[object]:
    """Return the rows of a pandas or Polars frame as dicts. Any other iterable is returned unchanged."""
    if hasattr(source, "to_dicts"):  # Polars
        rows: Iterable[Any] = source.to_dicts()
        if any(isinstance(votes := row.get("votes"), dict) and None in votes.values() for row in rows):
            message = (
                "Polars fills a struct's gaps with null, so a judge that failed cannot be told from one that was not "
                "asked. Use Panel.read on the file, or a long frame with a row for each vote."
            )
            raise InvalidInput.at(["votes"], message)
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
        return {str(name): _without_nan(as_plain(value)) for name, value in row.items()}
    except (TypeError, ValueError) as error:
        raise InvalidInput.at(["row", number], str(error)) from None


def _without_nan(value: Any) -> Any:
    """Replace NaN by None, and whole floats by integers, throughout a value.

    A data frame marks a gap with NaN, and one gap makes floats of a column's integers.
    """
    if isinstance(value, dict):
        return {name: _without_nan(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_without_nan(inner) for inner in value]
    if isinstance(value, float):
        return None if isnan(value) else int(value) if value.is_integer() and abs(value) < 2**53 else value
    return value


def _cell(value: object) -> str:
    """Return a value as the text of a CSV cell: empty for None, and JSON for anything that is not text."""
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
