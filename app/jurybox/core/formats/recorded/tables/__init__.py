"""Recorded votes as CSV: wide (a row for each question), long (a row for each vote), or a row for each sitting."""

from collections.abc import Callable, Iterator

from jurybox.core.formats.csv_table import CsvTable, heading_key, read_table
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.row import RecordedRow
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.headings import KNOWN
from jurybox.core.formats.recorded.tables.long import read_long
from jurybox.core.formats.recorded.tables.long_roles import claim_long
from jurybox.core.formats.recorded.tables.sittings import read_sittings
from jurybox.core.formats.recorded.tables.wide import read_wide
from jurybox.core.formats.recorded.tables.wide_roles import claim_wide


def read_csv(text: str, options: ReadOptions, notes: Notes) -> Iterator[RecordedRow]:
    """Yield a row for each question, in the order of first appearance."""
    headings = KNOWN.union(map(heading_key, [*options.columns.values(), *options.voters]))
    return read_rows(lambda: read_table(text, headings), options, notes)


def read_rows(open_table: Callable[[], CsvTable], options: ReadOptions, notes: Notes) -> Iterator[RecordedRow]:
    """The table is opened twice: to give its columns their roles, and to read it."""
    columns = TableColumns(open_table(), options, notes)
    if claim_long(columns):
        read = read_sittings if "winner" in columns.roles else read_long
    else:
        claim_wide(columns)
        read = read_wide
    notes.read_as |= columns.read_as()
    return read(open_table().rows, columns)
