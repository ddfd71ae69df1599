"""Splits a record for cross-validation, so that no outcome trains a model that its group tests."""

from collections.abc import Sequence
from hashlib import sha256
from random import Random

import numpy as np

from jurybox.core.record.arrays import Indices
from jurybox.core.record.panel_record import NONE, PanelRecord

FOLDS = 5


def units(record: PanelRecord) -> Indices:
    """Number each election's independent unit: its group, or a unit of its own where it has no group."""
    group = record.elections.group
    return np.where(group == NONE, len(record.names.groups) + np.arange(len(record)), group)


def shuffled(positions: Indices) -> Indices:
    """Return the positions in a shuffled order, which is always the same for one length."""
    return positions[Random(0).sample(range(len(positions)), len(positions))]


def deal(record: PanelRecord, hands: int, order: Indices | None = None) -> list[Indices]:
    """Deal the elections' positions into `hands` parts of equally many units, keeping each group together.

    Units are dealt as they come up in `order`, which is `shuffled` by default. With too few units, some parts are
    empty.
    """
    if order is None:
        order = shuffled(np.arange(len(record)))
    _, first, unit = np.unique(units(record)[order], return_index=True, return_inverse=True)
    hand = np.argsort(np.argsort(first))[unit] % hands
    return [order[hand == number] for number in range(hands)]


def order_by_digest(names: Sequence[str | int], seed: int) -> Indices:
    """Return a shuffled order of positions that depends on the names and the seed, and not on the names' order."""
    digests = [sha256(ascii((seed, name)).encode()).digest() for name in names]
    return np.array(sorted(range(len(names)), key=digests.__getitem__), dtype=np.int64)
