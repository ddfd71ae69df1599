"""A history as flat arrays, so that no statistic needs a table of every voter against every election."""

from array import array
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from jurybox.core.jury.records import ANONYMOUS, Observation

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

_MOST_CLASSES = 12


class Ballots:
    """Every ballot that reads as a choice, in the order of the elections.

    Voters are numbered by name, and anonymous ballots share the number after the last. A ballot's `label` stands for
    the names that it chose, so a ballot split between two candidates agrees only with one that is split the same way.
    A *part* is one ballot's share for one candidate.
    """

    def __init__(self, history: Sequence[Observation]) -> None:
        self.history = history
        self.seats = Counter((vote.voter, vote.state) for record in history for vote in record.votes)
        self.voters = sorted({voter for voter, state in self.seats if state != "unheard"} - {ANONYMOUS})
        number = {voter: at for at, voter in enumerate([*self.voters, ANONYMOUS])}
        labels: dict[str | frozenset[str], int] = {}
        ballots, parts, shares = array("q"), array("q"), array("d")
        for election, record in enumerate(history):
            names = record.candidates
            for vote in record.votes:
                if not (chosen := vote.shares):
                    continue
                for candidate, share in chosen:
                    parts.extend((len(ballots) // 3, candidate))
                    shares.append(share)
                label = names[chosen[0][0]] if len(chosen) == 1 else frozenset(names[at] for at, _ in chosen)
                ballots.extend((election, number[vote.voter], labels.setdefault(label, len(labels))))
        self.election, self.voter, self.label = _columns(ballots, 3)
        self.part_ballot, self.part_candidate = _columns(parts, 2)
        self.part_share: Floats = np.array(shares)

    def __len__(self) -> int:
        return len(self.election)

    @cached_property
    def turnout(self) -> Integers:
        """The number of these ballots in each election."""
        return np.bincount(self.election, minlength=len(self.history))

    @cached_property
    def has_outcome(self) -> Flags:
        """For each election."""
        return np.array([record.truth is not None for record in self.history], dtype=bool)

    @cached_property
    def is_labelled(self) -> Flags:
        """For each ballot."""
        return self.has_outcome[self.election]

    @cached_property
    def credit(self) -> Floats:
        """The share of each ballot that went to the truth; 0 where there is no outcome."""
        truths = np.array([-1 if record.truth is None else record.truth for record in self.history], dtype=np.int64)
        is_right = self.part_candidate == truths[self.election[self.part_ballot]]
        return total_by(self.part_ballot, self.part_share * is_right, len(self))

    @cached_property
    def classes(self) -> list[str] | None:
        """The few names that all elections draw their candidates from; None where each has its own."""
        names = {name for record in self.history for name in record.candidates}
        return sorted(names) if len(names) <= _MOST_CLASSES else None

    def per_voter(self, values: Floats | Flags | Integers) -> Floats:
        """Sum a figure of each ballot. The last total is the anonymous ballots'."""
        return total_by(self.voter, values, len(self.voters) + 1)


def total_by(group: Integers, values: Floats | Flags | Integers, groups: int) -> Floats:
    return np.bincount(group, values, groups).astype(np.float64, copy=False)


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def _columns(rows: "array[int]", width: int) -> list[Integers]:
    return list(np.frombuffer(rows, dtype=np.int64).reshape(-1, width).T.copy())
