"""The checks of reviews in `jurybox audit`, which audits each report again as of its day and repeats each decision."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from jurybox.core.evidence.panel import ReviewSeat
from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.voting import InvalidInput
from jurybox.features.elections.store import rows_at
from jurybox.features.elections.verify import check_index
from jurybox.features.reviews import store
from jurybox.features.reviews.case import reaudit_case
from jurybox.features.reviews.records import ANSWER, REVIEW, ReviewHistory
from jurybox.infra.errors import Gone, NotFound
from jurybox.infra.storage.database import Database
from jurybox.infra.storage.records import AuditFinding, LogRecord, RecordKind

# Reasons and questions may be reworded by a later release; these may not change.
_COUNTS = ("listed", "usable", "origins", "verifier_flag")
_DECISION = ("action", "baseline", "floor", "panel_added", "agreement")


def record_kinds(database: Database) -> Iterator[RecordKind]:
    """Yield the audit log's kinds of record for reviews and their answers, with the check that verifies reviews."""

    async def check(records: Sequence[LogRecord]) -> list[AuditFinding]:
        """Decide each of these stored reviews again, and return a finding for each that differs or cannot be read."""
        findings: list[AuditFinding] = []
        rows = await database.read(rows_at, store.reviews, [record.sequence for record in records])
        for record in records:
            try:
                request = record.contents()["request"]
                findings += check_index(record, {"panel": request.get("panel") or request.get("ensemble")}, rows)
                findings += _decide_again(await database.read(store.read_history, record.subject))
            except InvalidInput as refusal:
                findings.append(
                    AuditFinding(record.sequence, f"review {record.subject}: now refused: {refusal}", False)
                )
            except (msgspec.DecodeError, NotFound, KeyError, TypeError):
                findings.append(
                    AuditFinding(record.sequence, f"review {record.subject}: its records cannot be read as a review")
                )
            except Gone:
                continue  # Whether an erasure was logged is checked for every kind of record alike.
        return findings

    yield RecordKind(REVIEW, check, store.erase, lambda contents: contents["decision"], index=store.reviews)
    yield RecordKind(ANSWER, columns=lambda contents: contents["decision"])


def _decide_again(history: ReviewHistory) -> Iterator[AuditFinding]:
    """Audit and decide a stored review again, and yield a finding wherever the result differs from the stored one."""
    if history.is_text_erased:
        return
    case = reaudit_case(history.id, bytes(history.filed.request), history.filed.today)
    for stored, audit in zip(loads_stored(history.filed.claims), case.audits, strict=False):
        if difference := _first_difference(stored, audit, _COUNTS):
            yield _finding(history, 0, f"for claim {audit['id']!r}, {difference}")
    seats: list[ReviewSeat] = []
    for number, round in enumerate(history.rounds):
        seats = round.sitting.seats if round.sitting else seats
        if difference := _first_difference(round.decision, case.decide(seats, history.answers[:number]), _DECISION):
            yield _finding(history, number, difference)


def _first_difference(before: Mapping[str, Any], now: Mapping[str, Any], names: Sequence[str]) -> str | None:
    """Describe the first of the named fields whose value differs between two mappings, or return None."""
    changes = (f"{name} was {before[name]}, and is now {now[name]}" for name in names if before[name] != now[name])
    return next(changes, None)


def _finding(history: ReviewHistory, number: int, difference: str) -> AuditFinding:
    """Build the finding that round `number` of a review would now come out differently, which is not damage."""
    message = f"review {history.id}, decided by jurybox {history.rounds[number].engine}: {difference}"
    return AuditFinding(history.records[number].sequence, message, is_damage=False)
