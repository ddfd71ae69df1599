"""Chooses a poll's way of asking: the order, the stopping points, and the share of polls that run in full."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import fsum, inf
from typing import Self

from jurybox.core.errors import InvalidInput
from jurybox.core.jury.pricing.replay import ANY_MARGIN
from jurybox.core.jury.pricing.search import Cascade, StoppingPoint
from jurybox.core.stats.credit import TIE_TOLERANCE

_AUDITS_PART_OF_BUDGET = 0.1
_MOST_UPSETS = 0.03
_MOST_REGRET = 0.004
_HALF_TRUSTED_REPLAYS = 300


@dataclass(frozen=True, slots=True)
class Schedule:
    """Whom a poll asks, in which order, how many at once, and where it may stop."""

    order: Sequence[str]
    at_once: int = 1
    """How many voters at the head of the order are asked in any case."""
    stops: Sequence[StoppingPoint] = ()
    """The stopping points that were learned for this order. With none, the poll's rule says when it may close."""
    audit_share: float = 0.0
    """The chance that the poll should run in full, for the panel's record."""

    @classmethod
    def of(cls, cascade: Cascade, voters: Sequence[str], audit_share: float) -> Self:
        """Return the schedule that follows a cascade, and then asks any of the voters that it leaves out."""
        return cls(list(dict.fromkeys([*cascade.order, *voters])), stops=cascade.stops, audit_share=audit_share)

    def batch_size(self, heard: int) -> int:
        """Return how many of the next voters will be asked in any case, once this many have been heard."""
        if not self.stops:
            return min(max(self.at_once - heard, 1), len(self.order) - heard)
        return next((stop.heard for stop in self.stops if stop.heard > heard), len(self.order)) - heard

    def is_followed_by(self, unheard: Sequence[str]) -> bool:
        """Tell whether the voters who are not among the `unheard` are exactly the first in the order."""
        return set(unheard) == set(self.order[len(self.order) - len(unheard) :])

    def stop_before(self, unheard: Sequence[str]) -> StoppingPoint | None:
        """Return the stopping point at which exactly these voters are still unheard, if there is one."""
        heard = len(self.order) - len(unheard)
        found = next((stop for stop in self.stops if stop.heard == heard), None)
        return found if found and self.is_followed_by(unheard) else None


def closest_to_whole_jury(cascades: Sequence[Cascade]) -> Cascade:
    """Return the cheapest cascade that all but always decides as the whole jury does. They are listed cheapest first.

    A cascade flatters itself on the elections that it was learned from, so the bar is stricter where those are few.
    """
    replays = cascades[0].replays
    trust = replays / (replays + _HALF_TRUSTED_REPLAYS)
    close = (each for each in cascades if each.regret <= trust * _MOST_REGRET and each.upsets <= trust * _MOST_UPSETS)
    return next(close, cascades[-1])


def best_within(cascades: Sequence[Cascade], prices: Mapping[str, float], budget: float) -> Cascade:
    """Return the most accurate cascade that is within a budget, or the cheapest where none is."""
    affordable = [each for each in cascades if each.budget_needed(prices) <= budget * (1 + TIE_TOLERANCE)]
    return (
        min(affordable, key=lambda each: each.regret)
        if affordable
        else min(cascades, key=lambda each: each.cost(prices))
    )


def drawn_within(
    cascades: Sequence[Cascade], prices: Mapping[str, float], budget: float, left: float, lot: float
) -> Cascade:
    """Return the cascade for one poll, where the polls that run in full leave only `left` of the `budget`.

    The next cheaper cascade may be far worse, and far cheaper than it need be. So as many polls as `left` can pay for
    follow the cascade of the whole budget. `lot` is a random number from [0, 1).
    """
    cheaper, better = best_within(cascades, prices, left), best_within(cascades, prices, budget)
    low, high = cheaper.budget_needed(prices), better.budget_needed(prices)
    return better if low + (1 - lot) * (high - low) <= left else cheaper


def split_budget(budget: float, audit_share: float, least: float, whole: float) -> tuple[float, float]:
    """Return the share of polls that can run in full, and the mean cost that this leaves for each of the others.

    A poll costs `whole` in full, and never less than `least`. A budget below that raises InvalidInput.
    """
    if budget < least * (1 - TIE_TOLERANCE):
        raise InvalidInput.at(
            ("budget",), f"The cheapest decision costs {least:g}, which is over the budget of {budget:g}."
        )
    if budget >= whole:
        return audit_share, inf
    share = min(audit_share, _AUDITS_PART_OF_BUDGET * budget / whole, max(budget - least, 0) / (whole - least or inf))
    return share, (budget - share * whole) / (1 - share)


def affordable_seats(
    order: Sequence[str], prices: Mapping[str, float], budget: float, fewest: int
) -> tuple[list[str], list[StoppingPoint]]:
    """Return an order and stopping points that keep a budget with no record to learn from.

    After the first `fewest`, each voter who still fits in the budget is asked. The rest are asked only while there is
    no one winner.
    """
    taken, left = list(order[:fewest]), []
    spent = fsum(prices[voter] for voter in taken)
    for voter in order[fewest:]:
        if spent + prices[voter] <= budget * (1 + TIE_TOLERANCE):
            taken.append(voter)
            spent += prices[voter]
        else:
            left.append(voter)
    return taken + left, [StoppingPoint(heard, ANY_MARGIN) for heard in range(max(len(taken), 1), len(order) + 1)]
