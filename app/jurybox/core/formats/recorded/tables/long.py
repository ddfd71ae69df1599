"""A row for each vote."""

from collections.abc import Iterable, Iterator

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.csv_table import CsvRow
from jurybox.core.formats.lines import move_to_line
from jurybox.core.formats.recorded.row import RecordedRow
from jurybox.core.formats.recorded.tables.columns import Columns
from jurybox.core.formats.recorded.tables.questions import Questions
from jurybox.core.formats.recorded.terms import finish_row


def read_long(rows: Iterable[CsvRow], columns: Columns) -> Iterator[RecordedRow]:
    """A blank vote is a failed seat."""
    roles = ["vote", "swapped"] if "swapped" in columns.roles else ["vote"]
    questions = Questions(columns, roles)
    for question in questions.gather(rows):
        try:
            fields, said = questions.describe(question)
            candidates, votes = fields["candidates"], question.votes.items()
            fields["votes"] = {voter: questions.facts.vote(cells[0], candidates) for voter, cells in votes}
            if "swapped" in roles:
                swapped = {voter: questions.facts.vote(cells[1], candidates) for voter, cells in votes if cells[1]}
                fields["swapped"] = swapped or None
            finish_row(fields, said, columns.options, columns.notes, question.line)
        except InvalidInput as error:
            raise move_to_line(error, question.line) from None
        yield RecordedRow(question.line, **fields)
