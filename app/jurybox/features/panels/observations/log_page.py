"""Reads the next part of the audit log that concerns a panel."""

from collections.abc import Collection
from datetime import datetime
from itertools import accumulate
from typing import NamedTuple

from sqlalchemy import Connection, Text, bindparam, select

from jurybox.features.elections.annotations import ANNOTATION, OUTCOME, LoggedAnswer
from jurybox.features.elections.entries import ELECTION
from jurybox.features.elections.store import annotations, elections, outcomes
from jurybox.features.panels.imports.tables import ACCEPTED, imports
from jurybox.features.panels.observations.store import cursor_of
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra.compute import HEAVY
from jurybox.infra.storage import chain
from jurybox.infra.storage.bulk import rows_among
from jurybox.infra.storage.records import LogRecord
from jurybox.infra.storage.tables import audit_head, audit_log

PAGE_RECORDS = 2_000
_FEW_RECORDS = 50
_INDEXES = elections, outcomes, annotations


class Logged(NamedTuple):
    """An election, an outcome or an annotation, with as much of its record as an observation needs."""

    sequence: int
    kind: str
    subject: str
    created_at: datetime
    payload: bytes


# These queries run for each of thousands of panels, and building one takes longer than running it.
_PANEL, _IS_KEPT = bindparam("panel", type_=Text), audit_log.c.payload.is_not(None)
_END_AND_IMPORTING = select(
    audit_head.c.sequence, select(imports.c.id).where(imports.c.state == ACCEPTED, imports.c.panel == _PANEL).exists()
)
_SIZES = [
    select(index.c.sequence, select(audit_log.c.size).where(audit_log.c.sequence == index.c.sequence).scalar_subquery())
    .where(index.c.panel == _PANEL, index.c.sequence.between(bindparam("first"), bindparam("through")))
    .order_by(index.c.sequence)
    .limit(bindparam("most"))
    for index in _INDEXES
]
_LOGGED = select(*(audit_log.c[name] for name in Logged._fields)).where(_IS_KEPT)
_PLACES = select(audit_log.c.subject, audit_log.c.sequence).where(audit_log.c.kind == ELECTION)
_ANSWERS = select(audit_log).where(audit_log.c.kind.in_([ANNOTATION, OUTCOME]), _IS_KEPT)


class LogPage(NamedTuple):
    """A panel's records up to and including the place `through`, oldest first."""

    records: list[Logged]
    through: int
    is_last: bool
    is_importing: bool
    end_of_log: int


def next_page(connection: Connection, panel: str, after: int) -> LogPage:
    """Read the next page of a panel's elections and answers after a log position, bounded in number and bytes.

    The end of the log is read first. The chain grows under a lock, so nothing can later appear at or before that end.
    """
    head, is_importing = connection.execute(_END_AND_IMPORTING, {"panel": panel}).one()
    found = sorted(_sizes(connection, panel, after, head))
    totals = accumulate(size for _, size in found[:PAGE_RECORDS])
    fitting = [sequence for (sequence, _), total in zip(found, totals, strict=False) if total <= chain.PAGE_BYTES]
    wanted = fitting or [sequence for sequence, _ in found[:1]]
    is_last = len(wanted) == len(found)
    return LogPage(records_at(connection, wanted), wanted[-1] if wanted else after, is_last, is_importing, head)


def backlog_bytes(connection: Connection, panel: str) -> float:
    """Return the bytes of log that the panel's observations have yet to follow, or `HEAVY` past a few records."""
    after, head = cursor_of(connection, panel).through or withdrawn_at(connection, panel), chain.end_of_log(connection)
    sizes = [size for _, size in _sizes(connection, panel, after, head)]
    return HEAVY if len(sizes) > _FEW_RECORDS else sum(sizes)


def records_at(connection: Connection, sequences: Collection[int]) -> list[Logged]:
    """Return the records at these log positions, oldest first, leaving out those that were erased."""
    return sorted(map(Logged._make, rows_among(connection, _LOGGED, audit_log.c.sequence, sequences)))


def places_of(connection: Connection, election_ids: Collection[str]) -> dict[str, int]:
    """Return the log position of each of these elections, by its id."""
    return dict(rows_among(connection, _PLACES, audit_log.c.subject, election_ids))


def ids_at(connection: Connection, sequences: Collection[int]) -> dict[int, str]:
    """Return the id of the election at each of these log positions."""
    query = select(audit_log.c.sequence, audit_log.c.subject)
    return dict(rows_among(connection, query, audit_log.c.sequence, sequences))


def answers_about(connection: Connection, election_ids: Collection[str]) -> list[LoggedAnswer]:
    """Return every annotation, outcome and withdrawal of these elections, oldest first."""
    rows = rows_among(connection, _ANSWERS, audit_log.c.subject, election_ids)
    return [*map(LoggedAnswer.of, sorted(map(LogRecord._make, rows)))]


def panels_behind(connection: Connection, after: int) -> tuple[set[str], int]:
    """Return the panels that have an election or an answer after this log position, and the end of the log."""
    head: int = connection.execute(select(audit_head.c.sequence)).scalar_one()
    named = (select(index.c.panel).where(index.c.sequence > after).distinct() for index in _INDEXES)
    return {panel for query in named for panel in connection.scalars(query) if panel}, head


def _sizes(connection: Connection, panel: str, after: int, through: int) -> list[tuple[int, int]]:
    """Return the log position and bytes of a panel's records, up to a page and one more from each index table."""
    bounds = {"panel": panel, "first": after + 1, "through": through, "most": PAGE_RECORDS + 1}
    return [(sequence, size or 0) for query in _SIZES for sequence, size in connection.execute(query, bounds)]
