"""Jobs' rows, and the leases under which they are run."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from sqlalchemy import (
    Column,
    Connection,
    Double,
    Index,
    Integer,
    Table,
    Text,
    delete,
    func,
    insert,
    select,
    update,
)

from jurybox.infra import clock
from jurybox.infra.storage.tables import Moment, metadata

Status = Literal["queued", "running", "done", "failed"]
Effect = Callable[[Connection], object]

MOST_ATTEMPTS = 3

_UNFINISHED = ("queued", "running")
_TURN = int.from_bytes(b"jobs")
_ABANDONED = "The process that ran it stopped answering: it was killed, or lost the database."

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("panel", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("due_at", Moment, nullable=False),
    Column("holder", Text),
    Column("attempts", Integer, nullable=False),
    Column("progress", Double, nullable=False),
    Column("spent", Double, nullable=False),
    Column("error", Text),
    Index("jobs_by_status", "status", "kind", "due_at"),
)

worker_heartbeat = Table(
    "worker_heartbeat",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("seen_at", Moment),
)
"""One row: when any `jurybox worker` was last alive."""


class Job(NamedTuple):
    """A row. While it is running, it is also the lease of its `holder`."""

    id: str
    kind: str
    panel: str
    status: Status
    due_at: datetime
    """When it may next be started: after its delay if queued, its lease if running, and its rest if finished."""
    holder: str | None
    attempts: int
    progress: float
    spent: float
    """The most that its attempts can have paid for model calls."""
    error: str | None


class LeaseLost(Exception):
    """The job has passed to another process, or was erased."""


def take_turn(connection: Connection) -> None:
    """Held until the commit, and taken first, by whoever stores or erases a result. SQLite has one writer anyway."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_TURN)))


def add(connection: Connection, job_id: str, kind: str, panel: str, delay: float = 0) -> None:
    connection.execute(insert(jobs), Job(job_id, kind, panel, "queued", _in(delay), None, 0, 0, 0, None)._asdict())


def add_chore(connection: Connection, kind: str, panel: str, delay: float) -> bool:
    """Queue the one job of this kind for a panel, unless it is unfinished or resting. Says whether it did."""
    take_turn(connection)
    job_id = f"{kind}:{panel}"
    if last := find(connection, job_id):
        if last.status in _UNFINISHED or last.due_at > clock.now():
            return False
        connection.execute(delete(jobs).where(jobs.c.id == job_id))
    add(connection, job_id, kind, panel, delay)
    return True


def find(connection: Connection, job_id: str) -> Job | None:
    row = connection.execute(select(jobs).where(jobs.c.id == job_id)).first()
    return Job._make(row) if row else None


def claim(connection: Connection, kinds: Collection[str], seconds: float) -> Job | None:
    """Lease the job that has been due longest: one that is queued, or one whose lease has run out."""
    due = select(jobs).where(jobs.c.status.in_(_UNFINISHED), jobs.c.kind.in_(kinds), jobs.c.due_at <= clock.now())
    first = due.order_by(jobs.c.due_at).limit(1).with_for_update(skip_locked=True)
    row = connection.execute(first).first()
    if row is None:
        return None
    job = Job._make(row)
    error = _ABANDONED if job.status == "running" else job.error
    leased = job._replace(
        status="running", due_at=_in(seconds), holder=clock.new_id(), attempts=job.attempts + 1, error=error
    )
    connection.execute(update(jobs).where(jobs.c.id == job.id), leased._asdict())
    return leased


def renew(connection: Connection, lease: Job, seconds: float, progress: float) -> None:
    _change(connection, lease, due_at=_in(seconds))
    note_progress(connection, lease, progress)


def note_progress(connection: Connection, lease: Job, progress: float) -> None:
    """It never goes back, though a second attempt starts from nothing."""
    is_ahead = jobs.c.id == lease.id, jobs.c.holder == lease.holder, jobs.c.progress < progress
    connection.execute(update(jobs).where(*is_ahead).values(progress=progress))


def note_spending(connection: Connection, lease: Job, spent: float) -> None:
    _change(connection, lease, spent=spent)


def finish(connection: Connection, lease: Job, effect: Effect | None, rest: float) -> None:
    """Store the result and end the job together, so that however many attempts run, one result is stored."""
    take_turn(connection)
    _change(connection, lease, status="done", holder=None, due_at=_in(rest), progress=1, error=None)
    if effect:
        effect(connection)


def fail(connection: Connection, lease: Job, error: str, rest: float) -> None:
    attempts = min(lease.attempts, MOST_ATTEMPTS)
    _change(connection, lease, status="failed", holder=None, due_at=_in(rest), attempts=attempts, error=error)


def retry(connection: Connection, lease: Job, error: str, delay: float) -> None:
    _change(connection, lease, status="queued", holder=None, due_at=_in(delay), error=error)


def release(connection: Connection, lease: Job) -> None:
    """Give a job back through no fault of its own, so the attempt does not count."""
    _change(connection, lease, status="queued", holder=None, due_at=clock.now(), attempts=lease.attempts - 1)


def erase(connection: Connection, job_ids: Sequence[str]) -> None:
    take_turn(connection)
    connection.execute(delete(jobs).where(jobs.c.id.in_(job_ids)))


def erase_kinds(connection: Connection, kinds: Collection[str]) -> None:
    take_turn(connection)
    connection.execute(delete(jobs).where(jobs.c.kind.in_(kinds)))


def shorten_waits(connection: Connection, seconds: float) -> None:
    """Let no delay, lease or rest end later than this from now."""
    latest = _in(seconds)
    take_turn(connection)
    connection.execute(update(jobs).where(jobs.c.due_at > latest).values(due_at=latest))


def forget_finished(connection: Connection, kinds: Collection[str], before: datetime) -> None:
    take_turn(connection)
    connection.execute(
        delete(jobs).where(jobs.c.status.not_in(_UNFINISHED), jobs.c.kind.in_(kinds), jobs.c.due_at < before)
    )


def count_unfinished(connection: Connection, kind: str) -> int:
    unfinished = select(func.count()).where(jobs.c.status.in_(_UNFINISHED), jobs.c.kind == kind)
    return connection.execute(unfinished).scalar_one()


def census(connection: Connection) -> dict[tuple[str, str], tuple[int, datetime]]:
    """By kind and status: how many jobs there are, and when the first of them is or was due."""
    groups = select(jobs.c.kind, jobs.c.status, func.count(), func.min(jobs.c.due_at))
    rows = connection.execute(groups.group_by(jobs.c.status, jobs.c.kind))
    return {(kind, status): (count, first_due) for kind, status, count, first_due in rows}


def beat(connection: Connection) -> None:
    connection.execute(update(worker_heartbeat).values(seen_at=clock.now()))


def last_beat(connection: Connection) -> datetime | None:
    seen_at: datetime | None = connection.scalar(select(worker_heartbeat.c.seen_at))
    return seen_at


def _change(connection: Connection, lease: Job, **values: object) -> None:
    held = update(jobs).where(jobs.c.id == lease.id, jobs.c.holder == lease.holder)
    if not connection.execute(held.values(values)).rowcount:
        raise LeaseLost


def _in(seconds: float) -> datetime:
    return clock.now() + timedelta(seconds=seconds)
