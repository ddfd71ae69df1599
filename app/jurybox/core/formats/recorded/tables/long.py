"""Reads a long table, which has a row for each vote, or a table with a column for each criterion."""

from collections.abc import Iterable, Iterator

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.csv_table import CsvRow
from jurybox.core.formats.lines import move_to_line
from jurybox.core.formats.recorded.row import RecordedRow
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.gathering import ItemGatherer


def read_long(rows: Iterable[CsvRow], columns: TableColumns) -> Iterator[RecordedRow]:
    """Yield a row for each item of a long table. A blank vote is a failed seat."""
    roles = ["vote", "swapped"] if "swapped" in columns.roles else ["vote"]
    gatherer, builder = ItemGatherer(columns, roles), columns.row_builder()
    facts = gatherer.facts
    for item in gatherer.gather(rows):
        try:
            fields = gatherer.describe(item)
            declared, votes = facts.declared_words(fields), item.votes.items()
            fields["votes"] = {voter: facts.vote(cells[0], declared) for voter, cells in votes}
            if "swapped" in roles:
                swapped = {voter: facts.vote(cells[1], declared) for voter, cells in votes if cells[1]}
                fields["swapped"] = swapped or None
            row = builder.build(item.line, fields)
        except InvalidInput as error:
            raise move_to_line(error, item.line) from None
        yield row


def read_criteria(rows: Iterable[CsvRow], columns: TableColumns) -> Iterator[RecordedRow]:
    """Yield a row for each item and criterion, by making the table long. A blank cell is a criterion not judged."""
    reasons, names = columns.reasons, columns.headings

    def lengthen(rows: Iterable[CsvRow]) -> Iterator[CsvRow]:
        """Yield a row for each criterion's cell, with the criterion, the vote and the reason added at its end."""
        for line, cells in rows:
            for at in columns.criteria:
                if cells[at]:
                    yield CsvRow(line, [*cells, names[at], cells[at], cells[reasons[at]] if at in reasons else ""])

    columns.add_columns("criterion", "vote", "reason")
    columns.sample = list(lengthen(columns.sample))
    return read_long(lengthen(rows), columns)
