"""The service that holds elections, and reads them back."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from msgspec import Raw
from msgspec.json import decode
from prometheus_client import Counter
from sqlalchemy import ColumnElement

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import dumps, loads_stored
from jurybox.core.tasks import Task
from jurybox.core.voting import RULES
from jurybox.core.voting.options import DEFAULT_MATCHING, AnswerOptions
from jurybox.core.voting.request import RuleOptions
from jurybox.features.elections import replies, store, verify
from jurybox.features.elections.entries import (
    ELECTION,
    POSTED,
    CalibrationLookUp,
    DriftLookUp,
    PendingElection,
    Provenance,
    TasksWanted,
)
from jurybox.features.elections.inheritance import Inheritance
from jurybox.features.elections.outcomes import election_and_outcomes
from jurybox.features.elections.schemas import RecountRequest
from jurybox.features.elections.submissions import PanelFacts, Submission, Wanted, count_submission
from jurybox.infra import tracing
from jurybox.infra.compute import HEAVY
from jurybox.infra.errors import Forbidden, Gone
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller, Repeat
from jurybox.infra.storage.records import TEXT_ERASED, Entry, LogRecord

_STORED = Counter("jurybox_elections", "Elections stored.", ["rule", "status"])


class PanelLookUps(NamedTuple):
    """What elections need from the feature `panels`, which is built on them and so cannot be imported here."""

    task: Callable[[str], Awaitable[Task | None]]
    calibration: CalibrationLookUp
    drift: DriftLookUp
    inheritance: Inheritance
    withheld: ColumnElement[bool]
    """The SQL condition for a record that lists leave out, such as one of an import that is still being appended."""


class Elections:
    """Counts, stores, recounts and lists elections. Every way in becomes an election here."""

    def __init__(self, runtime: Runtime, panels: PanelLookUps) -> None:
        self._runtime = runtime
        self._panels = panels
        runtime.log.declare(*verify.record_kinds(runtime.database, panels.calibration))

    async def create(self, body: bytes, caller: Caller, provenance: Provenance = POSTED) -> LogRecord:
        """Count a request, store it and return its record. A repeated request gets the first one's record."""
        (record,) = await self._count_and_store(Submission(body, provenance), caller)
        return record

    async def create_batch(self, body: bytes, caller: Caller, provenance: Provenance = POSTED) -> list[LogRecord]:
        """Count a batch of requests, store all of them or none, and return their records in order."""
        return await self._count_and_store(Submission(body, provenance, is_batch=True), caller)

    async def count(self, body: bytes, provenance: Provenance = POSTED) -> Entry:
        """Count a request and return its entry, for a feature that stores it in a transaction of its own.

        Once that transaction has committed, the feature passes the entry to `report_stored`.
        """
        (entry,) = await self._count(Submission(body, provenance))
        return entry

    async def recount(
        self, election_id: str, recount: RecountRequest, caller: Caller, *, may_read: bool = True
    ) -> LogRecord:
        """Count a stored election's ballots under another rule, and store the result as a new election.

        The new election stays off the panel's record. `may_read` is false for a key without the scope `read`, which may
        recount only the elections that it held.
        """
        source = await self.get(election_id)
        contents, rule = replies.stored(source), RULES[recount.rule]
        if not may_read:
            await self._refuse_disclosure(source, caller.name, is_anonymous=rule.is_anonymous)
        changed: dict[str, object] = recount.model_dump(include={"rule", "tie_break", "seed"}, exclude_none=True)
        if "seed" in contents.result:
            changed.setdefault("seed", loads_stored(contents.result["seed"]))
        stored = decode(contents.request, type=dict[str, Raw])
        request = stored | changed | {"options": _recount_options(stored, recount.options)}
        lacks_text = contents.text_erased or TEXT_ERASED in contents.shown
        if lacks_text:
            _refuse_reading_erased_answers(contents, recount)
        if not rule.gives_order:
            request.pop("top", None)
        provenance = Provenance(
            parent=election_id,
            on_record=False,
            takes_task=False,
            unheard=contents.unheard,
            has_labels=contents.has_labels,
            shown={"recount_of": election_id} | ({TEXT_ERASED: True} if lacks_text else {}),
        )
        (record,) = await self._count_and_store(Submission(dumps(request), provenance), caller, source.sequence)
        return record

    async def get(self, election_id: str) -> LogRecord:
        """Return an election's record, or raise NotFound."""
        election, _ = await self._runtime.database.read(election_and_outcomes, election_id)
        return election

    async def newest(self, filters: store.Filters, limit: int, before: int | None = None) -> chain.Page:
        """Return a page of the elections that pass the filters, newest first."""
        panels = self._panels
        if filters.has_outcome is not None:
            await panels.inheritance.catch_up(filters.panel)
        inherits = panels.inheritance.has_outcome
        return await self._runtime.database.read(store.newest, filters, panels.withheld, inherits, limit, before)

    async def _refuse_disclosure(self, election: LogRecord, name: str, *, is_anonymous: bool) -> None:
        """Raise Forbidden if a recount could disclose ballots to the key `name`, which lacks the scope `read`.

        A result reveals what the ballots say, so such a key recounts only the elections that it held. Other keys may
        have voted in its poll. It has seen their totals but must not single out a ballot, so the rule must then be
        anonymous.
        """
        if election.actor != name:
            raise Forbidden("Recounting another key's election needs the scope 'read' as well.")
        contents = replies.stored(election)
        senders = loads_stored(contents.kept["poll"]).get("cast_by", []) if "poll" in contents.kept else []
        if not is_anonymous and set(senders) - {name}:
            raise Forbidden("This rule can single out a ballot that another key cast, so it needs the scope 'read'.")
        if election.parent and "recount_of" in contents.shown:
            source = await self.get(election.parent)
            await self._refuse_disclosure(source, name, is_anonymous=is_anonymous)

    async def _count_and_store(
        self, submission: Submission, caller: Caller, source: int | None = None
    ) -> list[LogRecord]:
        """Count a body's elections, append them to the log, and return their records.

        A repeated request gets the first one's records. `source` is the sequence number of a record that they were made
        from, which must not have been erased.
        """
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
        """Count a body's elections and return their entries. Heavy counts run in another process."""
        facts = PanelFacts()
        if self._runtime.compute.is_light(len(submission.body)):
            pending_elections = await self._read_while_light(submission, facts)
            if any(lacking := facts.lacking_for(pending_elections)):
                await self._look_up(lacking, facts)
            if pending_elections[-1].contest.is_light:
                entries = [facts.count(pending_elections[0])]
                for pending in pending_elections[1:]:
                    await asyncio.sleep(0)  # Many light counts make a heavy one, so other requests get turns.
                    entries.append(facts.count(pending))
                return entries
        if caller:
            await self._runtime.log.refuse_repeat(caller)  # A count that made its caller give up would do so again.
        while True:
            counted = await self._runtime.compute.count(
                HEAVY, count_submission, submission, self._runtime.settings, facts
            )
            if isinstance(counted, list):
                return counted
            await self._look_up(counted, facts)

    async def _read_while_light(self, submission: Submission, facts: PanelFacts) -> list[PendingElection]:
        """Validate a body's elections up to and including the first that is too heavy to count in this process.

        A whole batch can take a second, so this yields to other requests after each election.
        """
        pending_elections = []
        try:
            for pending in submission.pending_elections(self._runtime.settings, facts.tasks):
                pending_elections.append(pending)
                if not pending.contest.is_light:
                    break
                if submission.is_batch:
                    await asyncio.sleep(0)
        except TasksWanted as wanted:
            await self._look_up(Wanted(tasks=wanted.args), facts)
            return await self._read_while_light(submission, facts)
        return pending_elections

    async def _look_up(self, wanted: Wanted, facts: PanelFacts) -> None:
        """Add the wanted tasks, calibrations and inherited outcomes to the facts."""
        for panel in wanted.tasks:
            facts.tasks[panel] = await self._panels.task(panel)
        for name in wanted.calibrations:
            facts.calibrations[name] = await self._panels.calibration(*name)
            facts.drifts[name.panel] = await self._panels.drift(name.panel)
        if wanted.askings:
            facts.inherited |= await self._panels.inheritance.preview(wanted.askings)


def _refuse_reading_erased_answers(source: replies.StoredElection, recount: RecountRequest) -> None:
    """Raise Gone where a recount would need the wording of free-text answers that have been erased."""
    options = recount.options or {}
    regroups = any(options.get(name, default) != default for name, default in DEFAULT_MATCHING.model_dump().items())
    if (regroups or recount.rule == "consensus") and "groups" in loads_stored(source.result["details"]):
        raise Gone(
            "The text of this election's answers was erased, so they can be recounted only as they were grouped: "
            "not under the rule 'consensus', nor with the options `matching`, `same` or `by_field`."
        )


def _recount_options(request: Mapping[str, Raw], options: RuleOptions) -> RuleOptions:
    """Return the options of a recount. If the stored request has a veto, its options for grouping answers are kept.

    A veto guards a group of answers, so to group them otherwise would let some of them past it. An option that would do
    so raises InvalidInput.
    """
    if not loads_stored(request.get("veto", b"null")):
        return options
    given, kept = options or {}, loads_stored(request.get("options", b"null")) or {}
    for name, default in DEFAULT_MATCHING.model_dump().items():
        if name in given and given[name] != kept.get(name, default):
            raise InvalidInput.at(
                ("options", name),
                "The election has a veto, so a recount must group answers in the same way. Leave this option out.",
            )
    return {name: kept[name] for name in AnswerOptions.model_fields if name in kept} | given or None


def report_stored(entries: Sequence[Entry], *, are_imported: bool = False) -> None:
    """Add the elections among these committed entries to the metrics and, unless they are imported, to any trace."""
    for entry in entries:
        if entry.kind == ELECTION and entry.index:
            row = entry.index.values
            _stored_counter(row["rule"], row["status"]).inc()
            if tracing.tracer and not are_imported:
                facts = {"id": entry.subject, "panel": row["panel"], "rule": row["rule"], "status": row["status"]}
                tracing.tracer.election_stored({f"jurybox.election.{name}": fact for name, fact in facts.items()})


@cache
def _stored_counter(rule: str, status: str) -> Counter:
    """Return the metric's counter of stored elections with this rule and status."""
    return _STORED.labels(rule, status)
