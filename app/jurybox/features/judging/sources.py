"""Opens a table of responses. CSV and JSON Lines are read a line at a time, so that memory does not grow with them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.containers import Records, is_binary_table, open_container
from jurybox.core.formats.csv_table import CsvTable, heading_key, read_table
from jurybox.core.formats.json_objects import Fields, objects_in
from jurybox.core.formats.lines import OTHER_ENCODING, decode, detect_encoding, first_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded import UnpackingAllowance
from jurybox.core.formats.recorded.headings import HEADER_WORDS
from jurybox.core.tasks.task import SHOWN_BY_DEFAULT

LARGEST_READ_WHOLE = 256 * 1024
"""A longer text file is streamed, and its first so many bytes show its encoding and its format."""


class ResponseSource(NamedTuple):
    """A table of responses that can be read again and again."""

    name: str
    """The name that begins the location of each fault. An empty name is left out."""
    records: Records


def open_file(path: Path, options: ReadOptions, notes: Notes) -> ResponseSource:
    """Open a file of any kind of table. A pipe, a workbook, Parquet and a JSON array are held in memory."""
    try:
        with path.open("rb") as file:
            start = file.read(LARGEST_READ_WHOLE)
            is_long = len(start) == LARGEST_READ_WHOLE and path.is_file()
            if is_long and not start.startswith((b"PK", b"PAR1")) and (records := _streamed(path, start, options)):
                return ResponseSource(str(path), records)
            return ResponseSource(str(path), open_bytes(start + file.read(), options, notes).records)
    except OSError as error:
        raise InvalidInput.at([str(path)], f"The file cannot be read: {error.strerror}.") from None
    except InvalidInput as error:
        raise error.under(str(path)) from None


def open_bytes(data: bytes, options: ReadOptions, notes: Notes) -> ResponseSource:
    """Open the contents of a file of any kind of table."""
    source = data if is_binary_table(data) else decode(data, options.encoding, notes)
    open_table, records = open_container(source, _headings(options), UnpackingAllowance(), notes)
    return ResponseSource("", records or (lambda: _records_of(open_table())))


def _streamed(path: Path, start: bytes, options: ReadOptions) -> Records | None:
    """Return a reader of the text file's lines as records, or None for a JSON document, which is parsed whole."""
    encoding = options.encoding or detect_encoding(start).replace("ascii", "utf-8")
    opening, lines = first_line(start.decode(encoding, "ignore")), partial(_lines, path, encoding)
    if opening == "{" or opening.startswith("["):
        return None
    if opening.startswith("{"):
        return lambda: objects_in(lines())
    return lambda: _records_of(read_table(lines(), _headings(options)))


def _lines(path: Path, encoding: str) -> Iterator[str]:
    """Yield the lines of a text file with their endings."""
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield from file
    except UnicodeDecodeError:
        raise InvalidInput.at((), f"The text is not {encoding} throughout.", OTHER_ENCODING) from None


def _records_of(table: CsvTable) -> Iterator[tuple[int, Fields]]:
    """Yield each row's line, and its cells by their headings. A first column with no heading is a frame's index."""
    for line, cells in table.rows:
        yield line, {heading: cell for heading, cell in zip(table.header.cells, cells, strict=True) if heading}


def _headings(options: ReadOptions) -> frozenset[str]:
    """Return the headings that tell a table's header from a title above it."""
    shown = (options.task and options.task.show) or SHOWN_BY_DEFAULT
    return HEADER_WORDS.union(map(heading_key, [*shown, *options.columns.values()]))
