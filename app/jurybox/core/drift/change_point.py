"""Whether, and where, one judge's series has shifted by more than the items explain."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.stats.centring import centred

SHORTEST = 30
"""The fewest ballots on either side of a change."""

_STEP = 1.06
_LEAST_EFFECT = 0.15
"""In standard deviations. A long record would otherwise find shifts too small to matter."""
_SOME_SURPRISE, _PLAIN_SURPRISE = -np.log([1e-2, 1e-6])
_FOLLOWING = 1.5
"""Judges follow a change in the items to different degrees: by up to this many times its size, one may stray."""
_LONG_WINDOW, _LONG_SINCE_BASELINE = 2_000, 300
_BASELINE_SHARE = 12
_NO_VARIANCE = 1e-10


class Series(NamedTuple):
    """One judge's elections, oldest first."""

    elections: Indices
    values: Floats
    """A column for each thing measured."""
    peers: Floats
    """Columns of the other judges' figures, which move when the items change and the judge does not."""
    foremost: Floats | None = None
    """Weights of a sum of the values that a change is likeliest to lower. It counts for as much as all the rest."""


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
    count, baseline = len(series.elections), int(series.elections.searchsorted(layout.baseline))
    splits = _splits(count, baseline)
    if not len(splits):
        return None
    stratum = layout.stratum[series.elections]
    peers = _standardised(centred(series.peers, stratum))
    values = centred(series.values, stratum)
    unexplained = values - peers @ (peers.T @ values / count)
    residuals = _standardised(unexplained)
    if not residuals.size:
        return None

    information = _information(stratum, splits)
    gap, squares = _after(residuals, splits), _after(residuals**2, splits)
    # As in Bernstein's inequality, a third of the greater side's spread keeps a few rare events from seeming a trend.
    spread = (2 + np.maximum(squares / (count - splits)[:, None], (count - squares) / splits[:, None])) / 3
    scores = gap / np.sqrt(spread * information[:, None] * _design_effect(residuals, series.elections, layout))
    foremost = None if series.foremost is None else residuals.T @ (unexplained @ series.foremost)
    evidence = _surprise(scores, foremost) + np.log(risk * _share_of_risk(information, splits == baseline))
    if evidence.max() <= 0:
        return None
    is_notable = _effect(gap, information) >= _LEAST_EFFECT + _FOLLOWING * _item_effect(
        _after(peers, splits), information
    )
    if not (is_shift := is_notable & (evidence > 0)).any():
        return None
    best = int(np.where(is_shift, (gap**2).sum(axis=1) / information, 0).argmax())
    return Change(int(splits[best]), float(evidence[best]))


def rough_shift(series: Series) -> float:
    """For a series of one column, a quick figure by which to rank it among others before `find_change`."""
    count = len(series.elections)
    if not len(splits := _splits(count, 0)):
        return 0.0
    gap = series.values[:, 0] - series.peers[:, 0]
    gap -= gap.mean()
    return float((_after(gap, splits) ** 2 / (splits * (count - splits))).max() / (gap @ gap / count + _NO_VARIANCE))


def _surprise(scores: Floats, foremost: Floats | None) -> Floats:
    """Minus the logarithm of the chance of each row of standard normal scores."""
    from scipy.special import log_ndtr

    squares, columns = (scores**2).sum(axis=1), scores.shape[1]
    if foremost is None or columns == 1 or not foremost.any():
        return _chi_squared_surprise(squares, columns)
    along = scores @ foremost / np.linalg.norm(foremost)
    both = _chi_squared_surprise(np.maximum(squares - along**2, 0), columns - 1) - log_ndtr(along)
    return _chi_squared_surprise(2 * both, 4)  # Fisher's method


def _chi_squared_surprise(squares: Floats, freedom: int) -> Floats:
    from scipy.special import chdtrc

    # Far in the tail the chance underflows, and its logarithm is about minus half the sum of squares.
    chance = chdtrc(freedom, squares)
    return np.where(chance > 0, -np.log(np.where(chance > 0, chance, 1)), squares / 2)


def _share_of_risk(information: Floats, is_baseline: Flags) -> Floats:
    """Short windows come and go far more often than long ones, and so get less each. The baseline ends only once."""
    anywhere = np.minimum(information / _LONG_WINDOW, 1) ** 1.5
    return np.where(is_baseline, _BASELINE_SHARE * np.minimum(information / _LONG_SINCE_BASELINE, 1) ** 2, anywhere)


def _effect(gap: Floats, information: Floats) -> Floats:
    """The size of a shift in standard deviations, less what noise adds on average."""
    return np.asarray(np.sqrt(np.maximum((gap**2).sum(axis=1) - gap.shape[1] * information, 0)) / information)


def _item_effect(gap: Floats, information: Floats) -> Floats:
    """The size of the peers' shift, or 0 where they have plainly shifted nowhere and this may be noise."""
    squares = (gap**2).sum(axis=1)
    surprise = _chi_squared_surprise(squares / information, max(gap.shape[1], 1))
    if surprise.max() > _PLAIN_SURPRISE:
        return np.asarray(np.sqrt(squares) / information)
    return np.asarray((surprise > _SOME_SURPRISE) * _effect(gap, information))


@lru_cache(256)
def _splits(count: int, baseline: int) -> Indices:
    """Where a change may have begun: closely spaced near either end, and at the end of the baseline."""
    lengths = (SHORTEST * _STEP ** np.arange(np.log(max(count / SHORTEST, 1)) / np.log(_STEP))).astype(np.int64)
    splits = np.unique(np.concatenate([lengths, count - lengths, [baseline]]))
    return splits[(splits >= max(baseline, SHORTEST)) & (splits <= count - SHORTEST)]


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
