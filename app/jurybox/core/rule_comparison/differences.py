"""The shared statistics, in the shapes that a benchmark's report stores."""

import numpy as np

from jurybox.core.record.arrays import Floats
from jurybox.core.rule_comparison.report import Comparison, Difference, StoredInterval
from jurybox.core.stats.gains import paired_gain
from jurybox.core.stats.intervals import Gain
from jurybox.core.stats.sampling import Design

FEWEST_ROWS = 30
"""On fewer rows, the normal approximation is too rough to tell two rules apart."""

_DIGITS = 12  # summing in another order must not lift a difference of exactly zero above it


def accuracy_of(credits: Floats, design: Design | None = None) -> tuple[float, StoredInterval]:
    """Return the mean credit of one or more rows, with its interval. By default the rows are independent and equal."""
    accuracy, interval = (design or _simple_design(credits)).rate(credits)
    return tidy(accuracy or 0), [tidy(end) for end in interval or ()]


def difference(credits: Floats, over: Floats, design: Design | None = None) -> Difference:
    """Compare one way of deciding with another, from their credits on the same rows.

    A way does not differ from itself.
    """
    gain = Gain(0.0, 0.0) if credits is over else paired_gain(design or _simple_design(credits), credits, over)
    return as_difference(gain.mean, gain.interval, len(credits))


def as_difference(gain: float, interval: tuple[float, float], rows: int) -> Difference:
    """Return a gain as a report's `Difference`.

    It is ahead or behind only with enough rows and an interval clear of 0.
    """
    low, high = map(tidy, interval)
    standing: Comparison = "unclear"
    if rows >= FEWEST_ROWS and not low <= 0 <= high:
        standing = "ahead" if low > 0 else "behind"
    return Difference(delta=tidy(gain), delta_interval=[low, high], standing=standing)


def tidy(value: float) -> float:
    """Round a figure for a report, so that the order of a sum cannot show in it."""
    return round(float(value), _DIGITS) + 0.0  # adding zero turns -0.0 into 0.0


def _simple_design(credits: Floats) -> Design:
    """Return the design in which these rows are independent and weigh the same."""
    return Design(np.ones(len(credits)), None)
