"""Plans the calls that have every member grade or label one item, on each criterion in a call of its own.

Criteria are asked apart so that one answer cannot colour another, and so that each is cached by itself.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from jurybox.core.tasks import Criterion, Task
from jurybox.core.tasks.shown import criteria_to_judge
from jurybox.core.voting.limits import Limits
from jurybox.features.ensembles.call_plan import (
    Ballot,
    CallPlan,
    PlannedCall,
    PlannedSeat,
    audit_lot,
    digest,
    temperature_for,
    with_reason,
)
from jurybox.features.ensembles.caller import ModelCall, Reply
from jurybox.features.ensembles.members import Ensemble
from jurybox.features.ensembles.prompts import Prompt, grade_prompt, task_prompt
from jurybox.features.ensembles.schemas import GradeRequest, JudgeRequest
from jurybox.features.ensembles.verdicts import ParsedAnswer, ParsedGrade, label_menu, read_grade, read_label


def plan_calls(ensemble: Ensemble, request: GradeRequest, limits: Limits) -> list[CallPlan]:
    """Return a plan, and so an election, for each criterion of a `grade` request."""
    fields = {"panel": ensemble.name, "item": digest(request.question, request.response)} | request.election_fields()
    return [
        _plan(
            ensemble,
            request,
            Criterion(scale=request.scale),
            grade_prompt(request.question, request.response, name, rubric, request.scale),
            fields | {"criterion": name},
            request.asked() | {"rubric": rubric},
            limits,
        )
        for name, rubric in request.criteria.items()
    ]


def plan_task_calls(
    ensemble: Ensemble, request: JudgeRequest, task: Task, texts: Mapping[str, str], limits: Limits
) -> list[CallPlan]:
    """Return a plan, and so an election, for each criterion on which a `judge` request's shown texts are judged."""
    fields = {"panel": ensemble.name, "item": digest(texts)} | request.election_fields()
    plans = [
        _plan(
            ensemble,
            request,
            criterion,
            task_prompt(task.instructions, name, criterion, texts),
            fields | _criterion_fields(request, name, criterion),
            {"show": list(texts), "samples": request.samples},
            limits,
        )
        for name, criterion in criteria_to_judge(task, request.criterion).items()
    ]
    return [replace(plan, asking=request.asking, lot=audit_lot(texts)) for plan in plans]


def graders(ensemble: Ensemble, prompt: Prompt, scale: list[Any], samples: int, limits: Limits) -> list[PlannedSeat]:
    """Return the ensemble's seats, each planned to answer the prompt with a number on the scale."""
    return _seats(ensemble, prompt, partial(read_grade, scale=scale), samples, limits)


def _plan(
    ensemble: Ensemble,
    request: GradeRequest | JudgeRequest,
    criterion: Criterion,
    prompt: Prompt,
    election_fields: Mapping[str, Any],
    asked: Mapping[str, Any],
    limits: Limits,
) -> CallPlan:
    """Return the plan in which every seat answers the prompt with one of the criterion's grades or labels."""
    if criterion.scale:
        seats = graders(ensemble, prompt, criterion.scale, request.samples, limits)
        return CallPlan(request, election_fields, asked, seats, {"estimate": criterion.scale[0]})
    labels = criterion.labels or []
    read = partial(read_label, labels=labels, menu=label_menu(labels, criterion.aliases))
    seats = _seats(ensemble, prompt, read, request.samples, limits)
    return CallPlan(request, election_fields, asked, seats, {"choice": labels[0]}, candidates=labels)


def _criterion_fields(request: JudgeRequest, name: str | None, criterion: Criterion) -> dict[str, Any]:
    """Return the fields of an election that depend on its criterion: the name, any scale, and the default rule."""
    fields: dict[str, Any] = {} if name is None else {"criterion": name}
    if criterion.scale:
        fields |= {"scale": criterion.scale} | ({} if "rule" in request.model_fields_set else {"rule": "estimate_mean"})
    return fields


def _seats(
    ensemble: Ensemble, prompt: Prompt, read: Callable[[str], ParsedGrade | ParsedAnswer], samples: int, limits: Limits
) -> list[PlannedSeat]:
    """Return the ensemble's seats, each planned to answer the prompt in one call whose reply `read` reads."""
    cast, temperature = partial(_cast, limits), temperature_for(samples)
    return [
        PlannedSeat(voter, member, [PlannedCall(ModelCall(member, prompt, read, sample, temperature))], cast)
        for voter, member, sample in ensemble.seats(samples)
    ]


def _cast(limits: Limits, _: Sequence[PlannedCall], replies: Sequence[Reply[ParsedGrade | ParsedAnswer]]) -> Ballot:
    """Return a seat's ballot from its one reply: the grade or the label with its reason, or the failure."""
    if (answer := replies[0].value) is None:
        return {"failed": replies[0].failed}
    vote: Ballot = {"estimate": answer.value} if isinstance(answer, ParsedGrade) else {"choice": answer.text}
    return with_reason(vote, answer.reason, limits)
