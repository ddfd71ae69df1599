"""Computes weighted means and medians in exact arithmetic."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

Sample = Sequence[tuple[int, int, int]]
"""Weighted numbers as (points, unit, weight), each worth `points / unit`. A sample is never empty."""


def mean(sample: Sample) -> Fraction:
    """Return the exact weighted mean of a sample."""
    common = _common_unit(sample)
    total = sum(points * (common // unit) * weight for points, unit, weight in sample)
    return Fraction(total, common * sum(weight for _, _, weight in sample))


def median(sample: Sample) -> Fraction:
    """Return the weighted median: the value with no more than half of the weight on either side.

    Where the weight splits exactly in half, return the midpoint of the two middle values.
    """
    middle = pulled_median(sample, 0)
    assert isinstance(middle, Fraction)
    return middle


def pulled_median(sample: Sample, pull: int) -> Fraction | float:
    """Return the weighted median after adding a vote of weight |`pull`| at +∞, or at −∞ if `pull` is negative.

    This is the furthest that missing seats of that weight could move the median. The result may be infinite.
    """
    common = _common_unit(sample)
    values, weights = zip(*sorted((points * (common // unit), weight) for points, unit, weight in sample), strict=True)
    whole = sum(weights)
    if abs(pull) >= whole:
        return math.inf if pull > 0 else -math.inf
    place, reached = next((at, below) for at, below in enumerate(accumulate(weights)) if 2 * below >= whole + pull)
    above = place + 1 if 2 * reached == whole + pull else place
    return Fraction(values[place] + values[above], 2 * common)


def _common_unit(sample: Sample) -> int:
    """Return the least common denominator of the numbers in a sample."""
    return math.lcm(*{unit for _, unit, _ in sample})
