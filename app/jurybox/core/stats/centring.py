"""Taking out what a group explains, so that only the differences within groups are left."""

import numpy as np

from jurybox.core.record.arrays import Floats, Indices, total_by


def centred(values: Floats, group: Indices, weights: Floats | None = None) -> Floats:
    """Each value less the mean of its group, which is a number from 0. A table's columns are centred apart."""
    if values.ndim > 1:
        return np.column_stack([centred(column, group, weights) for column in values.T])
    totals = total_by(group, values if weights is None else values * weights, 0)
    return np.asarray(values - totals[group] / np.bincount(group, weights)[group])
