"""Works out a poll's schedule from its prices and budget. It is plain computation, which ensembles share."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import fsum
from typing import Annotated, NamedTuple

from pydantic import Field

from jurybox.core.errors import Fault, InvalidInput, quote, suggest
from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.pricing.framing import Framing
from jurybox.core.jury.pricing.replay import Stakes
from jurybox.core.jury.pricing.schedule import (
    Schedule,
    affordable_seats,
    closest_to_whole_jury,
    drawn_within,
    split_budget,
)
from jurybox.core.jury.pricing.search import Brief, Cascade
from jurybox.core.voting import Contest
from jurybox.core.voting.rules.jury import JuryOptions, require_confidence
from jurybox.core.voting.validation import MOST_FAULTS
from jurybox.core.voting.votes import Choice
from jurybox.features.polls.closing import Close, as_weighed, ask_next, reason_to_close, unheard_voters

Price = Annotated[float, Field(ge=0, le=1e12)]


class Asking(NamedTuple):
    """How a request wants its voters to be asked."""

    close: Close
    audit_share: float
    costs: Mapping[str, float] | None = None
    budget: float | None = None


def check_asking(contest: Contest, asking: Asking) -> None:
    """Raise InvalidInput where the prices or the budget do not suit a contest in which nobody has been heard yet."""
    if getattr(contest.options, "early_confidence", None):
        raise InvalidInput.at(
            ("options", "early_confidence"), "Leave early_confidence out. A poll sets it itself when it closes."
        )
    if asking.costs is None and asking.budget is None:
        return
    if not (voters := dict.fromkeys(unheard_voters(contest))):
        field = "budget" if asking.costs is None else "costs"
        raise InvalidInput.at(
            (field,), f"{field} needs an electorate. Replace `seats` with `electorate`, a list of the voters' names."
        )
    if asking.costs is not None:
        strangers = [voter for voter in asking.costs if voter not in voters][:MOST_FAULTS]
        faults = [
            Fault(("costs", each), f"{quote(each)} is not in the electorate.{suggest(each, voters)}")
            for each in strangers
        ]
        faults += [
            Fault(("costs",), f"Voter {quote(each)} has no price.") for each in voters if each not in asking.costs
        ]
        if faults:
            raise InvalidInput(faults[:MOST_FAULTS])
    if asking.budget is not None and (obstacle := _obstacle_to_learning(contest, asking)):
        raise InvalidInput.at(("budget",), f"A budget {obstacle}.")


def brief_for(contest: Contest, calibration: Calibration | None, asking: Asking) -> Brief | None:
    """Return what must be learned from the panel's record to schedule a poll, or None where nothing need be."""
    options, request = contest.options, contest.request
    if not (calibration and calibration.fair and isinstance(options, JuryOptions) and request.electorate):
        return None
    is_priced = asking.costs is not None or asking.budget is not None or options.cost_option
    if not is_priced or _obstacle_to_learning(contest, asking):
        return None
    costs = {_label_of(contest, name): cost for name, cost in (options.error_costs or {}).items()}
    stakes = Stakes(tuple(sorted(costs.items())), options.escalation_cost)
    first = set(request.veto.voters) if request.veto else ()
    brief = Brief.of(_prices(contest, asking), stakes, first, request.quorum or 1)
    return brief._replace(framing=Framing.of(calibration.model.weights, as_weighed(contest)))


def make_schedule(
    contest: Contest, calibration: Calibration | None, asking: Asking, cascades: Sequence[Cascade] = (), lot: float = 0
) -> Schedule:
    """Return the schedule of a poll in which nobody has been heard yet. `cascades` were learned for its `brief_for`.

    `lot` is the random number that `close_in_force` is given too.
    """
    order = ask_next(contest, calibration, asking.costs)
    if asking.budget is not None:
        require_confidence(calibration, "budget")
        return _within_budget(contest, asking, asking.budget, order, cascades, lot)
    if cascades:
        return Schedule.of(closest_to_whole_jury(cascades), order, asking.audit_share)
    return Schedule(order, _asked_in_any_case(contest, calibration, asking, order), audit_share=asking.audit_share)


def _within_budget(
    contest: Contest, asking: Asking, budget: float, order: Sequence[str], cascades: Sequence[Cascade], lot: float
) -> Schedule:
    """Return the most accurate schedule within a budget. With no cascades, it asks as much of `order` as fits."""
    prices, veto = _prices(contest, asking), contest.request.veto
    holders = set(veto.voters) if veto else set()
    cheapest = sorted(order, key=lambda voter: (voter not in holders, prices[voter]))
    forced = cheapest[: max(len(holders), contest.request.quorum or 0)]
    least = fsum(prices[voter] for voter in forced or cheapest[:1])
    audit_share, left = split_budget(budget, asking.audit_share, least, fsum(prices.values()))
    if cascades:
        # The lowest lots are drawn for the audit, so the others are spread over [0, 1) again.
        lot = (lot - audit_share) / (1 - audit_share) if lot > audit_share else 0
        return Schedule.of(drawn_within(cascades, prices, budget, left, lot), order, audit_share)
    order, stops = affordable_seats(list(dict.fromkeys([*forced, *order])), prices, left, len(forced))
    return Schedule(order, stops=stops, audit_share=audit_share)


def _obstacle_to_learning(contest: Contest, asking: Asking) -> str | None:
    """Return why a poll can have no learned stopping points, as the end of a sentence, or None where it can."""
    if not isinstance(contest.options, JuryOptions) or contest.scale is not None:
        return "needs rule 'jury' on choices, with a calibration that gives a confidence"
    if asking.close != "when_likely":
        return f"needs close 'when_likely', not {quote(asking.close)}"
    if contest.options.max_error is not None:
        return "cannot be used with max_error, because an error rate is certified for only one way of stopping"
    if contest.request.top is not None:
        return "cannot be used with top, because a short list needs every voter's ballot"
    return None


def _prices(contest: Contest, asking: Asking) -> Mapping[str, float]:
    """Return each voter's price, which is 1 where the request gives none."""
    return asking.costs or dict.fromkeys(unheard_voters(contest), 1.0)


def _label_of(contest: Contest, name: str) -> str:
    """Return a candidate's name in the panel's record, which knows a lettered choice by its text."""
    profile = contest.profile
    return profile.labels[at] if profile.labels and (at := profile.find(name)) is not None else name


def _asked_in_any_case(contest: Contest, calibration: Calibration | None, asking: Asking, order: Sequence[str]) -> int:
    """Return how many voters at the head of the order must be heard before the poll could close.

    A plain vote with prices is tried on made-up ballots: all for one candidate, all for another, and split evenly.
    """
    if asking.close == "when_full":
        return len(order)
    if calibration or asking.costs is None:
        return 1

    def could_close(heard: int) -> bool:
        trials = (_with_choices(contest, order[:heard], pattern) for pattern in ([0], [1], [0, 1]))
        return any(reason_to_close(trial, asking.close) for trial in trials)

    try:
        return bisect_left(range(1, len(order)), True, key=could_close) + 1
    except InvalidInput:  # The rule cannot read a plain choice.
        return 1


def _with_choices(contest: Contest, voters: Sequence[str], pattern: Sequence[int]) -> Contest:
    """Return the contest as if these voters had chosen the candidates that `pattern` numbers, over and over."""
    profile, heard = contest.profile, set(voters)
    candidates = profile.candidates or ("one", "another")[: max(pattern) + 1]
    weights = {seat.voter: seat.weight for seat in profile.absent}
    voted = replace(
        profile,
        candidates=candidates,
        votes=[Choice(pattern[at % len(pattern)] % len(candidates)) for at in range(len(voters))],
        weights=[weights[voter] for voter in voters],
        voters=voters,
        positions=range(len(voters)),
        absent=[seat for seat in profile.absent if seat.voter not in heard],
        kinds={"choice": 0},
    )
    return replace(contest, profile=contest.rule.admit(voted, contest.options))
