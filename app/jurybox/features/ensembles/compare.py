"""Plans the calls that show every pair of responses, in both orders, to every member that has no stake in the pair."""

from collections.abc import Sequence
from itertools import combinations, permutations
from typing import Any

from jurybox.features.ensembles.call_plan import Ballot, CallPlan, PlannedCall, PlannedSeat, digest
from jurybox.features.ensembles.caller import ModelCall, Reply
from jurybox.features.ensembles.members import Ensemble, Member
from jurybox.features.ensembles.prompts import pair_prompt
from jurybox.features.ensembles.schemas import CompareRequest
from jurybox.features.ensembles.verdicts import TIE, ParsedComparison, read_preference


def plan_calls(ensemble: Ensemble, request: CompareRequest) -> CallPlan:
    """Return the plan for a `compare` request: each member's prompts, and the fields of the election to come."""
    names, info = list(request.responses), _candidate_info(ensemble, request)
    prompts = {
        (first, second): pair_prompt(
            request.question, request.responses[first], request.responses[second], request.rubric
        )
        for first, second in permutations(names, 2)
    }

    def seat(member: Member) -> PlannedSeat:
        judged = [name for name in names if not _is_own_or_family(member, info[name].get("author"), ensemble)]
        orders = [order for pair in combinations(judged, 2) for order in (pair, pair[::-1])]
        calls = [PlannedCall(ModelCall(member, prompts[order], read_preference), list(order)) for order in orders]
        return PlannedSeat(member.name, member, calls, _cast_comparisons)

    item = digest(request.question, request.responses, request.rubric)
    return CallPlan(
        request=request,
        election_fields={"panel": ensemble.name, "item": item} | request.election_fields() | {"candidate_info": info},
        asked=request.asked(),
        candidates=names,
        seats=[seat(member) for member in ensemble.members],
        example_ballot={"comparisons": [{"first": names[0], "second": names[1], "winner": names[0]}]},
    )


def _candidate_info(ensemble: Ensemble, request: CompareRequest) -> dict[str, dict[str, Any]]:
    """Return the caller's `candidate_info`, with defaults filled in.

    If no length is given, each is the response's characters. A response that is named after a member has it as author.
    """
    given = {name: info.model_dump(exclude_none=True) for name, info in (request.candidate_info or {}).items()}
    has_lengths = any("length" in info for info in given.values())
    completed: dict[str, dict[str, Any]] = {}
    for name, text in request.responses.items():
        is_signed = any(_is_own_or_family(member, name, ensemble) for member in ensemble.members)
        known = ({"author": name} if is_signed else {}) | ({} if has_lengths else {"length": len(text)})
        completed[name] = known | given.get(name, {})
    return completed


def _is_own_or_family(member: Member, author: str | None, ensemble: Ensemble) -> bool:
    """Return whether the author is this member, or is of its family.

    An author may be a member's name, a model's id, a family, or an id such as `openai/gpt-4o` within a family.
    """
    if author is None:
        return False
    author = author.strip().casefold()
    names = {author, author.partition("/")[0]}
    for other in ensemble.members:
        if author in (other.name.casefold(), other.model_id.casefold()):
            names |= _author_names(other)
    return not names.isdisjoint(_author_names(member))


def _author_names(member: Member) -> set[str]:
    """Return the member's name, model id and family in lower case, any of which may stand for it as an author."""
    return {sign.casefold() for sign in (member.name, member.model_id, member.family) if sign}


def _cast_comparisons(calls: Sequence[PlannedCall], replies: Sequence[Reply[ParsedComparison]]) -> Ballot:
    """Return a seat's ballot of comparisons, from its replies about each pair in both orders.

    A pair counts only if both of its orders were judged, since one alone would carry the judge's bias for a slot.
    """
    if not calls:
        return {"abstain": "every pair holds its own or its family's work"}
    comparisons = []
    for index, (planned, reply) in enumerate(zip(calls, replies, strict=True)):
        other_order = replies[index ^ 1]
        if reply.value and other_order.value:
            first, second = planned.shown
            winner = None if reply.value.slot == TIE else second if reply.value.slot else first
            comparisons.append({"first": first, "second": second, "winner": winner})
    if not comparisons:
        return {"failed": next(reply.failed for reply in replies if reply.failed)}
    return {"comparisons": comparisons}
