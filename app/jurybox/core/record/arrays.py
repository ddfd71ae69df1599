"""Types and helpers for columns of NumPy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]


def total_by(group: Indices, values: Floats | Flags | Indices, groups: int) -> Floats:
    """Return the sum of the values in each group. `group` gives each value's group, from 0 to `groups` - 1."""
    return np.bincount(group, values, groups).astype(np.float64, copy=False)


def starts_of(sizes: Indices) -> Indices:
    """Return where each run of these sizes begins when they are laid end to end, and then where the last ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def ranges(starts: Indices, sizes: Indices) -> Indices:
    """Return the concatenation of `range(start, start + size)` for each start and size."""
    return np.asarray(np.repeat(starts - starts_of(sizes)[:-1], sizes) + np.arange(sizes.sum()))


def rows_owned_by(owners: Indices, wanted: Indices) -> tuple[Indices, Indices]:
    """Find the rows of a table whose owner is in `wanted`. `owners` is the table's sorted column of owners.

    Return the positions of those rows and, for each of them, the position of its owner in `wanted`.
    """
    if not len(owners):
        return owners, owners
    wanted = wanted.astype(owners.dtype, copy=False)  # Or each search would convert the whole table.
    starts = np.searchsorted(owners, wanted)
    sizes = np.searchsorted(owners, wanted, side="right") - starts
    return ranges(starts, sizes), np.repeat(np.arange(len(wanted), dtype=np.int32), sizes)
