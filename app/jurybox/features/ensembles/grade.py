"""Plans the calls that have every member grade one response, on each criterion in a call of its own."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from jurybox.core.voting.limits import Limits
from jurybox.features.ensembles.call_plan import (
    Ballot,
    CallPlan,
    PlannedCall,
    PlannedSeat,
    digest,
    temperature_for,
    with_reason,
)
from jurybox.features.ensembles.caller import ModelCall, Reply
from jurybox.features.ensembles.members import Ensemble
from jurybox.features.ensembles.prompts import Prompt, grade_prompt
from jurybox.features.ensembles.schemas import GradeRequest
from jurybox.features.ensembles.verdicts import ParsedGrade, read_grade


def plan_calls(ensemble: Ensemble, request: GradeRequest, limits: Limits) -> list[CallPlan]:
    """Return a plan, and so an election, for each criterion of a `grade` request.

    Criteria are asked apart so that one grade cannot colour another, and so that each is cached by itself.
    """
    election_fields = {
        "panel": ensemble.name,
        "item": digest(request.question, request.response),
    } | request.election_fields()
    return [
        CallPlan(
            request=request,
            election_fields=election_fields | {"criterion": criterion},
            asked=request.asked() | {"rubric": rubric},
            seats=graders(
                ensemble,
                grade_prompt(request.question, request.response, criterion, rubric, request.scale),
                request.scale,
                request.samples,
                limits,
            ),
            example_ballot={"estimate": request.scale[0]},
        )
        for criterion, rubric in request.criteria.items()
    ]


def graders(ensemble: Ensemble, prompt: Prompt, scale: list[Any], samples: int, limits: Limits) -> list[PlannedSeat]:
    """Return the ensemble's seats, each planned to answer the prompt with a number on the scale."""
    read, cast = partial(read_grade, scale=scale), partial(_cast_grade, limits)
    return [
        PlannedSeat(
            voter, member, [PlannedCall(ModelCall(member, prompt, read, sample, temperature_for(samples)))], cast
        )
        for voter, member, sample in ensemble.seats(samples)
    ]


def _cast_grade(limits: Limits, _: Sequence[PlannedCall], replies: Sequence[Reply[ParsedGrade]]) -> Ballot:
    """Return a seat's ballot from its one reply: the grade and its reason, or the failure."""
    grade = replies[0].value
    return with_reason({"estimate": grade.value}, grade.reason, limits) if grade else {"failed": replies[0].failed}
