"""Decides which judge to ask next, and when the rest need not be asked.

A poll so far is a record whose silent seats are unheard.
"""

from collections.abc import Iterable, Mapping
from math import inf

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.pricing.orders import by_weight_for_price
from jurybox.core.jury.weights import Weights
from jurybox.core.record.observation import Observation


def ask_next(
    calibration: Calibration,
    voters: Iterable[str],
    topic: str | None,
    max_error: float | None = None,
    prices: Mapping[str, float] | None = None,
) -> list[str]:
    """Return the voters in the order in which to ask them: the most informative first, or the most for their price.

    The order does not depend on the votes so far. Under a certified `max_error`, it is the one that was certified.
    """
    model, step = calibration.model_for(max_error)
    order = sorted(voters, key=lambda voter: model.weights.precedence(voter, topic))
    if not prices or step:
        return order
    return by_weight_for_price({voter: abs(model.weights.judge(voter, topic).weight) for voter in order}, prices)


def lead(calibration: Calibration, election: Observation) -> float:
    """Return the lead in score that a stopping point reads, or minus infinity where no one candidate leads.

    Its size takes no account of the election's system, as in the replay that taught the stopping point.
    """
    weights = calibration.model.weights
    election = weights.declared(election)
    return weights.for_any_system().standing(election).lead if weights.standing(election).leads_by() else -inf


def is_settled(calibration: Calibration, election: Observation, max_error: float | None = None) -> bool:
    """Tell whether no ballots from the unheard seats could change the winners.

    Under a certified `max_error` every seat is awaited, since any ballot can move confidence across the threshold.
    """
    model, step = calibration.model_for(max_error)
    if election.is_complete:
        return True
    return step is None and _leads_by(1.0, model.weights, election)


def is_likely(calibration: Calibration, election: Observation, max_error: float | None = None) -> bool:
    """Tell whether the unheard seats very probably will not change the winners.

    Under a certified `max_error`, only the way of stopping that was certified closes a poll early.
    """
    model, step = calibration.model_for(max_error, election)
    if election.is_complete:
        return True
    if step is None:
        return _leads_by(model.safe_lead, model.weights, election)
    return model.stops_here(model.weights.declared(election), step)


def _leads_by(share: float, weights: Weights, election: Observation) -> bool:
    """Tell whether one candidate leads by more than this share of what the unheard seats could move."""
    election = weights.declared(election)
    return weights.standing(election).leads_by(share * weights.reach(election, ["unheard"]))
