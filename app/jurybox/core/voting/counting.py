"""The count of an election: the rule's verdict, followed by quorum, veto, turnout, tie-break and note."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from jurybox.core.errors import InvalidInput, near_miss, quote
from jurybox.core.voting.by_field import decide
from jurybox.core.voting.chance import shuffled
from jurybox.core.voting.contest import Contest, read_contest
from jurybox.core.voting.conversions import conversions_used
from jurybox.core.voting.effort import counting_steps
from jurybox.core.voting.gates import short_list, with_veto
from jurybox.core.voting.limits import DEFAULT_LIMITS, Limits
from jurybox.core.voting.names import counted, listed
from jurybox.core.voting.result import Result, Status, TieBreak, Turnout
from jurybox.core.voting.rule_api.context import JuryModel, RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict

_MOST_CHARACTERS_OF_WORKING = 32_000_000


def tally(request: object, *, limits: Limits = DEFAULT_LIMITS, draw_seed: Callable[[], int] | None = None) -> Result:
    """Count an election given as plain JSON data, or raise InvalidInput.

    `draw_seed` is called only if the request asks for chance and gives no seed.
    """
    contest = read_contest(request, limits)
    return count(contest, seed=draw_seed() if draw_seed and contest.needs_seed else None)


def count(contest: Contest, *, seed: int | None = None, calibration: JuryModel | None = None) -> Result:
    """Count a validated election under its rule, and return the whole result.

    The same arguments always give the same result. A seed in the request is used in preference to `seed`. Only rule
    `jury` uses `calibration`.
    """
    request, profile, rule = contest.request, contest.profile, contest.rule
    if seed is None and contest.needs_seed:
        raise InvalidInput.at(("seed",), "A random choice needs a seed.")
    seed = seed if request.seed is None else request.seed
    context = RuleContext(
        contest.options,
        seed or 0,
        request.topic,
        calibration,
        contest.budget,
        system=request.system,
        criterion=request.criterion,
        scale=contest.scale,
    )
    contest.budget.spend(counting_steps(profile, rule))
    verdict = _with_quorum(decide(rule, profile, context), len(profile.votes), request.quorum or 0)
    if block := contest.block:
        verdict = with_veto(verdict, block)
    turnout = _turnout(contest, verdict)
    status = _status(verdict)
    winner = None if status == "escalate" else _pick_winner(verdict.winners, request.tie_break, context.seed)
    result: Result = {
        "rule": rule.name,
        "status": status,
        "reason": verdict.reason,
        "winners": verdict.winners,
        "winner": winner,
        "ranking": None if verdict.tiers is None else [name for tier in verdict.tiers for name in tier],
        "tiers": verdict.tiers,
        "scores": verdict.scores,
        "tie_break": request.tie_break,
        "note": _note(verdict, status, winner, request.tie_break, turnout),
        "turnout": turnout,
        "conventions": [*profile.conventions, *conversions_used(profile, rule.reads), *verdict.conventions],
        "details": verdict.details if profile.groups is None else {**verdict.details, "groups": profile.groups},
    }
    if len(profile.candidates) * sum(map(len, profile.candidates)) > _MOST_CHARACTERS_OF_WORKING:
        _drop_bulky_details(result)
    if rule.adds is not None:
        result[rule.adds] = verdict.figure
    result.update(cast(Result, verdict.fields))
    if request.top is not None:
        tiers = None if verdict.reason == "no_quorum" else verdict.tiers
        result["top"] = None if tiers is None else short_list(tiers, request.top, block)
    if request.veto and contest.guarded is None:
        hint = near_miss(against := request.veto.against, profile.candidates)
        result["conventions"].append(f"No ballot names {quote(against)}, so the veto played no part.{hint}")
    if seed is not None:
        result["seed"] = seed
    return result


def _with_quorum(verdict: Verdict, ballots: int, quorum: int) -> Verdict:
    """Return the verdict with its winners removed if no ballots, or fewer than the quorum, were counted.

    A verdict that has neither winners nor a reason is given the reason `threshold_not_met`.
    """
    if not ballots:
        return replace(
            verdict,
            winners=[],
            tiers=None,
            figure=None,
            fields=dict.fromkeys(verdict.fields),
            reason="no_ballots",
            note="No ballot was counted.",
        )
    if ballots < quorum:
        note = f"The quorum is {counted(quorum, 'ballot')}, and only {ballots:,} counted."
        return replace(
            verdict, winners=[], figure=None, fields=dict.fromkeys(verdict.fields), reason="no_quorum", note=note
        )
    if not verdict.winners and verdict.reason is None:
        return replace(verdict, reason="threshold_not_met", note="No ballot names a candidate.")
    return verdict


def _turnout(contest: Contest, verdict: Verdict) -> Turnout:
    """Count the seats in each state, and work out whether the failed and unheard ones could change the winners."""
    profile = contest.profile
    states = [seat.state for seat in profile.absent]
    ballots, failed, unheard = len(profile.votes), states.count("failed"), states.count("unheard")
    could_change: bool | None = False
    if failed + unheard and ballots + failed + unheard >= (contest.request.quorum or 0):
        could_change = verdict.could_change() if verdict.winners else verdict.could_elect()
    return {
        "seats": ballots + len(states),
        "counted": ballots,
        "abstained": states.count("abstained"),
        "failed": failed,
        "unheard": unheard,
        "missing_could_change": could_change,
    }


def _drop_bulky_details(result: Result) -> None:
    """Set the result's `details.pairwise` and `details.rounds` to null, and say so in its conventions.

    They repeat every name once for each candidate, which for a thousand long names is gigabytes of JSON.
    """
    for key in ("pairwise", "rounds"):
        if key in result["details"]:
            result["details"][key] = None
            result["conventions"].append(f"With so many long names, details.{key} is too large to give.")


def _status(verdict: Verdict) -> Status:
    """Return the status of the result: `no_winner`, `escalate`, `tie`, or for one winner `decided` or `consensus`."""
    if not verdict.winners:
        return "no_winner"
    if verdict.reason is not None:
        return "escalate"
    if len(verdict.winners) > 1:
        return "tie"
    return "consensus" if verdict.is_consensus else "decided"


def _pick_winner(winners: list[str], tie_break: TieBreak, seed: int) -> str | None:
    """Return the one winner to act on, after any tie-break. Return None for no winners, or an unbroken tie."""
    if not winners or (len(winners) > 1 and tie_break == "none"):
        return None
    return shuffled(winners, seed, "winner")[0] if tie_break == "random" else winners[0]


def _note(verdict: Verdict, status: Status, winner: str | None, tie_break: TieBreak, turnout: Turnout) -> str | None:
    """Write the result's note from any tie, the rule's own note, and whether missing seats could change it."""
    sentences = []
    if status == "tie":
        picked = "" if winner is None else f"; the {tie_break} tie-break picked {quote(winner)}"
        sentences.append(f"{listed(verdict.winners)} are tied{picked}.")
    if verdict.note:
        sentences.append(verdict.note)
    if turnout["missing_could_change"]:
        fates = [(turnout["failed"], "failed"), (turnout["unheard"], "had not voted when the vote closed")]
        missing = ", and ".join(f"{counted(seats, 'seat')} {fate}" for seats, fate in fates if seats)
        sentences.append(f"{missing}. The missing votes could change the result.")
    return " ".join(sentences) or None
