"""Asks an ensemble's members, and stores their votes as an election."""

import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeVar

from jurybox.core.errors import quote, suggest
from jurybox.core.formats.strict_json import dumps
from jurybox.core.tasks import Task
from jurybox.core.tasks.shown import shown_texts
from jurybox.core.voting import Fault, InvalidInput
from jurybox.features.elections.entries import Provenance
from jurybox.features.elections.service import Elections, report_stored
from jurybox.features.ensembles import ask, compare, grade, limits, metrics
from jurybox.features.ensembles.budgets.service import KeyBudgets
from jurybox.features.ensembles.call_plan import CallPlan, EnsembleRun, together
from jurybox.features.ensembles.caller import DEADLINE, Asks, ModelCall, ModelCaller, Reply
from jurybox.features.ensembles.config import load_ensembles
from jurybox.features.ensembles.connections import environment_fault
from jurybox.features.ensembles.early_close import hear_in_turn, with_schedule
from jurybox.features.ensembles.endpoint import api_key
from jurybox.features.ensembles.erasure import RedisUseNoted
from jurybox.features.ensembles.failures import CallFailed
from jurybox.features.ensembles.members import Ensemble
from jurybox.features.ensembles.prices import PriceLists
from jurybox.features.ensembles.restarts import MemberRestarts
from jurybox.features.ensembles.schemas import AskRequest, CompareRequest, GradeRequest, JudgeRequest
from jurybox.features.ensembles.settings import EnsembleSettings
from jurybox.features.ensembles.shared_state import FailoverStore, RedisStore, SharedState
from jurybox.features.ensembles.spending import Budget, Usage
from jurybox.features.ensembles.store import DatabaseStore
from jurybox.features.panels.tasks.service import Tasks
from jurybox.infra import tracing
from jurybox.infra.disconnects import unless_disconnected
from jurybox.infra.errors import NotFound
from jurybox.infra.reach import UNLIMITED, Reach
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller, Repeat
from jurybox.infra.storage.records import LogRecord

logger = logging.getLogger(__name__)

T = TypeVar("T")

_SWEEP_SECONDS = 600
_SHARE_OF_TIME_FOR_BUDGET = 0.5
_TRIAL = Provenance(on_record=False, takes_task=False)


class Ensembles:
    """The service that holds the configured ensembles, and puts requests to them."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._settings = EnsembleSettings.load()
        self._ensembles = load_ensembles(self._settings.ensembles.expanduser()) if self._settings.ensembles else {}
        stored = DatabaseStore(runtime.database)
        self._state = SharedState(
            RedisUseNoted(FailoverStore(RedisStore(runtime.redis), stored), stored) if runtime.redis else stored
        )
        self.restarts = MemberRestarts(runtime, self._state)
        self._prices = PriceLists()
        runtime.on_close(self._state.flush)
        runtime.every(_SWEEP_SECONDS, stored.sweep)
        for ensemble in self._ensembles.values():
            _announce(ensemble)
        if self._ensembles and (fault := environment_fault()):
            logger.warning("Calls to members on other machines will fail: %s", fault)

    @cached_property
    def models(self) -> ModelCaller:
        """Return the process's one caller of models, which features with prompts of their own use too."""
        models = ModelCaller(self._state, self._settings.cache_ttl_seconds)
        self._runtime.on_close(models.aclose)
        return models

    @property
    def names(self) -> list[str]:
        """Return the names of the configured ensembles."""
        return list(self._ensembles)

    def get(self, name: str, reach: Reach = UNLIMITED) -> Ensemble:
        """Return the ensemble of this name, or raise `NotFound` if there is none in reach."""
        if name not in self._ensembles or not reach.matches(name):
            hint = suggest(name, filter(reach.matches, self._ensembles))
            if not self._ensembles and not reach.is_limited:
                hint = " Set JURYBOX_ENSEMBLES to configure some."
            raise NotFound(f"There is no ensemble named {quote(name)}.{hint}")
        return self._ensembles[name]

    async def prepare(
        self,
        ensemble: Ensemble,
        request: AskRequest | CompareRequest,
        began: float | None = None,
        task: Task | None = None,
    ) -> CallPlan:
        """Check a request and plan its calls. Whatever can be refused is refused here, before anything is spent.

        A question with no choices and no scale takes the labels or the scale of the `task`.
        """
        if isinstance(request, AskRequest):
            choices = request.choices or []
            if len(choices) > (most := self._runtime.settings.max_candidates):
                message = f"There are {len(choices):,} choices; the limit is {most:,} (JURYBOX_MAX_CANDIDATES)."
                raise InvalidInput.at(["choices"], message)
            self.check_calls(ensemble, request.samples, "samples")
            self.check_length([request.question, *choices], "question")
            return await self.checked(ask.plan_calls(ensemble, request, self._runtime.settings.limits, task), began)
        self.check_calls(ensemble, len(request.responses) * (len(request.responses) - 1), "responses")
        self.check_length([request.question, *request.responses.values(), request.rubric or ""], "question")
        return await self.checked(compare.plan_calls(ensemble, request), began)

    async def checked(self, plan: CallPlan, began: float | None = None) -> CallPlan:
        """Raise any fault of the plan before money is spent, by a trial election. Return it with any schedule.

        `began` is when the request arrived, on the monotonic clock.
        """
        try:
            await self._runtime.service(Elections).count(dumps(plan.trial_request()), _TRIAL)
        except InvalidInput as error:
            raise InvalidInput(dict.fromkeys(_at_request_field(fault, plan) for fault in error.faults)) from None
        plan = replace(plan, began=began or plan.began)
        if plan.asking.close == "when_full" and plan.asking.budget is None:
            return plan
        return await with_schedule(self._runtime, plan, self._prices.of(plan).quote(plan))

    async def hear(self, plan: CallPlan, asks: Asks) -> EnsembleRun:
        """Ask the plan's seats, all at once or by its schedule, and return their responses. Store nothing."""

        async def in_time(call: ModelCall[T], /) -> Reply[T]:
            seconds = plan.seconds_until(1)
            return await asks(call if seconds is None else replace(call, seconds_left=seconds))

        if plan.schedule:
            run = await hear_in_turn(self._runtime, plan, plan.schedule, in_time)
        else:
            run = EnsembleRun(plan, await together(seat.hear(in_time) for seat in plan.seats))
        if any(exchange["failed"] == DEADLINE for exchange in run.exchanges):
            run = replace(run, closed_by="deadline")
        return plan.cast_together(self._with_savings(run))

    async def hear_election(self, plan: CallPlan, asks: Asks) -> EnsembleRun:
        """Ask the plan's seats as `hear` does, within the span of the election that their votes will be stored as."""
        with tracing.election():
            return await self.hear(plan, asks)

    def _with_savings(self, run: EnsembleRun) -> EnsembleRun:
        """Measure what the run's seats cost, and return it with what the unasked ones saved, which the metrics get."""
        prices, unheard, total = self._prices.of(run.plan), set(run.unheard), Usage()
        prices.measure(run)
        for seat in run.plan.seats:
            if seat.voter in unheard:
                metrics.saved(seat.member, saved := prices.saving(seat, run))
                total += Usage(saved=saved)
        return replace(run, saved=total.saved)

    def paying(
        self, key_name: str, ensemble: Ensemble, plans: Sequence[CallPlan], ceilings: Sequence[Budget] = ()
    ) -> AbstractAsyncContextManager[Asks]:
        """Return a context that gives the function which makes one request's calls at an API key's expense.

        `KeyBudgets.paying` describes it. Only half of a deadline may go on waiting for room in the key's budget, so
        that the seats still have time to answer.
        """
        return self._runtime.service(KeyBudgets).paying(
            self.models,
            key_name,
            ensemble.name,
            [call for plan in plans for call in plan.calls],
            cache=plans[0].request.cache,
            most_wait=plans[0].seconds_until(_SHARE_OF_TIME_FOR_BUDGET),
            ceilings=ceilings,
        )

    async def _hear_for(self, caller: Caller, ensemble: Ensemble, plans: Sequence[CallPlan]) -> list[EnsembleRun]:
        """Ask the seats of all of a request's plans at the caller's expense, and return each plan's responses."""
        async with self.paying(caller.name, ensemble, plans) as asks:
            return await together(self.hear_election(plan, asks) for plan in plans)

    async def store(self, run: EnsembleRun, caller: Caller, **kept: object) -> LogRecord:
        """Count and store the run's election, and return its record. `kept` is stored beside the election."""
        run = await self._after_restarts(run)
        return await self._runtime.service(Elections).create(
            dumps(run.election), caller, run.provenance(caller, **kept)
        )

    async def _after_restarts(self, run: EnsembleRun) -> EnsembleRun:
        """Restart the records of changed members. Return the run, off the record if its members are outdated."""
        members = {seat.member.name: seat.member for seat in run.plan.seats}
        is_current = await self.restarts.restart_changed(run.plan.election_fields["panel"], members.values())
        return run if is_current else replace(run, on_record=False)

    async def hold_election(self, name: str, request: AskRequest | CompareRequest, caller: Caller) -> LogRecord:
        """Put an `ask` or `compare` request to the named ensemble, store its election, and return the record."""
        began = time.monotonic()
        request.panel = panel = request.panel or caller.reach.default_panel(name)

        async def hear_and_store() -> list[LogRecord]:
            ensemble, is_open = (
                self.get(name),
                isinstance(request, AskRequest) and not (request.choices or request.scale),
            )
            task = await self._runtime.service(Tasks).get(panel) if is_open else None
            plan = await self.prepare(ensemble, request, began, task)
            (run,) = await self._hear_for(caller, ensemble, [plan])
            return [await self.store(run, caller)]

        (record,) = await self.once(caller, hear_and_store)
        return record

    async def grade(self, name: str, request: GradeRequest | JudgeRequest, caller: Caller) -> list[LogRecord]:
        """Have the named ensemble grade or judge an item, and store an election for each criterion, all or none."""
        request.panel = request.panel or caller.reach.default_panel(name)
        return await self.once(caller, partial(self._grade, name, request, caller, time.monotonic()))

    async def _grade(
        self, name: str, request: GradeRequest | JudgeRequest, caller: Caller, began: float
    ) -> list[LogRecord]:
        """Do the work of `grade`, without looking for a repeat of the request."""
        ensemble, elections = self.get(name), self._runtime.service(Elections)
        plans = [await self.checked(plan, began) for plan in await self._plan_criteria(ensemble, request)]
        heard = await self._hear_for(caller, ensemble, plans)
        runs = [await self._after_restarts(run) for run in heard]
        entries = [await elections.count(dumps(run.election), run.provenance(caller)) for run in runs]
        records = await self._runtime.log.append(Write(caller, entries))
        report_stored(entries)
        return records

    async def _plan_criteria(self, ensemble: Ensemble, request: GradeRequest | JudgeRequest) -> list[CallPlan]:
        """Plan the calls for each criterion: those of a `grade` request, or those of the task of a `judge`'s panel."""
        if isinstance(request, GradeRequest):
            self.check_calls(ensemble, len(request.criteria) * request.samples, "criteria")
            self.check_length([request.question, request.response, *request.criteria.values()], "response")
            return grade.plan_calls(ensemble, request, self._runtime.settings.limits)
        panel = request.panel or ensemble.name
        if (task := await self._runtime.service(Tasks).get(panel)) is None:
            raise InvalidInput.at(["panel"], f"{quote(panel)} has no task. Set one with PUT /v1/panels/{panel}/task.")
        return self.plan_judging(ensemble, request, task)

    def plan_judging(self, ensemble: Ensemble, request: JudgeRequest, task: Task) -> list[CallPlan]:
        """Check a `judge` request against the limits, and plan its calls for each of the task's criteria."""
        self.check_calls(ensemble, (1 if request.criterion else len(task.by_criterion())) * request.samples, "samples")
        try:
            texts = shown_texts(task, request.metadata)
        except InvalidInput as error:
            raise error.under("metadata") from None
        self.check_length(list(texts.values()), "metadata")
        return grade.plan_task_calls(ensemble, request, task, texts, self._runtime.settings.limits)

    async def once(self, caller: Caller, work: Callable[[], Awaitable[list[LogRecord]]]) -> list[LogRecord]:
        """Run the work at most once for the caller's Idempotency-Key, and return the records that it stored.

        A repeat gets the first records, and spends nothing. Without a key nobody can come back for the result, so the
        work stops when its caller hangs up.
        """
        try:
            async with self.spending_once(caller):
                return await (work() if caller.claim else unless_disconnected(work()))
        except Repeat as repeat:
            return await self._runtime.database.read(chain.records_at, repeat.memo)

    @asynccontextmanager
    async def spending_once(self, caller: Caller) -> AsyncIterator[None]:
        """Run the block only after any request with the same Idempotency-Key, on any replica, has ended.

        Raise `Repeat` if that request was stored.
        """
        if caller.claim is None:
            yield
            return
        async with limits.place(self._state, f"request:{caller.claim.key}"):
            await self._runtime.log.refuse_repeat(caller)
            yield

    def check_calls(self, ensemble: Ensemble, calls_each: int, field: str) -> None:
        """Refuse a request, at `field`, whose `calls_each` for every member would pass the limit on model calls."""
        if calls_each * len(ensemble.members) > (most := self._settings.max_model_calls):
            message = f"This would take more than the limit of {most:,} model calls (JURYBOX_MAX_MODEL_CALLS)."
            raise InvalidInput.at([field], message)

    def check_length(self, texts: Sequence[str], field: str) -> None:
        """Refuse a request, at `field`, whose texts together pass the limit on a prompt's length."""
        if (length := sum(map(len, texts))) > (most := self._settings.max_prompt_length):
            message = f"The texts have {length:,} characters in all; the limit is {most:,} (JURYBOX_MAX_PROMPT_LENGTH)."
            raise InvalidInput.at([field], message)


def _at_request_field(fault: Fault, plan: CallPlan) -> Fault:
    """Move a fault of the trial election to the field of the caller's request that caused it.

    The caller wrote no profile: its candidates are the responses' names, and its ballots suit the rule or do not.
    """
    match fault.loc:
        case ("profile", "candidates", *_):
            return Fault(("responses",), fault.msg)
        case ("profile", *_):
            return Fault(("rule",), fault.msg)
        case ("criterion",) if isinstance(plan.request, GradeRequest):
            return Fault(("criteria",), fault.msg)
    return fault


def _announce(ensemble: Ensemble) -> None:
    """Start the metrics of an ensemble's members, and log a warning for each whose key is missing.

    A missing key does not stop the server, since a replica may well serve everything else without it.
    """
    for member in ensemble.members:
        metrics.announce(member)
        try:
            api_key(member)
        except CallFailed as lack:
            logger.warning("Every call to %r in the ensemble %r will fail: %s.", member.name, ensemble.name, lack)
