"""Queries on the table of jobs.

A process runs a job under a lease: the right to run it until a set time, which the process keeps renewing. If the lease
runs out, another process may take the job. A function that changes a leased job raises `LeaseLost` then.
"""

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
"""A change to the database that stores a job's result. It runs in the transaction that finishes the job."""

MOST_ATTEMPTS = 3

_UNFINISHED = ("queued", "running")
_JOBS_LOCK = int.from_bytes(b"jobs")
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
"""A table with one row, which says when any `jurybox worker` was last alive."""


class Job(NamedTuple):
    """A job's row. While the job is running, the row is also the lease of its `holder`."""

    id: str
    kind: str
    panel: str
    status: Status
    due_at: datetime
    """When the job may next be started: after its delay if queued, its lease if running, and its rest if finished."""
    holder: str | None
    attempts: int
    progress: float
    spent: float
    """The most that the job's attempts can have paid for model calls."""
    error: str | None


class LeaseLost(Exception):
    """The job has passed to another process, or was erased."""


def take_turn(connection: Connection) -> None:
    """Take the lock on jobs' results until the commit. SQLite has one writer anyway, and needs none.

    A transaction that stores or erases a result must take this lock before any other.
    """
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_JOBS_LOCK)))


def add(connection: Connection, job_id: str, kind: str, panel: str, delay: float = 0) -> None:
    """Queue a new job, which becomes due after `delay` seconds."""
    connection.execute(
        insert(jobs), Job(job_id, kind, panel, "queued", _from_now(delay), None, 0, 0, 0, None)._asdict()
    )


def add_chore(connection: Connection, kind: str, panel: str, delay: float) -> bool:
    """Queue a panel's one job of this kind, unless the last is unfinished or resting. Return whether it was queued."""
    take_turn(connection)
    job_id = f"{kind}:{panel}"
    if last := find(connection, job_id):
        if last.status in _UNFINISHED or last.due_at > clock.now():
            return False
        connection.execute(delete(jobs).where(jobs.c.id == job_id))
    add(connection, job_id, kind, panel, delay)
    return True


def find(connection: Connection, job_id: str) -> Job | None:
    """Return the job with this id, or None."""
    row = connection.execute(select(jobs).where(jobs.c.id == job_id)).first()
    return Job._make(row) if row else None


def claim(connection: Connection, kinds: Collection[str], seconds: float) -> Job | None:
    """Lease the job of these kinds that has been due longest, for `seconds`. Return None if no job is due.

    The job is either a queued one, or a running one whose lease has run out.
    """
    due = select(jobs).where(jobs.c.status.in_(_UNFINISHED), jobs.c.kind.in_(kinds), jobs.c.due_at <= clock.now())
    first = due.order_by(jobs.c.due_at).limit(1).with_for_update(skip_locked=True)
    row = connection.execute(first).first()
    if row is None:
        return None
    job = Job._make(row)
    error = _ABANDONED if job.status == "running" else job.error
    leased = job._replace(
        status="running", due_at=_from_now(seconds), holder=clock.new_id(), attempts=job.attempts + 1, error=error
    )
    connection.execute(update(jobs).where(jobs.c.id == job.id), leased._asdict())
    return leased


def renew(connection: Connection, lease: Job, seconds: float, progress: float) -> None:
    """Extend a job's lease to `seconds` from now, and store its progress."""
    _update_leased(connection, lease, due_at=_from_now(seconds))
    note_progress(connection, lease, progress)


def note_progress(connection: Connection, lease: Job, progress: float) -> None:
    """Store a leased job's progress if it has grown. It never goes back, though a second attempt starts from zero."""
    is_ahead = jobs.c.id == lease.id, jobs.c.holder == lease.holder, jobs.c.progress < progress
    connection.execute(update(jobs).where(*is_ahead).values(progress=progress))


def note_spending(connection: Connection, lease: Job, spent: float) -> None:
    """Store the most that a leased job can have paid for model calls so far."""
    _update_leased(connection, lease, spent=spent)


def finish(connection: Connection, lease: Job, effect: Effect | None, rest: float) -> None:
    """Mark a job as done and apply the effect that stores its result. The job then rests for `rest` seconds.

    Both happen in one transaction, so however many attempts run, one result is stored.
    """
    take_turn(connection)
    _update_leased(connection, lease, status="done", holder=None, due_at=_from_now(rest), progress=1, error=None)
    if effect:
        effect(connection)


def fail(connection: Connection, lease: Job, error: str, rest: float) -> None:
    """Mark a leased job as failed with this error. The job then rests for `rest` seconds."""
    attempts = min(lease.attempts, MOST_ATTEMPTS)
    _update_leased(
        connection, lease, status="failed", holder=None, due_at=_from_now(rest), attempts=attempts, error=error
    )


def retry(connection: Connection, lease: Job, error: str, delay: float) -> None:
    """Put a leased job back in the queue after a failed attempt, to be due in `delay` seconds."""
    _update_leased(connection, lease, status="queued", holder=None, due_at=_from_now(delay), error=error)


def release(connection: Connection, lease: Job) -> None:
    """Put a leased job back in the queue without counting the attempt, as when its process is stopping."""
    _update_leased(connection, lease, status="queued", holder=None, due_at=clock.now(), attempts=lease.attempts - 1)


def erase(connection: Connection, job_ids: Sequence[str]) -> None:
    """Delete the jobs with these ids."""
    take_turn(connection)
    connection.execute(delete(jobs).where(jobs.c.id.in_(job_ids)))


def unfinished_among(connection: Connection, job_ids: Sequence[str]) -> Sequence[str]:
    """Return those of these ids whose jobs are queued or running."""
    return connection.scalars(select(jobs.c.id).where(jobs.c.id.in_(job_ids), jobs.c.status.in_(_UNFINISHED))).all()


def erase_errors(connection: Connection, job_ids: Sequence[str]) -> None:
    """Replace the reasons why these jobs failed, which may quote their requests."""
    failed = jobs.c.id.in_(job_ids), jobs.c.error.is_not(None)
    connection.execute(update(jobs).where(*failed).values(error="The reason was erased with the request's text."))


def erase_kinds(connection: Connection, kinds: Collection[str]) -> None:
    """Delete every job of these kinds."""
    take_turn(connection)
    connection.execute(delete(jobs).where(jobs.c.kind.in_(kinds)))


def shorten_waits(connection: Connection, seconds: float) -> None:
    """Make every job's delay, lease or rest end at most `seconds` from now."""
    latest = _from_now(seconds)
    take_turn(connection)
    connection.execute(update(jobs).where(jobs.c.due_at > latest).values(due_at=latest))


def forget_finished(connection: Connection, kinds: Collection[str], before: datetime) -> None:
    """Delete the done and failed jobs of these kinds whose rest ended before the given time."""
    take_turn(connection)
    connection.execute(
        delete(jobs).where(jobs.c.status.not_in(_UNFINISHED), jobs.c.kind.in_(kinds), jobs.c.due_at < before)
    )


def count_unfinished(connection: Connection, kind: str) -> int:
    """Count the queued and running jobs of one kind."""
    unfinished = select(func.count()).where(jobs.c.status.in_(_UNFINISHED), jobs.c.kind == kind)
    return connection.execute(unfinished).scalar_one()


def census(connection: Connection) -> dict[tuple[str, str], tuple[int, datetime]]:
    """Return, for each kind and status, how many jobs there are and when the first of them is or was due."""
    groups = select(jobs.c.kind, jobs.c.status, func.count(), func.min(jobs.c.due_at))
    rows = connection.execute(groups.group_by(jobs.c.status, jobs.c.kind))
    return {(kind, status): (count, first_due) for kind, status, count, first_due in rows}


def beat(connection: Connection) -> None:
    """Record that a worker is alive now."""
    connection.execute(update(worker_heartbeat).values(seen_at=clock.now()))


def last_beat(connection: Connection) -> datetime | None:
    """Return the time of any worker's latest heartbeat, or None if there has been none."""
    seen_at: datetime | None = connection.scalar(select(worker_heartbeat.c.seen_at))
    return seen_at


def _update_leased(connection: Connection, lease: Job, **values: object) -> None:
    """Update columns of a job's row, or raise `LeaseLost` if this lease no longer holds the job."""
    held = update(jobs).where(jobs.c.id == lease.id, jobs.c.holder == lease.holder)
    if not connection.execute(held.values(values)).rowcount:
        raise LeaseLost


def _from_now(seconds: float) -> datetime:
    """Return the time that is `seconds` from now."""
    return clock.now() + timedelta(seconds=seconds)
