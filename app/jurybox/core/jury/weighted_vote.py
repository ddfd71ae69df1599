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
"""The divisor of a judge's log-odds, where it is weighed by its own record and not by its fitted weight."""


def evidence(vote: ObservedSeat) -> Sequence[tuple[int, float]]:
    """Return the candidates that a seat supports, each with the strength of its support from 0 to 1.

    A plain choice gives 1. A stated probability p gives ln(1 + 100p) / ln(101), and sittings give the share that was
    won.
    """
    if vote.distribution:
        return [(at, log1p(RESOLUTION * p) / CERTAINTY) for at, p in enumerate(vote.distribution) if p]
    if vote.sittings and vote.shares:
        # A win and a draw say less than two wins, though both are read as the same choice.
        margin = sum(1 - 2 * winner for _, _, winner in vote.sittings if winner is not None) / len(vote.sittings)
        return (0, (1 + margin) / 2), (1, (1 - margin) / 2)
    return vote.shares


class WeightedScores(NamedTuple):
    """The candidates' scores in one election, after some of its ballots.

    `heard` is the share of the panel's usual weight that those ballots carry. `solo` is what their strongest judge
    would weigh alone, for each unit of weight heard.
    """

    scores: list[float]
    heard: float
    solo: float
    open_ended: bool

    @property
    def lead(self) -> float:
        """Return the leader's margin over its nearest rival, which in an open-ended election may be yet unnamed."""
        if not self.scores:
            return 0.0
        best, *rivals = sorted(self.scores, reverse=True)
        if self.open_ended:
            rivals.append(0.0)
        return best - max(rivals, default=-inf)

    def leads_by(self, margin: float = 0.0) -> bool:
        """Tell whether weighted votes put one candidate ahead of all others, by more than `margin`."""
        return self.heard > 0 and self.lead > margin + TIE_TOLERANCE


class JudgeWeight(NamedTuple):
    """A judge's weight on the panel, and the log-odds of its own record: what it would weigh alone."""

    weight: float
    solo: float

    @property
    def net(self) -> float:
        """Return the size of the weight, made negative where it runs against the judge's record and only corrects
        others.
        """
        return self.weight if self.solo >= 0 else -self.weight

    def alone(self) -> "JudgeWeight":
        """Return this judge weighed by its own record, and lightly, since so little of the panel is there."""
        return JudgeWeight(self.solo / ALONE, self.solo)


class WeightedTally:
    """The running sums of one election's weighted vote, to which ballots are added a few at a time."""

    def __init__(self, election: Observation, leans: Leans | None = None) -> None:
        self._election = election
        self._ballots: list[tuple[ObservedSeat, JudgeWeight]] = []
        self._scores = [0.0] * len(election.candidates)
        self._leans = leans.judges if leans else {}
        self._places = leans.places(election) if leans else []
        if leans:
            self._add_to_labels(leans.base, 1.0)
            if of_system := leans.of_system(election.item.system):
                self._add_to_labels(of_system, 1.0)
        self._strongest = self._size = self.net = 0.0

    def add(self, ballots: list[tuple[ObservedSeat, JudgeWeight]]) -> None:
        """Add ballots to the scores, each by its judge's weight and leans."""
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

    def by_own_records(self) -> "WeightedTally":
        """Return a tally of the same ballots, with each judge weighed by its own record alone.

        It is for where the judges that they would correct are absent, so that a good judge's vote is never reversed.
        """
        tally = WeightedTally(self._election)
        tally.add([(vote, judge.alone()) for vote, judge in self._ballots])
        return tally

    def standing(self, usual_total: float) -> WeightedScores:
        """Return the scores so far. `usual_total` is the net weight of a typical election's voters."""
        solo = self._size and self._strongest / self._size
        return WeightedScores(self._scores.copy(), self.net / usual_total, solo, self._election.open_ended)

    def _add_to_labels(self, terms: Sequence[float], share: float) -> None:
        """Add `share` times each label's term to the score of the candidate that is that label."""
        for candidate, place in enumerate(self._places):
            if place is not None:
                self._scores[candidate] += share * terms[place]
