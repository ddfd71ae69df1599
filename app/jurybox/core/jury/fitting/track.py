"""Each judge's own record, taken apart from the others'."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from math import log
from typing import Self

import numpy as np

from jurybox.core.jury.fitting.design_matrix import DesignMatrix, JudgeTopic
from jurybox.core.jury.weighted_vote import JudgeWeight
from jurybox.core.jury.weights import TopicWeights, Weights
from jurybox.core.record.arrays import Floats

_IMAGINED_BALLOTS = 4
_IMAGINED_TOPIC_BALLOTS = 20
_LEAST_EMPHASIS = 0.1


class TrackRecords:
    """How often each judge voted, and was right, in some matrices; only `voters`, where those are given."""

    def __init__(self, matrices: Sequence[DesignMatrix], voters: Collection[str] | None = None) -> None:
        self.elections = sum(len(matrix.record) for matrix in matrices)
        self.seats: Counter[JudgeTopic] = Counter()
        self.seats_right: dict[JudgeTopic, float] = defaultdict(float)
        self.ballots: Counter[str] = Counter()
        self.right: dict[str, float] = defaultdict(float)
        self.hedged: dict[str, float] = defaultdict(float)
        for matrix in matrices:
            for seat, ballots in matrix.ballots.items():
                if voters is None or seat.voter in voters:
                    self.seats[seat] += ballots
                    self.seats_right[seat] += matrix.right[seat]
                    self.ballots[seat.voter] += ballots
                    self.right[seat.voter] += matrix.right[seat]
                    self.hedged[seat.voter] += matrix.hedged.get(seat, 0.0)
        self.accuracy = (sum(self.right.values()) + 1) / (self.ballots.total() + 2)
        self.chance = sum(matrix.right_by_guessing for matrix in matrices) / self.elections if self.elections else 0.5

    @classmethod
    def of_fair(cls, matrices: Sequence[DesignMatrix], voters: Collection[str] | None = None) -> Self:
        """Count the records on fair outcomes alone.

        Selected ones are the hard cases, and would understate every judge.
        """
        return cls([matrix for matrix in matrices if matrix.is_fair], voters)

    @property
    def is_crowd(self) -> bool:
        """Tell whether voters come and go: a typical election seats under half of those on record."""
        return self.ballots.total() < self.elections * len(self.ballots) / 2

    def busiest(self, most: int) -> list[str]:
        """Return the `most` judges with the most ballots, and among equals the first by name."""
        return sorted(self.ballots, key=lambda voter: (-self.ballots[voter], voter))[:most]

    def gain(self, voter: str) -> float:
        """Return the factor that brings a judge's usual ballot up to the strength of a plain choice.

        Some say 0.6 where others say 0.99, and a short history cannot tell that modesty from weakness.
        """
        return 1 / max(1 - self.hedged.get(voter, 0.0) / (self.ballots[voter] or 1), _LEAST_EMPHASIS)

    def edge(self, right: Floats, ballots: Floats) -> Floats:
        """Return the log-odds of each record, less the whole panel's.

        It is shrunk, so that three of three is no veto.
        """
        accuracy = (right + _IMAGINED_BALLOTS * self.accuracy) / (ballots + _IMAGINED_BALLOTS)
        log_odds: Floats = np.log(accuracy / (1 - accuracy))
        return log_odds - log(self.accuracy / (1 - self.accuracy))

    def edges(self) -> dict[str, float]:
        """Return each judge's edge: the log-odds of its record, less the whole panel's."""
        right = np.array([self.right[voter] for voter in self.ballots])
        return dict(zip(self.ballots, self.edge(right, np.array([*self.ballots.values()])).tolist(), strict=True))

    @property
    def average_log_odds(self) -> float:
        """Return the log-odds of the whole panel's record."""
        return self._log_odds_of(self.accuracy)

    def log_odds(self) -> dict[str, float]:
        """Return the log-odds of each judge's record: its weight alone, or among independent judges."""
        return {voter: self.average_log_odds + edge for voter, edge in self.edges().items()}

    def weights(
        self,
        overall: dict[str, float],
        on_topics: dict[JudgeTopic, float],
        *,
        average: float,
        solos: dict[str, float] | None = None,
    ) -> Weights:
        """Combine fitted weights with the judges' records into `Weights`.

        A newcomer gets the `average` in a crowd, and otherwise nothing.

        `solos` stand in for the judges' log-odds, where their accuracies would mislead.
        """
        judges = {voter: JudgeWeight(overall[voter], solo) for voter, solo in (solos or self.log_odds()).items()}
        changes: dict[str, dict[str, JudgeWeight]] = defaultdict(dict)
        for seat, weight in on_topics.items():
            solo = solos[seat.voter] if solos else self._log_odds_on_topic(seat)
            changes[str(seat.topic)][seat.voter] = JudgeWeight(weight, solo)
        topics = {topic: TopicWeights(own, self._usual_total(judges | own)) for topic, own in changes.items()}
        newcomer = JudgeWeight(average, average if solos else self.average_log_odds)
        return Weights(judges, self._usual_total(judges), topics, newcomer if self.is_crowd else JudgeWeight(0.0, 0.0))

    def _log_odds_on_topic(self, seat: JudgeTopic) -> float:
        """Return the log-odds of a judge's record on one topic, shrunk towards its overall record."""
        usual = (self.right[seat.voter] + 1) / (self.ballots[seat.voter] + 2)
        right = self.seats_right[seat] + _IMAGINED_TOPIC_BALLOTS * usual
        return self._log_odds_of(right / (self.seats[seat] + _IMAGINED_TOPIC_BALLOTS))

    def _log_odds_of(self, accuracy: float) -> float:
        """Return the log-odds of an accuracy p among m candidates: ln((m − 1) p / (1 − p))."""
        return log((1 / self.chance - 1) * accuracy / (1 - accuracy))

    def _usual_total(self, judges: dict[str, JudgeWeight]) -> float:
        """Return the mean net weight of an election's voters, or 1 where they have none."""
        total = sum(judge.net * self.ballots[voter] for voter, judge in judges.items())
        return total / self.elections if total > 0 else 1.0
