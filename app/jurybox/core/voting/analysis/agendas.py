"""The measure of how far the running order of a knock-out decides its winner."""

from collections import defaultdict
from math import factorial

from jurybox.core.voting.pairwise import Matrix, smith_tiers
from jurybox.core.voting.work import WorkBudget, WorkLimitExceeded

MOST_CANDIDATES = 20
"""With more candidates, the number of running orders would not fit the 64 bits that most JSON readers have."""


def agenda_wins(margins: Matrix, budget: WorkBudget) -> list[int]:
    """Count, for each candidate, the running orders under which it wins rule `sequential`, alone or in a tie."""
    size = len(margins)
    if size > MOST_CANDIDATES:
        raise WorkLimitExceeded.at(
            ("profile",), f"The orders of a knock-out are counted only for up to {MOST_CANDIDATES} candidates."
        )
    wins = [0] * size
    if margins:
        # An outsider loses to the Smith set's first entrant and to all who follow, so its place never matters.
        top = smith_tiers(margins)[0]
        for candidate, orders in zip(top, _wins_among(margins, top, budget), strict=True):
            wins[candidate] = orders * factorial(size) // factorial(len(top))
    return wins


def _wins_among(margins: Matrix, members: list[int], budget: WorkBudget) -> list[int]:
    """Count, for each of `members`, the running orders of those members under which it wins the knock-out.

    Partial orders that have entered the same candidates and left the same ones standing end alike, so they are counted
    together.
    """
    size = len(members)
    unbeaten = [sum(1 << at for at, b in enumerate(members) if margins[a][b] <= 0) for a in members]
    beatable = [sum(1 << at for at, b in enumerate(members) if margins[a][b] >= 0) for a in members]
    if unbeaten == beatable:
        return [factorial(size)] * size
    challengers = [(1 << at, unbeaten[at], beatable[at]) for at in range(size)]
    orders = {(bit, bit): 1 for bit, _, _ in challengers}
    for waiting in range(size - 1, 0, -1):
        budget.spend(len(orders) * (size + 4 * waiting))
        longer: dict[tuple[int, int], int] = defaultdict(int)
        for (entered, holders), number in orders.items():
            for bit, survivors, victims in challengers:
                if not entered & bit:
                    longer[entered | bit, holders & survivors | (bit if holders & victims else 0)] += number
        orders = longer
    return [sum(number for (_, holders), number in orders.items() if holders >> at & 1) for at in range(size)]
