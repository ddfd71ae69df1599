"""What a counted ballot says, one class a kind, with the conversions between kinds.

Candidates are indexes into `Profile.candidates`. A kind lacks the method of a conversion that it does not allow.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar, Literal, NamedTuple

Kind = Literal["choice", "ranking", "approval", "score", "distribution", "pairwise", "estimate", "judgement"]


@dataclass(slots=True)
class Ranking:
    """Candidates best first. Those that `order` leaves out tie for last."""

    kind: ClassVar[Kind] = "ranking"
    order: tuple[int, ...]
    ties: tuple[tuple[int, int], ...] = ()
    """The slices of `order`, as (start, stop), whose candidates are tied. Flat, since most rankings have none."""

    @classmethod
    def of_tiers(cls, tiers: Iterable[Iterable[int]]) -> "Ranking":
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
        """Highest value first; equal values stay tied."""
        order = sorted(values, key=values.__getitem__, reverse=True)
        return cls.of_tiers(tier for _, tier in groupby(order, key=values.__getitem__))

    def tiers(self) -> list[tuple[int, ...]]:
        """The ranked candidates, tier by tier."""
        stops = dict(self.ties)
        tiers, start = [], 0
        while start < len(self.order):
            stop = stops.get(start, start + 1)
            tiers.append(self.order[start:stop])
            start = stop
        return tiers

    def as_ranking(self) -> "Ranking":
        return self

    def as_choice(self) -> Sequence[int]:
        """The candidates that share this vote equally."""
        return self.order[: self.ties[0][1] if self.ties and self.ties[0][0] == 0 else 1]


@dataclass(slots=True)
class Distribution:
    """Candidate c has probability `parts[c] / total`. Candidates at 0 are left out."""

    kind: ClassVar[Kind] = "distribution"
    parts: dict[int, int]
    total: int

    def as_ranking(self) -> Ranking:
        return Ranking.of_values(self.parts)

    def as_choice(self) -> Sequence[int]:
        return _highest(self.parts)

    def as_approval(self, candidates: int) -> Sequence[int]:
        return [candidate for candidate, part in self.parts.items() if part * candidates >= self.total]

    def as_distribution(self) -> "Distribution":
        return self


@dataclass(slots=True)
class Choice:
    """One candidate, chosen by name or meant by a free-text answer."""

    kind: ClassVar[Kind] = "choice"
    candidate: int

    def as_ranking(self) -> Ranking:
        return Ranking((self.candidate,))

    def as_choice(self) -> Sequence[int]:
        return (self.candidate,)

    def as_approval(self, candidates: int) -> Sequence[int]:
        return (self.candidate,)

    def as_distribution(self) -> Distribution:
        return Distribution({self.candidate: 1}, 1)


@dataclass(slots=True)
class Approval:
    """The candidates approved, perhaps none."""

    kind: ClassVar[Kind] = "approval"
    approved: tuple[int, ...]

    def as_ranking(self) -> Ranking:
        return Ranking.of_tiers([self.approved])

    def as_approval(self, candidates: int) -> Sequence[int]:
        return self.approved


@dataclass(slots=True)
class Scores:
    """Candidate c scores `points[c] / unit`. An unscored candidate is left out."""

    kind: ClassVar[Kind] = "score"
    points: dict[int, int]
    unit: int

    def as_ranking(self) -> Ranking:
        return Ranking.of_values(self.points)

    def as_choice(self) -> Sequence[int]:
        return _highest(self.points)


class Sitting(NamedTuple):
    """One comparison of two candidates, in the order shown. No winner is a draw."""

    first: int
    second: int
    winner: int | None


@dataclass(slots=True)
class Comparisons:
    """Verdicts on pairs. The conversions hold only where the election has two candidates."""

    kind: ClassVar[Kind] = "pairwise"
    sittings: tuple[Sitting, ...]

    def preferences(self) -> list[tuple[int, int]]:
        """Each (a, b) such that a won more of their sittings than b did."""
        wins = Counter(
            (winner, second if winner == first else first)
            for first, second, winner in self.sittings
            if winner is not None
        )
        return [(a, b) for (a, b), won in wins.items() if won > wins[b, a]]

    def as_ranking(self) -> Ranking:
        preferences = self.preferences()
        return Ranking(preferences[0]) if preferences else Ranking.of_tiers([(0, 1)])

    def as_choice(self) -> Sequence[int]:
        return self.as_ranking().as_choice()

    def as_distribution(self) -> Distribution:
        chosen = self.as_choice()
        return Distribution(dict.fromkeys(chosen, 1), len(chosen))


@dataclass(slots=True)
class NumericEstimate:
    """The number `points / unit`."""

    kind: ClassVar[Kind] = "estimate"
    points: int
    unit: int


@dataclass(slots=True)
class Judgements:
    """True or false on each of several premises."""

    kind: ClassVar[Kind] = "judgement"
    premises: dict[str, bool]


Vote = Choice | Ranking | Approval | Scores | Distribution | Comparisons | NumericEstimate | Judgements


def _highest(values: Mapping[int, int]) -> list[int]:
    top = max(values.values())
    return [candidate for candidate, value in values.items() if value == top]
