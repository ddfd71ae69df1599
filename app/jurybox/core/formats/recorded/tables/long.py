"""A row for each vote."""

from collections.abc import Iterable, Iterator

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.csv_table import CsvRow
from jurybox.core.formats.lines import move_to_line
from jurybox.core.formats.recorded.row import RecordedRow
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.questions import ItemGatherer


def read_long(rows: Iterable[CsvRow], columns: TableColumns) -> Iterator[RecordedRow]:
    """A blank vote is a failed seat."""
    roles = ["vote", "swapped"] if "swapped" in columns.roles else ["vote"]
    questions, builder = ItemGatherer(columns, roles), columns.row_builder()
    for question in questions.gather(rows):
        try:
            fields = questions.describe(question)
            declared, votes = questions.facts.declared_words(fields), question.votes.items()
            fields["votes"] = {voter: questions.facts.vote(cells[0], declared) for voter, cells in votes}
            if "swapped" in roles:
                swapped = {voter: questions.facts.vote(cells[1], declared) for voter, cells in votes if cells[1]}
                fields["swapped"] = swapped or None
            row = builder.build(question.line, fields)
        except InvalidInput as error:
            raise move_to_line(error, question.line) from None
        yield row
