"""Holding, reading and labelling elections."""

import asyncio
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache

from msgspec import Raw
from msgspec.json import decode
from prometheus_client import Counter
from sqlalchemy import ColumnElement

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.strict_json import dumps, loads_stored
from jurybox.core.voting import RULES
from jurybox.core.voting.options import DEFAULT_MATCHING, AnswerOptions
from jurybox.core.voting.request import RuleOptions
from jurybox.features.elections import replies, store, verify
from jurybox.features.elections.entries import (
    ELECTION,
    OUTCOME,
    POSTED,
    CalibrationLookUp,
    CalibrationName,
    Calibrations,
    DriftLookUp,
    Drifts,
    PendingElection,
    Provenance,
    Submission,
    calibrations_wanted,
    count_submission,
    outcome_of_stored,
    withdrawal_entry,
)
from jurybox.features.elections.schemas import Outcome, RecountRequest
from jurybox.infra.compute import HEAVY
from jurybox.infra.errors import Forbidden, NotFound
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller, Repeat
from jurybox.infra.storage.records import Entry, LogRecord

_STORED = Counter("jurybox_elections", "Elections stored.", ["rule", "status"])


class Elections:
    def __init__(
        self,
        runtime: Runtime,
        find_calibration: CalibrationLookUp,
        withheld: ColumnElement[bool],
        find_drift: DriftLookUp | None = None,
    ) -> None:
        """`withheld` says which records lists leave out: those of an import that is still being appended."""
        self._runtime = runtime
        self._find_calibration = find_calibration
        self._find_drift = find_drift
        self._withheld = withheld
        runtime.log.declare(*verify.record_kinds(runtime.database, find_calibration))

    async def create(self, body: bytes, caller: Caller, provenance: Provenance = POSTED) -> LogRecord:
        """Count a request and store it. A repeat gets the first one's record."""
        (record,) = await self._hold(Submission(body, provenance), caller)
        return record

    async def create_batch(self, body: bytes, caller: Caller, provenance: Provenance = POSTED) -> list[LogRecord]:
        return await self._hold(Submission(body, provenance, is_batch=True), caller)

    async def count(self, body: bytes, provenance: Provenance = POSTED) -> Entry:
        """Count without storing, for a feature that stores the entry in a transaction of its own.

        Once that has committed, it passes the entry to `report_stored`.
        """
        (entry,) = await self._count(Submission(body, provenance))
        return entry

    async def recount(
        self, election_id: str, terms: RecountRequest, caller: Caller, *, may_read: bool = True
    ) -> LogRecord:
        source, _ = await self.get(election_id)
        contents, rule = replies.stored(source), RULES[terms.rule]
        if not may_read:
            await self._refuse_disclosure(source, caller.name, is_anonymous=rule.is_anonymous)
        changed: dict[str, object] = terms.model_dump(include={"rule", "tie_break", "seed"}, exclude_none=True)
        if "seed" in contents.result:
            changed.setdefault("seed", loads_stored(contents.result["seed"]))
        stored = decode(contents.request, type=dict[str, Raw])
        request = stored | changed | {"options": _recount_options(stored, terms.options)}
        if not rule.gives_order:
            request.pop("top", None)
        provenance = Provenance(
            parent=election_id, on_record=False, unheard=contents.unheard, shown={"recount_of": election_id}
        )
        (record,) = await self._hold(Submission(dumps(request), provenance), caller, source.sequence)
        return record

    async def record_outcome(
        self, election_id: str, truth: object, caller: Caller, selected: bool | None = None
    ) -> LogRecord:
        """By default a correction is of the same kind as the outcome that it corrects, and a first one is fair."""
        election, earlier = await self.get(election_id)
        if selected is None:
            selected = earlier is not None and replies.outcome_reply(earlier)["selected"]
        entry = await self.outcome_entry(election, truth, selected=selected)
        (record,) = await self._runtime.log.append(Write(caller, [entry], source=election.sequence))
        return record

    async def outcome_entry(self, election: LogRecord, truth: object, *, selected: bool) -> Entry:
        """An outcome, for a feature that stores it in a transaction of its own."""
        arguments = election.subject, election.raw_contents(), truth, self._runtime.settings.limits, selected
        return await self._runtime.compute.count(election.size, outcome_of_stored, *arguments)

    async def withdraw_outcome(self, election_id: str, caller: Caller) -> LogRecord:
        """The record of the withdrawal. Nothing is logged where the outcome has been withdrawn already."""
        election, outcomes = await self._records_about(election_id)
        panel = replies.labels_of(election).panel
        if not outcomes:
            raise NotFound(f"The election {election_id} has no outcome.")
        if not store.stands(outcomes[-1]):
            return outcomes[-1]
        write = Write(caller, [withdrawal_entry(outcomes[-1], panel)], source=election.sequence)
        (record,) = await self._runtime.log.append(write)
        return record

    async def get(self, election_id: str) -> tuple[LogRecord, LogRecord | None]:
        """The election's record, and that of its latest outcome unless it was withdrawn."""
        election, outcomes = await self._records_about(election_id)
        return election, outcomes[-1] if outcomes and store.stands(outcomes[-1]) else None

    async def outcomes_of(self, election_id: str) -> list[Outcome]:
        """Every outcome, correction and withdrawal, oldest first."""
        _, outcomes = await self._records_about(election_id)
        return [replies.outcome_reply(outcome) for outcome in outcomes]

    async def latest_outcomes(self, elections: Iterable[LogRecord]) -> dict[str, LogRecord]:
        """By id, for those that have one."""
        return await self._runtime.database.read(store.standing_outcomes, [each.subject for each in elections])

    async def newest(self, filters: store.Filters, limit: int, before: int | None = None) -> chain.Page:
        return await self._runtime.database.read(store.newest, filters, self._withheld, limit, before)

    async def _records_about(self, election_id: str) -> tuple[LogRecord, list[LogRecord]]:
        records = await self._runtime.database.read(chain.records_about, election_id)
        election = next((record for record in records if record.kind == ELECTION), None)
        if election is None:
            raise NotFound(f"There is no election with the id {quote(election_id)}.")
        return election, [record for record in records if record.kind == OUTCOME]

    async def _refuse_disclosure(self, election: LogRecord, name: str, *, is_anonymous: bool) -> None:
        """A result tells what the ballots say, so a key that may not read recounts only the elections that it held.

        Other keys may have voted in its poll. It has seen their totals, but must not single out a ballot.
        """
        if election.actor != name:
            raise Forbidden("Recounting another key's election needs the scope 'read' as well.")
        contents = replies.stored(election)
        senders = loads_stored(contents.kept["poll"]).get("cast_by", []) if "poll" in contents.kept else []
        if not is_anonymous and set(senders) - {name}:
            raise Forbidden("This rule can single out a ballot that another key cast, so it needs the scope 'read'.")
        if election.parent and "recount_of" in contents.shown:
            source, _ = await self.get(election.parent)
            await self._refuse_disclosure(source, name, is_anonymous=is_anonymous)

    async def _hold(self, submission: Submission, caller: Caller, source: int | None = None) -> list[LogRecord]:
        log = self._runtime.log
        try:
            try:
                entries = await self._count(submission, caller)
            except InvalidInput:
                await log.refuse_repeat(caller)  # It may have been stored before a limit was lowered.
                raise
            records = await log.append(Write(caller, entries, source=source))
        except Repeat as repeat:
            return await self._runtime.database.read(chain.records_at, repeat.memo)
        report_stored(entries)
        return records

    async def _count(self, submission: Submission, caller: Caller | None = None) -> list[Entry]:
        calibrations: Calibrations = {}
        drifts: Drifts = {}
        if self._runtime.compute.is_light(len(submission.body)):
            pending_elections = await self._read_while_light(submission)
            calibrations, drifts = await self._find(calibrations_wanted(pending_elections))
            if pending_elections[-1].contest.is_light:
                entries = [pending_elections[0].count(calibrations, drifts)]
                for pending in pending_elections[1:]:
                    await asyncio.sleep(0)  # Many light counts make a heavy one, so other requests get turns.
                    entries.append(pending.count(calibrations, drifts))
                return entries
        if caller:
            await self._runtime.log.refuse_repeat(caller)  # A count that made its caller give up would do so again.
        while True:
            counted = await self._runtime.compute.count(
                HEAVY, count_submission, submission, self._runtime.settings, calibrations, drifts
            )
            if isinstance(counted, list):
                return counted
            calibrations, drifts = await self._find({*calibrations, *counted})

    async def _read_while_light(self, submission: Submission) -> list[PendingElection]:
        """Up to the first heavy election. Reading a whole batch can take a second, so other requests get turns."""
        pending_elections = []
        for pending in submission.pending_elections(self._runtime.settings):
            pending_elections.append(pending)
            if not pending.contest.is_light:
                break
            if submission.is_batch:
                await asyncio.sleep(0)
        return pending_elections

    async def _find(self, names: Collection[CalibrationName]) -> tuple[Calibrations, Drifts]:
        calibrations = {name: await self._find_calibration(*name) for name in names}
        return calibrations, {name.panel: await self._find_drift(name.panel) for name in names if self._find_drift}


def _recount_options(request: Mapping[str, Raw], options: RuleOptions) -> RuleOptions:
    """A veto guards a group of answers, so to group them otherwise would let some of them past it."""
    if not loads_stored(request.get("veto", b"null")):
        return options
    given, kept = options or {}, loads_stored(request.get("options", b"null")) or {}
    for name, default in DEFAULT_MATCHING.model_dump().items():
        if name in given and given[name] != kept.get(name, default):
            raise InvalidInput.at(("options", name), "The election has a veto, so a recount groups answers as it did.")
    return {name: kept[name] for name in AnswerOptions.model_fields if name in kept} | given or None


def report_stored(entries: Sequence[Entry]) -> None:
    """Add the elections among these committed entries to the metrics."""
    for entry in entries:
        if entry.kind == ELECTION and entry.index:
            _series(entry.index.values["rule"], entry.index.values["status"]).inc()


@cache
def _series(rule: str, status: str) -> Counter:
    return _STORED.labels(rule, status)
