"""One question to every member, as multiple choice or for a free-text answer."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from jurybox.core.voting.answers import answer_key
from jurybox.core.voting.limits import Limits
from jurybox.core.voting.registry import RULES
from jurybox.features.ensembles.call_plan import Ballot, CallPlan, PlannedCall, PlannedSeat, digest
from jurybox.features.ensembles.caller import ModelCall, Reply
from jurybox.features.ensembles.members import Ensemble, Member
from jurybox.features.ensembles.orders import option_order
from jurybox.features.ensembles.prompts import answer_prompt, choice_prompt, letter
from jurybox.features.ensembles.replies import Unreadable
from jurybox.features.ensembles.schemas import AskRequest
from jurybox.features.ensembles.verdicts import ParsedAnswer, ParsedComparison, read_answer, read_verdict

SAMPLING_TEMPERATURE = 0.8
_REASON_LENGTH = 1000  # the whole of it is in the raw reply


def plan_calls(ensemble: Ensemble, request: AskRequest, limits: Limits) -> CallPlan:
    """Every member has its first seat before any has a second, so more samples leave the earlier prompts cached."""
    item = digest(request.question, request.choices)
    temperature = SAMPLING_TEMPERATURE if request.samples > 1 else 0.0

    def seat(number: int, member: Member, sample: int) -> PlannedSeat:
        voter = f"{member.name}#{sample + 1}" if sample else member.name
        if request.choices is None:
            call = ModelCall(
                member, answer_prompt(request.question), partial(_read_answer, limits), sample, temperature
            )
            return PlannedSeat(voter, member, [PlannedCall(call)], partial(_cast_answer, limits))
        order = _order(request, request.choices, number, f"{request.seed}:{item}")
        options = [request.choices[position] for position in order]
        prompt = choice_prompt(request.question, options)
        sitting = PlannedCall(
            ModelCall(member, prompt, partial(read_verdict, options=options), sample, temperature),
            shown=[letter(position) for position in order],
        )
        return PlannedSeat(voter, member, [sitting], partial(_cast_verdict, request.rule, limits))

    places = [(member, sample) for sample in range(request.samples) for member in ensemble.members]
    return CallPlan(
        request=request,
        terms={"panel": ensemble.name, "item": item} | request.terms(),
        candidates=[letter(position) for position in range(len(request.choices))] if request.choices else None,
        seats=[seat(number, *place) for number, place in enumerate(places)],
        specimen={"choice": "A"} if request.choices else {"answer": "7"},
    )


def _order(request: AskRequest, choices: Sequence[str], seat: int, seed: str) -> list[int]:
    """Choices that are just their own letters stand for options in the question, which cannot be moved."""
    are_letters = all(choice.strip().upper() == letter(position) for position, choice in enumerate(choices))
    return option_order(len(choices), seat, seed) if request.shuffle and not are_letters else list(range(len(choices)))


def _read_answer(limits: Limits, reply: str) -> ParsedAnswer:
    answer = read_answer(reply)
    if len(answer.text) > limits.text_length:
        raise Unreadable("the answer is too long")
    if answer_key(answer.text) is None:
        raise Unreadable("no answer in the reply")
    return answer


def _cast_answer(limits: Limits, _: Sequence[PlannedCall], replies: Sequence[Reply[ParsedAnswer]]) -> Ballot:
    answer = replies[0].value
    if answer is None:
        return {"failed": replies[0].failed}
    return _with_reason({"answer": answer.text}, answer.reason, limits)


def _cast_verdict(
    rule: str, limits: Limits, sittings: Sequence[PlannedCall], replies: Sequence[Reply[ParsedComparison]]
) -> Ballot:
    """The distribution says more than the choice, so it is the ballot wherever it names the same favourite."""
    verdict, shown = replies[0].value, sittings[0].shown
    if verdict is None:
        return {"failed": replies[0].failed}
    shares = verdict.distribution or {}
    has_one_favourite = list(shares.values()).count(max(shares.values(), default=0)) == 1
    vote: dict[str, Any]
    if verdict.slot is not None and (not shares or (RULES[rule].reads == "choice" and not has_one_favourite)):
        vote = {"choice": shown[verdict.slot]}
    else:
        vote = {"distribution": dict(sorted((shown[slot], share) for slot, share in shares.items()))}
    return _with_reason(vote, verdict.reason, limits)


def _with_reason(vote: Ballot, reason: str | None, limits: Limits) -> Ballot:
    return vote | {"reason": reason[: min(_REASON_LENGTH, limits.text_length)]} if reason else vote
