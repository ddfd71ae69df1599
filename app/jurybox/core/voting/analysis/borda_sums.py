"""Shortcuts that tell who would have won under Borda had one thing been different, with no recount or search.

Borda orders the candidates by the sum of their margins. To a candidate's sum, a ballot adds the number of candidates
that it ranks below, less the number that it ranks above.
"""

from collections.abc import Iterable, Sequence
from typing import Any, cast

from jurybox.core.voting.analysis.recounts import Order
from jurybox.core.voting.pairwise import Matrix
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.work import WorkBudget


class BordaSums:
    """The `WhatIf` for the Borda count, which adjusts each candidate's sum of margins instead of recounting."""

    def __init__(self, profile: Profile, margins: Matrix) -> None:
        self._profile = profile
        self._margins = margins
        self._by_name = sorted(range(len(margins)), key=profile.candidates.__getitem__)
        self._sums = [sum(row) for row in margins]
        *lower, highest = sorted(self._sums)
        self._lead = highest - max(lower, default=highest)

    def can_matter(self, weight: int) -> bool:
        """Return whether a ballot of this weight is heavy enough that it might overturn the Borda winner's lead."""
        return 4 * (len(self._sums) - 1) * weight >= self._lead

    def without_candidate(self, gone: int, budget: WorkBudget) -> str | None:
        """Return the name of the Borda winner had the candidate `gone` withdrawn."""
        budget.spend(2 * len(self._sums))
        sums = [total - row[gone] for total, row in zip(self._sums, self._margins, strict=True)]
        return self._leader(sums, (candidate for candidate in self._by_name if candidate != gone))

    def without_ballot(self, ballot: int, budget: WorkBudget) -> str | None:
        """Return the name of the Borda winner had this ballot abstained, or None if it is the only ballot."""
        return (
            self._leader(self._sums_of_others(ballot, budget), self._by_name) if len(self._profile.votes) > 1 else None
        )

    def best_lie(
        self, ballot: int, sincere: Order, wanted: Sequence[int], budget: WorkBudget
    ) -> tuple[Order, int] | None:
        """Return a ranking by which this ballot could elect the earliest possible of `wanted`, and that candidate.

        The greedy method puts the favourite first, and then anyone who would not overtake it (Bartholdi, Tovey and
        Trick 1989). Return None if no ranking elects any of them.
        """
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
        """Return the name of the candidate in `by_name` with the highest sum. A tie goes to the earlier one."""
        return self._profile.candidates[max(by_name, key=sums.__getitem__)]

    def _sums_of_others(self, ballot: int, budget: WorkBudget) -> list[int]:
        """Return each candidate's sum of margins with this ballot's contribution taken out."""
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
