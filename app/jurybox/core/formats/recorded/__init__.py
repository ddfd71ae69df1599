"""Reads recorded votes, in which each row holds one item, each voter's vote and perhaps the outcome."""

from collections.abc import Iterator, Sequence
from itertools import islice

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.containers import is_binary_table, open_container
from jurybox.core.formats.csv_table import heading_key
from jurybox.core.formats.lines import File, decode, error_on_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import NO_OPTIONS, ReadKeywords, ReadOptions
from jurybox.core.formats.recorded.headings import HEADER_WORDS
from jurybox.core.formats.recorded.item_rows import is_item_export, read_item_rows, records_of_export
from jurybox.core.formats.recorded.json_lines import has_nested_votes, read_nested
from jurybox.core.formats.recorded.logs import (
    EvaluationLog,
    UnpackingAllowance,
    is_archive,
    read_archive,
    read_log,
    rows_of,
)
from jurybox.core.formats.recorded.row import RecordedRow, RecordedVote
from jurybox.core.formats.recorded.tables import read_rows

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


def read_recorded(data: bytes, options: ReadOptions = NO_OPTIONS, notes: Notes | None = None) -> Iterator[RecordedRow]:
    """Yield the rows of one unnamed file, as `read_files` does for several."""
    return read_files([File("", data)], options, notes)


def read_files(
    files: Sequence[File],
    options: ReadOptions = NO_OPTIONS,
    notes: Notes | None = None,
    allowance: UnpackingAllowance | None = None,
) -> Iterator[RecordedRow]:
    """Yield the rows of files of recorded votes, and then of evaluations' logs, which are joined by sample.

    Formats are told apart by their content, and an empty file is an error. InvalidInput is raised on reaching the
    faulty line, so rows may have been yielded before it.
    """
    notes, allowance = notes or Notes(), allowance or UnpackingAllowance()
    logs: list[EvaluationLog] = []
    for name, data in files:
        try:
            if is_binary_table(data):
                yield from _read_table(name, data, options, notes, allowance)
            elif is_archive(data):
                logs += read_archive(name, data, allowance)
            elif log := read_log(name, text := decode(data, options.encoding, notes)):
                logs.append(log)
            else:
                yield from _read_table(name, text, options, notes, allowance)
        except InvalidInput as error:
            raise error.under(name) if name else error from None
    if logs:
        yield from rows_of(logs, options, notes)


def _read_table(
    name: str, source: bytes | str, options: ReadOptions, notes: Notes, allowance: UnpackingAllowance
) -> Iterator[RecordedRow]:
    """Yield the rows of a binary table or of a text that is no log, and refuse a file that has none."""
    if options.judges:
        notes.warn("'judges' is for evaluations' logs, and was not used for this file.")
    paths = [*options.columns.values(), *options.criteria]
    headings = HEADER_WORDS.union(map(heading_key, [*paths, *options.voters, *options.annotators]))
    open_table, records = open_container(source, headings, allowance, notes, paths)
    first = [record for _, record in islice(records(), 1)] if records else []
    if records and any(map(is_item_export, first)):
        rows = read_item_rows(records(), options, notes)
    elif records and any(has_nested_votes(record, options) for record in first):
        rows = read_nested(records(), options, notes)
    elif not records and is_item_export(open_table().header.cells):
        rows = read_item_rows(records_of_export(open_table()), options, notes)
    else:
        rows = read_rows(open_table, options, notes)
    row = None
    for row in rows:
        row.file = name
        yield row
    if row is None:
        raise error_on_line(1, "The file has a header but no votes.")
