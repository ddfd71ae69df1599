"""Recounts that tell who would have won had one thing been different. They work for any rule."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from typing import Protocol

from jurybox.core.voting.analysis.edits import in_blocs, recast, withdrawn
from jurybox.core.voting.analysis.method import Method
from jurybox.core.voting.effort import reading_steps
from jurybox.core.voting.pairwise import Matrix
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.axioms import Axiom
from jurybox.core.voting.rules.sequential import SequentialOptions
from jurybox.core.voting.votes import Ranking
from jurybox.core.voting.work import WorkBudget

Order = tuple[int, ...]


class WhatIf(Protocol):
    """A way to find the winner had one thing been different. Ties go to the first name, and None is no winner."""

    def can_matter(self, weight: int) -> bool:
        """Return False only where no ballot of this weight could change the winner, whatever it said."""

    def without_candidate(self, gone: int, budget: WorkBudget) -> str | None:
        """Return the name of the winner had the candidate `gone` withdrawn."""

    def without_ballot(self, ballot: int, budget: WorkBudget) -> str | None:
        """Return the name of the winner had this ballot abstained."""

    def best_lie(
        self, ballot: int, sincere: Order, wanted: Sequence[int], budget: WorkBudget
    ) -> tuple[Order, int] | None:
        """Return a full ranking by which this ballot elects the earliest of `wanted` that it can, and who that is."""


class Recounts:
    """The `WhatIf` that works for any rule, by changing the profile and counting it again."""

    def __init__(self, profile: Profile, method: Method, winner: str | None, margins: Matrix | None) -> None:
        self._profile = profile
        self._method = method
        self._winner = winner
        self._known_winners: dict[tuple[int, int, Order | None], str | None] = {}
        self._lead = 0
        """The winner's narrowest victory, if it is a Condorcet winner that the rule must elect; otherwise at most 0."""
        if margins and winner is not None and Axiom.CONDORCET_WINNER in method.rule.axioms:
            at = profile.candidates.index(winner)
            self._lead = min(margins[at][:at] + margins[at][at + 1 :], default=0)

    def can_matter(self, weight: int) -> bool:
        """Return False where a ballot of this weight is too light to unseat a Condorcet winner, and otherwise True."""
        return 2 * weight >= self._lead

    def without_candidate(self, gone: int, budget: WorkBudget) -> str | None:
        """Return the name of the winner had the candidate `gone` withdrawn."""
        if self._lead > 0:
            return self._winner
        profile, method = self._merged_profile, self._method
        budget.spend(3 * reading_steps(profile))
        if isinstance(method.options, SequentialOptions):
            agenda = [name for name in method.options.agenda if profile.find(name) != gone]
            method = replace(method, options=method.options.model_copy(update={"agenda": agenda}))
        return min(method.winners(withdrawn(profile, gone), budget), default=None)

    def without_ballot(self, ballot: int, budget: WorkBudget) -> str | None:
        """Return the name of the winner had this ballot abstained."""
        return self._winner_if_cast(ballot, None, budget)

    def best_lie(
        self, ballot: int, sincere: Order, wanted: Sequence[int], budget: WorkBudget
    ) -> tuple[Order, int] | None:
        """Try every ranking for this ballot.

        Return one that elects the earliest possible of `wanted`, with whom it elects.
        """
        names, lies = self._profile.candidates, dict[str | None, Order]()
        for lie in self._rankings_to_try(sincere):
            lies.setdefault(self._winner_if_cast(ballot, lie, budget), lie)
            if names[wanted[0]] in lies:
                break
        for candidate in wanted:
            if lie := lies.get(names[candidate], ()):
                return tuple(dict.fromkeys(lie + sincere)), candidate
        return None

    def _rankings_to_try(self, sincere: Order) -> Iterator[Order]:
        """Yield every order of the candidates or, where the rule reads only a choice, every single candidate."""
        return permutations(sincere, 1 if self._method.rule.reads == "choice" else None)

    def _winner_if_cast(self, ballot: int, order: Order | None, budget: WorkBudget) -> str | None:
        """Return the winner had this ballot cast the ranking `order`, or abstained if that is None.

        Answers are cached.
        """
        profile, blocs = self._ballots_as_read
        key = bloc, weight, _ = blocs[ballot], self._profile.weights[ballot], order
        budget.spend(10)
        if key not in self._known_winners:
            budget.spend(200 + 12 * len(profile.votes))
            changed = recast(profile, bloc, weight, None if order is None else Ranking(order))
            self._known_winners[key] = min(self._method.winners(changed, budget), default=None)
        return self._known_winners[key]

    @cached_property
    def _merged_profile(self) -> Profile:
        """Return the profile with equal ballots merged if the rule is anonymous, and otherwise as it is."""
        return in_blocs(self._profile)[0] if self._method.is_anonymous else self._profile

    @cached_property
    def _ballots_as_read(self) -> tuple[Profile, Sequence[int]]:
        """Return the profile merged into as few ballots as the rule can tell apart, and each one's new index."""
        profile = self._profile
        if not self._method.is_anonymous:
            return profile, range(len(profile.votes))
        if self._method.rule.reads == "choice":
            profile = profile.with_votes([Ranking.of_tiers([sorted(chosen)]) for chosen in profile.choices()])
        return in_blocs(profile)
