"""Erasing records' contents. Their envelopes stay, so the chain still holds, and the erasure is itself logged."""

import asyncio
import time
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from datetime import datetime

from sqlalchemy import Connection, select, update

from jurybox.infra import clock
from jurybox.infra.errors import Conflict, CopiesRemain, NotFound
from jurybox.infra.storage import chain
from jurybox.infra.storage.audit_log import AuditLog, CopyFinder
from jurybox.infra.storage.bulk import in_parts
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.database import Database, DatabaseUnavailable
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry, LogRecord, RecordKind
from jurybox.infra.storage.tables import audit_log

REDACTION = "redaction"

_AT_ONCE = 500
_READERS_PATIENCE_SECONDS = 10.0


async def redact_subject(log: AuditLog, caller: Caller, *subjects: str) -> int:
    """Erase everything about these ids, and all that copies it. Returns the number of records erased.

    One wrong id refuses them all.
    """
    for subject in subjects:
        records = await log.database.read(chain.records_about, subject)
        if not records:
            raise NotFound(f"The audit log has nothing with the id {subject!r}.")
        if (kind := records[0].kind) in _kept_kinds(log.kinds.values()):
            raise Conflict(f"A {kind} cannot be erased: other records could no longer be checked without it.")
    async with _leaving_no_copy(log, clock.now()):
        return await _erase_fully(log, caller, subjects)


async def redact_before(log: AuditLog, caller: Caller, cutoff: datetime) -> int:
    """Erase everything about each subject first logged before the cutoff, a few at a time so that serving goes on."""
    kinds, erased, position = list(log.kinds.values()), 0, 0
    async with _leaving_no_copy(log, min(cutoff, clock.now())):
        while due := await log.database.read(_subjects_before, cutoff, _kept_kinds(kinds), position):
            erased += await _erase_fully(log, caller, due.values())
            position = max(due)
        if unneeded := await log.database.read(_unneeded, log, cutoff):
            erased += await _erase_fully(log, caller, unneeded)
    return erased


async def keeps_any(log: AuditLog, kinds: Collection[str], cutoff: datetime) -> bool:
    """Whether a record of these kinds from before the cutoff still has its contents."""
    record = audit_log.c
    kept = select(record.sequence).where(
        record.kind.in_(kinds), record.created_at < cutoff, record.payload.is_not(None)
    )
    return await log.database.read(lambda connection: connection.scalar(kept.limit(1))) is not None


async def unerased_source(log: AuditLog, subject: str) -> LogRecord | None:
    """What a subject was copied from, where that still has its contents."""
    for record in await log.database.read(chain.records_about, subject):
        if record.parent:
            sources = await log.database.read(chain.records_about, record.parent)
            return next((source for source in sources if source.payload is not None), None)
    return None


@asynccontextmanager
async def _leaving_no_copy(log: AuditLog, cutoff: datetime) -> AsyncIterator[None]:
    for sweep in log.sweeps_before_erasing:
        await sweep(cutoff)
    yield
    for sweep in log.sweeps_after_erasing:
        await sweep(cutoff)
    if log.database.file:
        await _rewrite_sqlite_files(log.database)


async def _erase_fully(log: AuditLog, caller: Caller, subjects: Collection[str]) -> int:
    """A copy may be committed while a pass runs, though not after it, so passes go on until one finds nothing."""
    total = 0
    while erased := await log.database.write(_erase, log, caller, subjects):
        total += erased
    return total


def _kept_kinds(kinds: Iterable[RecordKind]) -> list[str]:
    return [REDACTION, *(kind.name for kind in kinds if not kind.is_erasable)]


def _subjects_before(connection: Connection, cutoff: datetime, kept: Sequence[str], position: int) -> dict[int, str]:
    log = audit_log.c
    query = select(log.sequence, log.subject).where(
        log.sequence > position, log.created_at < cutoff, log.payload.is_not(None), log.kind.not_in(kept)
    )
    rows = connection.execute(query.order_by(log.sequence).limit(_AT_ONCE))
    return {row.sequence: row.subject for row in rows}


def _unneeded(connection: Connection, log: AuditLog, cutoff: datetime) -> list[str]:
    return [subject for find in log.unneeded_finders for subject in find(connection, cutoff)]


def _children(connection: Connection, subjects: Sequence[str]) -> Iterable[str]:
    return connection.scalars(select(audit_log.c.subject).where(audit_log.c.parent.in_(subjects)))


def _with_copies(connection: Connection, finders: Iterable[CopyFinder], subjects: Collection[str]) -> list[str]:
    found, newest = set(subjects), set(subjects)
    while newest:
        newest = {copy for part in in_parts(newest) for find in finders for copy in find(connection, part)} - found
        found |= newest
    return sorted(found)


def _erase(connection: Connection, declared: AuditLog, caller: Caller, roots: Collection[str]) -> int:
    log, kinds = audit_log.c, declared.kinds.values()
    erasers = [*(kind.erase for kind in kinds if kind.erase), *declared.erasers]
    unerased = select(log.sequence).where(log.payload.is_not(None))
    sequences: list[int] = []
    for subjects in in_parts(_with_copies(connection, [_children, *declared.copy_finders], roots)):
        for erase in erasers:
            erase(connection, subjects)
        sequences += connection.scalars(unerased.where(log.subject.in_(subjects)).with_for_update())
    for part in in_parts(sorted(sequences)):
        entry = Entry.of(REDACTION, clock.new_id(), {"sequences": part})
        (redaction,) = chain.extend(connection, Write(caller, [entry]))
        blanks = {"payload": None, "salt": None, "size": 0, "redacted_by": redaction.sequence}
        connection.execute(update(audit_log).where(log.sequence.in_(part)).values(blanks))
    return len(sequences)


async def _rewrite_sqlite_files(database: Database) -> None:
    """Even with `secure_delete`, a page keeps scraps of rows that once moved off it; and the -wal file keeps all."""
    try:
        await database.read(lambda connection: connection.exec_driver_sql("VACUUM").close())
    except DatabaseUnavailable as failure:
        raise CopiesRemain(f"SQLite could not rewrite {database.file} ({failure.cause}). Mend that.") from None
    deadline = time.monotonic() + _READERS_PATIENCE_SECONDS
    while not await database.read(_try_emptying_wal):
        if time.monotonic() > deadline:
            raise CopiesRemain(f"another program is reading {database.file}, and so holds its -wal file. Close it.")
        await asyncio.sleep(0.1)


def _try_emptying_wal(connection: Connection) -> bool:
    """It holds up every writer while it waits for readers, so it waits only briefly."""
    patience = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one()
    connection.exec_driver_sql("PRAGMA busy_timeout = 250")
    try:
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {patience}")
