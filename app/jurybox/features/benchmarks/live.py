"""Puts questions with known answers to an ensemble. What comes back is a recorded-votes file, and no election."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

from jurybox.core.errors import quote
from jurybox.core.formats.questions import ExamQuestion
from jurybox.core.formats.strict_json import dumps
from jurybox.core.voting import Fault, InvalidInput, read_contest, resolve_truth
from jurybox.core.voting.names import counted
from jurybox.core.voting.validation import validate
from jurybox.features.ensembles.call_plan import CallPlan, EnsembleRun, together
from jurybox.features.ensembles.caller import ModelCall
from jurybox.features.ensembles.dry_run import at_chance
from jurybox.features.ensembles.members import Ensemble
from jurybox.features.ensembles.schemas import AskRequest
from jurybox.features.ensembles.service import Ensembles
from jurybox.features.ensembles.spending import CostBudget, CostEstimate, Usage, estimate, refuse_unpriced
from jurybox.infra import tracing
from jurybox.infra.errors import Problem
from jurybox.infra.runtime import Runtime

_QUESTIONS_AT_ONCE = 8
_OUR_FIELDS: dict[str | int, str] = {"choices": "options", "item": "id"}


class NothingHeard(Problem):
    """Every call failed, so there is nothing to score."""


class Heard(NamedTuple):
    """What an ensemble answered in a live benchmark, and what that cost.

    `votes` is a recorded-votes file. `notes` say whose seats failed and why, which that file cannot.
    """

    votes: bytes
    usage: Usage
    notes: list[str]


class _PlannedQuestion(NamedTuple):
    """The calls that ask one question, and its right answer."""

    plan: CallPlan
    gold: str


@dataclass(frozen=True, slots=True)
class LiveRun:
    """Questions that have been checked, and are ready to ask."""

    _ensembles: Ensembles
    _ensemble: Ensemble
    _tasks: Sequence[_PlannedQuestion]

    @classmethod
    async def prepare(cls, runtime: Runtime, name: str, questions: Sequence[ExamQuestion]) -> Self:
        """Check the questions and plan their calls to the named ensemble, without spending anything.

        A faulty question raises InvalidInput at ("questions", position, field).
        """
        ensembles = runtime.service(Ensembles)
        ensemble = ensembles.get(name)
        tasks: dict[str, _PlannedQuestion] = {}
        for position, question in enumerate(questions):
            try:
                if question.id in tasks:
                    raise InvalidInput.at(["id"], f"An earlier question has the id {quote(question.id)}.")
                plan = await ensembles.prepare(ensemble, _ask_request(question))
                tasks[question.id] = _PlannedQuestion(plan, _resolve_answer(plan, question))
            except InvalidInput as error:
                raise InvalidInput(map(_with_question_fields, error.faults)).under("questions", position) from None
            await asyncio.sleep(0)  # thousands of questions must not hold up a server
        if not tasks:
            raise InvalidInput.at(["questions"], "A benchmark needs at least one question.")
        return cls(ensembles, ensemble, list(tasks.values()))

    @property
    def estimate(self) -> CostEstimate:
        """Estimate the cost of putting every question to every seat."""
        return estimate((call.member, call.prompt) for task in self._tasks for call in task.plan.calls)

    @property
    def first_calls(self) -> list[ModelCall[Any]]:
        """Return the calls that put the first question to every seat."""
        return self._tasks[0].plan.calls

    def check_ceiling(self) -> None:
        """Raise InvalidInput where a ceiling on the cost could not be kept, since some member has no prices."""
        refuse_unpriced(self.estimate.unpriced)

    async def hear(
        self,
        *,
        key_name: str = "",
        budget: CostBudget | None = None,
        mock: bool = False,
        progress: Callable[[float], object] | None = None,
    ) -> Heard:
        """Put every question to the ensemble, a few at a time, and return the votes.

        Replies are cached as they come, so a run that stops, with OverBudget or otherwise, resumes for nothing.

        `key_name` names the API key that pays, and whose part of the cache is used. A command's run has none. A `mock`
        run calls no model and touches no cache.
        """
        budgets = [budget] if budget else []
        waiting = list(enumerate(self._tasks))[::-1]
        runs: dict[int, EnsembleRun] = {}

        async def ask_question(plan: CallPlan) -> EnsembleRun:
            """Put one question to the ensemble, at the key's expense if there is one."""
            ensembles = self._ensembles
            if mock or not key_name:
                return await ensembles.hear(plan, at_chance if mock else partial(ensembles.models, budgets=budgets))
            async with ensembles.paying(key_name, self._ensemble, [plan], budgets) as asks:
                return await ensembles.hear(plan, asks)

        async def keep_asking() -> None:
            """Take waiting questions one by one and ask them, until none is left."""
            try:
                while waiting:
                    position, task = waiting.pop()
                    with tracing.span("question", {"jurybox.question.position": position}):
                        runs[position] = await ask_question(task.plan)
                    if progress:
                        progress(len(runs) / len(self._tasks))
            finally:
                waiting.clear()  # after an error, the others finish the question in hand and start no more

        await together(keep_asking() for _ in range(_QUESTIONS_AT_ONCE))
        return self._as_recorded_votes([runs[position] for position in range(len(self._tasks))], mock)

    def _as_recorded_votes(self, runs: Sequence[EnsembleRun], mock: bool) -> Heard:
        """Write the runs as a recorded-votes file, with their usage and failures. Raise NothingHeard if every call
        failed.
        """
        ballots = [response.ballot for run in runs for response in run.responses]
        failures = Counter((ballot["voter"], str(ballot["failed"])) for ballot in ballots if "failed" in ballot)
        if failures.total() == len(ballots):
            causes = "; ".join(f"{voter}: {cause}" for voter, cause in failures)
            raise NothingHeard(f"Every call failed, so there is nothing to score. {causes}.")
        rows = (_recorded_row(run, task.gold, mock) for run, task in zip(runs, self._tasks, strict=True))
        usage = sum((run.usage for run in runs), Usage())
        notes = [f"{counted(seats, 'call')} to {voter} failed: {cause}." for (voter, cause), seats in failures.items()]
        return Heard(b"".join(dumps(row) + b"\n" for row in rows), usage, notes)


def _ask_request(question: ExamQuestion) -> AskRequest:
    """Turn an exam question into a validated request to an ensemble."""
    asked = {"item": question.id, "question": question.question, "choices": question.options, "topic": question.topic}
    return validate(AskRequest, asked)


def _resolve_answer(plan: CallPlan, question: ExamQuestion) -> str:
    """Check a question's right answer, and return it as its candidate's letter, or as given where it has no options."""
    try:
        truth = resolve_truth(read_contest(plan.trial_request()), question.answer)
    except InvalidInput as error:
        raise error.under("answer") from None
    return truth if question.options else question.answer


def _with_question_fields(fault: Fault) -> Fault:
    """Rewrite a fault's location from the fields of an ensemble's request to those of a question."""
    return Fault(tuple(_OUR_FIELDS.get(step, step) for step in fault.loc), fault.msg)


def _recorded_row(run: EnsembleRun, gold: str, mock: bool) -> dict[str, Any]:
    """Return one question's votes and right answer as a row of a recorded-votes file."""
    plan = run.plan
    ballots = (response.ballot for response in run.responses)
    row = {
        "id": plan.request.item,
        "topic": plan.request.topic,
        "candidates": plan.candidates,
        "gold": gold,
        "votes": {
            ballot["voter"]: ballot.get("choice") or ballot.get("distribution") or ballot.get("answer")
            for ballot in ballots
        },
        "mock": mock or None,
    }
    return {name: value for name, value in row.items() if value is not None}
