"""Chooses what to label: the elections whose outcomes would most improve the next fit.

An outcome is worth the variance that it would take out of the fit's answers, over all the elections that are waiting.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jurybox.core.jury.block_vote import evidence
from jurybox.core.jury.fitting.design_matrix import DesignMatrix, fold_of
from jurybox.core.jury.fitting.grade_regression import GradeDesign, GradeTable, is_graded
from jurybox.core.jury.fitting.joint import MOST_JUDGES
from jurybox.core.jury.fitting.labels import fixed_labels, label_places, with_labels_declared
from jurybox.core.jury.fitting.softmax import FeatureBatch, Prior, merged, posterior, sparse
from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.record.blocks import Block, blocks
from jurybox.core.record.panel_record import PanelRecord

_MOST_CONSIDERED = 10_000  # of the unlabelled elections, and of the labelled
_MOST_IN_TURN = 200  # picks that each allow for those before; the rest of a large sample allow only for these
_COMMON_WEIGHT, _COMMON_SPREAD = 0.5, 0.5
_JUDGE_SPREAD = _BASE_SPREAD = 1.0  # wider than the fit's, so that a few lucky outcomes do not end the search
_UNANIMOUS_EVERY = 3  # while disputes are left, one pick in so many may be a unanimous vote
_TINY = 1e-9


class _Prospects(NamedTuple):
    """What the outcome of each unlabelled election could teach. Each array has a row for each such election."""

    features: Floats
    """How its answer moves with the fit's parameters, which are scaled to be independent and of unit variance."""
    noise: Floats
    """The variance of what its outcome would say about that answer."""
    importance: Floats
    """What a unit of variance in its answer costs."""
    is_unanimous: Flags
    """True where its outcome would say whether the judges are wrong together, but not whom to trust."""


def most_instructive(record: PanelRecord, size: int, seed: int, among: Flags | None = None) -> Indices:
    """Return the positions of at most `size` elections whose outcomes would most improve the next fit.

    Only elections that have a vote and no outcome, and are flagged in `among`, are taken.

    The best come first. Choices and grades take turns, in proportion to how many of each are waiting.
    """
    random = np.random.default_rng(seed % 2**64)
    has_choice, has_grade = record.turnout > 0, is_graded(record)
    is_waiting = ~record.has_outcome & (has_choice | has_grade) & (True if among is None else among)
    waiting = random.permutation(np.flatnonzero(is_waiting))[: max(_MOST_CONSIDERED, size)]
    picks, turns = [np.zeros(0, np.int64)], [np.zeros(0)]
    for is_of_kind, prospects_of in (has_choice, _choice_prospects), (has_grade & ~has_choice, _grade_prospects):
        if len(pool := waiting[is_of_kind[waiting]]):
            known = np.flatnonzero(record.has_outcome & ~record.elections.is_conflict & is_of_kind)[-_MOST_CONSIDERED:]
            design = prospects_of(record.take(np.concatenate([pool, known])))
            picks.append(pool[_pick_by_variance_cut(design, min(size, len(pool)))])
            turns.append((np.arange(len(picks[-1])) + 0.5) / len(pool))
    return np.concatenate(picks)[np.argsort(np.concatenate(turns), kind="stable")[:size]]


def _pick_by_variance_cut(design: _Prospects, size: int) -> Indices:
    """Pick `size` elections greedily: each time, the one whose outcome would cut the most variance that is left."""
    features, noise, importance, is_unanimous = design
    reach, spread = features, features @ (features.T @ (features * importance[:, None]))
    picks: list[int] = []
    while True:
        variance = np.einsum("ef,ef->e", reach, features) + noise
        gain = np.einsum("ef,ef->e", spread, reach) / variance
        if (len(picks) + 1) % _UNANIMOUS_EVERY:
            gain[is_unanimous] -= gain.max() + 1
        gain[picks] = -np.inf
        if len(picks) == min(size, _MOST_IN_TURN):
            return np.concatenate([picks, np.argsort(-gain, kind="stable")[: size - len(picks)]]).astype(np.int64)
        picks.append(best := int(gain.argmax()))
        overlap = reach @ features[best] / variance[best]
        reach, spread = reach - np.outer(overlap, reach[best]), spread - np.outer(overlap, spread[best])


def _grade_prospects(record: PanelRecord) -> _Prospects:
    """Work out what each unlabelled grade could teach. Its answer is the learned grade, and all count alike."""
    design = GradeDesign(GradeTable.of(record))
    _, covariance, noise = design.posterior()
    features = design.features[~record.has_outcome] @ np.linalg.cholesky(covariance)
    return _Prospects(features, np.full(len(features), noise), np.ones(len(features)), np.zeros(len(features), bool))


def _choice_prospects(record: PanelRecord) -> _Prospects:
    """Work out what each unlabelled choice could teach.

    Its answer is the leader's margin over the runner-up, which counts as far as its sign is in doubt.
    """
    record = with_labels_declared(record)
    pool = record.take(~record.has_outcome)
    labels = fixed_labels(pool)
    mode, root = _weights_posterior(record, labels)
    columns = len(pool.names.voters) + label_places(pool, labels)
    features, margin, noise = np.zeros((len(pool), root.shape[1])), np.zeros(len(pool)), np.ones(len(pool))
    is_unanimous = np.zeros(len(pool), bool)
    for block in blocks(pool):
        at = block.elections
        features[at], margin[at], noise[at] = _top_two_margin(block, columns, mode, root)
        is_unanimous[at] = block.shares.any(axis=1).sum(axis=1) == 1
    deviation = np.linalg.norm(features, axis=1) + _TINY
    return _Prospects(features, noise, np.exp(-np.square(margin / deviation) / 2) / deviation, is_unanimous)


def _top_two_margin(block: Block, label_columns: Indices, mode: Floats, root: Floats) -> tuple[Floats, Floats, Floats]:
    """Return, for each election of a block, the features of the leader's margin, the margin itself, and its noise.

    A lone candidate stands against an answer that nobody gave.
    """
    record, each = block.record, np.arange(len(block.elections))
    voters, said = record.seats.voter[block.seats], evidence(block)
    labels = label_columns[record.candidate_starts[block.elections, None] + np.arange(block.candidates)]
    if block.candidates == 1:
        said, labels = np.pad(said, ((0, 0), (0, 0), (0, 1))), np.column_stack([labels, np.full(len(each), -1)])
    scores = np.einsum("es,esc->ec", mode[voters], said) + mode[labels]
    first, second = np.argsort(-scores, axis=1, kind="stable").T[:2]
    backing = said[each, :, first] - said[each, :, second]
    contrast = sparse(backing.ravel(), each.repeat(voters.shape[1]), voters.ravel(), (len(each), len(mode)))
    features = contrast @ root + root[labels[each, first]] - root[labels[each, second]]
    odds = np.exp(scores - scores[each, first, None]) + _TINY
    noise = odds.sum(axis=1) * (1 + 1 / odds[each, second])
    return features, scores[each, first] - scores[each, second], noise


def _weights_posterior(record: PanelRecord, labels: Sequence[str]) -> tuple[Floats, Floats]:
    """Fit a simple jury to the outcomes so far, and return its posterior mode and a root of its covariance.

    Each has a row for each voter's weight, one for each label's base, and a last row of 0 for no label.

    The parameters are a weight common to all, an offset for each of the busiest voters, and the bases.
    """
    voters = len(record.names.voters)
    busiest = np.argsort(-record.per_voter(record.is_choice), kind="stable")[:MOST_JUDGES]
    features = np.concatenate([np.arange(voters), busiest, voters + np.arange(len(labels))])
    parameters = np.concatenate([np.zeros(voters, np.int64), 1 + np.arange(len(busiest) + len(labels))])
    basis = sparse(np.ones(len(features)), features, parameters, (voters + len(labels), parameters[-1] + 1))
    spread = np.repeat([_COMMON_SPREAD, _JUDGE_SPREAD, _BASE_SPREAD], [1, len(busiest), len(labels)])
    prior = Prior(np.append(_COMMON_WEIGHT, np.zeros(len(spread) - 1)), spread)
    found = posterior(merged([_feature_batch(matrix) for matrix in fold_of(record, labels)]), prior, basis)
    return np.append(np.asarray(basis @ found.mode), 0), np.pad(np.asarray(basis @ found.root), ((0, 1), (0, 0)))


def _feature_batch(matrix: DesignMatrix) -> FeatureBatch:
    """Return a matrix's features, with a column for each voter of the record and then one for each label."""
    voters = {voter: column for column, voter in enumerate(matrix.record.names.voters)}
    return FeatureBatch(
        matrix.rows, sparse(*matrix.cells_by(voters), (len(matrix.rows.copies), len(voters) + len(matrix.labels)))
    )
