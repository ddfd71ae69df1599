"""Who would have won under Borda, with no recount and no search.

Borda orders candidates by the sum of their margins, to which a ballot adds those it ranks below less those above.
"""

from collections.abc import Iterable, Sequence
from typing import Any, cast

from jurybox.core.voting.analysis.recounts import Order
from jurybox.core.voting.pairwise import Matrix
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.work import WorkBudget


class BordaSums:
    def __init__(self, profile: Profile, margins: Matrix) -> None:
        self._profile = profile
        self._margins = margins
        self._by_name = sorted(range(len(margins)), key=profile.candidates.__getitem__)
        self._sums = [sum(row) for row in margins]
        *lower, highest = sorted(self._sums)
        self._lead = highest - max(lower, default=highest)

    def can_matter(self, weight: int) -> bool:
        return 4 * (len(self._sums) - 1) * weight >= self._lead

    def without_candidate(self, gone: int, budget: WorkBudget) -> str | None:
        budget.spend(2 * len(self._sums))
        sums = [total - row[gone] for total, row in zip(self._sums, self._margins, strict=True)]
        return self._leader(sums, (candidate for candidate in self._by_name if candidate != gone))

    def without_ballot(self, ballot: int, budget: WorkBudget) -> str | None:
        return (
            self._leader(self._sums_of_others(ballot, budget), self._by_name) if len(self._profile.votes) > 1 else None
        )

    def best_lie(
        self, ballot: int, sincere: Order, wanted: Sequence[int], budget: WorkBudget
    ) -> tuple[Order, int] | None:
        """Put the favourite first, then anyone who would not overtake it (Bartholdi, Tovey and Trick 1989)."""
        sums, weight = self._sums_of_others(ballot, budget), self._profile.weights[ballot]
        names, most = self._profile.candidates, (len(sums) - 1) * weight
        unreachable = max(sums) - 2 * most
        for favourite in wanted:
            if sums[favourite] < unreachable:
                continue
            lie, rest = [favourite], [candidate for candidate in sincere if candidate != favourite]
            while rest:
                budget.spend(10 + len(rest))
                bar = sums[favourite] + 2 * len(lie) * weight, names[favourite]
                harmless = next((c for c in rest if (sums[c], bar[1]) < (bar[0], names[c])), None)
                if harmless is None:
                    break
                lie.append(harmless)
                rest.remove(harmless)
            else:
                return tuple(lie), favourite
        return None

    def _leader(self, sums: list[int], by_name: Iterable[int]) -> str:
        return self._profile.candidates[max(by_name, key=sums.__getitem__)]

    def _sums_of_others(self, ballot: int, budget: WorkBudget) -> list[int]:
        ranking = cast(Any, self._profile.votes[ballot]).as_ranking()
        weight, size = self._profile.weights[ballot], len(self._sums)
        budget.spend(30 + 3 * size + 8 * len(ranking.order))
        sums = [total + len(ranking.order) * weight for total in self._sums]
        above = 0
        for tier in ranking.tiers():
            below = size - above - len(tier)
            for candidate in tier:
                sums[candidate] = self._sums[candidate] - (below - above) * weight
            above += len(tier)
        return sums
