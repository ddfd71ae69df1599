"""Judges' accuracies estimated from their agreement alone (Dawid and Skene, 1979), by expectation maximisation.

It assumes that judges err independently and mostly beat chance. Models that err together are flattered by it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from jurybox.core.jury.records import credit, leaders
from jurybox.core.jury.report.ballots import Ballots, Flags, Floats, Integers, ratio, total_by

_MOST_ROUNDS = 100
_SETTLED = 1e-4
_SMOOTHING = 0.01
_MOST_CONFUSIONS = 2_000_000


class Estimate(NamedTuple):
    by_voter: list[float | None]
    """None for a voter who never had another ballot to be compared with."""
    accuracy: float | None
    """Of the inferred answers, against the outcomes."""


def dawid_skene(ballots: Ballots) -> Estimate:
    """With a confusion matrix for each judge where elections share a few candidates, else with one accuracy each."""
    compared = ballots.turnout[ballots.election] > 1
    if not compared.any():
        return Estimate([None] * len(ballots.voters), None)
    classes = ballots.classes
    if classes and len(ballots.voters) * len(classes) ** 2 > _MOST_CONFUSIONS:
        classes = None
    answers = _Answers(ballots, classes)
    rescore = _confusions(ballots, answers, len(classes)) if classes else _one_coin(ballots, answers, compared)
    belief = answers.normalised(total_by(answers.chosen, ballots.part_share, len(answers.election)))
    for _ in range(_MOST_ROUNDS):
        before, belief = belief, answers.softmax(rescore(belief))
        if np.abs(belief - before).max() < _SETTLED:
            break
    expected = ballots.per_voter(answers.expected_credit(belief) * compared)
    return Estimate(list(map(ratio, expected, ballots.per_voter(compared))), answers.accuracy(belief))


class _Answers:
    """The possible truths of all elections, end to end: for each, either all the classes or its own candidates."""

    def __init__(self, ballots: Ballots, classes: list[str] | None) -> None:
        self._ballots = ballots
        history = ballots.history
        own = np.array([len(record.candidates) for record in history], dtype=np.int64)
        self._own_starts = np.cumsum(own) - own
        self.sizes: Integers = np.full(len(history), len(classes)) if classes else np.maximum(own, 1)
        self._starts = np.cumsum(self.sizes) - self.sizes
        self.election = np.repeat(np.arange(len(history)), self.sizes)
        number = {name: at for at, name in enumerate(classes or ())}
        offsets = [number.get(name, at) for record in history for at, name in enumerate(record.candidates)]
        self._of_candidate = np.repeat(self._starts, own) + np.array(offsets, dtype=np.int64)
        self.chosen = self._of_candidate[
            self._own_starts[ballots.election[ballots.part_ballot]] + ballots.part_candidate
        ]
        """The answer that each part of a ballot went to."""
        self._is_possible = np.repeat([record.open_ended or not record.candidates for record in history], self.sizes)
        self._is_possible[self._of_candidate] = True

    def normalised(self, weights: Floats) -> Floats:
        totals = np.add.reduceat(weights, self._starts)
        shares: Floats = weights / np.where(totals > 0, totals, 1)[self.election]
        return shares

    def softmax(self, scores: Floats) -> Floats:
        """An election with no ballots gets no belief, so that it teaches nothing."""
        scores = np.where(self._is_possible, scores, -np.inf)
        odds = np.exp(scores - np.maximum.reduceat(scores, self._starts)[self.election])
        return self.normalised(odds * (self._ballots.turnout > 0)[self.election])

    def expected_credit(self, belief: Floats) -> Floats:
        """For each ballot."""
        return total_by(self._ballots.part_ballot, self._ballots.part_share * belief[self.chosen], len(self._ballots))

    def accuracy(self, belief: Floats) -> float | None:
        of_candidates = belief[self._of_candidate]
        credits = [
            credit(leaders(of_candidates[start : start + len(record.candidates)].tolist()), record.truth)
            * bool(turnout)
            for record, start, turnout in zip(
                self._ballots.history, self._own_starts, self._ballots.turnout, strict=True
            )
            if record.truth is not None
        ]
        return ratio(sum(credits), len(credits))


Rescore = Callable[[Floats], Floats]
"""One round: fit the judges to the beliefs, and return each answer's log-likelihood under them."""


def _confusions(ballots: Ballots, answers: _Answers, classes: int) -> Rescore:
    from scipy.sparse import csr_array

    election, said = np.divmod(answers.chosen, classes)
    saying = ballots.voter[ballots.part_ballot] * classes + said
    shape = len(ballots.history), (len(ballots.voters) + 1) * classes
    votes = csr_array((ballots.part_share, (election, saying)), shape=shape)

    def rescore(belief: Floats) -> Floats:
        truths = belief.reshape(-1, classes)
        counts = np.asarray(votes.T @ truths).reshape(-1, classes, classes) + _SMOOTHING  # voter, vote, truth
        log_confusion = np.log(counts / counts.sum(axis=1, keepdims=True)).reshape(-1, classes)
        scores: Floats = votes @ log_confusion + np.log(truths.sum(axis=0) + _SMOOTHING)
        return scores.ravel()

    return rescore


def _one_coin(ballots: Ballots, answers: _Answers, compared: Flags) -> Rescore:
    """Each judge is right with its own probability, and otherwise picks any wrong candidate."""
    log_rivals = np.log(np.maximum(answers.sizes - 1, 1))[ballots.election]
    cast = ballots.per_voter(compared)

    def rescore(belief: Floats) -> Floats:
        right = ballots.per_voter(answers.expected_credit(belief) * compared)
        log_odds = np.log((right + 1) / (cast - right + 1))
        # A lone ballot is the only evidence that its election has, whoever cast it.
        weights = np.where(compared, log_odds[ballots.voter] + log_rivals, 1.0)
        return total_by(answers.chosen, ballots.part_share * weights[ballots.part_ballot], len(belief))

    return rescore
