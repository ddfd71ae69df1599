"""The index tables by which elections, outcomes and annotations are found. Their contents are only in the audit log."""

from collections.abc import Collection, Sequence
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
    false,
    func,
    literal,
    select,
    text,
    tuple_,
)

from jurybox.infra.reach import UNLIMITED, Reach
from jurybox.infra.storage import chain
from jurybox.infra.storage.bulk import in_parts
from jurybox.infra.storage.readable import readable
from jurybox.infra.storage.records import IndexRow, LogRecord
from jurybox.infra.storage.tables import Moment, SequenceNumber, audit_log, metadata


def _partial_index(column: str) -> Index:
    """Return a partial index of the elections whose value in this column is not null."""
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
    Column("system_digest", Text),
    Column("criterion_digest", Text),
    *(Index(f"elections_by_{column}", column, "sequence") for column in ("created_at", "rule", "status")),
    _partial_index("panel"),
    _partial_index("item_digest"),
    _partial_index("system_digest"),
)

outcomes = Table(
    "outcomes",
    metadata,
    Column("sequence", SequenceNumber, primary_key=True, autoincrement=False),
    Column("created_at", Moment, nullable=False),
    Column("election_id", Text, nullable=False),
    Column("panel", Text),
    Column("withdrawn", Boolean),
    Index("outcomes_by_panel", "panel", "sequence"),
)
"""The index of outcomes. `withdrawn` is true for a withdrawal, and otherwise null."""

annotations = Table(
    "annotations",
    metadata,
    Column("sequence", SequenceNumber, primary_key=True, autoincrement=False),
    Column("created_at", Moment, nullable=False),
    Column("panel", Text),
    Column("person", Text, nullable=False),
    Index("annotations_by_panel", "panel", "sequence"),
)
"""The index of annotations and of their withdrawals. `person` is the digest `Person.identity`."""

_OUTCOME_LOG = audit_log.alias("outcome_log")
HAS_OUTCOME = func.coalesce(
    select(outcomes.c.withdrawn.is_(None))
    .join(_OUTCOME_LOG, _OUTCOME_LOG.c.sequence == outcomes.c.sequence)
    .where(_OUTCOME_LOG.c.subject == audit_log.c.subject)
    # Without the + 0, a planner with no statistics walks back through the whole log.
    .order_by((_OUTCOME_LOG.c.sequence + 0).desc())
    .limit(1)
    .correlate(audit_log)
    .scalar_subquery(),
    false(),
)
"""Whether the election in a row of the log has an outcome that stands."""


def item_digest(item: str) -> str:
    """Return the hash under which a name is indexed. A name is any text, NUL included, which a column cannot hold."""
    return sha256(item.encode()).hexdigest()[:32]


def _digest(name: str | None) -> str | None:
    """Return the `item_digest` of a name, or None where there is no name."""
    return None if name is None else item_digest(name)


def election_row(
    panel: str | None,
    item: str | None,
    rule: str,
    status: str,
    on_record: bool,
    system: str | None,
    criterion: str | None,
) -> IndexRow:
    """Return an election's row for the index table `elections`."""
    digests = {"item_digest": _digest(item), "system_digest": _digest(system), "criterion_digest": _digest(criterion)}
    return IndexRow(elections.name, {"panel": panel, "rule": rule, "status": status, "on_record": on_record, **digests})


def outcome_row(election_id: str, panel: str | None, *, withdrawn: bool = False) -> IndexRow:
    """Return the row of an outcome, or of its withdrawal, for the index table `outcomes`."""
    return IndexRow(outcomes.name, {"election_id": election_id, "panel": panel, "withdrawn": withdrawn or None})


def annotation_row(panel: str | None, person: str) -> IndexRow:
    """Return the row of an annotation, or of its withdrawal, for the index table `annotations`."""
    return IndexRow(annotations.name, {"panel": panel, "person": person})


@dataclass(frozen=True, slots=True)
class Filters:
    """The conditions that a listed election must meet. A field that is None sets no condition."""

    panel: str | None = None
    item: str | None = None
    rule: str | None = None
    status: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    system: str | None = None
    has_outcome: bool | None = None
    reach: Reach = UNLIMITED


def newest(
    connection: Connection,
    filters: Filters,
    withheld: ColumnElement[bool],
    inherits: ColumnElement[bool],
    limit: int,
    before: int | None,
) -> chain.Page:
    """Return a page of the elections that pass the filters, newest first.

    `withheld` is the SQL condition for records to leave out, and `inherits` that for an election which has another's
    outcome. `before` is the sequence number of the last election on the previous page.
    """
    index = elections.c
    digests = {"item_digest": _digest(filters.item), "system_digest": _digest(filters.system)}
    equal = {"rule": filters.rule, "status": filters.status, **digests}
    query = chain.select_records().join(elections, index.sequence == audit_log.c.sequence).where(~withheld)
    query = query.where(readable(connection, index.panel, filters.reach, filters.panel))
    query = query.where(*(index[column] == value for column, value in equal.items() if value is not None))
    if filters.has_outcome is not None:
        query = query.where((HAS_OUTCOME | inherits) if filters.has_outcome else ~(HAS_OUTCOME | inherits))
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


def standing_outcomes(connection: Connection, election_ids: Collection[str]) -> dict[str, LogRecord]:
    """Return, by election id, each election's own latest outcome, unless that was withdrawn or erased."""
    log = audit_log.c
    found: dict[str, LogRecord] = {}
    for part in in_parts(election_ids):
        last_sequence = select(func.max(log.sequence)).join(outcomes, outcomes.c.sequence == log.sequence)
        latest = connection.scalars(last_sequence.where(log.subject.in_(part)).group_by(log.subject)).all()
        found |= {record.subject: record for record in chain.records_at(connection, latest)}
    return {election: record for election, record in found.items() if stands(record)}


def stands(outcome: LogRecord) -> bool:
    """Tell whether an outcome's record gives an answer, being neither erased nor a withdrawal."""
    return outcome.payload is not None and not outcome.contents().get("withdrawn")


def rows_at(connection: Connection, table: Table, sequences: Sequence[int]) -> dict[int, dict[str, Any]]:
    """Return the rows of an index table that have these sequence numbers, by sequence number."""
    rows = connection.execute(select(table).where(table.c.sequence.in_(sequences)))
    return {row.sequence: row._asdict() for row in rows}


def panels_of(connection: Connection, election_ids: Sequence[str]) -> dict[str, str | None]:
    """Return the panel of each of these elections, by election id."""
    log = audit_log.c
    query = select(log.subject, elections.c.panel).join(elections, elections.c.sequence == log.sequence)
    return {row.subject: row.panel for row in connection.execute(query.where(log.subject.in_(election_ids)))}


def erase(connection: Connection, subjects: Sequence[str]) -> None:
    """Delete the index rows of the elections with these ids, and those of their outcomes and annotations."""
    sequences = select(audit_log.c.sequence).where(audit_log.c.subject.in_(subjects))
    for table in (elections, outcomes, annotations):
        connection.execute(delete(table).where(table.c.sequence.in_(sequences)))
