"""The search for who could have changed the winner: a loser by withdrawing, or a voter by abstaining or lying."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar, cast

from jurybox.core.voting.analysis.borda_sums import BordaSums
from jurybox.core.voting.analysis.edits import content
from jurybox.core.voting.analysis.method import Method
from jurybox.core.voting.analysis.recounts import Order, Recounts, WhatIf
from jurybox.core.voting.analysis.schemas import Manipulation, Spoiler
from jurybox.core.voting.effort import spelling_steps
from jurybox.core.voting.pairwise import Matrix
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.votes import Comparisons
from jurybox.core.voting.work import WorkBudget

T = TypeVar("T")


class Influence:
    """The finder of spoilers, pivotal voters and profitable lies under one rule. Ties go to the first name."""

    def __init__(self, profile: Profile, method: Method, winner: str | None, margins: Matrix | None) -> None:
        self._profile = profile
        self._is_anonymous = method.is_anonymous
        self._winner = winner
        self._by_name = sorted(range(len(profile.candidates)), key=profile.candidates.__getitem__)
        self._what_if: WhatIf = (
            BordaSums(profile, margins)
            if method.rule.name == "borda" and margins and winner is not None
            else Recounts(profile, method, winner, margins)
        )

    def spoilers(self, budget: WorkBudget) -> list[Spoiler]:
        """Return the losers whose withdrawal would elect somebody else, each with who would then win."""
        names = self._profile.candidates
        losers = [candidate for candidate in self._by_name if names[candidate] != self._winner]
        recounts = ((names[loser], self._what_if.without_candidate(loser, budget)) for loser in losers)
        return [
            Spoiler(candidate=name, winner=winner) for name, winner in recounts if winner and winner != self._winner
        ]

    def pivotal_voters(self, budget: WorkBudget) -> list[int]:
        """Return the positions of the ballots whose abstention would change the winner."""
        recounts = self._ask_each_ballot(lambda ballot: self._what_if.without_ballot(ballot, budget), budget)
        return [position for position, winner in recounts if winner != self._winner]

    def manipulations(self, budget: WorkBudget) -> list[Manipulation]:
        """Return, for each ballot that has one, an insincere ranking that elects a candidate it prefers to the winner.

        With no winner, no lie pays.
        """
        if self._winner is None:
            return []
        names, spelling = self._profile.candidates, spelling_steps(self._profile)
        winner = names.index(self._winner)

        def best_lie(ballot: int) -> tuple[Order, int] | None:
            """Return the ranking that serves this ballot best and whom it elects, or None if no lie pays."""
            budget.spend(40 + 8 * len(names))
            sincere, wanted = self._preferences(ballot, winner)
            return self._what_if.best_lie(ballot, sincere, wanted, budget) if wanted else None

        found = []
        for position, lie in self._ask_each_ballot(best_lie, budget):
            if lie:
                budget.spend(spelling)
                order, elected = lie
                found.append(Manipulation(ballot=position, ranking=[names[c] for c in order], winner=names[elected]))
        return found

    def _ask_each_ballot(self, ask: Callable[[int], T], budget: WorkBudget) -> Iterator[tuple[int, T]]:
        """Yield the position of each ballot that is heavy enough to matter, with the result of calling `ask` on it.

        Under an anonymous rule, equal ballots share one call.
        """
        profile, answers = self._profile, dict[Hashable, T]()
        for ballot, (vote, weight) in enumerate(zip(profile.votes, profile.weights, strict=True)):
            if self._what_if.can_matter(weight):
                budget.spend(15)
                key = (content(vote), weight) if self._is_anonymous else ballot
                if key not in answers:
                    answers[key] = ask(ballot)
                yield profile.positions[ballot], answers[key]

    def _preferences(self, ballot: int, winner: int) -> tuple[Order, list[int]]:
        """Return a ballot's sincere order, with ties broken by name, and the candidates that it prefers to the winner.

        Those candidates are in the sincere order too.
        """
        vote = self._profile.votes[ballot]
        merit = [0] * len(self._by_name)
        if isinstance(vote, Comparisons):
            # Its verdicts may cycle, so it is ordered by its victories, and wants only those that beat the winner.
            victories = vote.preferences()
            for victor, _ in victories:
                merit[victor] += 1
            better = {victor for victor, beaten in victories if beaten == winner}
        else:
            for height, tier in enumerate(reversed(cast(Any, vote).as_ranking().tiers()), 1):
                for candidate in tier:
                    merit[candidate] = height
            better = {candidate for candidate, height in enumerate(merit) if height > merit[winner]}
        sincere = tuple(sorted(self._by_name, key=merit.__getitem__, reverse=True))
        return sincere, [candidate for candidate in sincere if candidate in better]
