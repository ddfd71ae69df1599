"""Stores what each person has been shown in a queue, and what they did with it.

These steps are no part of the audit log, and hold no caller's text.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import BigInteger, Column, ColumnElement, Connection, Index, Table, Text, delete, insert, select, update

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
    Index("queue_steps_by_step", "queue", "step", "holder", "taken_at"),
)
"""Each person's latest step on each election. `holder` is their `Person.identity`, and `election` a log position."""

LEASE = timedelta(minutes=10)

_ROW = queue_steps.c


class Step(StrEnum):
    """Names what a person has done with an item that a labelling queue showed them."""

    LEASED = "leased"
    """The item is the one that they have open."""
    SHOWN = "shown"
    """They have moved on without answering, but may still have the item open in another tab."""
    SKIPPED = "skipped"
    ANSWERED = "answered"
    REVEALED = "revealed"
    """They have answered and then asked for the judges' votes, so their answer is final."""

    @property
    def is_answered(self) -> bool:
        """Tell whether the person has answered the item."""
        return self in (Step.ANSWERED, Step.REVEALED)


@dataclass(frozen=True, slots=True)
class Steps:
    """Reads and writes one person's steps in one queue, on an open connection."""

    connection: Connection
    queue: str
    holder: str

    def on(self, election: int) -> Step | None:
        """Return this person's step on an election, or None if the queue has not shown it to them."""
        step = self.connection.scalar(select(_ROW.step).where(self._is_own, _ROW.election == election))
        return Step(step) if step else None

    def latest(self, *steps: Step) -> tuple[int, Step] | None:
        """Return the election and the kind of this person's latest step among these kinds, or None if there is none."""
        newest = select(_ROW.taken_at, _ROW.election, _ROW.step).order_by(_ROW.taken_at.desc()).limit(1)
        # With one query for each kind, the index finds each row at once, however many the person has.
        queries = (newest.where(self._is_own, _ROW.step == step) for step in steps)
        found = max((tuple(row) for query in queries for row in self.connection.execute(query)), default=None)
        return (found[1], Step(found[2])) if found else None

    def elections(self, step: Step) -> set[int]:
        """Return the log positions of the elections on which this person's step is of this kind."""
        return set(self.connection.scalars(select(_ROW.election).where(self._is_own, _ROW.step == step)))

    def held_by_others(self) -> Counter[int]:
        """Count the other people who hold an unexpired lease on each election, by its log position."""
        is_held = _ROW.step == Step.LEASED, _ROW.taken_at > clock.now() - LEASE
        query = select(_ROW.election).where(_ROW.queue == self.queue, _ROW.holder != self.holder, *is_held)
        return Counter(self.connection.scalars(query))

    def take(self, step: Step, election: int) -> None:
        """Store a step in place of this person's earlier one on that election. A new lease also ends their last."""
        if step == Step.LEASED:
            self.release(Step.LEASED)
        self.connection.execute(delete(queue_steps).where(self._is_own, _ROW.election == election))
        row = {"queue": self.queue, "holder": self.holder, "election": election, "step": step}
        self.connection.execute(insert(queue_steps).values(**row, taken_at=clock.now()))

    def release(self, step: Step) -> None:
        """End all of this person's leases, or all their skips, and keep only that those items were shown to them."""
        self.connection.execute(update(queue_steps).where(self._is_own, _ROW.step == step).values(step=Step.SHOWN))

    @property
    def _is_own(self) -> ColumnElement[bool]:
        """The SQL condition for a row that is this person's, in this queue."""
        return (_ROW.queue == self.queue) & (_ROW.holder == self.holder)


def forget_before(connection: Connection, cutoff: datetime) -> None:
    """Delete every step, in any queue, that was taken before the cutoff."""
    connection.execute(delete(queue_steps).where(_ROW.taken_at < cutoff))
