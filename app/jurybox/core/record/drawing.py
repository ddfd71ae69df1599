"""Draws items at random: one by one for a `measure` sample, and in pairs for a `compare` sample."""

import numpy as np

from jurybox.core.record.arrays import Flags, Indices
from jurybox.core.record.panel_record import NONE, PanelRecord


def draw_uniformly(record: PanelRecord, size: int, seed: int) -> Indices:
    """Return the positions of `size` items drawn at random, or of all items where there are fewer.

    They come in random order, so any first part of the result is a uniform sample too.
    """
    return np.random.default_rng(seed % 2**64).permutation(len(record))[:size]


def draw_pairs(record: PanelRecord, size: int, seed: int) -> tuple[Indices, Flags]:
    """Draw whole pairs from a record of two systems. Return their items' positions, and flags on the unpaired items.

    A pair is the items of one group on one criterion, where both systems have some. Pairs come in random order, and so
    do the items of each. As many are drawn as fit in `size` items, and at least one if there is any.
    """
    columns, random = record.elections, np.random.default_rng(seed % 2**64)
    cell = columns.group.astype(np.int64) * (len(record.names.criteria) + 1) + columns.criterion
    cells, pair = np.unique(cell, return_inverse=True)
    of_one_system = np.bincount(pair, columns.system == columns.system[0])
    is_paired = ((of_one_system > 0) & (of_one_system < np.bincount(pair)))[pair] & (columns.group != NONE)
    turn, shuffled = random.permutation(len(cells))[pair], random.permutation(np.flatnonzero(is_paired))
    order = shuffled[np.argsort(turn[shuffled], kind="stable")]
    if len(order) > size:
        order = order[turn[order] < max(turn[order[size]], turn[order[0]] + 1)]
    return order, ~is_paired
