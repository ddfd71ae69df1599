"""Stores each person's leases, skips and answers in a queue.

These steps are no part of the audit log, and hold no caller's text.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import BigInteger, Column, ColumnElement, Connection, Row, Table, Text, delete, insert, select, true

from jurybox.infra import clock
from jurybox.infra.storage.tables import Moment, metadata

queue_steps = Table(
    "queue_steps",
    metadata,
    Column("queue", Text, primary_key=True),
    Column("holder", Text, primary_key=True),
    Column("election", BigInteger, primary_key=True, autoincrement=False),
    Column("step", Text, nullable=False),
    Column("taken_at", Moment, nullable=False),
    Column("outcome", BigInteger),
)
"""Each person's latest step on each election. `election` and `outcome` are sequence numbers in the log."""

LEASED, SKIPPED, ANSWERED = "leased", "skipped", "answered"

LEASE = timedelta(minutes=10)

_ROW = queue_steps.c


@dataclass(frozen=True, slots=True)
class Steps:
    """Reads and writes one person's steps in one queue, on an open connection."""

    connection: Connection
    queue: str
    holder: str

    def own(self, *steps: str) -> list[Row[Any]]:
        """Return this person's steps of these kinds, the latest first."""
        query = select(queue_steps).where(self._is_own, _ROW.step.in_(steps)).order_by(_ROW.taken_at.desc())
        return list(self.connection.execute(query))

    def elections(self, step: str) -> set[int]:
        """Return the sequence numbers of the elections on which this person's step is of this kind."""
        return {row.election for row in self.own(step)}

    def held_by_others(self) -> set[int]:
        """Return the sequence numbers of the elections on which other people hold an unexpired lease."""
        is_held = _ROW.step == LEASED, _ROW.taken_at > clock.now() - LEASE
        query = select(_ROW.election).where(_ROW.queue == self.queue, _ROW.holder != self.holder, *is_held)
        return set(self.connection.scalars(query))

    def take(self, step: str, election: int, outcome: int | None = None) -> None:
        """Store a step in place of this person's earlier one on that election. A new lease also ends their last."""
        replaced = (_ROW.election == election) | (_ROW.step == LEASED) if step == LEASED else _ROW.election == election
        self.connection.execute(delete(queue_steps).where(self._is_own, replaced))
        row = {"queue": self.queue, "holder": self.holder, "election": election, "step": step, "outcome": outcome}
        self.connection.execute(insert(queue_steps).values(**row, taken_at=clock.now()))

    def forget(self, step: str, election: int | None = None) -> None:
        """Delete this person's steps of one kind, on one election or on all."""
        which = true() if election is None else _ROW.election == election
        self.connection.execute(delete(queue_steps).where(self._is_own, _ROW.step == step, which))

    @property
    def _is_own(self) -> ColumnElement[bool]:
        """The SQL condition for a row that is this person's, in this queue."""
        return (_ROW.queue == self.queue) & (_ROW.holder == self.holder)


def forget_before(connection: Connection, cutoff: datetime) -> None:
    """Delete every step, in any queue, that was taken before the cutoff."""
    connection.execute(delete(queue_steps).where(_ROW.taken_at < cutoff))
