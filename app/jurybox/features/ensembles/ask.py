"""Plans the calls that put one question to every member: multiple choice, free text, or a number on a scale."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.tasks import Task
from jurybox.core.voting.answers import answer_key
from jurybox.core.voting.gates import Veto
from jurybox.core.voting.limits import Limits
from jurybox.core.voting.names import listed
from jurybox.core.voting.registry import RULES
from jurybox.core.voting.validation import validate
from jurybox.features.elections.choices import choice_labels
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
from jurybox.features.ensembles.grade import graders
from jurybox.features.ensembles.members import Ensemble, Member
from jurybox.features.ensembles.orders import option_order
from jurybox.features.ensembles.prompts import answer_prompt, choice_prompt, estimate_prompt, letter
from jurybox.features.ensembles.replies import Unreadable
from jurybox.features.ensembles.schemas import AskRequest
from jurybox.features.ensembles.verdicts import ParsedAnswer, ParsedComparison, read_answer, read_verdict


def plan_calls(ensemble: Ensemble, request: AskRequest, limits: Limits, task: Task | None = None) -> CallPlan:
    """Return the plan for an `ask` request: a prompt for each seat, and the fields of the election to come.

    A question with no choices and no scale takes the scale or the labels of the panel's `task`.
    """
    if task and (criterion := task.criterion(request.criterion)) and criterion.scale:
        request = validate(AskRequest, request.model_dump(exclude_unset=True) | {"scale": criterion.scale})
    item, temperature = digest(request.question, request.choices), temperature_for(request.samples)
    choices = {letter(position): choice for position, choice in enumerate(request.choices or ())}

    def seat(number: int, voter: str, member: Member, sample: int) -> PlannedSeat:
        if request.choices is None:
            call = ModelCall(
                member, answer_prompt(request.question), partial(_read_answer, limits), sample, temperature
            )
            return PlannedSeat(voter, member, [PlannedCall(call)], partial(cast_answer, limits))
        order = _order(request, request.choices, number, f"{request.seed}:{item}")
        options = [request.choices[position] for position in order]
        prompt = choice_prompt(request.question, options)
        planned = PlannedCall(
            ModelCall(member, prompt, partial(read_verdict, options=options), sample, temperature),
            shown=[letter(position) for position in order],
        )
        return PlannedSeat(voter, member, [planned], partial(_cast_verdict, request.rule, limits))

    example_ballot: Ballot
    if request.scale:
        prompt = estimate_prompt(request.question, request.scale)
        seats = graders(ensemble, prompt, request.scale, request.samples, limits)
        example_ballot = {"estimate": request.scale[0]}
    else:
        seats = [seat(number, *place) for number, place in enumerate(ensemble.seats(request.samples))]
        example_ballot = {"choice": "A"} if choices else {"answer": "7"}
    return CallPlan(
        request=request,
        election_fields={"panel": ensemble.name, "item": item}
        | request.election_fields()
        | _lettered_veto(request, choices)
        | _choice_labels(request, choices),
        asked=request.asked(),
        seats=seats,
        example_ballot=example_ballot,
        candidates=list(choices) or None,
        asking=request.asking,
        lot=audit_lot(request.question, request.choices),
        shown={"choices": choices} if choices else {},
        is_free_text=not (choices or request.scale),
        task=task,
    )


def _choice_labels(request: AskRequest, choices: dict[str, str]) -> dict[str, Any]:
    """Return the `candidate_info` by which rule `jury` finds what it has learned about each choice's text."""
    is_needed = request.rule == "jury" and choice_labels(request.choices or ())
    return {"candidate_info": {name: {"label": text} for name, text in choices.items()}} if is_needed else {}


def _lettered_veto(request: AskRequest, choices: dict[str, str]) -> dict[str, Veto]:
    """Return the election's `veto` with its candidate as a letter, if the request named one of the choices."""
    if request.veto is None:
        return {}
    against = request.veto.against
    meant = [name for name, choice in choices.items() if against in (name, choice)]
    if len(meant) > 1:
        raise InvalidInput.at(["veto", "against"], f"{quote(against)} could be any of the choices {listed(meant)}.")
    return {"veto": request.veto.model_copy(update={"against": meant[0]})} if meant else {}


def _order(request: AskRequest, choices: Sequence[str], seat: int, seed: str) -> list[int]:
    """Return the positions of the choices in the order that this seat sees them.

    Choices that are just their own letters stand for options in the question, so they are never shuffled.
    """
    are_letters = all(choice.strip().upper() == letter(position) for position, choice in enumerate(choices))
    return option_order(len(choices), seat, seed) if request.shuffle and not are_letters else list(range(len(choices)))


def _read_answer(limits: Limits, reply: str) -> ParsedAnswer:
    """Read a free-text answer from a reply. Raise `Unreadable` if it is empty or too long for a ballot."""
    answer = read_answer(reply)
    if len(answer.text) > limits.text_length:
        raise Unreadable("the answer is too long")
    if answer_key(answer.text) is None:
        raise Unreadable("no answer in the reply")
    return answer


def cast_answer(limits: Limits, _: Sequence[PlannedCall], replies: Sequence[Reply[ParsedAnswer]]) -> Ballot:
    """Return a seat's ballot from its one reply: the free-text answer and its reason, or the failure."""
    answer = replies[0].value
    if answer is None:
        return {"failed": replies[0].failed}
    return with_reason({"answer": answer.text}, answer.reason, limits)


def _cast_verdict(
    rule: str, limits: Limits, calls: Sequence[PlannedCall], replies: Sequence[Reply[ParsedComparison]]
) -> Ballot:
    """Return a seat's ballot from its multiple-choice reply, with the shown slots turned back into candidates.

    A distribution says more than a choice, so it is the ballot, unless the rule reads choices and it has no one
    favourite.
    """
    verdict, shown = replies[0].value, calls[0].shown
    if verdict is None:
        return {"failed": replies[0].failed}
    shares = verdict.distribution or {}
    has_one_favourite = list(shares.values()).count(max(shares.values(), default=0)) == 1
    vote: dict[str, Any]
    if verdict.slot is not None and (not shares or (RULES[rule].reads == "choice" and not has_one_favourite)):
        vote = {"choice": shown[verdict.slot]}
    else:
        vote = {"distribution": dict(sorted((shown[slot], share) for slot, share in shares.items()))}
    return with_reason(vote, verdict.reason, limits)
