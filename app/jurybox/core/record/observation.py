"""What the statistics keep of one election: small, frozen and picklable. Candidates go by position."""

from dataclasses import dataclass
from typing import NamedTuple

from jurybox.core.voting import Sitting
from jurybox.core.voting.profile import State

ANONYMOUS = ""
"""The voter of a ballot that names none, and of a seat that nobody has taken yet."""

ELSEWHERE = -1
"""The truth of an election in which no candidate was right."""

Shares = tuple[tuple[int, float], ...]


class Vote(NamedTuple):
    """One seat. `shares` is its ballot read as a choice: empty unless it was counted and can be read so."""

    voter: str
    state: State = "counted"
    shares: Shares = ()
    distribution: tuple[float, ...] = ()
    sittings: tuple[Sitting, ...] = ()
    grade: float | None = None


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
    has_scores: bool = False
    """Some ballot gave scores, of which only the highest is kept."""
    simulated: bool = False
    system: str | None = None
    group: str | None = None
    criterion: str | None = None
    scale: tuple[float, float] | None = None
    true_grade: float | None = None
    """The outcome of an election that has a scale."""
    served_models: tuple[tuple[int, str], ...] = ()
    """Positions among the votes, each with the name that its endpoint gave for the model."""
    truth_elsewhere: str | None = None
    """The outcome, where `truth` is `ELSEWHERE`."""
    lettered: bool = False
    """Its candidates are an ensemble's letters, which mean something else in each election."""

    @property
    def is_complete(self) -> bool:
        """Whether every seat was heard, or at least awaited."""
        return all(vote.state != "unheard" for vote in self.votes)
