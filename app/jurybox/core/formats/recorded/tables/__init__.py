"""Reads recorded votes in a table, which is wide, long or one of battles.

Headings and options give the columns their roles, in `roles`. The columns' values can only raise a question, in
`wide_doubts`, `long_doubts` and `footers`: a refusal that shows the option to add. They never change a role.
"""

from collections.abc import Iterator

from jurybox.core.formats.containers import TableOpener
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.row import RecordedRow
from jurybox.core.formats.recorded.tables.battles import read_battles
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.footers import question_footer
from jurybox.core.formats.recorded.tables.long import read_criteria, read_long
from jurybox.core.formats.recorded.tables.long_doubts import question_battles, question_long
from jurybox.core.formats.recorded.tables.roles import TableLayout, give_roles
from jurybox.core.formats.recorded.tables.wide import read_wide
from jurybox.core.formats.recorded.tables.wide_doubts import question_wide

_QUESTIONS = {TableLayout.WIDE: question_wide, TableLayout.LONG: question_long, TableLayout.BATTLES: question_battles}
_READERS = {
    TableLayout.WIDE: read_wide,
    TableLayout.LONG: read_long,
    TableLayout.BATTLES: read_battles,
    TableLayout.CRITERIA: read_criteria,
}


def read_rows(open_table: TableOpener, options: ReadOptions, notes: Notes) -> Iterator[RecordedRow]:
    """Yield a row for each item of a table, in the order of their first appearance."""
    columns = TableColumns(open_table(), options, notes)
    layout = give_roles(columns)
    if question := _QUESTIONS.get(layout):
        question(columns)
    notes.read_as |= columns.read_as()
    return _READERS[layout](question_footer(open_table().rows, columns), columns)
