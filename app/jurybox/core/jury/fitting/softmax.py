"""Penalised softmax regression over elections with any number of alternatives, by Newton's method."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices, starts_of, total_by
from jurybox.core.record.observation import ELSEWHERE

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_MERGED_ROWS = 30_000
_MOST_DENSE_FEATURES = 32
_LEAST_DENSITY, _DENSE_ROWS = 0.05, 2_000
_SAFE_EXPONENT = 300
_MOST_STEPS = 30
_MOST_HALVINGS = 30
_NEGLIGIBLE_GAIN = 0.01  # in log-likelihood
_FEW_BATCHES, _FEW_ROWS = 2, 10_000
_SMALL_MOVE = 0.03  # as a share of the loss


class Alternatives(NamedTuple):
    """Rows of alternatives, election after election. Candidates that nothing tells apart share a row."""

    starts: Indices  # each election's first row
    truths: Indices  # each election's right row
    copies: Floats  # how many candidates each row stands for


def alternatives(own: Flags, alike: Indices, has_elsewhere: Flags, truth: Indices) -> tuple[Alternatives, Indices]:
    """Lay out elections as rows: one for each candidate flagged in `own`, one for the `alike` others, and one for
    elsewhere.

    Also return each election's row numbers: a column for each candidate, then those two. The last is `ELSEWHERE`.
    """
    copies = np.column_stack([own, alike, has_elsewhere])
    row_of = (np.cumsum(copies > 0) - 1).reshape(copies.shape)
    elections = np.arange(len(truth))
    right = np.where((truth == ELSEWHERE) | own[elections, truth], truth, own.shape[1])
    starts = starts_of(np.count_nonzero(copies, axis=1))[:-1]
    return Alternatives(starts, row_of[elections, right], copies[copies > 0].astype(np.float64)), row_of


def end_to_end(parts: Sequence[Alternatives]) -> Alternatives:
    """Join several sets of rows into one."""
    offsets = starts_of(np.array([len(part.copies) for part in parts]))
    return Alternatives(
        np.concatenate([part.starts + offset for part, offset in zip(parts, offsets, strict=False)]),
        np.concatenate([part.truths + offset for part, offset in zip(parts, offsets, strict=False)]),
        np.concatenate([part.copies for part in parts]),
    )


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
    root: Floats  # the covariance is root @ root.T


def sparse(values: Floats, rows: Indices, columns: Indices, shape: tuple[int, int]) -> "csr_array[np.float64]":
    """Build a sparse matrix from its entries. Entries in the same place are added."""
    from scipy.sparse import csr_array

    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def merged(batches: list[FeatureBatch]) -> list[FeatureBatch]:
    """Join small batches into larger ones, since each batch costs a fixed time at every step."""
    from scipy.sparse import vstack

    runs: list[list[FeatureBatch]] = []
    room = 0
    for batch in batches:
        if _rows_in(batch) > room:
            runs.append([])
            room = _MOST_MERGED_ROWS
        runs[-1].append(batch)
        room -= _rows_in(batch)
    return [
        FeatureBatch(end_to_end([each.rows for each in run]), vstack([each.features for each in run], format="csr"))
        if len(run) > 1
        else run[0]
        for run in runs
    ]


def posterior(batches: Sequence[FeatureBatch], prior: Prior, basis: "csr_array[np.float64] | Floats") -> Posterior:
    """Fit the parameters, where `basis @ parameters` weighs the features. With no data, they are the prior's mean.

    The Hessian is most of the work. So a long history starts from the fit to one batch, and keeps a Hessian until
    the fit has moved.
    """
    from scipy.linalg import cholesky
    from scipy.linalg.lapack import dtrtri

    parameters, variance = prior.mean.copy(), prior.spread**2
    if len(batches) > _FEW_BATCHES:
        parameters = posterior([max(batches, key=_rows_in)], prior, basis).mode
    is_long = sum(map(_rows_in, batches)) > _FEW_ROWS

    def penalty(at: Floats) -> float:
        """Return the negative log of the prior's density at some parameters, less its constant."""
        return float(np.sum((at - prior.mean) ** 2 / variance)) / 2

    likelihoods = [_Likelihood(batch) for batch in batches]
    here, loss_at_hessian = _Evaluation(likelihoods, np.asarray(basis @ parameters)), np.inf
    for _ in range(_MOST_STEPS):
        if not is_long or abs(loss_at_hessian - here.loss) > _SMALL_MOVE * here.loss:
            curvature, loss_at_hessian = basis.T @ (basis.T @ here.hessian()).T, here.loss
        gradient = basis.T @ here.gradient() + (parameters - prior.mean) / variance
        root, _ = dtrtri(cholesky(curvature + np.diag(1 / variance)))
        step = root @ (root.T @ gradient)
        is_last = gradient @ step < 2 * _NEGLIGIBLE_GAIN
        for _ in range(_MOST_HALVINGS):
            there = _Evaluation(likelihoods, np.asarray(basis @ (parameters - step)))
            if there.loss + penalty(parameters - step) <= here.loss + penalty(parameters):
                parameters, here = parameters - step, there
                break
            step /= 2
        if is_last:
            break
        variance = _reestimate_variances(prior, variance, parameters, np.sum(root**2, axis=1))
    log_volume = float(np.sum(np.log(np.diag(root)) - np.log(variance) / 2))
    return Posterior(parameters, log_volume - here.loss - penalty(parameters), root)


def _rows_in(batch: FeatureBatch) -> int:
    """Count the rows of a batch."""
    return len(batch.rows.copies)


def _reestimate_variances(prior: Prior, variance: Floats, parameters: Floats, uncertainty: Floats) -> Floats:
    """Return the priors' variances after MacKay's update of each family, with the first guess counted as one more
    member.
    """
    updated = variance.copy()
    for family in prior.families:
        determined = np.sum(1 - uncertainty[family] / variance[family])
        squares = np.sum((parameters - prior.mean)[family] ** 2)
        updated[family] = (squares + prior.spread[family] ** 2) / (determined + 1)
    return updated


class _Likelihood:
    """The likelihood of one batch, which keeps what every step of the solver would otherwise work out again."""

    def __init__(self, batch: FeatureBatch) -> None:
        self._rows, features = batch
        self._bounds = np.append(self._rows.starts, len(self._rows.copies)).astype(np.int32)
        self._election = np.repeat(np.arange(len(self._rows.starts)), np.diff(self._bounds))
        self._dense = features.toarray() if features.shape[1] <= _MOST_DENSE_FEATURES else None
        self._features, self._transposed = features, features.T.tocsr()

    def predict(self, coefficients: Floats) -> tuple[float, Floats]:
        """Return the batch's negative log-likelihood at some coefficients, and each row's probability."""
        starts, truths, copies = self._rows
        scores = np.asarray(self._features @ coefficients)
        if np.abs(scores).max() > _SAFE_EXPONENT:
            scores -= np.maximum.reduceat(scores, starts)[self._election]
        odds = copies * np.exp(scores)
        totals = total_by(self._election, odds, len(starts))
        return float(np.log(totals).sum() - scores[truths].sum()), odds / totals[self._election]

    def gradient(self, chances: Floats) -> Floats:
        """Return the gradient of the negative log-likelihood, from each row's probability."""
        residuals = chances.copy()
        residuals[self._rows.truths] -= 1
        return np.asarray(self._transposed @ residuals)

    def hessian(self, chances: Floats) -> Floats:
        """Return the Hessian of the negative log-likelihood, from each row's probability."""
        from scipy.sparse import csr_array

        mean_of = csr_array((chances, np.arange(len(chances), dtype=np.int32), self._bounds))
        if self._dense is not None:
            means = mean_of @ self._dense
            return np.asarray((self._dense.T * chances) @ self._dense - means.T @ means)
        own = self._features
        weighted = own.data * np.repeat(np.sqrt(chances), np.diff(own.indptr))
        return _gram(csr_array((weighted, own.indices, own.indptr), shape=own.shape)) - _gram(mean_of @ own)


def _gram(matrix: "csr_array[np.float64]") -> Floats:
    """Return `matrix.T @ matrix`. Unless nearly every entry is zero, that is far quicker on dense runs of its rows."""
    rows, columns = matrix.shape
    if matrix.nnz < _LEAST_DENSITY * rows * columns:
        return np.asarray((matrix.T.tocsr() @ matrix).toarray())
    runs = (matrix[start : start + _DENSE_ROWS].toarray() for start in range(0, rows, _DENSE_ROWS))
    return sum((run.T @ run for run in runs), np.zeros((columns, columns)))


class _Evaluation:
    """The loss of all the batches at one set of coefficients, with its derivatives on demand."""

    def __init__(self, likelihoods: Sequence[_Likelihood], coefficients: Floats) -> None:
        self._size = len(coefficients)
        self._predicted = [(likelihood, *likelihood.predict(coefficients)) for likelihood in likelihoods]
        self.loss = sum(loss for _, loss, _ in self._predicted)

    def gradient(self) -> Floats:
        """Return the gradient of the loss, summed over the batches."""
        return sum((each.gradient(chances) for each, _, chances in self._predicted), np.zeros(self._size))

    def hessian(self) -> Floats:
        """Return the Hessian of the loss, summed over the batches."""
        return sum((each.hessian(chances) for each, _, chances in self._predicted), np.zeros((self._size, self._size)))
