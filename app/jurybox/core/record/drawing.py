"""Drawing items uniformly, for a `measure` sample."""

import numpy as np

from jurybox.core.record.arrays import Indices
from jurybox.core.record.panel_record import PanelRecord


def draw_uniformly(record: PanelRecord, size: int, seed: int) -> Indices:
    """Positions of `size` items, or of all where there are fewer, in random order: any first part is uniform too."""
    return np.random.default_rng(seed % 2**64).permutation(len(record))[:size]
