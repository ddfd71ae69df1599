"""The gain of one way of deciding over another, where elections weigh unequally or come in groups."""

from math import sqrt

import numpy as np

from jurybox.core.record.arrays import Floats
from jurybox.core.stats.intervals import Z_ONE_SIDED, Gain, Interval
from jurybox.core.stats.sampling import Design


def paired_gain(design: Design, credits: Floats, over: Floats) -> Gain:
    """Return the weighted mean of `credits` less `over`, with a standard error that allows for groups.

    It takes one or more elections. With equal weights and no groups, it equals `Gain.of`.
    """
    weights, differences = design.weights / design.weights.mean(), credits - over
    mean = float(np.average(differences, weights=weights))
    squares = float(np.sum(design.by_unit(weights * (differences - mean)) ** 2))
    return Gain(mean, sqrt(squares + Z_ONE_SIDED**2) / len(differences))


def rmse_of(design: Design, squares: Floats) -> tuple[float, Interval | None]:
    """Return the root mean of one or more squared errors, and its interval. One unit alone has no interval."""
    mean, interval = design.average(squares)
    return sqrt(mean or 0), interval and (sqrt(max(interval[0], 0)), sqrt(interval[1]))


def rmse_gain(design: Design, squares: Floats, over: Floats) -> Gain:
    """Return how much lower the root mean squared error is with `squares` than with `over`, and its standard error.

    A difference of squares, over the sum of their roots, is the difference of the roots.
    """
    roots = rmse_of(design, squares)[0] + rmse_of(design, over)[0]
    weights, differences = design.weights / design.weights.sum(), (over - squares) / (roots or 1)
    mean = float(weights @ differences)
    influence = design.by_unit(weights * (differences - mean))
    # As in `Gain`, an imagined disagreement keeps a short run from passing for certainty.
    return Gain(mean, sqrt(float(influence @ influence) + (roots / 2 / len(influence)) ** 2))
