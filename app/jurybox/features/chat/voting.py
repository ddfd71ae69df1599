"""The vote on a chat: turns the members' completions into an election, and the stored election into the reply to give.

The service plans the calls with `plan_vote`, stores the run with `store_vote`, and reads the record with `conclude`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from jurybox.core.decisions import Decisions, ExpectedReply
from jurybox.core.errors import quote
from jurybox.core.voting import Status
from jurybox.core.voting.limits import Limits
from jurybox.core.voting.names import counted
from jurybox.features.chat.reading import ReplyReader
from jurybox.features.ensembles.call_plan import (
    Ballot,
    CallPlan,
    EnsembleRun,
    MemberResponse,
    PlannedCall,
    PlannedSeat,
    audit_lot,
)
from jurybox.features.ensembles.caller import ModelCall, Reply
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.members import ChatSettings, Ensemble
from jurybox.features.ensembles.prompts import Query
from jurybox.features.ensembles.schemas import EnsembleRequest
from jurybox.features.ensembles.service import Ensembles
from jurybox.features.ensembles.verdicts import ParsedAnswer
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import LogRecord

_LEADER = "`undecided: leader` to get the leading reply anyway"


@dataclass(frozen=True, slots=True)
class Conclusion:
    """How a chat's vote ended."""

    status: Status
    author: str | None
    """The voter whose completion is the reply: the winner's, or else the leader's. It is None if nobody answered."""
    votes: int
    """The number of replies that make the author's decision, with the same values for the caller to act on."""
    differs: list[str]
    """The fields on which the replies that make the author's decision differ."""
    confidence: float | None
    undecided: str | None
    """The message for a chat with no winner, which names the field or the seats, and the setting that settles it."""


def plan_vote(
    ensemble: Ensemble,
    prompt: Query,
    reader: ReplyReader,
    *,
    asked: Mapping[str, Any],
    item: str,
    item_fields: Mapping[str, Any],
    cache: bool,
    limits: Limits,
) -> CallPlan:
    """Return the plan that sends a prompt to every seat, and votes on the replies under the ensemble's `chat` settings.

    The prompt's `answer_in` must use `reader`, so that a reply which is no vote fails its seat and is not cached.
    """
    settings = ensemble.chat
    shared = settings.model_dump(include={"rule", "options", "quorum", "deadline_seconds"})
    request = EnsembleRequest(**shared, **item_fields, cache=cache)
    return CallPlan(
        request=request,
        election_fields={"panel": ensemble.name, "item": item} | request.election_fields(),
        asked=asked,
        seats=[
            PlannedSeat(voter, member, [PlannedCall(ModelCall(member, prompt, ParsedAnswer, sample))], _cast_failure)
            for voter, member, sample in ensemble.seats(settings.samples)
        ],
        example_ballot={"answer": "yes"},
        asking=settings.asking,
        lot=audit_lot(item),
        cast_together=partial(_cast_decisions, settings, reader, limits),
    )


async def store_vote(ensembles: Ensembles, run: EnsembleRun, caller: Caller, **kept: object) -> LogRecord:
    """Store a chat's election with the counted seats' `completions`, by voter, and return its record."""
    completions = {voter: completion.document for voter, completion in _counted(run.responses).items()}
    return await ensembles.store(run, caller, completions=completions, **kept)


def conclude(contents: Mapping[str, Any], expected: ExpectedReply, settings: ChatSettings) -> Conclusion:
    """Return the reply that a chat's stored election chooses, given the contents of its record."""
    result, request = contents["result"], contents["request"]
    completions = {voter: Completion(document) for voter, document in contents["kept"]["completions"].items()}
    voters = [ballot["voter"] for ballot in request["profile"]["ballots"]]
    groups = {name: [voters[at] for at in positions] for name, positions in result["details"].get("groups", {}).items()}
    status: Status = result["status"]
    if result["winner"] is not None and not groups.get(result["winner"]):  # A jury may elect what nobody wrote.
        status = "no_winner"
    elif status == "tie" and result["rule"] == "consensus" != settings.rule:
        status = "consensus"  # Wordings that are equally typical are no disagreement.
    undecided = None if status in ("decided", "consensus") else _undecided_message(contents)
    levels = (result["winners"], *(result["tiers"] or ()), _highest_scored(result), groups)
    leaders = next(filter(None, ([groups[name] for name in level if groups.get(name)] for level in levels)), None)
    if not leaders:
        return Conclusion(status, None, 0, [], None, undecided)
    learned, electorate = result["details"].get("weights", {}), request["electorate"]
    weights = {voter: float(max(learned.get(voter, weight), 0)) for voter, weight in electorate.items()}
    backers = max(leaders, key=lambda group: max((weights[voter], -list(weights).index(voter)) for voter in group))
    if status == "consensus":
        backers = leaders[0]
    confidence = None if status == "no_winner" else result.get("confidence")
    if len(backers) == 1:
        return Conclusion(status, backers[0], 1, [], confidence, undecided)
    reader = ReplyReader(expected)
    decisions = _decisions(completions, reader, settings)
    intact = [voter for voter in backers if reader.mended(completions[voter]) is completions[voter]]
    author = decisions.choose({voter: weights[voter] for voter in backers}, preferred=intact)
    votes = len(decisions.agreeing_with(author, backers))
    return Conclusion(status, author, votes, decisions.differs(backers), confidence, undecided)


def _highest_scored(result: Mapping[str, Any]) -> list[str]:
    """Return the candidates with the highest score, which lead where a result has no winners and no order."""
    scores = {name: score for name, score in (result["scores"] or {}).items() if score is not None}
    return [name for name, score in scores.items() if score == max(scores.values())]


def _undecided_message(contents: Mapping[str, Any]) -> str:
    """Say why a chat's election has no reply to give, and which setting would settle it."""
    result, options = contents["result"], contents["request"].get("options") or {}
    turnout, why, remedy = result["turnout"], result["note"], ""
    if turnout["unheard"] and not turnout["counted"]:
        return _unasked_message(contents["shown"]["replies"], turnout["seats"])
    if result["reason"] in ("no_quorum", "no_ballots"):
        failed = dict.fromkeys(reply["voter"] for reply in contents["shown"]["replies"] if reply["failed"])
        why = f"Only {turnout['counted']} of {turnout['seats']} seats answered. These failed: {', '.join(failed)}."
        if usable := turnout["counted"]:
            remedy = f"`quorum: {usable}` to accept a vote with only {counted(usable, 'usable answer')}, or "
    elif result["status"] == "decided":
        why = f"No member gave the jury's answer, {quote(result['winner'])}."
    elif result["status"] == "escalate":
        remedy = "a higher `max_error`, or "
    elif fields := contents["shown"].get("voted_on"):
        why = why if options.get("by_field") else f"On the field {quote(fields[0])}: {why}"
        remedy = "`vote_on` to name only the fields that must agree, or "
    return f"The vote was not decided. {why} Under `chat:` in the ensemble's file, set {remedy}{_LEADER}."


def _unasked_message(replies: Sequence[Mapping[str, Any]], seats: int) -> str:
    """Say why each seat that was asked failed, in a chat that then closed early without asking the other seats."""
    causes = (": ".join(filter(None, (reply["voter"], reply["failed"], reply["detail"]))) for reply in replies)
    return (
        f"The vote was not decided. {len(replies)} of {seats} seats failed ({'; '.join(causes)}). The rest were not "
        "asked, because they were too few to reach the quorum. Under `chat:` in the ensemble's file, set `quorum: 1` "
        "to keep asking until a member answers."
    )


def _cast_failure(_: Sequence[PlannedCall], replies: Sequence[Reply[Any]]) -> Ballot:
    """Return a failed seat's ballot. Any other seat's is left empty until the replies can be read together."""
    return {"failed": replies[0].failed} if replies[0].value is None else {}


def _cast_decisions(settings: ChatSettings, reader: ReplyReader, limits: Limits, run: EnsembleRun) -> EnsembleRun:
    """Return the run with each counted seat's decision on its ballot, and the rule and options that count them.

    Replies that are only wording go to rule `consensus`, and stay out of the panel's record, where they would look like
    disagreement. A `max_error` or a dictator is never set aside for it. Where most of those replies share a fraction,
    the others abstain, so that the wording is chosen among the majority's.
    """
    if not (completions := _counted(run.responses)):
        return run
    decisions, own = _decisions(completions, reader, settings), settings.options or {}
    answers, options = decisions.ballots(limits.text_length)
    fields: dict[str, Any] = {"options": own | (run.plan.election_fields.get("options") or {}) | options}
    marks: dict[str, Ballot] = {voter: {"answer": answer} for voter, answer in answers.items()}
    if by_consensus := decisions.needs_consensus and own.get("max_error") is None and settings.rule != "dictator":
        fields = {"rule": "consensus", "options": options}
        sharing = decisions.sharing_values(
            {s.voter: float(s.member.weight) for s in run.plan.seats if s.voter in answers}
        )
        marks |= {voter: {"abstain": True} for voter in answers if voter not in sharing}
        if settings.quorum and len(sharing) < settings.quorum <= len(answers):
            fields["quorum"] = len(sharing)  # Enough members replied, and a fraction must not undo that.
    responses = [
        replace(each, ballot=each.ballot | marks[voter]) if voter in marks else each
        for each in run.responses
        for voter in [each.ballot["voter"]]
    ]
    election_fields = {**run.plan.election_fields, **{name: value for name, value in fields.items() if value}}
    shown = {"voted_on": decisions.voted_on} if decisions.are_structured else {}
    plan = replace(run.plan, election_fields=election_fields, shown=shown, has_labels=decisions.are_choices)
    return replace(run, plan=plan, responses=responses, on_record=run.on_record and not by_consensus)


def _counted(responses: Sequence[MemberResponse]) -> dict[str, Completion]:
    """Return the completion of each seat that did not fail, by voter."""
    return {each.ballot["voter"]: each.completions[0] for each in responses if "failed" not in each.ballot}


def _decisions(completions: Mapping[str, Completion], reader: ReplyReader, settings: ChatSettings) -> Decisions:
    """Read each voter's completion, and split the replies into their decisions and their wording."""
    replies = {voter: reader.read_counted(completion) for voter, completion in completions.items()}
    return Decisions(replies, reader.expected, settings.vote_on or ())
