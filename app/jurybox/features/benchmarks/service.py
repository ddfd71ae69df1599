"""Accepts benchmarks, runs them as jobs, and reads them back."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from pydantic import PositiveInt

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.rule_comparison import BenchmarkReport, score_file
from jurybox.core.voting.validation import validate
from jurybox.features.benchmarks import store
from jurybox.features.benchmarks.budget import DurableBudget
from jurybox.features.benchmarks.live import LiveRun
from jurybox.features.benchmarks.schemas import Benchmark, BenchmarkRequest
from jurybox.features.ensembles.budgets.account import OverKeyBudget
from jurybox.features.ensembles.budgets.service import KeyBudgets
from jurybox.features.ensembles.spending import OverBudget
from jurybox.features.panels.monitoring import gauges, snapshots
from jurybox.features.panels.monitoring import store as snapshot_store
from jurybox.features.panels.monitoring.store import Snapshot
from jurybox.features.panels.service import Panels
from jurybox.features.panels.store import has_outcomes
from jurybox.infra import clock
from jurybox.infra.auth import Key
from jurybox.infra.errors import Conflict, Forbidden, Problem
from jurybox.infra.jobs import store as job_store
from jurybox.infra.jobs.attempt import Attempt
from jurybox.infra.jobs.service import Jobs
from jurybox.infra.jobs.store import Effect, Job
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import EnvironmentSettings
from jurybox.infra.storage.idempotency import Caller, Repeat
from jurybox.infra.storage.records import Entry, RecordKind, keeping

_STORED, _LIVE = "benchmark", "live_benchmark"
_ACTOR = Caller("jurybox:benchmark")
_SHARE_SPENT_ASKING = 0.95


class BenchmarkSettings(EnvironmentSettings):
    """The limit on the size of a live benchmark."""

    max_benchmark_questions: PositiveInt = 5_000


class Benchmarks:
    """The service that accepts benchmarks, runs them as jobs, and reads them back."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._settings = BenchmarkSettings.load()
        self._panels = runtime.service(Panels)
        self._jobs = runtime.service(Jobs)
        self._jobs.declare(_STORED, "requested", self._score_stored)
        self._jobs.declare(_LIVE, "requested", self._score_live)
        runtime.log.declare(RecordKind(store.REQUEST, erase=job_store.erase))
        runtime.log.guard_text(job_store.unfinished_among)
        runtime.log.on_erase_text(job_store.erase_errors)

    async def submit(self, data: object, caller: Caller, key: Key) -> str:
        """Check a request for a benchmark, queue it, and return its id. A repeated request gets the first one's id."""
        request = validate(BenchmarkRequest, data)
        kind, scope = (_STORED, "label") if request.panel else (_LIVE, "spend")
        if scope not in key.scopes:
            raise Forbidden(f"The key {quote(key.name)} lacks the scope {quote(scope)}, which this benchmark needs.")
        try:
            await self._runtime.log.refuse_repeat(caller)
            await (self._check_panel(request.panel) if request.panel else self._check_live(request, caller))
            textless = keeping(cast("dict[str, object]", data), ("panel", "ensemble", "max_cost"))
            entry = Entry.of(store.REQUEST, clock.new_id(), data, textless=textless)
            panel = request.panel or caller.reach.default_panel(request.ensemble or "")
            await self._database.write(store.add, entry, kind, panel, caller)
        except Repeat as repeat:
            return str(repeat.memo)
        await self._jobs.announce(kind)
        return entry.subject

    async def get(self, benchmark_id: str) -> Benchmark:
        """Return a benchmark's status and progress, with its report once it is done."""
        job, created_at, report = await self._database.read(store.find, benchmark_id)
        return Benchmark(
            id=job.id,
            status=job.status,
            created_at=created_at,
            panel=job.panel,
            progress=job.progress,
            attempts=job.attempts,
            error=job.error,
            note=await self._jobs.why_waiting() if job.status == "queued" else None,
            spent=round(job.spent, 12) if job.kind == _LIVE else None,
            results=report["results"] if report else None,
            report=report,
        )

    async def report(self, benchmark_id: str) -> BenchmarkReport:
        """Return a finished benchmark's report, or raise Conflict where it has failed or is not done."""
        job, _, report = await self._database.read(store.find, benchmark_id)
        if report is None:
            state = f"failed. {job.error}" if job.status == "failed" else f"is {job.status}. Ask again once it is done."
            raise Conflict(f"There is no report: the benchmark {state}")
        return report

    async def _check_panel(self, panel: str) -> None:
        """Refuse a panel that does not exist, or has no outcomes to score against."""
        await self._panels.require(panel)
        if not await self._database.read(has_outcomes, panel):
            raise InvalidInput.at(["panel"], f"A benchmark needs outcomes, and the panel {quote(panel)} has none yet.")

    async def _check_live(self, request: BenchmarkRequest, caller: Caller) -> None:
        """Refuse a live benchmark that is faulty, or for whose first question the caller's budget has no room."""
        run = await self._prepare_live(request)
        await self._runtime.service(KeyBudgets).refuse_unaffordable(
            caller.name, request.ensemble or "", run.first_calls
        )

    async def _prepare_live(self, request: BenchmarkRequest) -> LiveRun:
        """Plan a live benchmark's calls. Refuse too many questions, a faulty one, or members with no prices."""
        questions, most = request.questions or [], self._settings.max_benchmark_questions
        if len(questions) > most:
            message = f"There are {len(questions):,}; the limit is {most:,} (JURYBOX_MAX_BENCHMARK_QUESTIONS)."
            raise InvalidInput.at(["questions"], message)
        run = await LiveRun.prepare(self._runtime, request.ensemble or "", questions)
        run.check_ceiling()
        return run

    async def _score_stored(self, attempt: Attempt) -> Effect:
        """Run the job that scores the rules on a stored panel, and return the write that stores its report."""
        await self._panels.imports.settle(attempt.job.panel)
        work = self._runtime.with_database(snapshots.score_panel, attempt.job.panel, job=attempt.job)
        return _effect_that_stores(attempt.job, *await attempt.compute.run(work))

    async def _score_live(self, attempt: Attempt) -> Effect:
        """Run the job that asks an ensemble within its budget and scores its votes. Return the write that stores its
        report.
        """

        def note_progress(share: float) -> None:
            """Set the job's progress from the share of the questions that have been asked."""
            attempt.progress = _SHARE_SPENT_ASKING * share

        job = attempt.job
        record = await self._database.read(store.record_of, job.id, store.REQUEST)
        request = validate(BenchmarkRequest, record.contents())
        run = await self._prepare_live(request)
        budget = DurableBudget(float(request.max_cost or 0), self._database, job)
        try:
            heard = await run.hear(key_name=record.actor, budget=budget, progress=note_progress)
        except OverKeyBudget:
            raise  # A higher max_cost would not help.
        except OverBudget as ceiling:
            raise Problem(f"{ceiling}. Cached replies are free: send it again with a higher max_cost.") from None
        finally:
            await budget.save()
        snapshot = await self._database.read(snapshot_store.begin, job.panel, "rules")
        report = await attempt.compute.run(score_file, heard.votes, snapshots.origin(f"ensemble {request.ensemble}"))
        return _effect_that_stores(
            job, report, snapshot._replace(samples=gauges.of_results(report["results"])), heard.notes
        )


def _effect_that_stores(job: Job, report: BenchmarkReport, snapshot: Snapshot, failures: Sequence[str] = ()) -> Effect:
    """Return the write that logs a job's report and saves its gauges, to be run as the job finishes."""
    return partial(store.add_report, job=job, report=report, failures=failures, caller=_ACTOR, snapshot=snapshot)
