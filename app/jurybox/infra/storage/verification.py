"""Checking the log from end to end."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence

from sqlalchemy import Connection, Table, exists, select

from jurybox.infra.storage import chain
from jurybox.infra.storage.audit_log import AuditLog
from jurybox.infra.storage.database import DatabaseUnavailable
from jurybox.infra.storage.records import FORMAT, GENESIS, AuditFinding, Check, LogRecord, Receipt
from jurybox.infra.storage.redaction import REDACTION
from jurybox.infra.storage.tables import audit_log


class Verification:
    """One pass over the log as it stood at the start. Its counts are final once `findings` is exhausted."""

    def __init__(self, log: AuditLog, receipts: Iterable[Receipt] = ()) -> None:
        self._log = log
        self._receipts = sorted(receipts)
        self._last_is_sound = True
        self.last = GENESIS
        self.records = 0
        self.redacted = 0

    async def findings(self) -> AsyncIterator[AuditFinding]:
        head = await self._log.database.read(chain.read_head)
        position, is_damaged = None, False
        async for end, records in self._pages():
            findings = await self._check_page(records) if records else [*self._pass_unreadable(end)]
            is_damaged = is_damaged or any(finding.is_damage for finding in findings)
            # A damaged record leaves its index row astray, which would only repeat the finding.
            for finding in findings + ([] if is_damaged else await self._stray_rows(position, end)):
                yield finding
            position = end
            # A busy server could extend the log for ever, so stop at the first page that passes the old head.
            if head and end > head.sequence:
                break
        findings = await self._check_ends(head)
        for finding in findings or ([] if is_damaged else await self._stray_rows(position, None)):
            yield finding

    async def _pages(self) -> AsyncIterator[tuple[int, list[LogRecord]]]:
        """Each page's last sequence and its records, of which there are none where that one cannot be read."""
        read, position = self._log.database.read, None
        while sequences := await read(chain.sequences_after, position):
            if records := await self._readable(sequences):
                yield sequences[-1], records
            else:
                for sequence in sequences:
                    yield sequence, await self._readable([sequence])
            position = sequences[-1]

    async def _readable(self, sequences: Sequence[int]) -> list[LogRecord]:
        """SQLite lets any column hold anything, and a failing disk can leave bytes that are no text."""
        try:
            records = await self._log.database.read(chain.records_at, sequences)
        except DatabaseUnavailable as failure:
            if not failure.was_refused:
                raise
            return []
        except (ValueError, TypeError, OverflowError):
            return []
        return records

    async def _check_page(self, records: Sequence[LogRecord]) -> list[AuditFinding]:
        findings: list[AuditFinding] = []
        intact = defaultdict(list)
        for record in records:
            damage = _damage_to(record)
            findings += self._follow(record, damage)
            if not damage and record.payload is not None:
                intact[record.kind].append(record)
        findings += await self._unlogged_erasures([record for record in records if record.payload is None])
        for name, of_kind in intact.items():
            if (kind := self._log.kinds.get(name)) and kind.check:
                findings += await self._check_contents(kind.check, of_kind)
        return findings

    async def _check_contents(self, check: Check, records: Sequence[LogRecord]) -> list[AuditFinding]:
        try:
            findings = list(await check(records))
        except (ValueError, TypeError):
            if len(records) > 1:
                return [finding for record in records for finding in await self._check_contents(check, [record])]
            (record,) = records
            findings = [
                AuditFinding(record.sequence, f"{record.kind} {record.subject}: it or its index cannot be read")
            ]
        # A redaction since the page was read has rightly taken those records' rows out of the indexes.
        erased = await self._log.database.read(chain.erased_among, {finding.sequence for finding in findings})
        return [finding for finding in findings if finding.sequence not in erased]

    async def _stray_rows(self, after: int | None, through: int | None) -> list[AuditFinding]:
        return [
            AuditFinding(sequence, f"the table {kind.index.name} has a row for it, but the log has no such {kind.name}")
            for kind in self._log.kinds.values()
            if kind.index is not None
            for sequence in await self._log.database.read(_rows_astray, kind.index, kind.name, after, through)
        ]

    def _pass_unreadable(self, sequence: int) -> Iterator[AuditFinding]:
        if sequence > self.last.sequence + 1:
            yield _missing(self.last.sequence + 1, sequence - 1)
        yield AuditFinding(sequence, "cannot be read: it was edited, or the database is corrupt")
        self.last, self._last_is_sound = Receipt(sequence, ""), False
        self.records += 1

    def _follow(self, record: LogRecord, damage: str | None) -> Iterator[AuditFinding]:
        """Step to the next record, and report what is wrong with it or with its link to the last."""
        if record.sequence > self.last.sequence + 1:
            yield _missing(self.last.sequence + 1, record.sequence - 1)
        elif not damage and self._last_is_sound and record.previous != self.last.hash:
            yield AuditFinding(
                record.sequence, f"does not follow record {self.last.sequence}: one of them was replaced"
            )
        if damage:
            yield AuditFinding(record.sequence, f"{record.kind} {record.subject}: {damage}")
        self.last, self._last_is_sound = record.receipt, not damage
        self.records += 1
        self.redacted += record.payload is None

    async def _unlogged_erasures(self, erased: Sequence[LogRecord]) -> list[AuditFinding]:
        cited = sorted({record.redacted_by for record in erased if isinstance(record.redacted_by, int)})
        redactions = await self._readable(cited) if cited else []
        logged = {
            (redaction.sequence, sequence)
            for redaction in redactions
            if redaction.kind == REDACTION and redaction.payload is not None and not _damage_to(redaction)
            for sequence in redaction.contents()["sequences"]
        }
        return [
            AuditFinding(record.sequence, f"{record.kind} {record.subject}: erased, but by no logged redaction")
            for record in erased
            if (record.redacted_by, record.sequence) not in logged
        ]

    async def _check_ends(self, head: Receipt | None) -> list[AuditFinding]:
        findings = []
        latest_head = await self._log.database.read(chain.read_head)
        if head is None or latest_head is None:
            findings.append(AuditFinding(self.last.sequence, "the row that marks the end of the chain was deleted"))
        elif head.sequence > self.last.sequence:
            findings.append(_missing(self.last.sequence + 1, head.sequence))
        elif latest_head.sequence < self.last.sequence:
            findings.append(
                AuditFinding(self.last.sequence, f"lies past the chain's end, record {latest_head.sequence}")
            )
        elif self._last_is_sound and await self._hash_at(head.sequence) != head.hash:
            findings.append(AuditFinding(head.sequence, "is not the record that the chain ended with: it was replaced"))
        for receipt in self._receipts:
            found = await self._hash_at(receipt.sequence)
            if found is None:
                findings.append(
                    AuditFinding(receipt.sequence, "the receipt's record is not there: the log was shortened")
                )
            elif found != receipt.hash:
                findings.append(AuditFinding(receipt.sequence, "the receipt does not match: the log was rewritten"))
        return findings

    async def _hash_at(self, sequence: int) -> str | None:
        if sequence == GENESIS.sequence:
            return GENESIS.hash
        query = select(audit_log.c.hash).where(audit_log.c.sequence == sequence)
        found: str | None = await self._log.database.read(lambda connection: connection.scalar(query))
        return found


def _rows_astray(connection: Connection, index: Table, kind: str, after: int | None, through: int | None) -> list[int]:
    log, sequence = audit_log.c, index.c.sequence
    has_record = exists().where(log.sequence == sequence, log.kind == kind, log.payload.is_not(None))
    query = select(sequence).where(~has_record).order_by(sequence).limit(chain.PAGE_RECORDS)
    if after is not None:
        query = query.where(sequence > after)
    if through is not None:
        query = query.where(sequence <= through)
    return list(connection.scalars(query))


def _missing(first: int, last: int) -> AuditFinding:
    return AuditFinding(first, "was deleted" if first == last else f"was deleted, with all up to record {last}")


def _damage_to(record: LogRecord) -> str | None:
    if record.format != FORMAT:
        return f"its format, {record.format}, is not one that this release knows"
    if record.hash != record.expected_hash():
        return "it was edited or moved, and no longer matches its hash"
    if record.has_edited_contents():
        return "its contents were edited"
    return None
