"""The shared statistics, in the shapes that a benchmark's report stores."""

import numpy as np

from jurybox.core.record.arrays import Floats
from jurybox.core.rule_comparison.report import Difference, Interval, Standing
from jurybox.core.stats.gains import paired_gain
from jurybox.core.stats.intervals import Gain
from jurybox.core.stats.sampling import Design

FEWEST_ROWS = 30
"""On fewer rows, the normal approximation is too rough to tell two rules apart."""

_DIGITS = 12  # summing in another order must not lift a difference of exactly zero above it


def accuracy_of(credits: Floats, design: Design | None = None) -> tuple[float, Interval]:
    """The mean credit of one or more rows, with its interval. By default the rows are independent and equal."""
    accuracy, interval = (design or _simple(credits)).rate(credits)
    return tidy(accuracy or 0), [tidy(end) for end in interval or ()]


def difference(credits: Floats, over: Floats, design: Design | None = None) -> Difference:
    """One way of deciding against another, paired by row. A way does not differ from itself."""
    gain = Gain(0.0, 0.0) if credits is over else paired_gain(design or _simple(credits), credits, over)
    return judged(gain.mean, gain.interval, len(credits))


def judged(gain: float, interval: tuple[float, float], rows: int) -> Difference:
    """A gain with its standing."""
    low, high = map(tidy, interval)
    standing: Standing = "unclear"
    if rows >= FEWEST_ROWS and not low <= 0 <= high:
        standing = "ahead" if low > 0 else "behind"
    return Difference(delta=tidy(gain), delta_interval=[low, high], standing=standing)


def tidy(value: float) -> float:
    """Rounded, for a report."""
    return round(float(value), _DIGITS) + 0.0  # adding zero turns -0.0 into 0.0


def _simple(credits: Floats) -> Design:
    return Design(np.ones(len(credits)), None)
