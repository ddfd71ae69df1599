"""The gain of one way of deciding over another, where elections weigh unequally or come in groups."""

from math import sqrt

import numpy as np

from jurybox.core.record.arrays import Floats
from jurybox.core.stats.intervals import Z_ONE_SIDED, Gain
from jurybox.core.stats.sampling import Design


def paired_gain(design: Design, credits: Floats, over: Floats) -> Gain:
    """Of one or more elections. With equal weights and no groups, it is `Gain.of`."""
    weights, differences = design.weights / design.weights.mean(), credits - over
    mean = float(np.average(differences, weights=weights))
    squares = float(np.sum(design.by_unit(weights * (differences - mean)) ** 2))
    return Gain(mean, sqrt(squares + Z_ONE_SIDED**2) / len(differences))
