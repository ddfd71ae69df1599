"""Verification of the audit log from its first record to its last."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence

from sqlalchemy import Connection, Table, exists, select

from jurybox.infra.storage import chain
from jurybox.infra.storage.audit_log import AuditLog
from jurybox.infra.storage.database import DatabaseUnavailable
from jurybox.infra.storage.records import GENESIS, READABLE_FORMATS, AuditFinding, Check, LogRecord, Receipt
from jurybox.infra.storage.redaction import ERASED, REDACTION, TEXT_ERASED_FROM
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
        self.without_text = 0

    async def findings(self) -> AsyncIterator[AuditFinding]:
        """Check the whole log, and yield each finding as it is made.

        This covers the hashes, the links between records, each kind's own check, the index tables and the receipts.
        """
        head = await self._log.database.read(chain.read_head)
        position, is_damaged = None, False
        async for end, records in self._pages():
            findings = await self._check_page(records) if records else [*self._step_over_unreadable(end)]
            is_damaged = is_damaged or any(finding.is_damage for finding in findings)
            # A damaged record's index row looks like a stray one, and reporting it would only repeat the finding.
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
        """Yield each page of the log as its last sequence number and its records.

        A page that cannot be read is yielded one record at a time, with an empty list for each unreadable record.
        """
        read, position = self._log.database.read, None
        while sequences := await read(chain.sequences_after, position):
            if records := await self._read_if_possible(sequences):
                yield sequences[-1], records
            else:
                for sequence in sequences:
                    yield sequence, await self._read_if_possible([sequence])
            position = sequences[-1]

    async def _read_if_possible(self, sequences: Sequence[int]) -> list[LogRecord]:
        """Return the records with these sequence numbers, or an empty list if any of them cannot be read.

        SQLite lets any column hold anything, and a failing disk can leave bytes that are not text.
        """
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
        """Return the findings for a page of records: damage, broken links, unlogged erasures and failed checks."""
        findings: list[AuditFinding] = []
        intact = defaultdict(list)
        for record in records:
            damage = _damage_to(record)
            findings += self._step_to(record, damage)
            if not damage and record.payload is not None:
                intact[record.kind].append(record)
        findings += await self._unlogged_erasures(records)
        for name, of_kind in intact.items():
            if (kind := self._log.kinds.get(name)) and kind.check:
                findings += await self._check_contents(kind.check, of_kind)
        return findings

    async def _check_contents(self, check: Check, records: Sequence[LogRecord]) -> list[AuditFinding]:
        """Run a kind's own check on some records, and return its findings about those that are still unerased.

        If the check cannot read the records, it is run on each alone, to find the ones to blame.
        """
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
        """Report the index rows that have no unerased record, for sequences above `after` and up to `through`."""
        return [
            AuditFinding(sequence, f"the table {kind.index.name} has a row for it, but the log has no such {kind.name}")
            for kind in self._log.kinds.values()
            if kind.index is not None
            for sequence in await self._log.database.read(_select_stray_rows, kind.index, kind.name, after, through)
        ]

    def _step_over_unreadable(self, sequence: int) -> Iterator[AuditFinding]:
        """Advance past a record that cannot be read, reporting it and any records that are missing before it."""
        if sequence > self.last.sequence + 1:
            yield _deletion_finding(self.last.sequence + 1, sequence - 1)
        yield AuditFinding(sequence, "cannot be read: it was edited, or the database is corrupt")
        self.last, self._last_is_sound = Receipt(sequence, ""), False
        self.records += 1

    def _step_to(self, record: LogRecord, damage: str | None) -> Iterator[AuditFinding]:
        """Advance to the next record, and report any damage to it or to its link with the record before."""
        if record.sequence > self.last.sequence + 1:
            yield _deletion_finding(self.last.sequence + 1, record.sequence - 1)
        elif not damage and self._last_is_sound and record.previous != self.last.hash:
            yield AuditFinding(
                record.sequence, f"does not follow record {self.last.sequence}: one of them was replaced"
            )
        if damage:
            yield AuditFinding(record.sequence, f"{record.kind} {record.subject}: {damage}")
        self.last, self._last_is_sound = record.receipt, not damage
        self.records += 1
        self.redacted += record.payload is None
        self.without_text += record.payload is not None and record.text_erased_by is not None

    async def _unlogged_erasures(self, records: Sequence[LogRecord]) -> list[AuditFinding]:
        """Report each record that lost its contents or its text, and does not cite an intact redaction that says so."""
        claims = [(record, ERASED, record.redacted_by) for record in records if record.payload is None]
        claims += [(each, TEXT_ERASED_FROM, each.text_erased_by) for each in records if each.text_erased_by is not None]
        cited = sorted({by for _, _, by in claims if isinstance(by, int)})
        redactions = await self._read_if_possible(cited) if cited else []
        logged = {
            (sequence, field, redaction.sequence)
            for redaction in redactions
            if redaction.kind == REDACTION and redaction.payload is not None and not _damage_to(redaction)
            for field, sequences in redaction.contents().items()
            for sequence in sequences
        }
        what = {ERASED: "erased", TEXT_ERASED_FROM: "its text was erased"}
        return [
            AuditFinding(record.sequence, f"{record.kind} {record.subject}: {what[field]}, but by no logged redaction")
            for record, field, by in claims
            if (record.sequence, field, by) not in logged
        ]

    async def _check_ends(self, head: Receipt | None) -> list[AuditFinding]:
        """Check that the log ends where the row `audit_head` says, and that it matches each receipt that was given."""
        findings = []
        latest_head = await self._log.database.read(chain.read_head)
        if head is None or latest_head is None:
            findings.append(AuditFinding(self.last.sequence, "the row that marks the end of the chain was deleted"))
        elif head.sequence > self.last.sequence:
            findings.append(_deletion_finding(self.last.sequence + 1, head.sequence))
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
        """Return the stored hash of the record with this sequence number, or None if there is no such record."""
        if sequence == GENESIS.sequence:
            return GENESIS.hash
        query = select(audit_log.c.hash).where(audit_log.c.sequence == sequence)
        found: str | None = await self._log.database.read(lambda connection: connection.scalar(query))
        return found


def _select_stray_rows(
    connection: Connection, index: Table, kind: str, after: int | None, through: int | None
) -> list[int]:
    """Return up to a page of the sequence numbers in an index table that have no unerased record of this kind.

    Only numbers above `after` and up to `through` are looked at. None leaves that end open.
    """
    log, sequence = audit_log.c, index.c.sequence
    has_record = exists().where(log.sequence == sequence, log.kind == kind, log.payload.is_not(None))
    query = select(sequence).where(~has_record).order_by(sequence).limit(chain.PAGE_RECORDS)
    if after is not None:
        query = query.where(sequence > after)
    if through is not None:
        query = query.where(sequence <= through)
    return list(connection.scalars(query))


def _deletion_finding(first: int, last: int) -> AuditFinding:
    """Make the finding that the records from `first` to `last` were deleted."""
    return AuditFinding(first, "was deleted" if first == last else f"was deleted, with all up to record {last}")


def _damage_to(record: LogRecord) -> str | None:
    """Describe what is wrong with a record's format, hash or contents, or return None if it is intact."""
    if record.format not in READABLE_FORMATS:
        return f"its format, {record.format}, is not one that this release knows"
    if record.hash != record.expected_hash():
        return "it was edited or moved, and no longer matches its hash"
    if record.has_edited_contents():
        return "its contents were edited"
    return None
