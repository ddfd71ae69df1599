"""Redaction: erasing records' contents. Their envelopes stay, so the chain still holds, and the erasure is logged."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from datetime import datetime

from sqlalchemy import Connection, select, update

from jurybox.infra import clock
from jurybox.infra.errors import Conflict, CopiesRemain, NotFound
from jurybox.infra.storage import chain
from jurybox.infra.storage.audit_log import AuditLog
from jurybox.infra.storage.bulk import in_parts
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.database import Database, DatabaseUnavailable
from jurybox.infra.storage.dropped_work import DroppedWork
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry, LogRecord, RecordKind
from jurybox.infra.storage.tables import audit_log

REDACTION = "redaction"
ERASED, TEXT_ERASED_FROM = "sequences", "text_of"
"""The fields in which a redaction lists the records that it erased whole, and those whose text alone it erased."""

_AT_ONCE = 500
_READERS_PATIENCE_SECONDS = 10.0


async def redact_subject(log: AuditLog, caller: Caller, *subjects: str, dropped: DroppedWork | None = None) -> int:
    """Erase every record about these subjects, and every copy of them. Return the number of records erased.

    If one of the ids is unknown or cannot be erased, nothing is erased.
    """
    for subject in subjects:
        if (kind := await kind_of(log, subject)) in _unerasable_kinds(log.kinds.values()):
            raise Conflict(f"A {kind} cannot be erased: other records could no longer be checked without it.")
    async with _leaving_no_copy(log, clock.now(), subjects):
        return await _erase_fully(log, caller, subjects, dropped)


async def redact_before(log: AuditLog, caller: Caller, cutoff: datetime, dropped: DroppedWork | None = None) -> int:
    """Erase every record about each subject first logged before the cutoff. Return the number of records erased.

    A few subjects are erased at a time, so that serving goes on.
    """
    kinds, erased, position = list(log.kinds.values()), 0, 0
    async with _leaving_no_copy(log, min(cutoff, clock.now())):
        while due := await log.database.read(_subjects_before, cutoff, _unerasable_kinds(kinds), position):
            erased += await _erase_fully(log, caller, due.values(), dropped)
            position = max(due)
        if unneeded := await log.database.read(_unneeded_subjects, log, cutoff):
            erased += await _erase_fully(log, caller, unneeded, dropped)
    return erased


async def kind_of(log: AuditLog, subject: str) -> str:
    """Return the kind of the first record about a subject, or raise NotFound where there is none."""
    if records := await log.database.read(chain.records_about, subject):
        return records[0].kind
    raise NotFound(f"The audit log has nothing with the id {subject!r}.")


async def keeps_any(log: AuditLog, kinds: Collection[str], cutoff: datetime) -> bool:
    """Return whether any record of these kinds from before the cutoff still has its contents."""
    record = audit_log.c
    kept = select(record.sequence).where(
        record.kind.in_(kinds), record.created_at < cutoff, record.payload.is_not(None)
    )
    return await log.database.read(lambda connection: connection.scalar(kept.limit(1))) is not None


async def unerased_source(log: AuditLog, subject: str) -> LogRecord | None:
    """Return a record of the subject that this subject was copied from, if one still has its contents."""
    for record in await log.database.read(chain.records_about, subject):
        if record.parent:
            sources = await log.database.read(chain.records_about, record.parent)
            return next((source for source in sources if source.payload is not None), None)
    return None


@asynccontextmanager
async def _leaving_no_copy(log: AuditLog, cutoff: datetime, subjects: Collection[str] = ()) -> AsyncIterator[None]:
    """Wrap a redaction so that it leaves no copy outside the log: sweep around it, and then rewrite SQLite's files."""
    async with swept(log, cutoff, subjects):
        yield
    await rewrite_sqlite_files(log.database)


@asynccontextmanager
async def swept(log: AuditLog, cutoff: datetime, subjects: Collection[str] = ()) -> AsyncIterator[None]:
    """Run the registered sweeps before and after the block, to clear what was kept outside the log by the cutoff.

    A redaction by id gives its `subjects`. A cache that can hold nothing of theirs is then left alone.
    """
    for sweep in log.sweeps_before_erasing:
        await sweep(cutoff)
    needed = [
        sweep
        for sweep, may_be_cached in log.sweeps_after_erasing
        if not subjects or await log.database.read(_has_record, log, subjects, may_be_cached)
    ]
    yield
    for sweep in needed:
        await sweep(cutoff)


def _has_record(
    connection: Connection, log: AuditLog, roots: Collection[str], test: Callable[[LogRecord], bool]
) -> bool:
    """Tell whether any record about the `roots` or their copies passes a test."""
    parts = in_parts(with_copies(connection, log, roots))
    queries = (chain.select_records().where(audit_log.c.subject.in_(part)) for part in parts)
    return any(test(record) for query in queries for page in chain.scan(connection, query) for record in page)


async def _erase_fully(log: AuditLog, caller: Caller, subjects: Collection[str], dropped: DroppedWork | None) -> int:
    """Erase these subjects and their copies, pass after pass until none is left. Return the number of records erased.

    One pass is not enough, because a new copy may be committed while it runs, though not after it.
    """
    if dropped:
        await dropped.note_waiting(await log.database.read(with_copies, log, subjects))
    total = 0
    while erased := await log.database.write(_erase, log, caller, subjects):
        total += erased
    return total


def _unerasable_kinds(kinds: Iterable[RecordKind]) -> list[str]:
    """Return the names of the kinds of record that may never be erased."""
    return [REDACTION, *(kind.name for kind in kinds if not kind.is_erasable)]


def _subjects_before(connection: Connection, cutoff: datetime, kept: Sequence[str], position: int) -> dict[int, str]:
    """Return the subjects of the next unerased records from before the cutoff, by their records' sequence numbers.

    The search starts after `position`, and skips the kinds in `kept`.
    """
    log = audit_log.c
    query = select(log.sequence, log.subject).where(
        log.sequence > position, log.created_at < cutoff, log.payload.is_not(None), log.kind.not_in(kept)
    )
    rows = connection.execute(query.order_by(log.sequence).limit(_AT_ONCE))
    return {row.sequence: row.subject for row in rows}


def _unneeded_subjects(connection: Connection, log: AuditLog, cutoff: datetime) -> list[str]:
    """Ask the features for the subjects that nothing needs once everything before the cutoff has been erased."""
    return [subject for find in log.unneeded_finders for subject in find(connection, cutoff)]


def _children(connection: Connection, subjects: Sequence[str]) -> Iterable[str]:
    """Return the subjects whose records name one of these subjects as their `parent`."""
    return connection.scalars(select(audit_log.c.subject).where(audit_log.c.parent.in_(subjects)))


def with_copies(connection: Connection, log: AuditLog, subjects: Collection[str]) -> list[str]:
    """Return these subjects together with their copies, the copies of those, and so on."""
    found, newest, finders = set(subjects), set(subjects), [_children, *log.copy_finders]
    while newest:
        newest = {copy for part in in_parts(newest) for find in finders for copy in find(connection, part)} - found
        found |= newest
    return sorted(found)


def _erase(connection: Connection, declared: AuditLog, caller: Caller, roots: Collection[str]) -> int:
    """Erase the `roots` and their copies in one transaction, and log that. Return the number of records erased.

    The features delete their own rows about those subjects too.
    """
    log, kinds = audit_log.c, declared.kinds.values()
    erasers = [*(kind.erase for kind in kinds if kind.erase), *declared.erasers]
    unerased = select(log.sequence).where(log.payload.is_not(None))
    sequences: list[int] = []
    for subjects in in_parts(with_copies(connection, declared, roots)):
        for erase in erasers:
            erase(connection, subjects)
        sequences += connection.scalars(unerased.where(log.subject.in_(subjects)).with_for_update())
    for part in in_parts(sorted(sequences)):
        redaction = log_redaction(connection, caller, ERASED, part)
        blanks = {"payload": None, "textless": None, "salt": None, "size": 0, "redacted_by": redaction}
        connection.execute(update(audit_log).where(log.sequence.in_(part)).values(blanks))
    for repair in declared.repairs if sequences else ():
        repair(connection, caller)
    return len(sequences)


def log_redaction(connection: Connection, caller: Caller, field: str, sequences: Sequence[int]) -> int:
    """Log a redaction that lists these records under `field`, and return its own sequence number."""
    entry = Entry.of(REDACTION, clock.new_id(), {field: sequences}, textless=None)
    return chain.extend(connection, Write(caller, [entry]))[0].sequence


async def rewrite_sqlite_files(database: Database) -> None:
    """Vacuum the SQLite file and empty its -wal file, so that no erased text stays on disk, or raise `CopiesRemain`.

    Even with `secure_delete`, a page keeps scraps of rows that once moved off it, and the -wal file keeps whole pages.
    On PostgreSQL this does nothing.
    """
    if not database.file:
        return
    try:
        await database.read(lambda connection: connection.exec_driver_sql("VACUUM").close())
    except DatabaseUnavailable as failure:
        raise CopiesRemain(f"SQLite could not rewrite {database.file} ({failure.cause}). Fix that error.") from None
    deadline = time.monotonic() + _READERS_PATIENCE_SECONDS
    while not await database.read(_try_emptying_wal):
        if time.monotonic() > deadline:
            raise CopiesRemain(
                f"another program is reading {database.file}, which keeps its -wal file. Close that program."
            )
        await asyncio.sleep(0.1)


def _try_emptying_wal(connection: Connection) -> bool:
    """Try to empty SQLite's -wal file, and return whether that worked.

    The checkpoint holds up every writer while it waits for readers, so it waits only briefly.
    """
    patience = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one()
    connection.exec_driver_sql("PRAGMA busy_timeout = 250")
    try:
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {patience}")
