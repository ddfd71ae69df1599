"""Queries that extend and read the hash chain. Each takes a connection, and runs within the caller's transaction."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import Any, NamedTuple, Self

from sqlalchemy import ColumnElement, Connection, Integer, Select, cast, select, update

from jurybox.core.formats.strict_json import dumps
from jurybox.infra import clock
from jurybox.infra.errors import Gone, NotFound
from jurybox.infra.storage import idempotency
from jurybox.infra.storage.bulk import insert_all, rows_among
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
    """What a repeat of the request needs to find its reply: ids, never contents. The default is the entries' sequences.
    """
    source: int | None = None
    """The sequence number of the record that the entries were made from. If it has been erased, the write gets `Gone`.
    """

    def __post_init__(self) -> None:
        """Refuse to store anything in a panel that the caller does not reach, whatever the route has checked."""
        if (reach := self.caller.reach).is_limited:
            rows = (entry.index.values for entry in self.entries if entry.index)
            if not all(map(reach.has_panel, {row["panel"] for row in rows if "panel" in row})):
                raise NotFound(f"There is no such panel for this key. {reach.describe()}")


class Extension(NamedTuple):
    """The rows that would add some writes to the chain, and the result that each write's caller would get."""

    start: Receipt
    end: Receipt
    rows: dict[str, list[dict[str, Any]]]
    """The rows to insert, by the name of their table."""
    results: list[list[LogRecord] | Exception]
    """Each write's records, or the error with which the write is refused."""

    @classmethod
    def plan(
        cls, start: Receipt, writes: Sequence[Write], used: Mapping[str, FirstUse], erased: Collection[int] = ()
    ) -> Self:
        """Work out the rows that append the writes after `start`, without touching the database.

        A write whose idempotency key is in `used`, or whose source is in `erased`, gets an error as its result. The
        other writes go ahead.
        """
        head, used, now = start, dict(used), clock.now()
        rows: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        results: list[list[LogRecord] | Exception] = []
        for write in writes:
            claim = write.caller.claim
            if claim and claim.key in used:
                results.append(used[claim.key].error_for(claim))
                continue
            if write.source in erased:
                results.append(Gone("What this request refers to has just been erased. Nothing was stored."))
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
            results.append(records)
        return cls(start, head, rows, results)


def extend(connection: Connection, write: Write) -> list[LogRecord]:
    """Append one write in the caller's transaction, and return its records.

    Raises `Repeat` if the idempotency key has been used. The chain stays locked until the commit, so call this after
    all other locks and all slow work. A write with no entries only claims its idempotency key.
    """
    (result,) = extend_all(connection, [write]).results
    if isinstance(result, Exception):
        raise result
    return result


def extend_all(connection: Connection, writes: Sequence[Write]) -> Extension:
    """Append many writes under one lock. A write that is refused gets its error in the extension's `results`."""
    extension = lock_and_plan(connection, writes)
    store_extension(connection, extension)
    return extension


def lock_end(connection: Connection) -> Receipt:
    """Lock the end of the chain until the commit, so that nobody else can append, and return its receipt."""
    return Receipt(*connection.execute(_LOCKED_HEAD).one())


def lock_and_plan(connection: Connection, writes: Sequence[Write]) -> Extension:
    """Lock the end of the chain, look up used keys and erased sources, and plan the rows that append the writes."""
    head = lock_end(connection)
    used = idempotency.first_uses(connection, {write.caller.claim.key for write in writes if write.caller.claim})
    erased = erased_among(connection, [write.source for write in writes if write.source])
    return Extension.plan(head, writes, used, erased | _copied_before_erasure(connection, writes))


def _copied_before_erasure(connection: Connection, writes: Sequence[Write]) -> set[int]:
    """Return the sources of the writes that would store a copy of text which has been erased since it was read."""
    copied = [write.source for write in writes if write.source and any(e.parent and e.textless for e in write.entries)]
    return without_text_among(connection, copied)


def store_extension(connection: Connection, extension: Extension) -> None:
    """Insert a planned extension's rows, and move the end of the chain to its last record."""
    for table, rows in extension.rows.items():
        insert_all(connection, metadata.tables[table], rows)
    connection.execute(update(audit_head), extension.end._asdict())


def erased_among(connection: Connection, sequences: Collection[int]) -> set[int]:
    """Return those of the given sequence numbers whose records have been erased."""
    if not sequences:
        return set()
    log = audit_log.c
    return set(connection.scalars(select(log.sequence).where(log.sequence.in_(sequences), log.payload.is_(None))))


def without_text_among(connection: Connection, sequences: Collection[int]) -> set[int]:
    """Return those of the given sequence numbers whose records have lost their text."""
    erased = select(audit_log.c.sequence).where(audit_log.c.text_erased_by.is_not(None))
    return {sequence for (sequence,) in rows_among(connection, erased, audit_log.c.sequence, sequences)}


def read_head(connection: Connection) -> Receipt | None:
    """Return the receipt of the chain's last record, or None if someone has deleted the row that marks it."""
    row = connection.execute(_HEAD).first()
    return Receipt(*row) if row else None


def end_of_log(connection: Connection) -> int:
    """Return the sequence number of the log's last record, or 0 if there is none."""
    head = read_head(connection)
    return head.sequence if head else 0


def records_where(connection: Connection, *conditions: ColumnElement[bool]) -> list[LogRecord]:
    """Return the records that meet the conditions, oldest first. For more than a handful, use `page` or `scan`."""
    query = select(audit_log).where(*conditions).order_by(audit_log.c.sequence)
    return [LogRecord._make(row) for row in connection.execute(query)]


def records_about(connection: Connection, subject: str) -> list[LogRecord]:
    """Return every record about one subject, oldest first. The id may be any text that a caller sent."""
    return records_where(connection, audit_log.c.subject == subject) if clock.is_id(subject) else []


def records_at(connection: Connection, sequences: Sequence[int]) -> list[LogRecord]:
    """Return the records with these sequence numbers, oldest first."""
    return records_where(connection, audit_log.c.sequence.in_(sequences))


class Page(NamedTuple):
    """Some of a query's records, and whether more follow them."""

    records: list[LogRecord]
    has_more: bool


def select_records() -> Select[int, int]:
    """Start a query for `page` or `scan`, which selects each record's sequence and size. Callers add filters."""
    return select(audit_log.c.sequence, audit_log.c.size)


def page(connection: Connection, ordered: Select[int, int], limit: int = PAGE_RECORDS) -> Page:
    """Return the first `limit` records of an ordered query, or fewer if they are large, but always the first."""
    wanted, has_more = _sequences_on_page(connection, ordered, limit)
    records = {record.sequence: record for record in records_at(connection, wanted)} if wanted else {}
    return Page([records[sequence] for sequence in wanted], has_more)


def _sequences_on_page(connection: Connection, ordered: Select[int, int], limit: int) -> tuple[list[int], bool]:
    """Return the sequence numbers of a query's first records that fit on a page, and whether more follow."""
    found = connection.execute(ordered.limit(limit + 1)).all()
    totals = accumulate(size for _, size in found[:limit])
    fitting = max(1, len(list(takewhile(lambda total: total <= PAGE_BYTES, totals))))
    return [sequence for sequence, _ in found[:fitting]], len(found) > fitting


def _ordered_after(query: Select[int, int], sequence: int | None) -> Select[int, int]:
    """Order a query by sequence number, and keep only the records after `sequence` if one is given."""
    later = query if sequence is None else query.where(audit_log.c.sequence > sequence)
    return later.order_by(audit_log.c.sequence)


def sequences_after(connection: Connection, sequence: int | None) -> list[int]:
    """Return the sequence numbers of the log's next page, without trusting anything else that the records hold."""
    query = select(audit_log.c.sequence, cast(audit_log.c.size, Integer))
    return _sequences_on_page(connection, _ordered_after(query, sequence), PAGE_RECORDS)[0]


def page_after(connection: Connection, query: Select[int, int], sequence: int | None) -> Page:
    """Return the page of a query's records that follows `sequence`, or its first page if that is None."""
    return page(connection, _ordered_after(query, sequence))


def scan(connection: Connection, query: Select[int, int]) -> Iterator[list[LogRecord]]:
    """Yield every record of a query, oldest first, a page at a time."""
    position = None
    while records := page_after(connection, query, position).records:
        yield records
        position = records[-1].sequence
