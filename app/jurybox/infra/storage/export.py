"""Exports of the audit log: JSON Lines, from which the chain can be checked again, and CSV for a spreadsheet."""

import csv
import io
from collections.abc import AsyncIterator, Iterable

from msgspec import Raw

from jurybox.core.formats.spreadsheet_text import escape_formula
from jurybox.core.formats.strict_json import dumps
from jurybox.infra import clock
from jurybox.infra.storage.audit_log import AuditLog
from jurybox.infra.storage.records import LogRecord

_ENVELOPE = ("sequence", "created_at", "kind", "subject", "parent", "actor", "hash", "redacted_by")
_AFTER_PAYLOAD = ("text_erased_by",)
_SUMMARY = ("panel", "topic", "item", "rule", "status", "reason", "winner", "winners", "truth", "action")


async def json_lines(log: AuditLog) -> AsyncIterator[bytes]:
    """Yield the whole audit log as JSON Lines, oldest record first, a page at a time."""
    async for records in log.pages():
        yield b"".join(dumps(_as_json(record)) + b"\n" for record in records)


async def csv_rows(log: AuditLog) -> AsyncIterator[bytes]:
    """Yield the whole audit log as CSV: the header, and then the records, oldest first, a page at a time."""
    yield as_csv([(*_ENVELOPE, *_SUMMARY, "payload", *_AFTER_PAYLOAD)])
    async for records in log.pages():
        yield as_csv(_csv_cells(log, record) for record in records)


def _as_json(record: LogRecord) -> dict[str, object]:
    """Return a record's fields for export. An intact payload is embedded as JSON, and an edited one as text.

    The payload comes last, so that a reader can cut its bytes out of the line. Any textless payload is always text.
    """
    fields = record._asdict() | {"created_at": clock.rfc3339(record.created_at)}
    del fields["size"], fields["payload"]
    # The payload is copied as it is stored, since its digest is of those very bytes. An edited one may be no JSON.
    embed = _payload_text if record.has_edited_contents() else Raw
    return fields | {
        "textless": None if record.textless is None else _payload_text(record.textless),
        "payload": None if record.payload is None else embed(record.payload),
    }


def _payload_text(payload: bytes) -> str:
    """Decode a payload as UTF-8, writing any invalid bytes as backslash escapes."""
    return payload.decode(errors="backslashreplace")


def _csv_cells(log: AuditLog, record: LogRecord) -> list[object]:
    """Return a record's CSV row: its envelope, a summary of its contents if they are intact, and its payload."""
    kind = log.kinds.get(record.kind)
    envelope = _as_json(record)
    is_sound = isinstance(envelope["payload"], Raw) and record.hash == record.expected_hash()
    summary = kind.columns(record.contents()) if kind and is_sound else {}
    return [
        *map(envelope.get, _ENVELOPE),
        *map(summary.get, _SUMMARY),
        record.payload and _payload_text(record.payload),
        *map(envelope.get, _AFTER_PAYLOAD),
    ]


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Encode rows as CSV in UTF-8, in such a way that a spreadsheet runs no cell as a formula."""
    buffer = io.StringIO()
    # Every cell is quoted, so that a spreadsheet set to semicolons cannot split one and find a formula inside.
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows([_spreadsheet_safe(cell) for cell in row] for row in rows)
    return buffer.getvalue().encode()


def _spreadsheet_safe(cell: object) -> str:
    """Return a cell as text that a spreadsheet shows and does not run.

    Text that looks like a formula gets a leading apostrophe. An audit export keeps the original in its payload column.
    """
    text = "" if cell is None else cell.replace("\0", "␀") if isinstance(cell, str) else dumps(cell).decode()
    return escape_formula(text)
