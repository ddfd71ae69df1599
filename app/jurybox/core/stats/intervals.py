"""Computes the intervals that say how far a measured rate, or a difference between two, can be trusted.

Every interval is at 95% confidence.
"""

from dataclasses import dataclass
from math import inf, sqrt
from typing import NamedTuple, Self

import numpy as np

from jurybox.core.record.arrays import Floats

RISK = 0.05
"""The chance that an interval misses, or that a test passes wrongly."""
Z_ONE_SIDED = 1.6448536269514722
Z_TWO_SIDED = 1.959963984540054
Z_POWER = 0.8416212335729143
"""The normal quantile that gives a planned sample four chances in five of showing what it is meant to."""

Interval = tuple[float, float]


def ratio(part: float, whole: float) -> float | None:
    """Divide `part` by `whole`, or return None where `whole` is 0."""
    return float(part / whole) if whole else None


def wilson(successes: float, trials: float) -> Interval | None:
    """Return Wilson's 95% score interval for a rate, or None with no trials."""
    if not trials:
        return None
    square = Z_TWO_SIDED**2
    centre = (successes + square / 2) / (trials + square)
    reach = Z_TWO_SIDED * sqrt(max(successes * (trials - successes), 0) / trials + square / 4) / (trials + square)
    return (centre - reach if successes > 0 else 0.0, centre + reach if successes < trials else 1.0)


def student(freedom: float, risk: float = RISK) -> float:
    """Return the two-sided quantile of Student's t: how many standard errors an interval reaches each way."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - risk / 2))


def score_interval(value: float, influence: Floats, freedom: float, *, is_share: bool = False) -> Interval:
    """Return a 95% interval for an estimate whose error is the sum of the independent terms in `influence`.

    Like Wilson's, it reaches further on the side of the long tail, where the variance would be larger than was seen. A
    share's variance also falls towards both 0 and 1, and with that, independent trials get Wilson's own.
    """
    if not (variance := float(influence @ influence)):
        return value, value
    trials = max(value * (1 - value) / variance, freedom + 1) if is_share else inf
    shrinkage = 1 / (1 + Z_TWO_SIDED**2 / trials)
    shift = shrinkage * Z_TWO_SIDED**2 / 2 * float(influence**2 @ influence) / variance
    reach = sqrt(shrinkage * student(freedom) ** 2 * variance + shift**2)
    return value + shift - reach, value + shift + reach


def upper_bound(errors: Floats, trials: Floats) -> Floats:
    """Return the one-sided 95% upper bound on each error rate, by the exact binomial test (Clopper and Pearson).

    It is 1 where every trial was an error.
    """
    from scipy.special import betaincinv

    return np.where(errors < trials, betaincinv(errors + 1, trials - errors, 1 - RISK), 1.0)


@dataclass(slots=True)
class Rate:
    """A running count of successes and trials, which gives their share and its interval."""

    successes: float = 0.0
    trials: int = 0

    @classmethod
    def of(cls, credits: Floats) -> Self:
        """Make an accuracy from each election's credit."""
        return cls(float(credits.sum()), len(credits))

    def add(self, successes: float, trials: int = 1) -> None:
        """Count some more successes and trials."""
        self.successes += successes
        self.trials += trials

    @property
    def mean(self) -> float | None:
        """Return the share of successes, or None with no trials."""
        return ratio(self.successes, self.trials)

    @property
    def interval(self) -> Interval | None:
        """Return Wilson's interval for the share, or None with no trials."""
        return wilson(self.successes, self.trials)


class Gain(NamedTuple):
    """The mean difference in credit between two ways of deciding the same elections, of which there is at least one."""

    mean: float
    standard_error: float

    @classmethod
    def of(cls, credits: Floats, over: Floats) -> Self:
        """Measure the mean gain of `credits` over `over`, which are two ways' credits on the same elections."""
        differences = credits - over
        return cls.of_sums(float(differences.sum()), float(np.square(differences).sum()), len(differences))

    @classmethod
    def of_sums(cls, total: float, squares: float, count: float) -> Self:
        """Measure a mean gain from the sum of the differences, the sum of their squares, and their number.

        A few imagined disagreements keep a short run with none from passing for certainty.
        """
        return cls(total / count, sqrt(max(squares - total**2 / count, 0) + Z_ONE_SIDED**2) / count)

    @property
    def interval(self) -> Interval:
        """Return the normal 95% interval of the gain, cut to the range from −1 to 1."""
        reach = Z_TWO_SIDED * self.standard_error
        return max(self.mean - reach, -1.0), min(self.mean + reach, 1.0)

    @property
    def is_clear(self) -> bool:
        """Tell whether the gain's whole interval lies above zero."""
        return self.interval[0] > 0


@dataclass(slots=True)
class RunningGain:
    """The sums behind a `Gain`, for differences that arrive one at a time."""

    total: float = 0.0
    squares: float = 0.0
    count: int = 0

    def add(self, difference: float) -> None:
        """Count one more difference."""
        self.total += difference
        self.squares += difference**2
        self.count += 1

    @property
    def mean(self) -> float | None:
        """Return the mean difference, or None before the first."""
        return ratio(self.total, self.count)

    @property
    def interval(self) -> Interval | None:
        """Return the 95% interval of the mean difference, or None before the first."""
        return Gain.of_sums(self.total, self.squares, self.count).interval if self.count else None
