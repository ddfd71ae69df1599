"""Penalised softmax regression over elections with any number of alternatives, by Newton's method."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Indices = NDArray[np.int32]

_MOST_MERGED_ROWS = 30_000
_MOST_STEPS = 30
_MOST_HALVINGS = 30
_NEGLIGIBLE_GAIN = 0.01  # in log-likelihood


class Alternatives(NamedTuple):
    """Rows of alternatives, election after election. Candidates that nothing tells apart share a row."""

    starts: Indices  # each election's first row
    truths: Indices  # each election's right row
    copies: Floats  # how many candidates each row stands for


class FeatureBatch(NamedTuple):
    """Some elections, with the features of each row."""

    rows: Alternatives
    features: "csr_array[np.float64]"


@dataclass
class Prior:
    """Independent normal priors on the parameters.

    The parameters of each of the `families` share a spread, which is only a first guess: it is re-estimated
    by empirical Bayes, so that the data say how much judges, or topics, really differ.
    """

    mean: Floats
    spread: Floats
    families: list[slice] = field(default_factory=list)


class Posterior(NamedTuple):
    """The most probable parameters, and the log of the data's likelihood under the prior (Laplace's approximation)."""

    mode: Floats
    log_evidence: float


def sparse(values: Floats, rows: Indices, columns: Indices, shape: tuple[int, int]) -> "csr_array[np.float64]":
    """A sparse matrix from its entries; those in one place are added."""
    from scipy.sparse import csr_array

    return csr_array((values, (rows, columns)), shape=shape)


def merged(batches: list[FeatureBatch]) -> list[FeatureBatch]:
    """Small batches as one, since each costs a fixed time at every step."""
    from scipy.sparse import vstack

    offsets = np.cumsum([0, *(len(batch.rows.copies) for batch in batches)], dtype=np.int32)
    if len(batches) < 2 or offsets[-1] > _MOST_MERGED_ROWS:
        return batches
    rows = Alternatives(
        np.concatenate([batch.rows.starts + offset for batch, offset in zip(batches, offsets, strict=False)]),
        np.concatenate([batch.rows.truths + offset for batch, offset in zip(batches, offsets, strict=False)]),
        np.concatenate([batch.rows.copies for batch in batches]),
    )
    return [FeatureBatch(rows, vstack([batch.features for batch in batches], format="csr"))]


def posterior(batches: Sequence[FeatureBatch], prior: Prior, basis: "csr_array[np.float64] | Floats") -> Posterior:
    """Fit the parameters, where `basis @ parameters` weighs the features. With no data, they are the prior's mean."""
    from scipy.linalg import cholesky
    from scipy.linalg.lapack import dtrtri

    parameters, variance = prior.mean.copy(), prior.spread**2

    def loss(at: Floats) -> float:
        coefficients = np.asarray(basis @ at)
        penalty = float(np.sum((at - prior.mean) ** 2 / variance)) / 2
        return penalty + sum(_predict(batch, coefficients)[0] for batch in batches)

    for _ in range(_MOST_STEPS):
        slope, curvature = _derivatives(batches, np.asarray(basis @ parameters))
        gradient = basis.T @ slope + (parameters - prior.mean) / variance
        precision = basis.T @ (basis.T @ curvature).T + np.diag(1 / variance)
        root, _ = dtrtri(cholesky(precision))  # the covariance is root @ root.T
        step = root @ (root.T @ gradient)
        is_last = gradient @ step < 2 * _NEGLIGIBLE_GAIN
        before = loss(parameters)
        for _ in range(_MOST_HALVINGS):
            if loss(parameters - step) <= before:
                parameters = parameters - step
                break
            step /= 2
        if is_last:
            break
        variance = _reestimated(prior, variance, parameters, np.sum(root**2, axis=1))
    return Posterior(parameters, float(np.sum(np.log(np.diag(root)) - np.log(variance) / 2)) - loss(parameters))


def _reestimated(prior: Prior, variance: Floats, parameters: Floats, uncertainty: Floats) -> Floats:
    """MacKay's update of each family's variance, with the first guess counted as one more member."""
    updated = variance.copy()
    for family in prior.families:
        determined = np.sum(1 - uncertainty[family] / variance[family])
        squares = np.sum((parameters - prior.mean)[family] ** 2)
        updated[family] = (squares + prior.spread[family] ** 2) / (determined + 1)
    return updated


def _predict(batch: FeatureBatch, coefficients: Floats) -> tuple[float, Floats]:
    """The negative log-likelihood, and each row's probability."""
    starts, truths, copies = batch.rows
    sizes = np.diff(starts, append=len(copies))
    scores = np.asarray(batch.features @ coefficients)
    scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
    odds = copies * np.exp(scores)
    totals = np.add.reduceat(odds, starts)
    return float(np.log(totals).sum() - scores[truths].sum()), odds / np.repeat(totals, sizes)


def _derivatives(batches: Sequence[FeatureBatch], coefficients: Floats) -> tuple[Floats, Floats]:
    """The gradient and Hessian of the negative log-likelihood."""
    from scipy.sparse import csr_array, diags_array

    gradient, hessian = np.zeros(len(coefficients)), np.zeros((len(coefficients), len(coefficients)))
    for batch in batches:
        (starts, truths, _), features = batch
        _, chances = _predict(batch, coefficients)
        rows = len(chances)
        expected = csr_array((chances, np.arange(rows), np.append(starts, rows))) @ features
        hessian += (features.T @ (diags_array(chances) @ features) - expected.T @ expected).toarray()
        chances[truths] -= 1
        gradient += np.asarray(features.T @ chances)
    return gradient, hessian
