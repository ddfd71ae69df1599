"""A row for each question, and a column for each voter."""

from collections.abc import Iterable, Iterator
from typing import Any

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.cells import MISSING
from jurybox.core.formats.csv_table import CsvRow
from jurybox.core.formats.lines import error_on_line, move_to_line
from jurybox.core.formats.literals import read_literal
from jurybox.core.formats.recorded.json_lines import read_fields
from jurybox.core.formats.recorded.row import RecordedRow
from jurybox.core.formats.recorded.tables.columns import Columns
from jurybox.core.formats.recorded.tables.headings import NESTED
from jurybox.core.formats.recorded.tables.values import Facts
from jurybox.core.formats.recorded.terms import TERMS, finish_row


def read_wide(rows: Iterable[CsvRow], columns: Columns) -> Iterator[RecordedRow]:
    roles, facts, extras = columns.roles, Facts(columns), columns.metadata()
    judges = {at: columns.headings[at] for at in columns.judges}
    terms, nested = ({role: roles[role] for role in names if role in roles} for names in (TERMS, NESTED))
    for line, cells in with_distinct_items(rows, columns):
        try:
            fields = facts.read({role: cells[at] for role, at in facts.columns.items()}, line)
            votes = {voter: facts.vote(cells[at], fields["candidates"]) for at, voter in judges.items() if cells[at]}
            fields |= _nested_fields(cells, nested, votes) if nested else {"votes": votes}
            fields["id"] = cells[roles["item"]] or None if "item" in roles else None
            fields["metadata"] = {name: cells[at] for at, name in extras.items() if cells[at]}
            said = {role: cells[at] for role, at in terms.items() if cells[at] not in MISSING}
            finish_row(fields, said, columns.options, columns.notes, line)
        except InvalidInput as error:
            raise move_to_line(error, line) from None
        row = RecordedRow(line, **fields)
        if row.id or row.gold or row.voters:
            yield row
        else:
            columns.notes.warn("A row with no id, no vote and no outcome was passed over.", line)


def with_distinct_items(rows: Iterable[CsvRow], columns: Columns) -> Iterator[CsvRow]:
    """The rows, of which two may be about one item and criterion only if they are the same."""
    item_at, criterion_at = columns.roles.get("item"), columns.roles.get("criterion")
    seen: dict[tuple[str, str], int] = {}
    for row in rows:
        line, cells = row
        if item_at is not None and (item := cells[item_at]):
            contents = hash(tuple(cells))
            if seen.setdefault((item, "" if criterion_at is None else cells[criterion_at]), contents) != contents:
                message = f"Item {quote(item)} has another row above. Give each thing that was judged its own id."
                long = columns.suggest_roles("With a row for each vote", voter=None, vote=None)
                raise error_on_line(line, message, long)
        yield row


def _nested_fields(cells: list[str], nested: dict[str, int], votes: dict[str, Any]) -> dict[str, Any]:
    known = {role: read_literal(cells[at]) or cells[at] for role, at in nested.items() if cells[at] not in MISSING}
    return read_fields(known if nested.keys() & {"votes", "samples"} else known | {"votes": votes})
