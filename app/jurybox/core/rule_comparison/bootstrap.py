"""The bootstrap over rows. Every column sees the same resamples, so differences between columns are paired."""

from collections.abc import Sequence

import numpy as np

from jurybox.core.rule_comparison.report import Difference, Interval, Standing

RESAMPLES = 5_000
FEWEST_ROWS = 30
"""On fewer rows a bootstrap interval is too narrow to tell two rules apart: three wins of three give [1, 1]."""

_CELLS_AT_ONCE = 2_000_000
_DIGITS = 12  # summing in another order must not lift a difference of exactly zero above it


class Bootstrap:
    """The mean of each column of credits, over the rows and over resamples of them."""

    def __init__(self, columns: Sequence[Sequence[float]], seed: int) -> None:
        credits = np.array(columns, dtype=np.float64).T
        self._rows = len(credits)
        self._means = credits.mean(axis=0)
        # Drawing how often each distinct row comes up is the same as drawing the rows, and far quicker.
        distinct, copies = np.unique(credits, axis=0, return_counts=True)
        random = np.random.default_rng(seed)
        step = max(1, _CELLS_AT_ONCE // len(distinct))
        sizes = [min(step, RESAMPLES - done) for done in range(0, RESAMPLES, step)]
        sums = [random.multinomial(self._rows, copies / self._rows, size) @ distinct for size in sizes]
        self._resampled = np.concatenate(sums) / self._rows

    def mean(self, column: int) -> float:
        return _tidy(self._means[column])

    def interval(self, column: int) -> Interval:
        return _middle(self._resampled[:, column])

    def difference(self, column: int, over: int) -> Difference:
        low, high = interval = _middle(self._resampled[:, column] - self._resampled[:, over])
        standing: Standing = "unclear"
        if self._rows >= FEWEST_ROWS and not low <= 0 <= high:
            standing = "ahead" if low > 0 else "behind"
        delta = _tidy(self._means[column] - self._means[over])
        return Difference(delta=delta, delta_interval=interval, standing=standing)


def _middle(values: "np.ndarray[tuple[int, ...], np.dtype[np.float64]]") -> Interval:
    return [_tidy(end) for end in np.quantile(values, [0.025, 0.975])]


def _tidy(value: float) -> float:
    return round(float(value), _DIGITS) + 0.0  # adding zero turns -0.0 into 0.0
