"""The checks that `jurybox audit verify` makes of stored elections, outcomes and annotations."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from sqlalchemy import Table

from jurybox.core.formats.strict_json import dumps, loads_stored
from jurybox.core.voting import InvalidInput, JuryModel, count
from jurybox.core.voting.stand_ins import PREFIX
from jurybox.features.elections import store
from jurybox.features.elections.annotations import ANNOTATION, OUTCOME, Person
from jurybox.features.elections.entries import ELECTION, Amendments, CalibrationLookUp, stored_contest
from jurybox.infra.storage.database import Database
from jurybox.infra.storage.records import AuditFinding, LogRecord, RecordKind

# Notes and conventions may be reworded by a later release; these may not change.
_DECISION = ("status", "reason", "winners", "winner", "tiers", "scores", "value", "confidence", "turnout")


def record_kinds(database: Database, find_calibration: CalibrationLookUp) -> Iterator[RecordKind]:
    """Yield the definitions by which the audit log checks, erases and exports elections and people's answers."""

    async def check_elections(records: Sequence[LogRecord]) -> list[AuditFinding]:
        """Check each election's index row, count the election again, and return whatever differs."""
        rows = await database.read(store.rows_at, store.elections, [record.sequence for record in records])
        findings = []
        calibrations: dict[tuple[str, int, bytes], JuryModel | None] = {}
        for record in records:
            try:
                contents = record.contents()
                request, result = contents["request"], contents["result"]
                indexed = request.get("panel"), request.get("item"), result["rule"], result["status"]
                row = store.election_row(
                    *indexed, contents["on_record"], request.get("system"), request.get("criterion")
                )
                findings += check_index(record, row.values, rows)
                version = result["details"].get("calibration")
                amendments = Amendments(contents.get("aliases", {}), contents.get("stale", ()))
                name = request.get("panel"), version, dumps(amendments)
                if version is not None and name not in calibrations:
                    calibrations[name] = await find_calibration(request["panel"], version, amendments)
            except (KeyError, TypeError, AttributeError, ValueError):
                findings.append(
                    AuditFinding(
                        record.sequence, f"election {record.subject}: its contents cannot be read as an election"
                    )
                )
                continue
            if record.text_erased_by and f'"{PREFIX}'.encode() in record.raw_contents():
                continue  # Without the answers' wording, a consensus or a tie-break could not be repeated.
            if difference := _recount_difference(contents, calibrations.get(name)):
                message = f"election {record.subject}, counted by jurybox {contents['engine']}: {difference}"
                findings.append(AuditFinding(record.sequence, message, is_damage=False))
        return findings

    async def check_rows(
        table: Table, expected: Callable[[LogRecord], dict[str, Any]], records: Sequence[LogRecord]
    ) -> list[AuditFinding]:
        """Return a finding for each outcome or annotation whose row in an index table was edited or deleted."""
        rows = await database.read(store.rows_at, table, [record.sequence for record in records])
        panels = await database.read(store.panels_of, [record.subject for record in records])
        findings = []
        for record in records:
            panel = {"panel": panels[record.subject]} if record.subject in panels else {}
            findings += check_index(record, expected(record) | panel, rows)
        return findings

    def outcome_row(record: LogRecord) -> dict[str, Any]:
        return {"election_id": record.subject, "withdrawn": record.contents().get("withdrawn")}

    def annotation_row(record: LogRecord) -> dict[str, Any]:
        return {"person": Person(record.contents().get("by"), record.actor).identity}

    yield RecordKind(ELECTION, check_elections, store.erase, _columns, index=store.elections)
    for kind, table, row in (OUTCOME, store.outcomes, outcome_row), (ANNOTATION, store.annotations, annotation_row):
        yield RecordKind(kind, partial(check_rows, table, row), columns=dict, index=table)


def _columns(contents: Mapping[str, Any]) -> dict[str, object]:
    """Return the fields from which an export takes an election's columns: those of its request and its result."""
    return {**contents["request"], **contents["result"]}


def check_index(
    record: LogRecord, expected: Mapping[str, Any], rows: Mapping[int, Mapping[str, Any]]
) -> list[AuditFinding]:
    """Return a finding if the record's index row is missing or differs from the `expected` values.

    Tampering with an index could hide a record from lists and panels without touching the hash chain.
    """
    row = rows.get(record.sequence)
    if row is not None and row == {**row, **expected, "created_at": record.created_at}:
        return []
    fate = "deleted" if row is None else "edited"
    return [
        AuditFinding(record.sequence, f"{record.kind} {record.subject}: its row in the table {record.kind}s was {fate}")
    ]


def _recount_difference(contents: Mapping[str, Any], calibration: JuryModel | None) -> str | None:
    """Count a stored election again, and describe how the decision differs. Return None if it is the same."""
    before = contents["result"]
    try:
        now = loads_stored(dumps(count(stored_contest(contents), seed=before.get("seed"), calibration=calibration)))
    except InvalidInput as refusal:
        return f"it is now refused: {refusal}"
    for name in _DECISION:
        if not _nearly_equal(before.get(name), now.get(name)):
            old, new = (dumps(result.get(name)).decode()[:200] for result in (before, now))
            return f"{name} was {old}, and is now {new}"
    return None


def _nearly_equal(before: Any, now: Any) -> bool:
    """Tell whether two JSON values are equal but for the last digits of floats, which differ between machines."""
    if isinstance(before, dict) and isinstance(now, dict):
        return before.keys() == now.keys() and all(_nearly_equal(before[key], now[key]) for key in before)
    if isinstance(before, float) and isinstance(now, float):
        return math.isclose(before, now, rel_tol=1e-9, abs_tol=1e-12)
    return bool(before == now)
