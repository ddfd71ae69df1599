"""What each person has done in a queue. It is no part of the audit log, and holds no caller's text."""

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
"""`election` and `outcome` are places in the log."""

LEASED, SKIPPED, ANSWERED = "leased", "skipped", "answered"

LEASE = timedelta(minutes=10)

_ROW = queue_steps.c


@dataclass(frozen=True, slots=True)
class Steps:
    """One person's steps in one queue, within a query."""

    connection: Connection
    queue: str
    holder: str

    def own(self, *steps: str) -> list[Row[Any]]:
        """The latest first."""
        query = select(queue_steps).where(self._is_own, _ROW.step.in_(steps)).order_by(_ROW.taken_at.desc())
        return list(self.connection.execute(query))

    def elections(self, step: str) -> set[int]:
        return {row.election for row in self.own(step)}

    def held_by_others(self) -> set[int]:
        is_held = _ROW.step == LEASED, _ROW.taken_at > clock.now() - LEASE
        query = select(_ROW.election).where(_ROW.queue == self.queue, _ROW.holder != self.holder, *is_held)
        return set(self.connection.scalars(query))

    def take(self, step: str, election: int, outcome: int | None = None) -> None:
        """It replaces their earlier step on that election. A person holds one lease at a time."""
        replaced = (_ROW.election == election) | (_ROW.step == LEASED) if step == LEASED else _ROW.election == election
        self.connection.execute(delete(queue_steps).where(self._is_own, replaced))
        row = {"queue": self.queue, "holder": self.holder, "election": election, "step": step, "outcome": outcome}
        self.connection.execute(insert(queue_steps).values(**row, taken_at=clock.now()))

    def forget(self, step: str, election: int | None = None) -> None:
        which = true() if election is None else _ROW.election == election
        self.connection.execute(delete(queue_steps).where(self._is_own, _ROW.step == step, which))

    @property
    def _is_own(self) -> ColumnElement[bool]:
        return (_ROW.queue == self.queue) & (_ROW.holder == self.holder)


def forget_before(connection: Connection, cutoff: datetime) -> None:
    connection.execute(delete(queue_steps).where(_ROW.taken_at < cutoff))
