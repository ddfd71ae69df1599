"""Recorded votes: one question a row, with what each voter said and perhaps the right answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.lines import decode, error_on_line, first_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import NO_OPTIONS, ReadKeywords, ReadOptions
from jurybox.core.formats.recorded.json_lines import read_json_lines
from jurybox.core.formats.recorded.row import RecordedRow, Vote
from jurybox.core.formats.recorded.tables import read_csv

__all__ = ["File", "Notes", "ReadKeywords", "ReadOptions", "RecordedRow", "Vote", "read_files", "read_recorded"]


class File(NamedTuple):
    name: str
    """It begins the location of each fault, unless it is empty."""
    data: bytes


def read_recorded(data: bytes, options: ReadOptions = NO_OPTIONS, notes: Notes | None = None) -> Iterator[RecordedRow]:
    """The rows of one file: see `read_files`."""
    return read_files([File("", data)], options, notes)


def read_files(
    files: Sequence[File], options: ReadOptions = NO_OPTIONS, notes: Notes | None = None
) -> Iterator[RecordedRow]:
    """Yield the rows of JSON Lines or CSV files, told apart by their content. An empty file is an error.

    InvalidInput is raised on reaching the faulty line, so rows may have been yielded before it.
    """
    notes = Notes() if notes is None else notes
    for name, data in files:
        try:
            rows = _rows(decode(data, options.encoding, notes), options, notes)
            yield from (replace(row, file=name) for row in rows) if name else rows
        except InvalidInput as error:
            raise error.under(name) if name else error from None


def _rows(text: str, options: ReadOptions, notes: Notes) -> Iterator[RecordedRow]:
    rows = (read_json_lines if first_line(text).startswith(("{", "[")) else read_csv)(text, options, notes)
    first = next(rows, None)
    if first is None:
        raise error_on_line(1, "The file has a header but no votes.")
    yield first
    yield from rows
