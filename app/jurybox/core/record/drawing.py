"""Drawing items uniformly, for a `measure` sample."""

import numpy as np

from jurybox.core.record.arrays import Indices
from jurybox.core.record.panel_record import PanelRecord


def draw_uniformly(record: PanelRecord, size: int, seed: int) -> Indices:
    """Return the positions of `size` items drawn at random, or of all items where there are fewer.

    They come in random order, so any first part of the result is a uniform sample too.
    """
    return np.random.default_rng(seed % 2**64).permutation(len(record))[:size]
