"""Exact weighted means and medians."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

Sample = Sequence[tuple[int, int, int]]
"""Numbers as (points, unit, weight), each worth `points / unit`. Never empty."""


def mean(sample: Sample) -> Fraction:
    common = _common_unit(sample)
    total = sum(points * (common // unit) * weight for points, unit, weight in sample)
    return Fraction(total, common * sum(weight for _, _, weight in sample))


def median(sample: Sample) -> Fraction:
    """The value with no more than half the weight on either side; where it splits exactly in half, the midpoint."""
    middle = pulled_median(sample, 0)
    assert isinstance(middle, Fraction)
    return middle


def pulled_median(sample: Sample, pull: int) -> Fraction | float:
    """The median, had a further weight of `pull` voted ever so high or, if negative, ever so low. May be infinite."""
    common = _common_unit(sample)
    values, weights = zip(*sorted((points * (common // unit), weight) for points, unit, weight in sample), strict=True)
    whole = sum(weights)
    if abs(pull) >= whole:
        return math.inf if pull > 0 else -math.inf
    place, reached = next((at, below) for at, below in enumerate(accumulate(weights)) if 2 * below >= whole + pull)
    above = place + 1 if 2 * reached == whole + pull else place
    return Fraction(values[place] + values[above], 2 * common)


def _common_unit(sample: Sample) -> int:
    return math.lcm(*{unit for _, unit, _ in sample})
