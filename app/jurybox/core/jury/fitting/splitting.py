"""Splits a history so that every outcome can train, and only fair ones test."""

from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Indices
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.folds import deal, shuffled, units


class Split(NamedTuple):
    """A record's positions, divided for cross-validation.

    Each of `hands` can be held out as a test. `spare` are the selected outcomes that share no group with a test, so
    they always train.
    """

    hands: list[Indices]
    spare: Indices


def split(record: PanelRecord, hands: int, order: Indices | None = None) -> Split:
    """Divide a record into hands of equally many units that can test. A selected outcome in such a unit goes with it.

    Selected outcomes never change which elections test together, or each would redraw the certificate's luck.
    """
    unit, is_test = units(record), record.elections.weight > 0
    tests = shuffled(np.flatnonzero(is_test)) if order is None else order[is_test[order]]
    has_test = np.isin(unit, unit[is_test])
    beside = np.flatnonzero(has_test & ~is_test)
    return Split(deal(record, hands, np.concatenate([tests, beside])), np.flatnonzero(~has_test))


def fair_part(record: PanelRecord) -> PanelRecord:
    """Return the elections that have a fair outcome, on which an accuracy may rest."""
    return record.take(record.elections.fair)
