"""Dealing a history so that every outcome can train, and only fair ones test."""

from random import Random
from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Indices
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.folds import deal, units


class Split(NamedTuple):
    """Positions in a record. `spare` are the selected outcomes that share no group with a test: they always train."""

    hands: list[Indices]
    spare: Indices


def split(record: PanelRecord, hands: int, order: Indices | None = None) -> Split:
    """Hands of equally many units that test. A selected outcome in such a unit goes where the unit goes."""
    if order is None:
        order = np.array(Random(0).sample(range(len(record)), len(record)), dtype=np.int64)
    unit = units(record)
    is_dealt = np.isin(unit, unit[record.elections.weight > 0])[order]
    return Split(deal(record, hands, order[is_dealt]), order[~is_dealt])


def fair_part(record: PanelRecord) -> PanelRecord:
    """The elections on which an accuracy may rest."""
    return record.take(record.elections.fair)
