"""Erasing records' contents. Their envelopes stay, so the chain still holds, and the erasure is itself logged."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from sqlalchemy import Connection, select, update

from jurybox.infra import clock
from jurybox.infra.errors import Conflict, NotFound
from jurybox.infra.storage import chain
from jurybox.infra.storage.audit_log import AuditLog
from jurybox.infra.storage.bulk import in_parts
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry, LogRecord, RecordKind
from jurybox.infra.storage.tables import audit_log

REDACTION = "redaction"

_AT_ONCE = 500


async def redact_subject(log: AuditLog, caller: Caller, subject: str) -> int:
    """Erase everything about one id, and all that copies it. Returns the number of records erased."""
    records = await log.database.read(chain.records_about, subject)
    if not records:
        raise NotFound(f"The audit log has nothing with the id {subject!r}.")
    if records[0].kind in _kept_kinds(log.kinds.values()):
        raise Conflict(f"A {records[0].kind} cannot be erased: other records could no longer be checked without it.")
    erased = await _erase_fully(log, caller, [subject])
    await log.database.read(_discard_old_pages)
    return erased


async def redact_before(log: AuditLog, caller: Caller, cutoff: datetime) -> int:
    """Erase everything about each subject first logged before the cutoff, a few at a time so that serving goes on."""
    kinds, erased, position = list(log.kinds.values()), 0, 0
    while due := await log.database.read(_subjects_before, cutoff, _kept_kinds(kinds), position):
        erased += await _erase_fully(log, caller, due.values())
        position = max(due)
    await log.database.read(_discard_old_pages)
    return erased


async def unerased_source(log: AuditLog, subject: str) -> LogRecord | None:
    """What a subject was copied from, where that still has its contents."""
    for record in await log.database.read(chain.records_about, subject):
        if record.parent:
            sources = await log.database.read(chain.records_about, record.parent)
            return next((source for source in sources if source.payload is not None), None)
    return None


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


def _with_copies(connection: Connection, subjects: Collection[str]) -> list[str]:
    found, newest = set(subjects), set(subjects)
    while newest:
        copies = (select(audit_log.c.subject).where(audit_log.c.parent.in_(part)) for part in in_parts(newest))
        newest = {subject for query in copies for subject in connection.scalars(query)} - found
        found |= newest
    return sorted(found)


def _erase(connection: Connection, declared: AuditLog, caller: Caller, roots: Collection[str]) -> int:
    log, kinds = audit_log.c, declared.kinds.values()
    erasers = [*(kind.erase for kind in kinds if kind.erase), *declared.erasers]
    unerased = select(log.sequence).where(log.payload.is_not(None), log.kind.not_in(_kept_kinds(kinds)))
    sequences: list[int] = []
    for subjects in in_parts(_with_copies(connection, roots)):
        for erase in erasers:
            erase(connection, subjects)
        sequences += connection.scalars(unerased.where(log.subject.in_(subjects)).with_for_update())
    for part in in_parts(sorted(sequences)):
        entry = Entry.of(REDACTION, clock.new_id(), {"sequences": part})
        (redaction,) = chain.extend(connection, Write(caller, [entry]))
        blanks = {"payload": None, "salt": None, "size": 0, "redacted_by": redaction.sequence}
        connection.execute(update(audit_log).where(log.sequence.in_(part)).values(blanks))
    return len(sequences)


def _discard_old_pages(connection: Connection) -> None:
    """SQLite's write-ahead log still holds the erased text. PostgreSQL's old rows go at its next vacuum."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
