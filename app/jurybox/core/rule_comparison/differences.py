"""The shared statistics, in the shapes that a benchmark's report stores."""

from jurybox.core.record.arrays import Floats
from jurybox.core.rule_comparison.report import Difference, Interval, Standing
from jurybox.core.stats.intervals import Gain, Rate

FEWEST_ROWS = 30
"""On fewer rows, the normal approximation is too rough to tell two rules apart."""

_DIGITS = 12  # summing in another order must not lift a difference of exactly zero above it


def accuracy_of(credits: Floats) -> tuple[float, Interval]:
    """The mean credit of one or more rows, with its interval."""
    return _tidy(credits.mean()), [_tidy(end) for end in Rate.of(credits).interval or ()]


def difference(credits: Floats, over: Floats) -> Difference:
    """One way of deciding against another, paired by row. A way does not differ from itself."""
    gain = Gain(0.0, 0.0) if credits is over else Gain.of(credits, over)
    low, high = map(_tidy, gain.interval)
    standing: Standing = "unclear"
    if len(credits) >= FEWEST_ROWS and not low <= 0 <= high:
        standing = "ahead" if low > 0 else "behind"
    return Difference(delta=_tidy(gain.mean), delta_interval=[low, high], standing=standing)


def _tidy(value: float) -> float:
    return round(float(value), _DIGITS) + 0.0  # adding zero turns -0.0 into 0.0
