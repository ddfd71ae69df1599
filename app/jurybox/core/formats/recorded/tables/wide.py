"""Reads a wide table, which has a row for each item and a column for each judge."""

from collections.abc import Iterable, Iterator
from typing import Any

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.cells import MISSING, comparison_key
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
from jurybox.core.voting.item import Item
from jurybox.core.voting.names import fold


def read_wide(rows: Iterable[CsvRow], columns: TableColumns) -> Iterator[RecordedRow]:
    """Yield a row for each item of a wide table. With a column `by`, an item may have a line for each person."""
    lines = _read_lines(rows, columns)
    return _with_people_joined(lines) if columns.people.by and "gold" in columns.roles else lines


def _read_lines(rows: Iterable[CsvRow], columns: TableColumns) -> Iterator[RecordedRow]:
    """Yield a row for each line of a wide table. A judge whose cell is blank was not asked."""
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
        if row.item.item or row.has_outcome or row.voters:
            yield row
        else:
            columns.notes.warn("A row with no id, no vote and no outcome was passed over.", line)


def _with_people_joined(rows: Iterable[RecordedRow]) -> Iterator[RecordedRow]:
    """Yield the first row of each item, with the answers of all its rows. One person's two answers are refused."""
    first_rows: dict[Item | int, RecordedRow] = {}
    for row in rows:
        first = first_rows.setdefault(row.item if row.item.item else row.line, row)
        known = {fold(person): answer for person, answer in first.annotations.items()} | {"": first.gold}
        for person, answer in (*row.annotations.items(), ("", row.gold)):
            if answer and comparison_key(earlier := known.get(fold(person)) or answer) != comparison_key(answer):
                whose = f"{quote(person)} gives" if person else "a row with no `by` gives"
                raise error_on_line(
                    row.line,
                    f"Above, {whose} item {quote(row.item.item)} the answer {quote(earlier)}. This row gives a "
                    "different answer, so keep only one.",
                )
        new = {person: answer for person, answer in row.annotations.items() if fold(person) not in known}
        first.annotations, first.comments = {**first.annotations, **new}, {**row.comments, **first.comments}
        first.gold = first.gold or row.gold
    yield from first_rows.values()


def with_distinct_items(rows: Iterable[CsvRow], columns: TableColumns) -> Iterator[CsvRow]:
    """Yield the rows, and refuse two that differ but have the same id, criterion and system.

    With a column `by`, they may differ in that, in their `gold` and in their comment.
    """
    people, gold_at = columns.people, columns.roles.get("gold")
    personal = [at for at, heading in enumerate(columns.headings) if heading in (people.by, people.comments)]
    may_differ = {gold_at, *personal} if people.by and gold_at is not None else ()
    item_at, seen = columns.roles.get("item"), dict[tuple[str, ...], int]()
    for row in rows:
        if item_at is not None and (item := row.cells[item_at]):
            cells = [cell for at, cell in enumerate(row.cells) if at not in may_differ] if may_differ else row.cells
            contents = hash(tuple(cells))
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
