"""The mechanics of an instant runoff: who holds which ballots, and where they go next."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from jurybox.core.voting.profile import Profile
from jurybox.core.voting.work import WorkBudget


@dataclass(slots=True)
class Round:
    """One round of an instant runoff. Rounds share their piles, so a search can return to an earlier one for free."""

    tally: dict[int, int]
    """The weight held by each candidate who has not been eliminated."""
    piles: dict[int, list[int]]
    """The ballots that each survivor holds, or has a share of. A pile is replaced, never changed."""

    def winners(self) -> list[int] | None:
        """Return the candidate with more than half of the unexhausted weight, or None if the runoff must go on.

        If all the ballots are exhausted, every remaining candidate wins.
        """
        total = sum(self.tally.values())
        for candidate, votes in self.tally.items():
            if 2 * votes > total:
                return [candidate]
        return None if total else list(self.tally)

    def lowest(self) -> list[int]:
        """Return the remaining candidates that have the fewest votes."""
        least = min(self.tally.values())
        return [candidate for candidate, votes in self.tally.items() if votes == least]


class Runoff:
    """The ballots of an instant runoff, which it moves from eliminated candidates to their next preferences."""

    def __init__(self, profile: Profile) -> None:
        rankings = profile.rankings()
        self._size = len(profile.candidates)
        self._orders = [ranking.order for ranking in rankings]
        self._ties = {ballot: ranking.ties for ballot, ranking in enumerate(rankings) if ranking.ties}
        self._weights = profile.weights
        self.parts = 1
        """The parts into which a unit of weight is cut, so that a tier's survivors can always share it exactly."""
        if self._ties:
            widest = max(stop - start for ties in self._ties.values() for start, stop in ties)
            self.parts = math.lcm(*range(1, widest + 1))
            self._weights = [weight * self.parts for weight in profile.weights]

    def first_round(self, budget: WorkBudget) -> Round:
        """Return the opening round, in which every ballot is held by its first preference."""
        first = Round(dict.fromkeys(range(self._size), 0), {candidate: [] for candidate in range(self._size)})
        self._transfer_ballots(first, range(len(self._orders)), None, budget)
        return first

    def without(self, current: Round, losers: Iterable[int], budget: WorkBudget) -> Round:
        """Return the round that follows from eliminating `losers` and moving their ballots to the next preferences."""
        following = Round(current.tally.copy(), current.piles.copy())
        for loser in losers:
            del following.tally[loser]
            if pile := following.piles.pop(loser):
                self._transfer_ballots(following, pile, loser, budget)
        return following

    def ceilings(self) -> list[int]:
        """Return the most votes that each candidate could ever hold: the weight of the ballots that rank it."""
        ceilings = [0] * self._size
        for order, weight in zip(self._orders, self._weights, strict=True):
            for candidate in order:
                ceilings[candidate] += weight
        return ceilings

    def _transfer_ballots(self, into: Round, ballots: Sequence[int], loser: int | None, budget: WorkBudget) -> None:
        """Give each ballot to its best remaining candidate in the round `into`.

        `loser` held them before, if anyone did.
        """
        tally, orders, weights, tied = into.tally, self._orders, self._weights, self._ties
        steps = 50 + 3 * len(tally) + len(ballots) * (2 + self._size // (len(tally) + 1))
        arrivals: defaultdict[int, list[int]] = defaultdict(list)
        for ballot in ballots:
            for heir in orders[ballot]:
                if heir in tally:
                    if tied and ballot in tied:
                        self._share_tied_ballot(ballot, self._tier_of(heir, ballot), loser, tally, arrivals, budget)
                    else:
                        tally[heir] += weights[ballot]
                        arrivals[heir].append(ballot)
                    break
        for heir, arrived in arrivals.items():
            into.piles[heir] = pile = into.piles[heir] + arrived
            steps += len(pile) // 10
        budget.spend(steps)

    def _share_tied_ballot(
        self,
        ballot: int,
        tier: tuple[int, ...],
        loser: int | None,
        tally: dict[int, int],
        arrivals: defaultdict[int, list[int]],
        budget: WorkBudget,
    ) -> None:
        """Split a ballot equally among the remaining candidates that it ties in one tier.

        They already hold part of the ballot if the loser was in that tier too.
        """
        budget.spend(15 + 3 * len(tier))
        heirs = [candidate for candidate in tier if candidate in tally]
        held = self._weights[ballot] // (len(heirs) + 1) if loser in tier else 0
        gain = self._weights[ballot] // len(heirs) - held
        for heir in heirs:
            tally[heir] += gain
            if not held:
                arrivals[heir].append(ballot)

    def _tier_of(self, candidate: int, ballot: int) -> tuple[int, ...]:
        """Return the candidates that a ballot ties with this candidate, including the candidate itself."""
        order, ties = self._orders[ballot], self._ties[ballot]
        place = order.index(candidate)
        start, stop = ties[bisect_right(ties, (place, self._size)) - 1]
        return order[start:stop] if start <= place < stop else (candidate,)
