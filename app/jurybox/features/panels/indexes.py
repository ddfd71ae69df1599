"""The tables that find a panel's samples, changes of judges and withdrawals. Their contents are only in the log."""

from collections.abc import Sequence

from sqlalchemy import Column, Connection, Index, Table, Text, delete, select

from jurybox.features.elections.store import rows_at
from jurybox.features.elections.verify import check_index
from jurybox.infra import clock
from jurybox.infra.storage import chain
from jurybox.infra.storage.database import Database
from jurybox.infra.storage.records import AuditFinding, Entry, IndexRow, LogRecord, RecordKind
from jurybox.infra.storage.tables import Moment, SequenceNumber, audit_log, metadata


class PanelIndex:
    """One kind of record, each of which names its panel, and the table with a row for each."""

    def __init__(self, kind: str, *, is_erasable: bool) -> None:
        self.kind = kind
        self._is_erasable = is_erasable
        self.table = Table(
            f"{kind}s",
            metadata,
            Column("sequence", SequenceNumber, primary_key=True, autoincrement=False),
            Column("created_at", Moment, nullable=False),
            Column("panel", Text, nullable=False),
            Index(f"{kind}s_by_panel", "panel", "sequence"),
        )

    def entry(self, subject: str, panel: str, contents: dict[str, object]) -> Entry:
        """Build an audit log entry of this kind for a panel, with its row for the index table. It holds no text."""
        index = IndexRow(self.table.name, {"panel": panel})
        return Entry.of(self.kind, subject, {"panel": panel} | contents, textless=None, index=index)

    def records(self, connection: Connection, panel: str, after: int) -> list[LogRecord]:
        """Return a panel's unerased records of this kind after a log position, oldest first."""
        row = self.table.c
        query = select(audit_log).join(self.table, row.sequence == audit_log.c.sequence)
        query = query.where(row.panel == panel, row.sequence > after, audit_log.c.payload.is_not(None))
        return [LogRecord._make(found) for found in connection.execute(query.order_by(row.sequence))]

    def about(self, connection: Connection, subject: str) -> list[LogRecord]:
        """Return the records of this kind that have one id, oldest first. The id may be any text that a caller sent."""
        log = audit_log.c
        return (
            chain.records_where(connection, log.subject == subject, log.kind == self.kind)
            if clock.is_id(subject)
            else []
        )

    def record_kind(self, database: Database) -> RecordKind:
        """Describe how to verify and erase this kind of record, for `runtime.log.declare`."""

        async def check(records: Sequence[LogRecord]) -> list[AuditFinding]:
            """Return a finding for each record whose row in the index table does not match the log."""
            rows = await database.read(rows_at, self.table, [record.sequence for record in records])
            return [found for each in records for found in check_index(each, {"panel": each.contents()["panel"]}, rows)]

        return RecordKind(self.kind, check, self._erase, dict, self._is_erasable, self.table, may_hold_text=False)

    def _erase(self, connection: Connection, subjects: Sequence[str]) -> None:
        """Delete the index rows of the records that have these ids."""
        sequences = select(audit_log.c.sequence).where(audit_log.c.subject.in_(subjects))
        connection.execute(delete(self.table).where(self.table.c.sequence.in_(sequences)))


SAMPLES = PanelIndex("sample", is_erasable=True)
SAMPLE_ANSWERS = PanelIndex("sample_answer", is_erasable=True)
"""The records of which items were answered through a sample's queue or sheet. They share the sample's id."""
SAMPLE_ABANDONMENTS = PanelIndex("sample_abandonment", is_erasable=True)
"""The records that a sample was abandoned. Each shares its sample's id."""
JUDGE_CHANGES = PanelIndex("judge_change", is_erasable=False)
WITHDRAWALS = PanelIndex("withdrawal", is_erasable=False)
TASKS = PanelIndex("task", is_erasable=False)
