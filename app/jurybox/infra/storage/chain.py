"""Extending and reading the hash chain, within a query."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import Any, NamedTuple, Self

from sqlalchemy import ColumnElement, Connection, Integer, Select, cast, select, update

from jurybox.core.formats.strict_json import dumps
from jurybox.infra import clock
from jurybox.infra.errors import Gone
from jurybox.infra.storage import idempotency
from jurybox.infra.storage.bulk import insert_all
from jurybox.infra.storage.idempotency import Caller, FirstUse
from jurybox.infra.storage.records import Entry, LogRecord, Receipt
from jurybox.infra.storage.tables import audit_head, audit_log, idempotency_keys, metadata

PAGE_RECORDS = 500
PAGE_BYTES = 16 * 1024 * 1024

_HEAD = select(audit_head.c.sequence, audit_head.c.hash)
_LOCKED_HEAD = _HEAD.with_for_update()


@dataclass(frozen=True, slots=True)
class Write:
    """Entries that are stored together or not at all."""

    caller: Caller
    entries: Sequence[Entry]
    memo: object = None
    """What a repeat of the request needs to find its reply: ids, never contents. By default, the entries' sequences."""
    source: int | None = None
    """The record that the entries were made from. If it has been erased since, the write is refused with `Gone`."""


class Extension(NamedTuple):
    """The rows that would add some writes to the chain, and what each write's caller would be told."""

    start: Receipt
    end: Receipt
    rows: dict[str, list[dict[str, Any]]]
    """By table."""
    outcomes: list[list[LogRecord] | Exception]

    @classmethod
    def plan(
        cls, start: Receipt, writes: Sequence[Write], used: Mapping[str, FirstUse], erased: Collection[int] = ()
    ) -> Self:
        """A write whose idempotency key has been used, or whose source erased, gets its objection; the rest go on."""
        head, used, now = start, dict(used), clock.now()
        rows: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        outcomes: list[list[LogRecord] | Exception] = []
        for write in writes:
            claim = write.caller.claim
            if claim and claim.key in used:
                outcomes.append(used[claim.key].objection_to(claim))
                continue
            if write.source in erased:
                outcomes.append(Gone("What this request refers to has just been erased. Nothing was stored."))
                continue
            records = []
            for entry in write.entries:
                record = LogRecord.after(head, entry, write.caller.name, now)
                head = record.receipt
                records.append(record)
                rows[audit_log.name].append(record._asdict())
                if index := entry.index:
                    rows[index.table].append({**index.values, "sequence": record.sequence, "created_at": now})
            if claim:
                memo = dumps([record.sequence for record in records] if write.memo is None else write.memo)
                used[claim.key] = FirstUse(claim.fingerprint, memo)
                rows[idempotency_keys.name].append({**claim._asdict(), "memo": memo, "created_at": now})
            outcomes.append(records)
        return cls(start, head, rows, outcomes)


def extend(connection: Connection, write: Write) -> list[LogRecord]:
    """Append within the caller's transaction; raises `Repeat` where the idempotency key has been used.

    It locks the chain until the commit, so it comes after all other locks and all slow work. A write with no
    entries only claims the key.
    """
    (outcome,) = extend_all(connection, [write]).outcomes
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def extend_all(connection: Connection, writes: Sequence[Write]) -> Extension:
    """Append many writes at the price of one."""
    extension = lock_and_plan(connection, writes)
    carry_out(connection, extension)
    return extension


def lock_and_plan(connection: Connection, writes: Sequence[Write]) -> Extension:
    head = Receipt(*connection.execute(_LOCKED_HEAD).one())
    used = idempotency.first_uses(connection, {write.caller.claim.key for write in writes if write.caller.claim})
    erased = erased_among(connection, [write.source for write in writes if write.source])
    return Extension.plan(head, writes, used, erased)


def carry_out(connection: Connection, extension: Extension) -> None:
    for table, rows in extension.rows.items():
        insert_all(connection, metadata.tables[table], rows)
    connection.execute(update(audit_head), extension.end._asdict())


def erased_among(connection: Connection, sequences: Collection[int]) -> set[int]:
    if not sequences:
        return set()
    log = audit_log.c
    return set(connection.scalars(select(log.sequence).where(log.sequence.in_(sequences), log.payload.is_(None))))


def read_head(connection: Connection) -> Receipt | None:
    """The end of the chain; None only where someone has deleted it."""
    row = connection.execute(_HEAD).first()
    return Receipt(*row) if row else None


def end_of_log(connection: Connection) -> int:
    """The place of the last record; 0 where there is none."""
    head = read_head(connection)
    return head.sequence if head else 0


def records_where(connection: Connection, *conditions: ColumnElement[bool]) -> list[LogRecord]:
    """Oldest first. For a handful of records; `page` and `scan` bound their memory."""
    query = select(audit_log).where(*conditions).order_by(audit_log.c.sequence)
    return [LogRecord._make(row) for row in connection.execute(query)]


def records_about(connection: Connection, subject: str) -> list[LogRecord]:
    """Everything logged about one subject, oldest first. The id may be any text that a caller sent."""
    return records_where(connection, audit_log.c.subject == subject) if clock.is_id(subject) else []


def records_at(connection: Connection, sequences: Sequence[int]) -> list[LogRecord]:
    return records_where(connection, audit_log.c.sequence.in_(sequences))


class Page(NamedTuple):
    records: list[LogRecord]
    has_more: bool


def select_records() -> Select[int, int]:
    """The start of a query for `page` or `scan`: join it and filter it."""
    return select(audit_log.c.sequence, audit_log.c.size)


def page(connection: Connection, ordered: Select[int, int], limit: int = PAGE_RECORDS) -> Page:
    """The first records of a query, in its order: fewer than `limit` where they are large, but at least one."""
    wanted, has_more = _fitting(connection, ordered, limit)
    records = {record.sequence: record for record in records_at(connection, wanted)} if wanted else {}
    return Page([records[sequence] for sequence in wanted], has_more)


def _fitting(connection: Connection, ordered: Select[int, int], limit: int) -> tuple[list[int], bool]:
    found = connection.execute(ordered.limit(limit + 1)).all()
    totals = accumulate(size for _, size in found[:limit])
    fitting = max(1, len(list(takewhile(lambda total: total <= PAGE_BYTES, totals))))
    return [sequence for sequence, _ in found[:fitting]], len(found) > fitting


def _after(query: Select[int, int], sequence: int | None) -> Select[int, int]:
    later = query if sequence is None else query.where(audit_log.c.sequence > sequence)
    return later.order_by(audit_log.c.sequence)


def sequences_after(connection: Connection, sequence: int | None) -> list[int]:
    """Which records make up the log's next page, found without trusting anything else that they hold."""
    query = select(audit_log.c.sequence, cast(audit_log.c.size, Integer))
    return _fitting(connection, _after(query, sequence), PAGE_RECORDS)[0]


def page_after(connection: Connection, query: Select[int, int], sequence: int | None) -> Page:
    """The records of a query that follow a place in the chain; with None, those that begin it."""
    return page(connection, _after(query, sequence))


def scan(connection: Connection, query: Select[int, int]) -> Iterator[list[LogRecord]]:
    """Every record of a query, oldest first, a page at a time."""
    position = None
    while records := page_after(connection, query, position).records:
        yield records
        position = records[-1].sequence
