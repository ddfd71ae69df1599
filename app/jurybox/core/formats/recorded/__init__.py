"""The readers of recorded votes, in which each row holds one item, each voter's vote and perhaps the outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.json_objects import as_table, objects_in
from jurybox.core.formats.lines import decode, error_on_line, first_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import NO_OPTIONS, ReadKeywords, ReadOptions
from jurybox.core.formats.recorded.json_lines import read_json_lines
from jurybox.core.formats.recorded.logs import Log, UnpackingAllowance, is_archive, read_archive, read_log, rows_of
from jurybox.core.formats.recorded.row import RecordedRow, RecordedVote
from jurybox.core.formats.recorded.tables import read_csv, read_rows

__all__ = [
    "NO_OPTIONS",
    "File",
    "Notes",
    "ReadKeywords",
    "ReadOptions",
    "RecordedRow",
    "RecordedVote",
    "UnpackingAllowance",
    "read_files",
    "read_recorded",
]


class File(NamedTuple):
    """A file's name and its contents."""

    name: str
    """The name that begins the location of each fault in the file. An empty name is left out."""
    data: bytes


def read_recorded(data: bytes, options: ReadOptions = NO_OPTIONS, notes: Notes | None = None) -> Iterator[RecordedRow]:
    """Yield the rows of one unnamed file, as `read_files` does for several."""
    return read_files([File("", data)], options, notes)


def read_files(
    files: Sequence[File],
    options: ReadOptions = NO_OPTIONS,
    notes: Notes | None = None,
    allowance: UnpackingAllowance | None = None,
) -> Iterator[RecordedRow]:
    """Yield the rows of JSON Lines or CSV files, and then of evaluations' logs, which are joined by sample.

    Formats are told apart by their content, and an empty file is an error. InvalidInput is raised on reaching the
    faulty line, so rows may have been yielded before it.
    """
    notes, allowance = notes or Notes(), allowance or UnpackingAllowance()
    logs: list[Log] = []
    for name, data in files:
        try:
            if is_archive(data):
                logs += read_archive(name, data, allowance)
            elif log := read_log(name, text := decode(data, options.encoding, notes)):
                logs.append(log)
            else:
                rows = _read_text(text, options, notes)
                yield from (replace(row, file=name) for row in rows) if name else rows
        except InvalidInput as error:
            raise error.under(name) if name else error from None
    if logs:
        yield from rows_of(logs, options, notes)


def _read_text(text: str, options: ReadOptions, notes: Notes) -> Iterator[RecordedRow]:
    """Yield the rows of a CSV or JSON Lines text, and refuse one that has none."""
    if options.judges:
        notes.warn("'judges' is for evaluations' logs, and was not used for this file.")
    if not first_line(text).startswith(("{", "[")):
        rows = read_csv(text, options, notes)
    elif _is_flat(text, options):
        rows = read_rows(lambda: as_table(text), options, notes)
    else:
        rows = read_json_lines(text, options, notes)
    first = next(rows, None)
    if first is None:
        raise error_on_line(1, "The file has a header but no votes.")
    yield first
    yield from rows


def _is_flat(text: str, options: ReadOptions) -> bool:
    """Say whether a JSON Lines text holds the rows of a long or a wide table, with no nested votes."""
    _, first = next(objects_in(text))
    is_long = first.keys() >= {"voter", "vote"} and not first.keys() & {"votes", "samples"}
    return is_long or bool(options.voters or options.columns.keys() & {"voter", "vote", "winner"})
