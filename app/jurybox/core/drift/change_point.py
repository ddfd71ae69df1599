"""Tests whether one judge's series of figures has shifted by more than the items explain, and finds where."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.stats.centring import centred

FEWEST_BALLOTS = 30
"""A change needs at least this many of the judge's ballots on either side."""

_STEP = 1.06
_LEAST_EFFECT = 0.15
"""The smallest shift that is reported, in standard deviations. A long record would otherwise find trivial ones."""
_SOME_SURPRISE, _PLAIN_SURPRISE = -np.log([1e-2, 1e-6])
_FOLLOWING = 1.5
"""Judges follow a change in the items to different degrees. A judge's shift is put down to the items if it is within
this many times the shift of its peers.
"""
_LONG_WINDOW, _LONG_SINCE_BASELINE = 2_000, 300
_BASELINE_SHARE = 12
_NO_VARIANCE = 1e-10


class JudgeSeries(NamedTuple):
    """The figures of one judge in each of its elections, oldest first, beside those of the other judges (its peers)."""

    elections: Indices
    """The positions of the judge's elections in the record."""
    values: Floats
    """The judge's own figures, with a row for each election and a column for each thing measured."""
    peers: Floats
    """Columns of the other judges' figures, which move when the items change and the judge does not."""
    likeliest_direction: Floats | None = None
    """The weights of the sum of `values` that a change is likeliest to lower. The test gives a shift in that direction
    as much weight as shifts in all other directions together.
    """


class ElectionLayout(NamedTuple):
    """Says which of a record's elections may be compared, which are not independent, and which form the baseline."""

    stratum: Indices
    """Each election's stratum. An election is compared only with those of its own stratum."""
    unit: Indices | None
    """Each election's group of dependent elections, or None if the record has no groups."""
    baseline: int
    """The number of elections at the start of the record among which no change is sought."""


class ChangePoint(NamedTuple):
    """The place at which a series shifts, and the strength of the evidence for that."""

    at: int
    """The position in the series of the first election after the shift."""
    evidence: float
    """The natural logarithm of the allowed risk divided by the p-value. Above 0, the shift is significant."""


def find_change(series: JudgeSeries, layout: ElectionLayout, risk: float) -> ChangePoint | None:
    """Return the split of the series with the largest significant shift, or None if no split has one.

    The judge's values are regressed on its peers' figures within strata. Each split is then a two-sample test on the
    residuals, so it allows for the baseline's own error. `risk` scales the chance of a false alarm that is accepted.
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
    gap, squares = _sums_after(residuals, splits), _sums_after(residuals**2, splits)
    # As in Bernstein's inequality, a third of the greater side's spread keeps a few rare events from seeming a trend.
    spread = (2 + np.maximum(squares / (count - splits)[:, None], (count - squares) / splits[:, None])) / 3
    scores = gap / np.sqrt(spread * information[:, None] * _design_effect(residuals, series.elections, layout))
    likeliest_direction = (
        None if series.likeliest_direction is None else residuals.T @ (unexplained @ series.likeliest_direction)
    )
    evidence = _surprise(scores, likeliest_direction) + np.log(risk * _share_of_risk(information, splits == baseline))
    if evidence.max() <= 0:
        return None
    is_notable = _effect(gap, information) >= _LEAST_EFFECT + _FOLLOWING * _item_effect(
        _sums_after(peers, splits), information
    )
    if not (is_shift := is_notable & (evidence > 0)).any():
        return None
    best = int(np.where(is_shift, (gap**2).sum(axis=1) / information, 0).argmax())
    return ChangePoint(int(splits[best]), float(evidence[best]))


def rough_shift(series: JudgeSeries) -> float:
    """Return a quick measure of how far a one-column series shifts against its peers, to rank it before `find_change`.

    It is the largest squared CUSUM statistic of the difference between the judge's figure and its peers'.
    """
    count = len(series.elections)
    if not len(splits := _splits(count, 0)):
        return 0.0
    gap = series.values[:, 0] - series.peers[:, 0]
    gap -= gap.mean()
    return float(
        (_sums_after(gap, splits) ** 2 / (splits * (count - splits))).max() / (gap @ gap / count + _NO_VARIANCE)
    )


def _surprise(scores: Floats, likeliest_direction: Floats | None) -> Floats:
    """Return minus the logarithm of the p-value of each row of standard normal scores.

    This is a chi-squared test. Given a `likeliest_direction`, Fisher's method combines a one-sided test along that
    direction with a chi-squared test of the other directions.
    """
    from scipy.special import log_ndtr

    squares, columns = (scores**2).sum(axis=1), scores.shape[1]
    if likeliest_direction is None or columns == 1 or not likeliest_direction.any():
        return _chi_squared_surprise(squares, columns)
    along = scores @ likeliest_direction / np.linalg.norm(likeliest_direction)
    both = _chi_squared_surprise(np.maximum(squares - along**2, 0), columns - 1) - log_ndtr(along)
    return _chi_squared_surprise(2 * both, 4)  # Fisher's method


def _chi_squared_surprise(squares: Floats, freedom: int) -> Floats:
    """Return minus the logarithm of the chi-squared tail probability of each sum of squares."""
    from scipy.special import chdtrc

    # Far in the tail the chance underflows, and its logarithm is about minus half the sum of squares.
    chance = chdtrc(freedom, squares)
    return np.where(chance > 0, -np.log(np.where(chance > 0, chance, 1)), squares / 2)


def _share_of_risk(information: Floats, is_baseline: Flags) -> Floats:
    """Return the factor by which each split's allowed risk of a false alarm is scaled.

    Short windows come and go far more often than long ones, so each gets less. The split at the end of the baseline
    gets more, since the baseline ends only once.
    """
    anywhere = np.minimum(information / _LONG_WINDOW, 1) ** 1.5
    return np.where(is_baseline, _BASELINE_SHARE * np.minimum(information / _LONG_SINCE_BASELINE, 1) ** 2, anywhere)


def _effect(gap: Floats, information: Floats) -> Floats:
    """Return the size of the shift at each split in standard deviations, less what noise adds on average."""
    return np.asarray(np.sqrt(np.maximum((gap**2).sum(axis=1) - gap.shape[1] * information, 0)) / information)


def _item_effect(gap: Floats, information: Floats) -> Floats:
    """Return the size of the peers' shift at each split, which shows how far the items have changed.

    Unless the peers have plainly shifted somewhere, noise is subtracted, and a shift that may be chance counts as 0.
    """
    squares = (gap**2).sum(axis=1)
    surprise = _chi_squared_surprise(squares / information, max(gap.shape[1], 1))
    if surprise.max() > _PLAIN_SURPRISE:
        return np.asarray(np.sqrt(squares) / information)
    return np.asarray((surprise > _SOME_SURPRISE) * _effect(gap, information))


@lru_cache(256)
def _splits(count: int, baseline: int) -> Indices:
    """Return the positions at which to test for a change: closely spaced near either end, and at the baseline's end."""
    steps = np.arange(np.log(max(count / FEWEST_BALLOTS, 1)) / np.log(_STEP))
    lengths = (FEWEST_BALLOTS * _STEP**steps).astype(np.int64)
    splits = np.unique(np.concatenate([lengths, count - lengths, [baseline]]))
    return splits[(splits >= max(baseline, FEWEST_BALLOTS)) & (splits <= count - FEWEST_BALLOTS)]


def _standardised(values: Floats) -> Floats:
    """Turn centred columns into uncorrelated ones of unit variance, and drop the directions that never vary."""
    variances, axes = np.linalg.eigh(values.T @ values / len(values))
    varies = variances > _NO_VARIANCE
    return np.asarray(values @ (axes[:, varies] / np.sqrt(variances[varies])))


def _sums_after(values: Floats, splits: Indices) -> Floats:
    """Return, for each split, the sum of the values from that split to the end."""
    return np.asarray(np.add.reduceat(values, splits)[::-1].cumsum(axis=0)[::-1])


def _information(stratum: Indices, splits: Indices) -> Floats:
    """Return each split's effective sample size: elections before × after ÷ all, summed over the strata.

    A stratum that lies wholly on one side of a split adds nothing.
    """
    strata = int(stratum.max()) + 1
    span = np.repeat(np.arange(len(splits) + 1), np.diff(splits, prepend=0, append=len(stratum)))
    before = np.bincount(span * strata + stratum, minlength=(len(splits) + 1) * strata).reshape(-1, strata).cumsum(0)
    shared = before[:-1] * (before[-1] - before[:-1]) / np.maximum(before[-1], 1)
    return np.asarray(np.maximum(shared.sum(axis=1), 1))


def _design_effect(residuals: Floats, elections: Indices, layout: ElectionLayout) -> float:
    """Return the factor, at least 1, by which dependence among a group's elections inflates the residuals' variance."""
    if layout.unit is None:
        return 1.0
    together = sum(float(np.square(np.bincount(layout.unit[elections], column)).sum()) for column in residuals.T)
    return max(together / residuals.size, 1.0)
