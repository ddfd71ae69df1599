"""Opens a table, whatever holds it: CSV, a workbook, Parquet, a JSON array or JSON Lines.

The container is told from the file's content. A workbook holds a grid of cells, as CSV does. The other containers hold
records, which are rows of named values.
"""

import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import date, time, timedelta
from functools import cache, partial
from io import BytesIO
from itertools import islice
from math import isnan
from typing import Any, NamedTuple, Protocol
from zipfile import ZipFile

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats import strict_json
from jurybox.core.formats.csv_table import CsvRow, CsvTable, find_table, read_table
from jurybox.core.formats.json_objects import Fields, as_object, objects_in
from jurybox.core.formats.lines import error_on_line, first_line, move_to_line, read_lines
from jurybox.core.formats.notes import Notes

Records = Callable[[], Iterable[tuple[int, Fields]]]
"""A function that reads a file's records from the start, each with its line, or its position where it has no line."""
TableOpener = Callable[[], CsvTable]
"""A function that opens a table at its first row. It can be called again, since a table's rows are read only once."""

BINARY_MEDIA_TYPES = (
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "application/vnd.apache.parquet",
)
"""The media types of a workbook and of a Parquet file."""

STRUCT_GAPS = (
    "The votes are stored as a struct, whose gaps are filled with null. So a judge that failed cannot be told from "
    "one that was not asked. Use JSON Lines, or a long table with a row for each vote."
)

_MOST_COLUMNS = 1_000
_MOST_SHEET_ROWS = 2**20
_LARGEST_BATCH = 1_000


class Allowance(Protocol):
    """The number of bytes that a packed file may unpack to. `spend` raises InvalidInput once they are used up."""

    limit: int

    def spend(self, size: int) -> None:
        """Count `size` unpacked bytes against the limit, and raise InvalidInput if they pass it."""


class Container(NamedTuple):
    """A file's contents as a table, and also as records where its container has those."""

    open_table: TableOpener
    records: Records | None = None


def is_binary_table(data: bytes) -> bool:
    """Say whether a file is a Parquet file or an Excel workbook, which is a zip archive with a workbook part."""
    return data.startswith(b"PAR1\x15") or (data.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in data)


def open_container(
    source: bytes | str, headings: Collection[str], allowance: Allowance, notes: Notes, paths: Collection[str] = ()
) -> Container:
    """Open the bytes of a binary table, or the text of any other.

    `headings` tell a grid's header from a title above it. `paths` are dotted paths to nested keys, each of which
    becomes a key of the records and a column of the table.
    """
    records: Records
    if isinstance(source, str):
        opening = first_line(source)
        if not opening.startswith(("{", "[")):
            return Container(partial(read_table, source, headings))
        is_one_document = opening == "{" or opening.startswith("[")
        records = cache(partial(_json_records, source)) if is_one_document else partial(objects_in, source)
    elif source.startswith(b"PK"):
        rows = _workbook_rows(source, allowance, notes)
        return Container(lambda: find_table((CsvRow(line, cells[:]) for line, cells in rows), headings))
    else:
        records = cache(partial(_parquet_records, source, allowance))
    if dotted := [path for path in paths if "." in path]:
        records = partial(_unnested_records, records, dotted)
    return Container(_table_of_records(records, allowance), records)


def plain_value(value: Any) -> Any:
    """Return a value of a typed container as JSON would hold it: NaN as None, `2.0` as `2` and a time as text.

    A data frame marks a gap with NaN, and one gap makes floats of a column's integers.
    """
    if isinstance(value, float):
        return None if isnan(value) else int(value) if value.is_integer() and abs(value) < 2**53 else value
    if isinstance(value, dict):
        return {str(name): plain_value(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(plain_value, value))
    return str(value) if isinstance(value, date | time | timedelta) else value


def _as_cell(value: object) -> str:
    """Return a value as the text of a cell: text is trimmed, no value is blank, and the rest is written as JSON."""
    plain = value if isinstance(value, str) else plain_value(value)
    return "" if plain is None else strict_json.written(plain).strip()


@contextmanager
def _refusing_damage(kind: str) -> Iterator[None]:
    """Turn a library's failure to read a file into InvalidInput. Its parsers raise errors of many types."""
    try:
        yield
    except InvalidInput:
        raise
    except Exception as error:
        raise error_on_line(1, f"The {kind} is damaged or cannot be read: {quote(str(error))}.") from None


def _workbook_rows(data: bytes, allowance: Allowance, notes: Notes) -> list[CsvRow]:
    """Return the rows that are not blank of a workbook's first visible sheet. A formula gives its saved value."""
    from openpyxl import load_workbook

    rows = []
    with _refusing_damage("workbook"), warnings.catch_warnings(action="ignore"):  # It warns of styles that it drops.
        allowance.spend(sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()))
        with closing(load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)) as book:
            sheet, *others = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            if others:
                notes.warn(f"Of the workbook's {len(others) + 1} sheets, only {quote(sheet.title)} was read.")
            sheet.reset_dimensions()  # Some programs declare a smaller sheet than they write.
            for line, values in enumerate(islice(sheet.iter_rows(values_only=True), _MOST_SHEET_ROWS), start=1):
                allowance.spend(len(values))
                cells = list(map(_as_cell, values))
                while cells and not cells[-1]:
                    cells.pop()
                if cells:
                    rows.append(CsvRow(line, cells))
    return rows


def _parquet_records(data: bytes, allowance: Allowance) -> list[tuple[int, Fields]]:
    """Return the rows of a Parquet file, numbered from 1."""
    from pyarrow import parquet, types

    records: list[Fields] = []
    with _refusing_damage("Parquet file"):
        file = parquet.ParquetFile(BytesIO(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
        allowance.spend(sum(chunk.num_values for chunk in chunks))
        # A long text is stored once however often it repeats, so a batch must fit even if each row holds all of it.
        stored = sum(chunk.total_uncompressed_size for chunk in chunks)
        allowance.spend(stored)
        if len(set(file.schema_arrow.names)) < len(file.schema_arrow.names):
            raise error_on_line(1, "Two columns have the same name.")
        for batch in file.iter_batches(max(1, min(_LARGEST_BATCH, allowance.limit // (stored + 1))), use_threads=False):
            allowance.spend(batch.nbytes)
            records += plain_value(batch.to_pylist(maps_as_pydicts="strict"))
        has_struct = any(field.name == "votes" and types.is_struct(field.type) for field in file.schema_arrow)
    if has_struct and any(None in (record["votes"] or {}).values() for record in records):
        raise InvalidInput.at(["votes"], STRUCT_GAPS)
    return list(enumerate(records, start=1))


def _json_records(text: str) -> list[tuple[int, Fields]]:
    """Return the objects of a JSON array, numbered from 1. A document that is one object is one record."""
    document = strict_json.loads("".join(read_lines(text)))
    records = []
    for position, member in enumerate(document if isinstance(document, list) else [document], start=1):
        try:
            records.append((position, as_object(member)))
        except InvalidInput as error:
            raise move_to_line(error, position) from None
    return records


def _unnested_records(records: Records, paths: list[str]) -> Iterator[tuple[int, Fields]]:
    """Yield the records with each dotted path as a key."""
    return ((line, flat) for line, record in records() for flat in _unnest(record, paths))


def _unnest(record: Fields, paths: list[str], opened_list: str = "") -> Iterator[Fields]:
    """Open the objects and lists along the paths, so that `{"a": {"b": 1}}` becomes `{"a.b": 1}`.

    A number in a path picks one member of a list. Any other list on a path gives a record for each member, and these
    records leave out the lists that are on no path. `opened_list` is the path of the last list that was opened so.
    """
    for path in paths:
        while path not in record and (key := _nesting_key(record, path)):
            value, rest = record[key], {name: each for name, each in record.items() if name != key}
            if isinstance(value, dict) or path[len(key) + 1 :].partition(".")[0].isdigit():
                members = value.items() if isinstance(value, dict) else enumerate(value)
                record = rest | {f"{key}.{name}": member for name, member in members}
                continue
            if opened_list and not f"{key}.".startswith(f"{opened_list}."):
                message = (
                    f"The paths go through two lists, {quote(opened_list)} and {quote(key)}, but only one list can "
                    "give the rows. Pick one member of the other list by its number."
                )
                raise InvalidInput.at(["columns"], message)
            kept = {
                name: each
                for name, each in rest.items()
                if not isinstance(each, list) or any(f"{other}.".startswith(f"{name}.") for other in paths)
            }
            for member in value:
                yield from _unnest(kept | {key: member}, paths, key)
            return
    yield record


def _nesting_key(record: Fields, path: str) -> str:
    """Return the longest beginning of a dotted path under which the record has an object or a list, or else ""."""
    while (path := path.rpartition(".")[0]) and not isinstance(record.get(path), dict | list):
        pass
    return path


def _table_of_records(records: Records, allowance: Allowance) -> TableOpener:
    """Return an opener of the table that has a row for each record, and a column for each key that any record has."""

    @cache
    def keys() -> list[str]:
        found: Fields = {}
        for line, record in records():
            found |= record
            allowance.spend(len(found))
            if len(found) > _MOST_COLUMNS:
                raise error_on_line(line, f"The rows have over {_MOST_COLUMNS:,} different keys, which is the limit.")
        if not found:
            raise error_on_line(1, "The file is empty.")
        return list(found)

    def open_table() -> CsvTable:
        names = keys()
        rows = (CsvRow(line, [_as_cell(record.get(key)) for key in names]) for line, record in records())
        return CsvTable(CsvRow(1, [name.strip() for name in names]), (row for row in rows if any(row.cells)), ",")

    return open_table
