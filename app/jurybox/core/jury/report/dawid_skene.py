"""Judges' accuracies estimated from their agreement alone (Dawid and Skene, 1979), by expectation maximisation.

It assumes that judges err independently and mostly beat chance. Models that err together are flattered by it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from jurybox.core.jury.report.ballots import Ballots
from jurybox.core.record.arrays import Flags, Floats, Indices, starts_of, total_by
from jurybox.core.record.blocks import Block, blocks
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.credit import credit_in, leading
from jurybox.core.stats.intervals import ratio

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array

_MOST_ROUNDS = 100
_SETTLED = 1e-4
_SMOOTHING = 0.01
_MOST_CONFUSIONS = 2_000_000


class InferredAccuracy(NamedTuple):
    """The accuracies that the judges' agreement alone suggests."""

    by_voter: list[float | None]
    """Each voter's estimated accuracy, or None for one who never had another ballot to be compared with."""
    accuracy: float | None
    """The accuracy of the inferred answers, against the outcomes."""


@dataclass(slots=True)
class _Beliefs:
    """The chance of each answer in some elections. Answers lie along the first axis, which is the quick one to sum."""

    chances: Floats
    is_impossible: Flags | None = None

    def update(self, log_likelihood: Floats) -> float:
        """Set the chances from each answer's log-likelihood, and return the largest change."""
        if self.is_impossible is not None:
            log_likelihood[self.is_impossible] = -np.inf
        log_likelihood -= log_likelihood.max(axis=0)
        odds = np.exp(log_likelihood, out=log_likelihood)
        odds *= 1 / odds.sum(axis=0)
        before, self.chances = self.chances, odds
        before -= odds
        return float(max(before.max(), -before.min()))


def dawid_skene(ballots: Ballots) -> InferredAccuracy:
    """Estimate each judge's accuracy, and each election's answer, from the votes alone.

    Each judge has a confusion matrix where elections share a few labels, and otherwise one accuracy.
    """
    record, classes, voters = ballots.record, ballots.classes, len(ballots.record.names.voters)
    compared = record.per_voter(record.is_choice & (record.turnout > 1)[record.seat_election])
    if not compared.any():
        return InferredAccuracy([None] * voters, None)
    if classes is not None and voters * len(classes) ** 2 <= _MOST_CONFUSIONS:
        beliefs = _beliefs_by_confusions(record, classes)
    else:
        beliefs = _beliefs_by_one_coin(record, compared)
    expected, earned = np.zeros(voters), np.zeros(len(record))
    for block, belief in zip(blocks(record), beliefs, strict=True):
        credit = np.einsum("esc,ec->es", block.shares, belief) * (record.turnout[block.elections, None] > 1)
        np.add.at(expected, record.seats.voter[block.seats].ravel(), credit.ravel())
        earned[block.elections] = credit_in(block, leading(belief))
    accuracy = ballots.design[ballots.is_scored].mean(earned[ballots.is_scored])
    return InferredAccuracy(list(map(ratio, expected, compared)), accuracy)


def _iterate_until_settled(one_round: Callable[[], float]) -> None:
    """Run rounds until one returns a negligible change, or the limit on rounds is reached."""
    for _ in range(_MOST_ROUNDS):
        if one_round() < _SETTLED:
            break


def _beliefs_by_confusions(record: PanelRecord, classes: Indices) -> Iterator[Floats]:
    """Yield each block's chances that its candidates are right, in a model with a confusion matrix for each judge."""
    size, class_of = len(classes), partial(_classes_of, classes)
    parts = [_class_votes(block, class_of(block), size) for block in blocks(record)]

    def one_round() -> float:
        """Re-estimate the confusion matrices and then the beliefs, and return the largest change of a belief."""
        counts: Floats = (
            reduce(np.add, (np.asarray(said @ beliefs.chances.T) for _, said, beliefs in parts)) + _SMOOTHING
        )
        counts = counts.reshape(-1, size, size)  # voter, vote, truth
        log_confusion = np.log(counts / counts.sum(axis=1, keepdims=True)).reshape(-1, size)
        log_prior = np.log(sum(beliefs.chances.sum(axis=1, keepdims=True) for *_, beliefs in parts) + _SMOOTHING)
        return max(
            beliefs.update(np.add((votes @ log_confusion).T, log_prior, order="C")) for votes, _, beliefs in parts
        )

    _iterate_until_settled(one_round)
    for block, (*_, beliefs) in zip(blocks(record), parts, strict=True):
        yield np.take_along_axis(beliefs.chances.T, class_of(block), 1)


def _classes_of(classes: Indices, block: Block) -> Indices:
    """Return the position among the classes of each candidate of a block. Axes are election, then candidate."""
    slots = block.record.candidate_starts[block.elections, None] + np.arange(block.candidates)
    return np.searchsorted(classes, block.record.candidate_names[slots])


def _class_votes(
    block: Block, class_of: Indices, size: int
) -> "tuple[csr_array[np.float64], csc_array[np.float64], _Beliefs]":
    """Return a block's votes as a sparse matrix, its transpose, and first beliefs, which are the shares of the vote.

    The matrix has a row for each election, and a column for each judge and class that it could say.
    """
    from scipy.sparse import csr_array

    election, seat, candidate = where = np.nonzero(block.shares)
    saying = block.record.seats.voter[block.seats[election, seat]] * size + class_of[election, candidate]
    shape = len(block.elections), len(block.record.names.voters) * size
    starts = starts_of(np.bincount(election, minlength=len(block.elections)))
    votes = csr_array((block.shares[where], saying.astype(np.int32), starts.astype(np.int32)), shape=shape)
    own = class_of, np.arange(len(block.elections))[:, None]
    chances, is_impossible = np.zeros((size, len(block.elections))), np.tile(~block.open_ended, (size, 1))
    chances[own], is_impossible[own] = block.totals, False
    return votes, votes.T, _Beliefs(chances / chances.sum(axis=0), is_impossible if is_impossible.any() else None)


def _beliefs_by_one_coin(record: PanelRecord, compared: Floats) -> Iterator[Floats]:
    """Yield each block's chances that its candidates are right, in a model with one accuracy for each judge.

    A judge is right with its own probability, and otherwise picks any wrong candidate.
    """
    parts = [_CoinVotes.of(block) for block in blocks(record)]

    def one_round() -> float:
        """Re-estimate the judges' accuracies and then the beliefs, and return the largest change of a belief."""
        right = sum(part.expected_credit(len(compared)) for part in parts)
        log_odds = np.log((right + 1) / (compared - right + 1))
        return max(part.beliefs.update(part.log_likelihood(log_odds)) for part in parts)

    _iterate_until_settled(one_round)
    return (part.beliefs.chances.T for part in parts)


class _CoinVotes(NamedTuple):
    """A block's choices, one entry for each share of one. `answer` is a position in the flattened beliefs."""

    beliefs: _Beliefs
    answer: Indices
    voter: Indices
    share: Floats
    is_compared: Flags

    @classmethod
    def of(cls, block: Block) -> "_CoinVotes":
        """Collect a block's choices, with the shares of the vote as first beliefs."""
        election, seat, candidate = where = np.nonzero(block.shares)
        totals, record = block.totals.T.copy(), block.record
        return cls(
            _Beliefs(totals / totals.sum(axis=0)),
            (candidate * len(block.elections) + election).astype(np.int32),
            record.seats.voter[block.seats[election, seat]],
            block.shares[where],
            record.turnout[block.elections[election]] > 1,
        )

    def expected_credit(self, voters: int) -> Floats:
        """Return how many of its compared ballots each voter is expected to have right, by the present beliefs."""
        return total_by(self.voter, self.share * self.beliefs.chances.ravel()[self.answer] * self.is_compared, voters)

    def log_likelihood(self, log_odds: Floats) -> Floats:
        """Return the log-likelihood of each answer, given the log-odds of each voter's accuracy."""
        chances = self.beliefs.chances
        # A lone ballot is the only evidence that its election has, whoever cast it.
        weights = np.where(self.is_compared, log_odds[self.voter] + np.log(max(len(chances) - 1, 1)), 1.0)
        return total_by(self.answer, self.share * weights, chances.size).reshape(chances.shape)
