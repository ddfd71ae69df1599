"""The indexes by which elections and outcomes are found. Their contents are only in the audit log."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Index,
    Table,
    Text,
    delete,
    literal,
    select,
    text,
    tuple_,
)

from jurybox.infra.storage import chain
from jurybox.infra.storage.records import IndexRow
from jurybox.infra.storage.tables import Moment, SequenceNumber, audit_log, metadata


def _where_given(column: str) -> Index:
    given = text(f"{column} IS NOT NULL")
    return Index(f"elections_by_{column}", column, "sequence", postgresql_where=given, sqlite_where=given)


elections = Table(
    "elections",
    metadata,
    Column("sequence", SequenceNumber, primary_key=True, autoincrement=False),
    Column("created_at", Moment, nullable=False),
    Column("panel", Text),
    Column("item_digest", Text),
    Column("rule", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("on_record", Boolean, nullable=False),
    *(Index(f"elections_by_{column}", column, "sequence") for column in ("created_at", "rule", "status")),
    _where_given("panel"),
    _where_given("item_digest"),
)

outcomes = Table(
    "outcomes",
    metadata,
    Column("sequence", SequenceNumber, primary_key=True, autoincrement=False),
    Column("created_at", Moment, nullable=False),
    Column("election_id", Text, nullable=False),
    Column("panel", Text),
    Index("outcomes_by_panel", "panel", "sequence"),
)


def item_digest(item: str) -> str:
    """An item is any text, NUL included, which a column cannot hold."""
    return sha256(item.encode()).hexdigest()[:32]


def election_row(panel: str | None, item: str | None, rule: str, status: str, on_record: bool) -> IndexRow:
    digest = None if item is None else item_digest(item)
    values = {"panel": panel, "item_digest": digest, "rule": rule, "status": status, "on_record": on_record}
    return IndexRow(elections.name, values)


def outcome_row(election_id: str, panel: str | None) -> IndexRow:
    return IndexRow(outcomes.name, {"election_id": election_id, "panel": panel})


@dataclass(frozen=True, slots=True)
class Filters:
    panel: str | None = None
    item: str | None = None
    rule: str | None = None
    status: str | None = None
    since: datetime | None = None
    until: datetime | None = None


def newest(
    connection: Connection, filters: Filters, withheld: ColumnElement[bool], limit: int, before: int | None
) -> chain.Page:
    index = elections.c
    digest = None if filters.item is None else item_digest(filters.item)
    equal = {"panel": filters.panel, "item_digest": digest, "rule": filters.rule, "status": filters.status}
    query = chain.select_records().join(elections, index.sequence == audit_log.c.sequence).where(~withheld)
    query = query.where(*(index[column] == value for column, value in equal.items() if value is not None))
    if filters.since:
        query = query.where(index.created_at >= filters.since)
    if filters.until:
        query = query.where(index.created_at < filters.until)
    if filters.since or filters.until:
        # Replicas' clocks differ, so only the order of time lets the index of times find where a page begins.
        if before is not None:
            last = audit_log.alias("last").c
            its_time = select(last.created_at).where(last.sequence == before).scalar_subquery()
            query = query.where(
                tuple_(index.created_at, index.sequence) < tuple_(its_time, literal(before, BigInteger))
            )
        return chain.page(connection, query.order_by(index.created_at.desc(), index.sequence.desc()), limit)
    if before is not None:
        query = query.where(index.sequence < before, audit_log.c.sequence < before)
    return chain.page(connection, query.order_by(index.sequence.desc()), limit)


def rows_at(connection: Connection, table: Table, sequences: Sequence[int]) -> dict[int, dict[str, Any]]:
    rows = connection.execute(select(table).where(table.c.sequence.in_(sequences)))
    return {row.sequence: row._asdict() for row in rows}


def panels_of(connection: Connection, election_ids: Sequence[str]) -> dict[str, str | None]:
    log = audit_log.c
    query = select(log.subject, elections.c.panel).join(elections, elections.c.sequence == log.sequence)
    return {row.subject: row.panel for row in connection.execute(query.where(log.subject.in_(election_ids)))}


def erase(connection: Connection, subjects: Sequence[str]) -> None:
    sequences = select(audit_log.c.sequence).where(audit_log.c.subject.in_(subjects))
    for table in (elections, outcomes):
        connection.execute(delete(table).where(table.c.sequence.in_(sequences)))
