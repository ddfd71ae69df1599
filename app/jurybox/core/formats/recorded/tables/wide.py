"""The reader of a wide table, which has a row for each item and a column for each judge."""

from collections.abc import Iterable, Iterator
from typing import Any

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.cells import MISSING
from jurybox.core.formats.csv_table import CsvRow
from jurybox.core.formats.lines import error_on_line, move_to_line
from jurybox.core.formats.literals import read_literal
from jurybox.core.formats.recorded.headings import NESTED
from jurybox.core.formats.recorded.json_lines import read_fields
from jurybox.core.formats.recorded.row import RecordedRow
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.resemblance import pooled, values_of
from jurybox.core.formats.recorded.tables.values import Facts
from jurybox.core.formats.shapes import Shape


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
    item_at, seen = columns.roles.get("item"), dict[tuple[str, ...], int]()
    for row in rows:
        if item_at is not None and (item := row.cells[item_at]):
            contents = hash(tuple(row.cells))
            if seen.setdefault(columns.identity(row.cells), contents) != contents:
                message = f"Item {quote(item)} has another row above. Give each row its own id, system or criterion."
                raise error_on_line(row.line, message, _readings_of_repeated_ids(columns))
        yield row


def _readings_of_repeated_ids(columns: TableColumns) -> list[Suggestion]:
    """Suggest each way to read a table that has several rows for an id, by the column that tells those rows apart."""
    rows = {tuple(cells): columns.identity(cells) for _, cells in columns.sample}
    judges = {at: values_of(columns, at) for at in columns.judges}
    apart = [
        at
        for at in sorted([*columns.free(), *(() if columns.options.voters else judges)])
        if len(set(rows.values())) < len({(key, cells[at]) for cells, key in rows.items()}) == len(rows)
        and Shape.PROSE not in values_of(columns, at).shapes
        and not (at in judges and judges[at].resembles(pooled(judges[other] for other in judges if other != at)))
    ][:1]
    votes = [at for at in judges if at not in apart]
    choices = columns.suggest_splitting(apart[0]) if apart and votes else []
    if not columns.options.voters:
        voter, vote = apart[0] if apart else None, votes[0] if len(votes) == 1 else None
        choices.append(columns.suggest_roles("With a row for each vote", voter=voter, vote=vote))
    if "item" not in columns.options.columns and (votes or not judges):
        choices.append(columns.suggest_ignoring("If each row is an item of its own", [columns.roles["item"], *apart]))
    return choices


def _nested_fields(cells: list[str], nested: dict[str, int], votes: dict[str, Any]) -> dict[str, Any]:
    """Return the fields that a row holds as objects or lists within its cells, together with its judges' `votes`."""
    known = {role: read_literal(cells[at]) or cells[at] for role, at in nested.items() if cells[at] not in MISSING}
    return read_fields(known if nested.keys() & {"votes", "samples"} else known | {"votes": votes})
