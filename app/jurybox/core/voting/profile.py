"""The profile that every rule counts: an election's validated ballots, over numbered candidates."""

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
    """The position of the seat's ballot in the request, or None if it sent no ballot."""


@dataclass(slots=True)
class Profile:
    """An election's ballots, over numbered candidates. Treat it as immutable: `with_votes` and `replace` make copies.

    `votes`, `weights`, `voters` and `positions` are parallel, and hold the counted ballots only. Weights are integers:
    a weight of 1 as the caller wrote it is `unit`.
    """

    candidates: tuple[str, ...]
    """The candidates' names, in the order declared, or else in the order in which the ballots first name them."""
    votes: Sequence[Vote]
    weights: Sequence[int]
    voters: Sequence[str | None]
    positions: Sequence[int]
    unit: int = 1
    absent: Sequence[Absence] = ()
    declared: bool = True
    """Whether the request declared the candidates. If it did not, a missing seat could name a new one."""
    kinds: dict[Kind, int] = field(default_factory=dict)
    """Maps each kind among the counted ballots to the position of the first ballot of that kind."""
    groups: dict[str, list[int]] | None = None
    """The positions of the free-text answers behind each candidate; None where no ballot was an answer."""
    conventions: Sequence[str] = ()
    """Sentences that say how the ballots were read, whatever the rule."""
    labels: tuple[str, ...] = ()
    """The label that each candidate stands for, where the candidates are letters and the request says so."""
    support: list[list[int]] | None = field(default=None, init=False, repr=False, compare=False)
    """The head-to-head tallies, cached by `pairwise_support` for rules to share. A changed copy starts without them."""

    @property
    def free_text(self) -> bool:
        """Return whether any ballot was a free-text answer."""
        return self.groups is not None

    @property
    def missing(self) -> list[Absence]:
        """Return the failed and unheard seats, which stay in a denominator and might have voted."""
        return [seat for seat in self.absent if seat.state != "abstained"]

    @property
    def missing_weight(self) -> int:
        """Return the total weight of the failed and unheard seats."""
        return sum([seat.weight for seat in self.missing])

    def find(self, name: str) -> int | None:
        """Return the index of the candidate with this name, or None.

        Where no name matches exactly, a single candidate that differs only in case, surrounding space or Unicode form
        is accepted.
        """
        if name in self.candidates:
            return self.candidates.index(name)
        folded = fold(name)
        matches = [index for index, candidate in enumerate(self.candidates) if fold(candidate) == folded]
        return matches[0] if len(matches) == 1 else None

    def shown(self, weight: int) -> float:
        """Convert one of the profile's integer weights back to the number that the caller would write."""
        return json_number(weight, self.unit)

    # These conversions assume that `Rule.admit` has refused the kinds of ballot that do not convert.

    def rankings(self) -> list[Ranking]:
        """Return each counted vote converted to a ranking."""
        return [vote if type(vote) is Ranking else vote.as_ranking() for vote in cast(Sequence[Any], self.votes)]

    def choices(self) -> list[Sequence[int]]:
        """Return each counted vote converted to a choice: the candidates at its top, who share it equally."""
        return [vote.as_choice() for vote in cast(Sequence[Any], self.votes)]

    def approvals(self) -> list[Sequence[int]]:
        """Return the candidates that each counted vote approves."""
        return [vote.as_approval(len(self.candidates)) for vote in cast(Sequence[Any], self.votes)]

    def distributions(self) -> list[Distribution]:
        """Return each counted vote converted to a probability distribution over the candidates."""
        return [vote.as_distribution() for vote in cast(Sequence[Any], self.votes)]

    def with_votes(self, votes: Sequence[Vote]) -> "Profile":
        """Return a copy of the profile in which the counted seats cast these votes instead."""
        kinds = {vote.kind: position for vote, position in zip(votes[::-1], self.positions[::-1], strict=True)}
        return replace(self, votes=votes, kinds=kinds)

    def with_missing_voting(self, vote: Vote) -> "Profile":
        """Return a copy where the missing seats all cast this vote, as one anonymous ballot of their joint weight."""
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
