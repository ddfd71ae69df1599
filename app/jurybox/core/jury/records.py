"""What the statistics keep of an election: small, frozen and picklable. Candidates go by position."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from jurybox.core.voting import Sitting
from jurybox.core.voting.profile import State

ANONYMOUS = ""
"""The voter of a ballot that names none, and of a seat that nobody has taken yet."""

ELSEWHERE = -1
"""The truth of an election in which no candidate was right."""

TIE_TOLERANCE = 1e-9

Shares = tuple[tuple[int, float], ...]


class Vote(NamedTuple):
    """One seat. `shares` is its ballot read as a choice: empty unless it was counted and can be read so."""

    voter: str
    state: State = "counted"
    shares: Shares = ()
    distribution: tuple[float, ...] = ()
    sittings: tuple[Sitting, ...] = ()

    def share_of(self, candidate: int | None) -> float:
        """How much of the vote went to a candidate. Given the truth, how right the voter was."""
        return next((share for chosen, share in self.shares if chosen == candidate), 0.0)


@dataclass(frozen=True, slots=True)
class Observation:
    """One election. `truth` is None until an outcome is known.

    Where `open_ended`, the candidates are only what the voters said, and all of them may be wrong.
    `lengths` and `authors` are empty, or hold one entry for each candidate.
    """

    candidates: tuple[str, ...]
    votes: tuple[Vote, ...]
    truth: int | None = None
    topic: str | None = None
    open_ended: bool = False
    lengths: tuple[float | None, ...] = ()
    authors: tuple[str | None, ...] = ()

    @property
    def is_complete(self) -> bool:
        """Whether every seat was heard, or at least awaited."""
        return all(vote.state != "unheard" for vote in self.votes)


def labelled(history: Iterable[Observation]) -> list[Observation]:
    """The elections that can teach something: those with an outcome and at least one vote."""
    return [record for record in history if record.truth is not None and any(vote.shares for vote in record.votes)]


def leaders(scores: Sequence[float]) -> list[int]:
    """The candidates with the highest score, to within the tolerance; none where there are no candidates."""
    bar = max(scores, default=0.0) - TIE_TOLERANCE
    return [candidate for candidate, score in enumerate(scores) if score >= bar]


def tiers(scores: Sequence[float]) -> list[list[int]]:
    """The candidates, best first, each tier holding those within the tolerance of its best."""
    ranked: list[list[int]] = []
    bar = float("inf")
    for candidate in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
        if scores[candidate] < bar:
            ranked.append([])
            bar = scores[candidate] - TIE_TOLERANCE
        ranked[-1].append(candidate)
    return ranked


def credit(winners: Sequence[int], truth: int | None) -> float:
    """1/k for a k-way tie that holds the truth, and otherwise 0."""
    return 1 / len(winners) if truth in winners else 0.0


def plurality_credit(record: Observation) -> float:
    """What one vote each earns on an election; 0 where nobody voted."""
    totals = [0.0] * len(record.candidates)
    for vote in record.votes:
        for candidate, share in vote.shares:
            totals[candidate] += share
    return credit(leaders(totals), record.truth) if any(totals) else 0.0
