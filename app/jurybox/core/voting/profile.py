"""The indexed profile: what every rule counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, cast

from jurybox.core.voting.exact import json_number
from jurybox.core.voting.names import fold
from jurybox.core.voting.votes import Distribution, Kind, Ranking, Vote

State = Literal["counted", "abstained", "failed", "unheard"]


class Absence(NamedTuple):
    """A seat that cast no counted ballot."""

    state: State
    voter: str | None
    weight: int
    position: int | None
    """Of its ballot, if it sent one."""


@dataclass(slots=True)
class Profile:
    """Ballots over numbered candidates. Treat it as immutable: `with_votes` and `replace` give changed copies.

    `votes`, `weights`, `voters` and `positions` are parallel, and hold the counted ballots only. Weights are integers:
    a weight of 1 as the caller wrote it is `unit`.
    """

    candidates: tuple[str, ...]
    """As declared, or else in the order in which the ballots first name them."""
    votes: Sequence[Vote]
    weights: Sequence[int]
    voters: Sequence[str | None]
    positions: Sequence[int]
    unit: int = 1
    absent: Sequence[Absence] = ()
    declared: bool = True
    """If not, a missing seat could name a new candidate."""
    kinds: dict[Kind, int] = field(default_factory=dict)
    """The kinds among the counted ballots, each with the position of its first."""
    groups: dict[str, list[int]] | None = None
    """The positions of the free-text answers behind each candidate; None where no ballot was an answer."""
    conventions: Sequence[str] = ()
    """How the ballots were read, whatever the rule."""
    support: list[list[int]] | None = field(default=None, init=False, repr=False, compare=False)
    """The pairwise tallies, kept by `pairwise_support` so that rules share them. A changed copy starts without."""

    @property
    def free_text(self) -> bool:
        return self.groups is not None

    @property
    def missing(self) -> list[Absence]:
        """The failed and unheard seats: those that stay in a denominator, and might have voted."""
        return [seat for seat in self.absent if seat.state != "abstained"]

    @property
    def missing_weight(self) -> int:
        return sum([seat.weight for seat in self.missing])

    def find(self, name: str) -> int | None:
        """The candidate that has this name, or the only one that has it but for case, spaces and Unicode form."""
        if name in self.candidates:
            return self.candidates.index(name)
        folded = fold(name)
        matches = [index for index, candidate in enumerate(self.candidates) if fold(candidate) == folded]
        return matches[0] if len(matches) == 1 else None

    def shown(self, weight: int) -> float:
        """A weight in the caller's units."""
        return json_number(weight, self.unit)

    # Each reading assumes that `Rule.check` has refused the kinds that do not convert.

    def rankings(self) -> list[Ranking]:
        return [vote if type(vote) is Ranking else vote.as_ranking() for vote in cast(Sequence[Any], self.votes)]

    def choices(self) -> list[Sequence[int]]:
        return [vote.as_choice() for vote in cast(Sequence[Any], self.votes)]

    def approvals(self) -> list[Sequence[int]]:
        return [vote.as_approval(len(self.candidates)) for vote in cast(Sequence[Any], self.votes)]

    def distributions(self) -> list[Distribution]:
        return [vote.as_distribution() for vote in cast(Sequence[Any], self.votes)]

    def with_votes(self, votes: Sequence[Vote]) -> "Profile":
        """The same seats, had the counted ones voted thus."""
        kinds = {vote.kind: position for vote, position in zip(votes[::-1], self.positions[::-1], strict=True)}
        return replace(self, votes=votes, kinds=kinds)

    def with_missing_voting(self, vote: Vote) -> "Profile":
        """The profile had the missing seats all cast this vote, as one anonymous ballot of their joint weight."""
        position = len(self.votes) + len(self.absent)
        return replace(
            self,
            votes=[*self.votes, vote],
            weights=[*self.weights, self.missing_weight],
            voters=[*self.voters, None],
            positions=[*self.positions, position],
            absent=[seat for seat in self.absent if seat.state == "abstained"],
            kinds={vote.kind: position} | self.kinds,
        )
