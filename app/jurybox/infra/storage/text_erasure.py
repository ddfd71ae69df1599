"""Erasing only the text of records. Each one's textless payload takes the place of its payload, and that is logged."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, select, update

from jurybox.infra import clock
from jurybox.infra.storage.audit_log import AuditLog
from jurybox.infra.storage.bulk import in_parts
from jurybox.infra.storage.dropped_work import DroppedWork
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import textless_salt
from jurybox.infra.storage.redaction import (
    REDACTION,
    TEXT_ERASED_FROM,
    kind_of,
    log_redaction,
    rewrite_sqlite_files,
    swept,
    with_copies,
)
from jurybox.infra.storage.tables import audit_log

_AT_ONCE = 500
_LOG = audit_log.c
_HOLDS_TEXT = _LOG.textless.is_not(None)
_ERASE_TEXT = update(audit_log).where(_LOG.sequence == bindparam("at")).values(payload=_LOG.textless, textless=None)

TEXTLESS_PAYLOAD = func.coalesce(_LOG.textless, _LOG.payload)
"""A record's payload as it is once its text has been erased, whether or not that has happened yet."""


@dataclass(slots=True)
class TextErasure:
    """What an erasure of text did, and what it had to leave."""

    erased: int = 0
    """The number of records that lost their text."""
    in_old_format: int = 0
    """The number of records in format 1 that were left as they are, since those can only be erased whole."""
    in_use: set[str] = field(default_factory=set)
    """The subjects that keep their text because unfinished work needs it."""


async def erase_text_of(
    log: AuditLog, caller: Caller, *subjects: str, dropped: DroppedWork | None = None
) -> TextErasure:
    """Erase the text of every record about these subjects, and of every copy. If an id is unknown, erase nothing."""
    for subject in subjects:
        await kind_of(log, subject)
    done = TextErasure()
    async with swept(log, clock.now(), subjects):
        await _erase_with_copies(log, caller, subjects, done, dropped)
    for part in in_parts(await log.database.read(with_copies, log, subjects)):
        done.in_old_format += await log.database.read(_count_in_old_format, log, _LOG.subject.in_(part))
    await rewrite_sqlite_files(log.database)
    return done


async def erase_text_before(
    log: AuditLog, caller: Caller, cutoff: datetime, dropped: DroppedWork | None = None
) -> TextErasure:
    """Erase the text of each subject first logged before the cutoff, and leave no copy in SQLite's files."""
    done = await expire_text(log, caller, cutoff, dropped)
    done.in_old_format = await count_in_old_format(log, cutoff)
    await rewrite_sqlite_files(log.database)
    return done


async def expire_text(
    log: AuditLog, caller: Caller, cutoff: datetime, dropped: DroppedWork | None = None
) -> TextErasure:
    """Erase the text of each subject first logged before the cutoff, a few at a time so that serving goes on.

    Text that came later goes too, if it is about such a subject or a copy of one. This neither counts the records in
    format 1 nor rewrites SQLite's files.
    """
    done = TextErasure()
    async with swept(log, min(cutoff, clock.now())):
        for find in log.text_finders:
            outside = await log.database.read(lambda connection, find: list(find(connection, cutoff)), find)
            await _erase_with_copies(log, caller, outside, done, dropped)
        while due := await log.database.read(_subjects_due, cutoff, done.in_use):
            await _erase_with_copies(log, caller, due, done, dropped)
        for late in in_parts(await log.database.read(_subjects_with_late_text, cutoff) - done.in_use):
            await _erase_with_copies(log, caller, late, done, dropped)
    return done


async def count_in_old_format(log: AuditLog, cutoff: datetime) -> int:
    """Count the unerased records from before the cutoff that may hold text, and can only be erased whole."""
    return await log.database.read(_count_in_old_format, log, _LOG.created_at < cutoff)


def describe_old_format(records: int) -> str:
    """Return the sentences that tell an operator of so many records whose text cannot be erased by itself."""
    return (
        f"Records that keep their text because a release before 0.3 stored them: {records:,}. They can only be erased "
        "whole, with their votes and outcomes, by `jurybox audit redact` without --text-only."
    )


def holds_text_before(connection: Connection, cutoff: datetime) -> bool:
    """Tell whether any record in format 2 from before the cutoff still holds text."""
    return bool(_subjects_due(connection, cutoff, ()))


async def _erase_with_copies(
    log: AuditLog, caller: Caller, roots: Collection[str], done: TextErasure, dropped: DroppedWork | None
) -> None:
    """Erase the text of the `roots` and of their copies, and add to `done`.

    The roots come after their copies, so that a run which is cut short leaves them for the next to find. A copy may be
    committed until its root has lost its text, so the copies are then looked for once more.
    """

    async def erase(subjects: Collection[str]) -> None:
        if dropped:
            await dropped.note_waiting(subjects)
        for part in in_parts(sorted(subjects)):
            erased, in_use = await log.database.write(_erase_text, log, caller, part)
            done.erased += erased
            done.in_use |= in_use

    await erase(await log.database.read(_holding_text, log, roots) - set(roots))
    await erase(roots)
    while late := await log.database.read(_holding_text, log, roots) - done.in_use:
        await erase(late)


def _holding_text(connection: Connection, log: AuditLog, roots: Collection[str]) -> set[str]:
    """Return those of the `roots` and their copies that have a record which still holds text."""
    query = select(_LOG.subject).where(_HOLDS_TEXT)
    parts = in_parts(with_copies(connection, log, roots))
    return {subject for part in parts for subject in connection.scalars(query.where(_LOG.subject.in_(part)))}


def _subjects_due(connection: Connection, cutoff: datetime, in_use: Collection[str]) -> set[str]:
    """Return the subjects of the oldest few records from before the cutoff that hold text which is not in use."""
    query = select(_LOG.subject).where(_HOLDS_TEXT, _LOG.created_at < cutoff, _LOG.subject.not_in(in_use))
    return set(connection.scalars(query.order_by(_LOG.created_at).limit(_AT_ONCE)))


def _subjects_with_late_text(connection: Connection, cutoff: datetime) -> set[str]:
    """Return the subjects that hold text from after the cutoff, though they or their sources were logged before it.

    A new comment on an old election is such text, whether that election has lost its own text or never had any.
    """
    recent = select(_LOG.subject, _LOG.subject.label("source")).where(_HOLDS_TEXT, _LOG.created_at >= cutoff)
    sources = recent.cte("sources", recursive=True)
    parents = select(sources.c.subject, _LOG.parent).where(_LOG.subject == sources.c.source, _LOG.parent.is_not(None))
    found = sources.union(parents).c
    is_old = exists().where(_LOG.subject == found.source, _LOG.created_at < cutoff)
    return set(connection.scalars(select(found.subject).where(is_old)))


def _erase_text(connection: Connection, log: AuditLog, caller: Caller, subjects: Sequence[str]) -> tuple[int, set[str]]:
    """Erase these subjects' text in one transaction, from the features' tables and from the log, and log that.

    Return the number of records that lost their text, and the subjects that were left because theirs is in use.
    """
    in_use = {subject for guard in log.text_guards for subject in guard(connection, subjects)}
    if not (subjects := [subject for subject in subjects if subject not in in_use]):
        return 0, in_use
    for erase in log.text_erasers:
        erase(connection, subjects)
    query = select(_LOG.sequence, _LOG.salt, _LOG.textless).where(_LOG.subject.in_(subjects), _HOLDS_TEXT)
    rows = connection.execute(query.order_by(_LOG.sequence).with_for_update()).all()
    for part in in_parts(rows):
        redaction = log_redaction(connection, caller, TEXT_ERASED_FROM, [row.sequence for row in part])
        changes = [
            {"at": at, "salt": textless_salt(salt), "size": len(textless), "text_erased_by": redaction}
            for at, salt, textless in part
        ]
        connection.execute(_ERASE_TEXT, changes)
    return len(rows), in_use


def _count_in_old_format(connection: Connection, log: AuditLog, condition: ColumnElement[bool]) -> int:
    """Count the unerased records in format 1 that meet a condition, and are of a kind that may hold text."""
    textless = [REDACTION, *(kind.name for kind in log.kinds.values() if not kind.may_hold_text)]
    old = _LOG.format == 1, _LOG.payload.is_not(None), _LOG.kind.not_in(textless)
    return connection.execute(select(func.count()).select_from(audit_log).where(*old, condition)).scalar_one()
