"""The votes on counted ballots, with one class for each kind, and the conversions between kinds.

Candidates are indexes into `Profile.candidates`. A kind lacks the method of a conversion that it does not allow.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar, Literal, NamedTuple

from msgspec import Struct

Kind = Literal["choice", "ranking", "approval", "score", "distribution", "pairwise", "estimate", "judgement"]


# The two commonest kinds are structs, which are quicker to make and which the garbage collector need not track.
class Ranking(Struct, gc=False):
    """A vote that orders the candidates, best first. The candidates that `order` leaves out tie for last."""

    kind: ClassVar[Kind] = "ranking"
    order: tuple[int, ...]
    ties: tuple[tuple[int, int], ...] = ()
    """The slices of `order`, as (start, stop), whose candidates are tied. Flat, since most rankings have none."""

    @classmethod
    def of_tiers(cls, tiers: Iterable[Iterable[int]]) -> "Ranking":
        """Build a ranking from groups of tied candidates, given with the best group first."""
        order: list[int] = []
        ties = []
        for tier in tiers:
            start = len(order)
            order.extend(tier)
            if len(order) - start > 1:
                ties.append((start, len(order)))
        return cls(tuple(order), tuple(ties))

    @classmethod
    def of_values(cls, values: Mapping[int, int]) -> "Ranking":
        """Build a ranking from each candidate's value, with the highest first. Equal values stay tied."""
        order = sorted(values, key=values.__getitem__, reverse=True)
        return cls.of_tiers(tier for _, tier in groupby(order, key=values.__getitem__))

    def tiers(self) -> list[tuple[int, ...]]:
        """Return the ranked candidates in groups of equals, with the best group first."""
        stops = dict(self.ties)
        tiers, start = [], 0
        while start < len(self.order):
            stop = stops.get(start, start + 1)
            tiers.append(self.order[start:stop])
            start = stop
        return tiers

    def as_ranking(self) -> "Ranking":
        """Return this vote itself, since it is already a ranking."""
        return self

    def as_choice(self) -> Sequence[int]:
        """Return the candidates in first place, who share this vote equally."""
        return self.order[: self.ties[0][1] if self.ties and self.ties[0][0] == 0 else 1]


@dataclass(slots=True)
class Distribution:
    """A vote that gives candidate c the probability `parts[c] / total`. Candidates at 0 are left out."""

    kind: ClassVar[Kind] = "distribution"
    parts: dict[int, int]
    total: int

    def as_ranking(self) -> Ranking:
        """Rank the candidates from the likeliest down. Equal probabilities stay tied."""
        return Ranking.of_values(self.parts)

    def as_choice(self) -> Sequence[int]:
        """Return the likeliest candidates, who share this vote equally."""
        return _highest(self.parts)

    def as_approval(self, candidates: int) -> Sequence[int]:
        """Return the candidates whose probability is at least an equal share, 1 / `candidates`."""
        return [candidate for candidate, part in self.parts.items() if part * candidates >= self.total]

    def as_distribution(self) -> "Distribution":
        """Return this vote itself, since it is already a distribution."""
        return self


class Choice(Struct, gc=False):
    """A vote for one candidate, chosen by name or meant by a free-text answer."""

    kind: ClassVar[Kind] = "choice"
    candidate: int

    def as_ranking(self) -> Ranking:
        """Return a ranking with the chosen candidate first, and all others tied for last."""
        return Ranking((self.candidate,))

    def as_choice(self) -> Sequence[int]:
        """Return the chosen candidate, as a sequence of one."""
        return (self.candidate,)

    def as_approval(self, candidates: int) -> Sequence[int]:
        """Return the chosen candidate as the only one approved."""
        return (self.candidate,)

    def as_distribution(self) -> Distribution:
        """Return a distribution with all its probability on the chosen candidate."""
        return Distribution({self.candidate: 1}, 1)


@dataclass(slots=True)
class Approval:
    """A vote that approves some of the candidates, or none."""

    kind: ClassVar[Kind] = "approval"
    approved: tuple[int, ...]

    def as_ranking(self) -> Ranking:
        """Return a ranking with the approved candidates tied for first, and all others tied for last."""
        return Ranking.of_tiers([self.approved])

    def as_approval(self, candidates: int) -> Sequence[int]:
        """Return the approved candidates."""
        return self.approved


@dataclass(slots=True)
class Scores:
    """A vote that gives candidate c the score `points[c] / unit`. An unscored candidate is left out."""

    kind: ClassVar[Kind] = "score"
    points: dict[int, int]
    unit: int

    def as_ranking(self) -> Ranking:
        """Rank the scored candidates from the highest score down. Equal scores stay tied."""
        return Ranking.of_values(self.points)

    def as_choice(self) -> Sequence[int]:
        """Return the candidates with the highest score, who share this vote equally."""
        return _highest(self.points)


class Sitting(NamedTuple):
    """One comparison of two candidates, in the order shown. A `winner` of None is a draw."""

    first: int
    second: int
    winner: int | None


@dataclass(slots=True)
class Comparisons:
    """A vote made of comparisons of pairs. It converts to other kinds only where the election has two candidates."""

    kind: ClassVar[Kind] = "pairwise"
    sittings: tuple[Sitting, ...]

    def preferences(self) -> list[tuple[int, int]]:
        """Return each pair of candidates (a, b) such that a won more of their comparisons than b did."""
        wins = Counter(
            (winner, second if winner == first else first)
            for first, second, winner in self.sittings
            if winner is not None
        )
        return [(a, b) for (a, b), won in wins.items() if won > wins[b, a]]

    def as_ranking(self) -> Ranking:
        """Rank an election's two candidates by who won more comparisons. They tie if neither did."""
        preferences = self.preferences()
        return Ranking(preferences[0]) if preferences else Ranking.of_tiers([(0, 1)])

    def as_choice(self) -> Sequence[int]:
        """Return whichever of an election's two candidates won more comparisons, or both if neither did."""
        return self.as_ranking().as_choice()

    def as_distribution(self) -> Distribution:
        """Put all the probability on whichever of two candidates won more comparisons, or else half on each."""
        chosen = self.as_choice()
        return Distribution(dict.fromkeys(chosen, 1), len(chosen))


@dataclass(slots=True)
class NumericEstimate:
    """A vote that is one number, `points / unit`, such as a grade."""

    kind: ClassVar[Kind] = "estimate"
    points: int
    unit: int


@dataclass(slots=True)
class Judgements:
    """A vote that says true or false to each of several premises."""

    kind: ClassVar[Kind] = "judgement"
    premises: dict[str, bool]


Vote = Choice | Ranking | Approval | Scores | Distribution | Comparisons | NumericEstimate | Judgements


def _highest(values: Mapping[int, int]) -> list[int]:
    """Return the candidates that have the highest value."""
    top = max(values.values())
    return [candidate for candidate, value in values.items() if value == top]
