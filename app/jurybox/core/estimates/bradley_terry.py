"""Fits Bradley-Terry strengths by Newton's method, with a covariance that takes groups as the independent units."""

from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices, total_by
from jurybox.core.stats.sampling import Design

_MOST_ROUNDS = 200
_SETTLED = 1e-9
_LONGEST_STEP = 2.0
_MOST_LEVERAGE = 0.75


class Strengths(NamedTuple):
    """The systems' fitted strengths, in log-odds with a mean of 0 in each league, and their covariance."""

    values: Floats
    covariance: Floats
    league: Indices
    """Each system's league. Systems are in one league where a chain of battles joins them."""
    unbeaten: Flags
    """Flags on the systems that, alone or as a set, never lost to the rest of their league."""
    winless: Flags
    """Flags on the systems that, alone or as a set, never beat the rest of their league."""


def fit_strengths(first: Indices, second: Indices, score: Floats, design: Design, systems: int) -> Strengths:
    """Fit Bradley-Terry strengths to battles by maximum likelihood, where P(a beats b) = 1 / (1 + exp(b − a)).

    In a league where the maximum is not finite, each system gets one imagined draw.
    """
    from scipy.sparse.csgraph import connected_components
    from scipy.special import expit

    def by_pair(values: Floats) -> Floats:
        """Sum a value of each battle into a table of first systems against second ones."""
        return total_by(first * systems + second, values, systems**2).reshape(systems, systems)

    weight = design.weights / design.weights.mean()
    wins = by_pair(weight * score) + by_pair(weight * (1 - score)).T
    met = wins + wins.T > 0
    _, league = connected_components(met)
    _, tier = connected_components(wins > 0, connection="strong")
    is_lopsided = (wins > 0) & (tier[:, None] != tier)
    has_won, has_lost = (np.isin(tier, tier[is_lopsided.any(axis=axis)]) for axis in (1, 0))
    spread = met / met.sum(axis=1, keepdims=True)
    imagined = (spread + spread.T) / 2
    wins += imagined / 2 * np.isin(league, league[has_won])

    centring = (league[:, None] == league) / np.bincount(league)[league]
    values, games = np.zeros(systems), wins + wins.T
    for _ in range(_MOST_ROUNDS):
        chance = expit(values[:, None] - values)
        information = _laplacian(games * chance * chance.T) + centring
        step = np.linalg.solve(information, (wins - games * chance).sum(axis=1))
        values += step / max(np.abs(step).max() / _LONGEST_STEP, 1)
        if np.abs(step).max() < _SETTLED:
            break

    inverse, expected = np.linalg.inv(information) - centring, chance[first, second]
    leverage = (
        weight
        * expected
        * (1 - expected)
        * (inverse[first, first] + inverse[second, second] - 2 * inverse[first, second])
    )
    residual = weight * (score - expected) / np.sqrt(1 - np.minimum(leverage, _MOST_LEVERAGE))
    # The variance of one even battle keeps a short run of like results from passing for certainty.
    variance = _covariance_of_wins(first, second, residual, design.units, systems) + _laplacian(imagined / 4)
    return Strengths(values, inverse @ variance @ inverse, league, has_won & ~has_lost, has_lost & ~has_won)


def _covariance_of_wins(
    first: Indices, second: Indices, residual: Floats, groups: Indices | None, systems: int
) -> Floats:
    """Estimate the covariance of the systems' wins, from each group's total of the battles' residuals."""
    from scipy.sparse import coo_array

    unit = np.arange(len(first)) if groups is None else np.unique(groups, return_inverse=True)[1]
    units = int(unit.max()) + 1
    if units == 1 and len(first) > 1:  # A lone group's residuals sum to nothing, which would pass for certainty.
        return _covariance_of_wins(first, second, residual, None, systems)
    places = np.tile(unit, 2), np.concatenate([first, second])
    errors = coo_array((np.concatenate([residual, -residual]), places), shape=(units, systems)).tocsr()
    return np.asarray((errors.T @ errors).toarray() * units / max(units - 1, 1))


def _laplacian(links: Floats) -> Floats:
    """Return a graph's Laplacian from its links' weights: each node's total on the diagonal, less the links."""
    return np.asarray(np.diag(links.sum(axis=1)) - links)
