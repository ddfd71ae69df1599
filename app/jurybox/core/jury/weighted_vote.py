"""The weighted vote: a candidate's score is the sum, over judges, of a weight times the evidence that they gave it."""

from collections.abc import Sequence
from math import inf, log1p
from typing import NamedTuple

from jurybox.core.jury.leans import Leans
from jurybox.core.record.observation import Observation, ObservedSeat
from jurybox.core.stats.credit import TIE_TOLERANCE

# Probabilities count by their logarithm down to about 1%, so that a stated zero is no veto.
RESOLUTION = 100.0
CERTAINTY = log1p(RESOLUTION)

ALONE = 100
"""A judge weighed by its own record gets this many times less than its log-odds."""


def evidence(vote: ObservedSeat) -> Sequence[tuple[int, float]]:
    """What a vote says for each candidate that it supports, from 0 to 1. A plain choice says 1."""
    if vote.distribution:
        return [(at, log1p(RESOLUTION * p) / CERTAINTY) for at, p in enumerate(vote.distribution) if p]
    if vote.sittings and vote.shares:
        # A win and a draw say less than two wins, though both are read as the same choice.
        margin = sum(1 - 2 * winner for _, _, winner in vote.sittings if winner is not None) / len(vote.sittings)
        return (0, (1 + margin) / 2), (1, (1 - margin) / 2)
    return vote.shares


class Standing(NamedTuple):
    """The scores after some ballots.

    `heard` is the share of the panel's usual weight that those ballots carry. `solo` is what their strongest
    judge would weigh alone, for each unit of weight heard.
    """

    scores: list[float]
    heard: float
    solo: float
    open_ended: bool

    @property
    def lead(self) -> float:
        """The leader's margin over its nearest rival, which in an open-ended election may be yet unnamed."""
        if not self.scores:
            return 0.0
        best, *rivals = sorted(self.scores, reverse=True)
        if self.open_ended:
            rivals.append(0.0)
        return best - max(rivals, default=-inf)

    def leads_by(self, margin: float = 0.0) -> bool:
        """Whether weighted votes put one candidate ahead of all others, by more than this."""
        return self.heard > 0 and self.lead > margin + TIE_TOLERANCE


class JudgeWeight(NamedTuple):
    """A judge's weight on the panel, and the log-odds of its own record: what it would weigh alone."""

    weight: float
    solo: float

    @property
    def net(self) -> float:
        """The size of the weight; negative where it runs against the record, and so only corrects other judges."""
        return self.weight if self.solo >= 0 else -self.weight

    def alone(self) -> "JudgeWeight":
        """This judge weighed by its own record; lightly, since so little of the panel is there."""
        return JudgeWeight(self.solo / ALONE, self.solo)


class Tally:
    """The running sums behind a standing."""

    def __init__(self, election: Observation, leans: Leans | None = None) -> None:
        self._election = election
        self._ballots: list[tuple[ObservedSeat, JudgeWeight]] = []
        self._scores = [0.0] * len(election.candidates)
        self._leans = leans.judges if leans else {}
        self._places = leans.places(election) if leans else []
        if leans:
            self._add_to_labels(leans.base, 1.0)
        self._strongest = self._size = self.net = 0.0

    def add(self, ballots: list[tuple[ObservedSeat, JudgeWeight]]) -> None:
        self._ballots += ballots
        scores = self._scores
        for vote, (weight, solo) in ballots:
            for candidate, strength in evidence(vote):
                scores[candidate] += weight * strength
            if table := self._leans.get(vote.voter):
                for candidate, share in vote.shares:
                    if (said := self._places[candidate]) is not None:
                        self._add_to_labels(table[said], share)
            self.net += weight if solo >= 0 else -weight
            self._size += abs(weight)
            self._strongest = max(self._strongest, abs(solo))

    def by_own_records(self) -> "Tally":
        """The same ballots, for where the judges that they would correct are absent: a good judge is never reversed."""
        tally = Tally(self._election)
        tally.add([(vote, judge.alone()) for vote, judge in self._ballots])
        return tally

    def standing(self, usual_total: float) -> Standing:
        solo = self._size and self._strongest / self._size
        return Standing(self._scores.copy(), self.net / usual_total, solo, self._election.open_ended)

    def _add_to_labels(self, terms: Sequence[float], share: float) -> None:
        for candidate, place in enumerate(self._places):
            if place is not None:
                self._scores[candidate] += share * terms[place]
