"""Whether, and where, one judge's series has shifted by more than the items explain."""

from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Floats, Indices, total_by

SHORTEST = 30
"""The fewest ballots on either side of a change."""

_STEP = 1.06
_LEAST_EFFECT = 0.15
"""In standard deviations. A long record would otherwise find shifts too small to matter."""
_FOLLOWING = 0.5
"""Judges follow a change in the items to different degrees: by up to this share of it, one may stray from the rest."""
_LONG_WINDOW = 2_000
_NO_VARIANCE = 1e-10


class Series(NamedTuple):
    """One judge's elections, oldest first."""

    elections: Indices
    values: Floats
    """A column for each thing measured."""
    peers: Floats
    """The like figure of the other judges, which moves when the items change and the judge does not."""


class Layout(NamedTuple):
    """Of every election."""

    stratum: Indices
    """Elections are compared only with those of their own stratum."""
    unit: Indices | None
    baseline: int
    """No change is sought among this many first elections."""


class Change(NamedTuple):
    at: int
    """The position in the series from which it differs."""
    evidence: float
    """How many times e it is rarer, by chance, than the risk allows."""


def find_change(series: Series, layout: Layout, risk: float) -> Change | None:
    """The split of the series with the strongest evidence of a shift, if any has enough.

    Each is a stratified two-sample test on what the peers leave unexplained, so it allows for the baseline's own error.
    """
    from scipy.special import chdtrc

    count = len(series.elections)
    splits = _splits(count, int(series.elections.searchsorted(layout.baseline)))
    if not len(splits):
        return None
    stratum = layout.stratum[series.elections]
    peers = _standardised(_centred(series.peers[:, None], stratum))
    values = _centred(series.values, stratum)
    residuals = _standardised(values - peers @ (peers.T @ values) / count)
    if not residuals.size:
        return None

    information = _information(stratum, splits)
    gap, squares = _after(residuals, splits), _after(residuals**2, splits)
    # Each side's own spread, where that is the greater, keeps a few rare events from passing for a trend.
    spread = np.maximum(squares / (count - splits)[:, None], (count - squares) / splits[:, None])
    score = (gap**2 / spread).sum(axis=1) / information / _design_effect(residuals, series.elections, layout)
    effect = np.linalg.norm(gap, axis=1) / information
    is_notable = effect >= _LEAST_EFFECT + _FOLLOWING * np.linalg.norm(_after(peers, splits), axis=1) / information
    # Short windows come and go far more often than long ones, and so get less of the risk each.
    allowed = risk * np.minimum(information / _LONG_WINDOW, 1) ** 1.5
    chance = chdtrc(residuals.shape[1], score)
    if not (is_shift := is_notable & (chance < allowed)).any():
        return None
    best = int(np.where(is_shift, (gap**2).sum(axis=1) / information, 0).argmax())
    # Far in the tail the chance underflows, and its logarithm is about minus half the score.
    surprise = -np.log(chance[best]) if chance[best] else score[best] / 2
    return Change(int(splits[best]), float(surprise + np.log(allowed[best])))


def _splits(count: int, baseline: int) -> Indices:
    """Where a change may have begun: closely spaced near either end, and at the end of the baseline."""
    lengths = (SHORTEST * _STEP ** np.arange(np.log(max(count / SHORTEST, 1)) / np.log(_STEP))).astype(np.int64)
    splits = np.unique(np.concatenate([lengths, count - lengths, [baseline]]))
    return splits[(splits >= max(baseline, SHORTEST)) & (splits <= count - SHORTEST)]


def _centred(values: Floats, stratum: Indices) -> Floats:
    sizes = np.maximum(np.bincount(stratum), 1)
    means = np.column_stack([total_by(stratum, column, len(sizes)) / sizes for column in values.T])
    return np.asarray(values - means[stratum])


def _standardised(values: Floats) -> Floats:
    """Uncorrelated columns of unit variance. Those that never vary are dropped."""
    variances, axes = np.linalg.eigh(values.T @ values / len(values))
    varies = variances > _NO_VARIANCE
    return np.asarray(values @ (axes[:, varies] / np.sqrt(variances[varies])))


def _after(values: Floats, splits: Indices) -> Floats:
    """The sum from each split to the end."""
    return np.asarray(np.add.reduceat(values, splits)[::-1].cumsum(axis=0)[::-1])


def _information(stratum: Indices, splits: Indices) -> Floats:
    """Before × after ÷ all, summed over the strata. One that lies wholly on one side of a split adds nothing."""
    strata = int(stratum.max()) + 1
    span = np.repeat(np.arange(len(splits) + 1), np.diff(splits, prepend=0, append=len(stratum)))
    before = np.bincount(span * strata + stratum, minlength=(len(splits) + 1) * strata).reshape(-1, strata).cumsum(0)
    shared = before[:-1] * (before[-1] - before[:-1]) / np.maximum(before[-1], 1)
    return np.asarray(np.maximum(shared.sum(axis=1), 1))


def _design_effect(residuals: Floats, elections: Indices, layout: Layout) -> float:
    """By how much the elections of a group moving together inflates a variance."""
    if layout.unit is None:
        return 1.0
    together = sum(float(np.square(np.bincount(layout.unit[elections], column)).sum()) for column in residuals.T)
    return max(together / residuals.size, 1.0)
