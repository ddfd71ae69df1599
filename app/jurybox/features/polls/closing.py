"""Decides when a poll stops asking for ballots, and whom it asks until then.

All of it is plain computation on the contest so far: the ballots received, with the silent seats marked unheard.
"""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import Literal

from jurybox.core.jury import stopping
from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.pricing.orders import cheapest_majority_first
from jurybox.core.jury.pricing.schedule import Schedule
from jurybox.core.record.from_contest import observe_profile
from jurybox.core.record.observation import Observation
from jurybox.core.voting import Contest, Profile, Result, WorkLimitExceeded, count
from jurybox.core.voting.exact import fraction
from jurybox.core.voting.profile import Absence
from jurybox.core.voting.rules.dictator import DictatorOptions
from jurybox.core.voting.rules.jury import JuryOptions
from jurybox.core.voting.rules.log_odds import LogOddsOptions, vote_weight
from jurybox.core.voting.rules.plurality import choice_totals
from jurybox.core.voting.votes import Choice
from jurybox.features.polls.lead import lead_will_likely_hold

Close = Literal["when_full", "when_settled", "when_likely"]
ClosedBy = Literal["full", "settled", "likely", "deadline"]

DEFAULT_AUDIT_SHARE = 0.05

_RULES_WITH_A_BAR = frozenset({"majority", "threshold", "unanimity"})


def close_in_force(close: Close, audit_share: float, lot: float) -> Close:
    """Return the closing policy that a poll really follows, which is `when_full` if it is drawn for the audit.

    `lot` is a random number from [0, 1), drawn before any ballot.
    """
    return "when_full" if lot < audit_share else close


def stays_on_record(in_force: Close) -> bool:
    """Tell whether a poll with this closing policy joins its panel's record.

    Only polls that were bound to run in full are a fair sample. One that merely happened to was a hard question.
    """
    return in_force == "when_full"


def ask_next(
    contest: Contest, calibration: Calibration | None = None, prices: Mapping[str, float] | None = None
) -> list[str]:
    """Return the electorate's unheard voters, most useful first, or with `prices` most useful for their price.

    Equally useful voters keep the electorate's order, and ballots never reorder them. Voters with a veto come first,
    unless an error rate was certified for another order.
    """
    order, veto = _by_usefulness(contest, calibration, prices), contest.request.veto
    if veto is None or getattr(contest.options, "max_error", None) is not None:
        return order
    holders = set(veto.voters)
    return sorted(order, key=lambda voter: voter not in holders)


def _by_usefulness(contest: Contest, calibration: Calibration | None, prices: Mapping[str, float] | None) -> list[str]:
    """Return the unheard voters, ordered by how much their ballots can move the result, for any price."""
    options = contest.options
    if isinstance(options, JuryOptions) and calibration and contest.scale is None:
        return stopping.ask_next(calibration, unheard_voters(contest), contest.request.topic, options.max_error, prices)
    pull = _pull_of_unheard(contest)
    if prices:
        return cheapest_majority_first({voter: float(each) for voter, each in pull.items()}, prices)
    return sorted(pull, key=lambda voter: -pull[voter])


def _pull_of_unheard(contest: Contest) -> Mapping[str, int | Fraction]:
    """Return how much each unheard voter's ballot can move the result, under a rule that uses no calibration."""
    weights = {seat.voter: seat.weight for seat in _unheard(contest.profile) if seat.voter is not None}
    match contest.options:
        case JuryOptions():
            return dict.fromkeys(weights, 1)
        case DictatorOptions(voter=judge):
            return {voter: voter == judge for voter in weights}
        case LogOddsOptions(accuracy=accuracy):
            size = len(contest.profile.candidates) if contest.profile.declared else 2
            pull = {voter: abs(fraction(vote_weight(accuracy[voter], size))) for voter in weights if voter in accuracy}
            return {
                voter: pull.get(voter, 0) * Fraction(weight, contest.profile.unit) for voter, weight in weights.items()
            }
        case _:
            return {voter: Fraction(weight, contest.profile.unit) for voter, weight in weights.items()}


def unheard_voters(contest: Contest) -> list[str]:
    """Return the names of the electorate's voters who have not been heard from yet."""
    return [seat.voter for seat in _unheard(contest.profile) if seat.voter is not None]


def as_weighed(contest: Contest) -> Observation:
    """Return the poll so far as rule `jury` weighs it, which knows a lettered choice by its text."""
    return observe_profile(contest.profile, contest.request.topic, contest.request.system)


def closing_options(contest: Contest, schedule: Schedule) -> dict[str, object]:
    """Return the options to add to the election of a poll that closes now, so that its confidence is honest."""
    stop = schedule.stop_before(unheard_voters(contest))
    is_corrected = stop is not None and (stop.slope, stop.intercept) != (1, 0)
    return {"early_confidence": [stop.slope, stop.intercept]} if stop and is_corrected else {}


def reason_to_close(
    contest: Contest, in_force: Close, calibration: Calibration | None = None, schedule: Schedule | None = None
) -> ClosedBy | None:
    """Return the reason why the poll closes now, or None to go on asking.

    A count that passes its work limit proves nothing, so the poll then stays open.
    """
    unheard, quorum = len(_unheard(contest.profile)), contest.request.quorum or 0
    if not unheard:
        return "full"
    if in_force == "when_full":
        return None
    if len(contest.profile.votes) + unheard < quorum:
        return "settled"
    # An early close vouches for the winners alone, and any further grade would move a jury's value.
    if contest.request.top is not None or (contest.request.rule == "jury" and contest.scale is not None):
        return None
    if contest.request.veto is None:
        return _early_close_by_votes(contest, in_force, calibration, schedule)
    unguarded = replace(contest, request=contest.request.model_copy(update={"veto": None}))
    reason, block = _early_close_by_votes(unguarded, in_force, calibration, schedule), contest.block
    if reason and block and block.is_unheard:
        return None if block.candidate in count(unguarded, seed=0, calibration=calibration)["winners"] else reason
    return reason


def _early_close_by_votes(
    contest: Contest, in_force: Close, calibration: Calibration | None, schedule: Schedule | None
) -> ClosedBy | None:
    """Return "settled" or "likely" if the ballots so far let the poll close early, and otherwise None.

    The caller deals with any veto.
    """
    if isinstance(contest.options, JuryOptions) and calibration:
        has_quorum = len(contest.profile.votes) >= (contest.request.quorum or 0)
        return (
            _early_close_by_calibration(contest, in_force, calibration, contest.options, schedule)
            if has_quorum
            else None
        )
    try:
        result = count(contest, seed=0)
        if _is_settled(contest, result):
            return "settled"
    except WorkLimitExceeded:
        return None
    if in_force == "when_likely" and len(result["winners"]) == 1:
        return "likely" if lead_will_likely_hold(contest, result["winners"][0]) else None
    return None


def _early_close_by_calibration(
    contest: Contest, in_force: Close, calibration: Calibration, options: JuryOptions, schedule: Schedule | None
) -> ClosedBy | None:
    """Return "settled" or "likely" if a calibrated jury's ballots let the poll close early, and otherwise None."""
    record, max_error, unheard = as_weighed(contest), options.max_error, unheard_voters(contest)
    # Under costs the winner depends on the confidence, which any further ballot can move.
    if not options.cost_option and stopping.is_settled(calibration, record, max_error):
        return "settled"
    if schedule and schedule.stops and schedule.is_followed_by(unheard):
        stop = schedule.stop_before(unheard)
        return "likely" if stop and _margin(contest, calibration, options) >= stop.least_margin else None
    if options.cost_option:
        return None
    # What was certified asks known judges in a known order, which needs an electorate.
    may_guess = in_force == "when_likely" and (max_error is None or contest.request.electorate is not None)
    return "likely" if may_guess and stopping.is_likely(calibration, record, max_error) else None


def _margin(contest: Contest, calibration: Calibration, options: JuryOptions) -> float:
    """Return how safe it looks to stop now, as `Stop.margin` measures that in a replay."""
    if not options.cost_option:
        return stopping.lead(calibration, as_weighed(contest))
    if len(count(contest, seed=0, calibration=calibration)["winners"]) != 1:
        return -inf
    of_any_system = replace(contest, request=contest.request.model_copy(update={"system": None}))
    expected = count(of_any_system, seed=0, calibration=calibration)["details"].get("expected_costs")
    return -min(expected.values()) if expected else -inf


def _is_settled(contest: Contest, result: Result) -> bool:
    """Tell whether it is proved that the unheard seats cannot change the winners.

    A result's `missing_could_change` lets the failed seats vote too, but in a poll they have had their turn.
    """
    profile = contest.profile
    if result["turnout"]["missing_could_change"] is False:
        return True
    # The shortcuts below reason about whole answers, and a count by field can elect another.
    if not result["turnout"]["failed"] or getattr(contest.options, "by_field", False):
        return False
    if contest.request.rule in _RULES_WITH_A_BAR and not result["winners"]:
        return not _count_instead(contest, _with_unheard_for_the_leader(profile))["winners"]
    excused = [seat._replace(state="abstained") if seat.state == "failed" else seat for seat in profile.absent]
    return _count_instead(contest, replace(profile, absent=excused))["turnout"]["missing_could_change"] is False


def _with_unheard_for_the_leader(profile: Profile) -> Profile:
    """Return the profile as it would be if every unheard seat voted for the leading candidate."""
    totals = choice_totals(profile)[0] or [0]
    unheard = _unheard(profile)
    return replace(
        profile,
        candidates=profile.candidates or ("a newcomer",),
        votes=[*profile.votes, *[Choice(totals.index(max(totals)))] * len(unheard)],
        weights=[*profile.weights, *(seat.weight for seat in unheard)],
        absent=[seat for seat in profile.absent if seat.state != "unheard"],
    )


def _count_instead(contest: Contest, profile: Profile) -> Result:
    """Count the contest with this profile in place of its own."""
    return count(replace(contest, profile=profile), seed=0)


def _unheard(profile: Profile) -> list[Absence]:
    """Return the seats that have not been heard from yet."""
    return [seat for seat in profile.absent if seat.state == "unheard"]
