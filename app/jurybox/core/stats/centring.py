"""Takes out what a group explains, so that only the differences within groups are left."""

import numpy as np

from jurybox.core.record.arrays import Floats, Indices, total_by


def centred(values: Floats, group: Indices, weights: Floats | None = None) -> Floats:
    """Subtract from each value the weighted mean of its group. Groups are numbered from 0.

    Each column of a table is centred separately.
    """
    if values.ndim > 1:
        return np.column_stack([centred(column, group, weights) for column in values.T])
    totals = total_by(group, values if weights is None else values * weights, 0)
    return np.asarray(values - totals[group] / np.bincount(group, weights)[group])
