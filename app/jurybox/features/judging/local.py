"""Judges rows with an ensemble that this process calls itself, through the one caller, cache and limits."""

import math
from dataclasses import replace
from functools import partial
from typing import TypeVar

from jurybox.core.errors import InvalidInput
from jurybox.core.tasks import Task
from jurybox.core.voting.validation import validate
from jurybox.features.ensembles.call_plan import CallPlan, together
from jurybox.features.ensembles.caller import ModelCall, Reply
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.schemas import JudgeRequest
from jurybox.features.ensembles.service import Ensembles
from jurybox.features.ensembles.spending import CostBudget, CostEstimate, OverBudget, Usage, refuse_unpriced
from jurybox.features.judging.journal import Journal
from jurybox.features.judging.rows import ResponseRow
from jurybox.features.judging.run import JudgedRow
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage.schema import migrate

T = TypeVar("T")

_QUEUED_FOR_EACH_PLACE = 32
"""While one slow call holds up its row, the other places of a member have about this many calls each to go on with."""
_MOST_QUEUED = 4_096


class LocalJudges:
    """An ensemble of `JURYBOX_ENSEMBLES` with a task, and any ceiling on what it may spend."""

    def __init__(self, runtime: Runtime, name: str, task: Task, max_cost: float | None) -> None:
        self._runtime, self._ensembles, self.task = runtime, runtime.service(Ensembles), task
        ensemble = self._ensembles.get(name)
        self._ensemble = replace(ensemble, members=tuple(map(_patient, ensemble.members)))
        self._budgets = [] if max_cost is None else [_budget(max_cost, ensemble.members)]
        self._estimate = CostEstimate(0, 0, 0, ())
        self.usage = Usage()
        """What the calls so far have used, including those of rows that are not finished."""
        self.identity = name
        places = max(member.max_in_flight for member in ensemble.members)
        calls = max(min(places * _QUEUED_FOR_EACH_PLACE, _MOST_QUEUED), 2 * places)
        self.rows_at_once = max(calls // len(task.by_criterion()), 2 * places)

    def check(self, row: ResponseRow) -> None:
        """Raise InvalidInput for a row that is too long to judge, and otherwise add its calls to the estimate."""
        for plan in self._plans(row):
            total, more = self._estimate, plan.estimate()
            self._estimate = CostEstimate(
                total.calls + more.calls, total.likely + more.likely, total.most + more.most, more.unpriced
            )

    def describe_cost(self) -> str:
        """Return a sentence on the likely and the greatest cost of the rows that were checked."""
        return f"at most {self._estimate} Cached replies need no call. Any retries would be extra calls."

    async def start(self) -> None:
        """Make or upgrade the database, which holds the cache and the limits."""
        await migrate(self._runtime.database)

    async def judge(self, row: ResponseRow, journal: Journal) -> JudgedRow:
        """Ask every seat about each of the row's criteria, all at once, and return their ballots."""
        asks = partial(self._ask, journal)
        runs = await together(self._ensembles.hear(plan, asks) for plan in self._plans(row))
        ballots = ([response.ballot for response in run.responses] for run in runs)
        return dict(zip(row.criteria, ballots, strict=True))

    def _plans(self, row: ResponseRow) -> list[CallPlan]:
        """Return the plan of calls for each of the row's criteria."""
        return self._ensembles.plan_judging(self._ensemble, validate(JudgeRequest, row.request), self.task)

    async def _ask(self, journal: Journal, call: ModelCall[T], /) -> Reply[T]:
        """Return a member's reply, or the failure that this run has already paid for. Add what it used to `usage`."""
        if failed := journal.earlier_failure(call.digest):
            return Reply(failed=failed, usage=Usage(cached=1))
        try:
            reply = await self._ensembles.models(call, budgets=self._budgets)
        except OverBudget as refusal:
            self.usage += refusal.usage
            raise
        self.usage += reply.usage
        if reply.failed and reply.completion:
            journal.note(call.digest, reply.failed)
        return reply


def _patient(member: Member) -> Member:
    """Return the member with no default limit on waiting for a turn, since a file's rows queue behind each other."""
    is_set = "max_wait_seconds" in member.model_fields_set
    return member if is_set else member.model_copy(update={"max_wait_seconds": math.inf})


def _budget(max_cost: float, members: tuple[Member, ...]) -> CostBudget:
    """Return a ceiling on spending, or raise InvalidInput where it could not be kept."""
    if not (math.isfinite(max_cost) and max_cost >= 0):
        raise InvalidInput.at(["max_cost"], "Expected a finite number that is 0 or more.")
    refuse_unpriced([member.name for member in members if member.price(0, 0) is None])
    return CostBudget(max_cost)
