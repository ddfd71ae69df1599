"""Numbers, activates and finds calibrations. The tables are only indexes into the audit log."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, partial
from typing import Any, NamedTuple

from sqlalchemy import Column, Connection, Index, Integer, Select, Table, Text, bindparam, func, select

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.summary import summarise
from jurybox.features.elections.kept_labels import kept_label
from jurybox.features.elections.store import rows_at
from jurybox.features.panels.computations import Fitted
from jurybox.features.panels.judges.store import LATEST_CHANGE_HASH
from jurybox.features.panels.locks import lock_panel
from jurybox.features.panels.withdrawals import WITHDRAWN_AT, withdrawn_at
from jurybox.infra import clock
from jurybox.infra.errors import Conflict, NotFound
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import AuditFinding, Entry, IndexRow, LogRecord
from jurybox.infra.storage.tables import Moment, SequenceNumber, audit_log, metadata

CALIBRATION = "calibration"
ACTIVATION = "activation"

_HIGHEST_VERSION = 2**31 - 1


class Location(NamedTuple):
    """A calibration's record, and the hash of its panel's latest change to a judge."""

    sequence: int
    fingerprint: str
    """The record's hash and salt. The salt changes when the record's text is erased."""
    created_at: datetime
    latest_change: str | None


def _index_table(name: str, index: Index) -> Table:
    """Define a table that indexes records of the log by panel and version."""
    return Table(
        name,
        metadata,
        Column("sequence", SequenceNumber, primary_key=True, autoincrement=False),
        Column("created_at", Moment, nullable=False),
        Column("panel", Text, nullable=False),
        Column("version", Integer, nullable=False),
        index,
    )


calibrations = _index_table("calibrations", Index("calibrations_by_version", "panel", "version", unique=True))
activations = _index_table("activations", Index("activations_by_panel", "panel", "sequence"))

_TABLES = {CALIBRATION: calibrations, ACTIVATION: activations}
_ACTIVE = (
    select(activations.c.version)
    .where(activations.c.panel == bindparam("panel"), activations.c.sequence > WITHDRAWN_AT)
    .order_by(activations.c.sequence.desc())
    .limit(1)
)
_RECEIPTS = (
    select(audit_log.c.sequence, audit_log.c.hash + audit_log.c.salt, audit_log.c.created_at, LATEST_CHANGE_HASH)
    .join(calibrations, calibrations.c.sequence == audit_log.c.sequence)
    .where(calibrations.c.panel == bindparam("panel"), audit_log.c.redacted_by.is_(None))
)
_ACTIVE_RECEIPT = _RECEIPTS.where(calibrations.c.version == _ACTIVE.scalar_subquery())


def add(connection: Connection, panel: str, fitted: Fitted, caller: Caller, *, activate: bool) -> LogRecord:
    """Log a calibration under the panel's next number."""
    lock_panel(connection, panel)
    if fitted.through < withdrawn_at(connection, panel):
        raise Conflict(f"The panel {panel!r} was withdrawn while it was being fitted. Nothing was stored.")
    version = (latest_version(connection, panel) or 0) + 1
    calibration = fitted.calibration.numbered(version)
    contents = {
        "through": fitted.through,
        "comparison": fitted.comparison,
        "window": fitted.window,
        "summary": summarise(calibration),
        "calibration": calibration.to_data(),
    }
    entries = [_log_entry(CALIBRATION, panel, version, contents, _textless(connection, panel, contents))]
    if activate:
        entries.append(_log_entry(ACTIVATION, panel, version, {}))
    return chain.extend(connection, Write(caller, entries))[0]


def add_refit(
    connection: Connection, panel: str, fitted: Fitted, caller: Caller, latest: int | None, active: int | None
) -> tuple[LogRecord, bool] | None:
    """Log a refit, as the active one if it is no worse. None where the versions are no longer those it started from."""
    lock_panel(connection, panel)
    if (latest_version(connection, panel), active_version(connection, panel)) != (latest, active):
        return None
    if fitted.through < withdrawn_at(connection, panel):
        return None
    return add(connection, panel, fitted, caller, activate=fitted.is_no_worse), fitted.is_no_worse


def activate(connection: Connection, panel: str, version: int, caller: Caller) -> LogRecord:
    """Make a version the active one, and return its record. Nothing is logged where it is active already."""
    lock_panel(connection, panel)
    record = find(connection, panel, version)
    if record is None:
        raise NotFound(f"The panel {panel!r} has no calibration {version}.")
    if active_version(connection, panel) != version:
        chain.extend(connection, Write(caller, [_log_entry(ACTIVATION, panel, version, {})]))
    return record


def active_version(connection: Connection, panel: str) -> int | None:
    """Return the number of a panel's active calibration, or None where it has none or was withdrawn since."""
    version: int | None = connection.scalar(_ACTIVE, {"panel": panel})
    return version


def latest_version(connection: Connection, panel: str) -> int | None:
    """Return the highest number among a panel's calibrations, or None where it has none."""
    version: int | None = connection.scalar(
        select(func.max(calibrations.c.version)).where(calibrations.c.panel == panel)
    )
    return version


def find(connection: Connection, panel: str, version: int) -> LogRecord | None:
    """Return the log's record of a panel's calibration by its version, or None where there is none."""
    if not 0 < version <= _HIGHEST_VERSION:
        return None
    records = chain.page(connection, _select_calibrations(panel).where(calibrations.c.version == version), 1).records
    return records[0] if records else None


def locate(connection: Connection, panel: str, version: int | None) -> Location | None:
    """Return which record holds a version, or with None the active one, without reading its contents."""
    if version is not None and not 0 < version <= _HIGHEST_VERSION:
        return None
    query = _ACTIVE_RECEIPT if version is None else _RECEIPTS.where(calibrations.c.version == version)
    row = connection.execute(query, {"panel": panel}).first()
    return Location(*row) if row else None


def fitted_in(record: LogRecord) -> Fitted:
    """Read the calibration in a record of the log, with the place in the log up to which it was fitted."""
    contents = record.contents()
    return Fitted(Calibration.from_data(contents["calibration"]), contents["through"])


def newest(connection: Connection, panel: str, limit: int, before: int | None) -> chain.Page:
    """Return a page of the records of a panel's calibrations, the newest first, from before a place in the log."""
    query = (
        _select_calibrations(panel)
        if before is None
        else _select_calibrations(panel).where(calibrations.c.sequence < before)
    )
    return chain.page(connection, query.order_by(calibrations.c.version.desc()), limit)


def check(connection: Connection, records: Sequence[LogRecord]) -> list[AuditFinding]:
    """Return a finding for each of these records whose row in its index table was deleted or edited.

    Tampering with an index could change which weights decide, without touching the chain.
    """
    findings = []
    for record in records:
        table, contents = _TABLES[record.kind], record.contents()
        row = rows_at(connection, table, [record.sequence]).get(record.sequence)
        if row is None or (row["panel"], row["version"]) != (contents["panel"], contents["version"]):
            fate = "deleted" if row is None else "edited"
            message = f"{record.kind} {record.subject}: its row in the table {table.name} was {fate}"
            findings.append(AuditFinding(record.sequence, message))
    return findings


def _select_calibrations(panel: str) -> Select[int, int]:
    """Build the query for the records of a panel's calibrations that have not been erased."""
    joined = chain.select_records().join(calibrations, calibrations.c.sequence == audit_log.c.sequence)
    return joined.where(calibrations.c.panel == panel, audit_log.c.redacted_by.is_(None))


def _textless(connection: Connection, panel: str, contents: dict[str, Any]) -> dict[str, Any] | None:
    """Return a calibration's contents with a stand-in for each label that is free text, or None where none is."""
    data = _with_labels_renamed(contents["calibration"], cache(partial(kept_label, connection, panel)))
    if data == contents["calibration"]:
        return None
    return contents | {"summary": summarise(Calibration.from_data(data)), "calibration": data}


def _with_labels_renamed(data: Any, rename: Callable[[str], str], field: str = "") -> Any:
    """Return a calibration's data with each label renamed. They are in `labels` and in `commonest_label`."""
    if isinstance(data, dict):
        return {
            rename(key) if field == "labels" else key: _with_labels_renamed(value, rename, key)
            for key, value in data.items()
        }
    if isinstance(data, list):
        return [_with_labels_renamed(each, rename, field) for each in data]
    return rename(data) if isinstance(data, str) and field in ("labels", "commonest_label") else data


def _log_entry(
    kind: str, panel: str, version: int, contents: dict[str, Any], textless: dict[str, Any] | None = None
) -> Entry:
    """Build the log's entry for a calibration or an activation, with its row for the index table."""
    name = {"panel": panel, "version": version}
    index = IndexRow(_TABLES[kind].name, name)
    return Entry.of(kind, clock.new_id(), name | contents, textless=textless and name | textless, index=index)
