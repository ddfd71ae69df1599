"""The reader of a wide table, which has a row for each item and a column for each judge."""

from collections.abc import Iterable, Iterator
from typing import Any

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.cells import MISSING
from jurybox.core.formats.csv_table import CsvRow
from jurybox.core.formats.lines import error_on_line, move_to_line
from jurybox.core.formats.literals import read_literal
from jurybox.core.formats.recorded.headings import NESTED
from jurybox.core.formats.recorded.json_lines import read_fields
from jurybox.core.formats.recorded.row import IDENTITY, RecordedRow
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.values import Facts
from jurybox.core.voting.names import fold


def read_wide(rows: Iterable[CsvRow], columns: TableColumns) -> Iterator[RecordedRow]:
    """Yield the rows of a wide table. A judge whose cell is blank was not asked."""
    roles, facts, extras = columns.roles, Facts(columns), columns.metadata()
    judges = {at: columns.headings[at] for at in columns.judges}
    reasons = {judges[at]: reason_at for at, reason_at in columns.reasons.items() if at in judges}
    nested, builder = {role: roles[role] for role in NESTED if role in roles}, columns.row_builder()
    for line, cells in with_distinct_items(rows, columns):
        try:
            fields = facts.read({role: cells[at] for role, at in facts.columns.items()}, line)
            declared = facts.declared_words(fields)
            votes = {voter: facts.vote(cells[at], declared) for at, voter in judges.items() if cells[at]}
            fields |= _nested_fields(cells, nested, votes) if nested else {"votes": votes}
            if reasons:
                fields["reasons"] = {voter: cells[at] for voter, at in reasons.items() if cells[at] not in MISSING}
            fields["item"] = cells[roles["item"]] if "item" in roles else None
            fields["metadata"] = {name: cells[at] for at, name in extras.items() if cells[at]}
            row = builder.build(line, fields)
        except InvalidInput as error:
            raise move_to_line(error, line) from None
        if row.item.item or row.gold or row.voters:
            yield row
        else:
            columns.notes.warn("A row with no id, no vote and no outcome was passed over.", line)


def with_distinct_items(rows: Iterable[CsvRow], columns: TableColumns) -> Iterator[CsvRow]:
    """Yield the rows, and refuse two that differ but have the same id, criterion and system."""
    item_at, names_at = (
        columns.roles.get("item"),
        [columns.roles[role] for role in IDENTITY[1:] if role in columns.roles],
    )
    seen: dict[tuple[str, ...], int] = {}
    for row in rows:
        line, cells = row
        if item_at is not None and (item := cells[item_at]):
            contents = hash(tuple(cells))
            names = ["" if cells[at] in MISSING else fold(cells[at]) for at in names_at]
            if seen.setdefault((item, *names), contents) != contents:
                message = f"Item {quote(item)} has another row above. Give each row its own id, system or criterion."
                long = columns.suggest_roles("With a row for each vote", voter=None, vote=None)
                raise error_on_line(line, message, [long, *columns.options.suggest_ignoring(columns.headings[item_at])])
        yield row


def _nested_fields(cells: list[str], nested: dict[str, int], votes: dict[str, Any]) -> dict[str, Any]:
    """Return the fields that a row holds as objects or lists within its cells, together with its judges' `votes`."""
    known = {role: read_literal(cells[at]) or cells[at] for role, at in nested.items() if cells[at] not in MISSING}
    return read_fields(known if nested.keys() & {"votes", "samples"} else known | {"votes": votes})
