"""Choosing what to label: the elections whose outcomes would most improve the next fit."""

from collections.abc import Sequence

import numpy as np

from jurybox.core.jury.block_vote import evidence
from jurybox.core.jury.fitting.design_matrix import DesignMatrix, fold_of
from jurybox.core.jury.fitting.grade_regression import GradeDesign, GradeTable, is_graded
from jurybox.core.jury.fitting.joint import MOST_JUDGES
from jurybox.core.jury.fitting.labels import fixed_labels, label_places, with_labels_declared
from jurybox.core.jury.fitting.softmax import FeatureBatch, Prior, merged, posterior, sparse
from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.record.blocks import blocks
from jurybox.core.record.panel_record import PanelRecord

_DRAWS = 64
_MOST_CONSIDERED = 10_000  # of the unlabelled elections, and of the labelled
_COMMON_WEIGHT, _COMMON_SPREAD, _JUDGE_SPREAD, _BASE_SPREAD = 0.5, 0.5, 0.5, 0.5


def most_instructive(record: PanelRecord, size: int, seed: int, among: Flags | None = None) -> Indices:
    """The positions of at most `size` elections that have a vote and no outcome, and are flagged in `among`.

    The best come first. Choices and grades take turns, in proportion to how many of each are waiting.
    """
    random = np.random.default_rng(seed % 2**64)
    has_choice, has_grade = record.turnout > 0, is_graded(record)
    is_waiting = ~record.has_outcome & (has_choice | has_grade) & (True if among is None else among)
    waiting = random.permutation(np.flatnonzero(is_waiting))[: max(_MOST_CONSIDERED, size)]
    picks, turns = [np.zeros(0, np.int64)], [np.zeros(0)]
    for is_of_kind, rank in (has_choice, _by_disagreement), (has_grade & ~has_choice, _by_variance):
        if len(pool := waiting[is_of_kind[waiting]]):
            known = np.flatnonzero(record.has_outcome & is_of_kind)[-_MOST_CONSIDERED:]
            picks.append(pool[rank(record.take(np.concatenate([pool, known])), min(size, len(pool)), random)])
            turns.append((np.arange(len(picks[-1])) + 0.5) / len(pool))
    return np.concatenate(picks)[np.argsort(np.concatenate(turns), kind="stable")[:size]]


def _by_disagreement(record: PanelRecord, size: int, random: np.random.Generator) -> Indices:
    """The elections on whose winner plausible weights disagree most. The unlabelled ones come first in the record.

    Elections with the very same votes teach the same thing, so each repeat counts for less.
    """
    record = with_labels_declared(record)
    labels = fixed_labels(record.take(~record.has_outcome))
    weights, bases = _plausible_weights(record, labels, random)
    pool = record.take(~record.has_outcome)
    places, doubt, pattern = label_places(pool, labels), np.zeros(len(pool)), np.zeros(len(pool))
    for block in blocks(pool):
        said, candidates = evidence(block), np.arange(block.candidates)
        own_bases = bases[:, places[pool.candidate_starts[block.elections, None] + candidates]]
        scores = np.einsum("des,esc->dec", weights[:, pool.seats.voter[block.seats]], said) + own_bases
        wins = np.mean(scores.argmax(axis=2)[..., None] == candidates, axis=0)
        doubt[block.elections], pattern[block.elections] = 1 - wins.max(axis=1), scores[0].max(axis=1).round(9)
    order = np.argsort(pattern, kind="stable")
    repeats = np.empty(len(pool))
    repeats[order] = np.arange(len(pool)) - np.searchsorted(pattern[order], pattern[order])
    return np.argsort(-(doubt + 1 / _DRAWS) / np.sqrt(1 + repeats), kind="stable")[:size]


def _plausible_weights(
    record: PanelRecord, labels: Sequence[str], random: np.random.Generator
) -> tuple[Floats, Floats]:
    """Draws of each voter's weight and each label's base, given the outcomes so far; a last base of 0 for no label.

    The parameters are a weight common to all, an offset for each of the busiest voters, and the bases.
    """
    voters = len(record.names.voters)
    busiest = np.argsort(-record.per_voter(record.is_choice), kind="stable")[:MOST_JUDGES]
    features = np.concatenate([np.arange(voters), busiest, voters + np.arange(len(labels))])
    parameters = np.concatenate([np.zeros(voters, np.int64), 1 + np.arange(len(busiest) + len(labels))])
    basis = sparse(np.ones(len(features)), features, parameters, (voters + len(labels), parameters[-1] + 1))
    spread = np.repeat([_COMMON_SPREAD, _JUDGE_SPREAD, _BASE_SPREAD], [1, len(busiest), len(labels)])
    prior = Prior(np.append(_COMMON_WEIGHT, np.zeros(len(spread) - 1)), spread)
    found = posterior(merged([_batch(matrix) for matrix in fold_of(record, labels)]), prior, basis)
    draws = np.asarray(basis @ (found.mode[:, None] + found.root @ random.standard_normal((len(spread), _DRAWS)))).T
    return draws[:, :voters], np.pad(draws[:, voters:], ((0, 0), (0, 1)))


def _batch(matrix: DesignMatrix) -> FeatureBatch:
    """A column for each voter of the record, then one for each label."""
    voters = {voter: column for column, voter in enumerate(matrix.record.names.voters)}
    return FeatureBatch(
        matrix.rows, sparse(*matrix.cells_by(voters), (len(matrix.rows.copies), len(voters) + len(matrix.labels)))
    )


def _by_variance(record: PanelRecord, size: int, _: np.random.Generator) -> Indices:
    """One at a time, the election whose outcome would most cut the variance of all the learned grades."""
    design = GradeDesign(GradeTable.of(record))
    features, (_mode, covariance, noise) = design.features[~record.has_outcome], design.posterior()
    gram, reach = features.T @ features, features @ covariance
    spread = reach @ gram
    picks: list[int] = []
    for _pick in range(size):
        variance = np.einsum("ef,ef->e", reach, features) + noise
        gain = np.einsum("ef,ef->e", spread, reach) / variance
        gain[picks] = -np.inf
        picks.append(best := int(gain.argmax()))
        overlap = reach @ features[best] / variance[best]
        reach, spread = reach - np.outer(overlap, reach[best]), spread - np.outer(overlap, spread[best])
    return np.array(picks, dtype=np.int64)
