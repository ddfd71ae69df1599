"""The one judge that a panel is held against."""

from collections.abc import Mapping

import numpy as np

from jurybox.core.record.arrays import Floats, total_by
from jurybox.core.record.observation import ANONYMOUS
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.credit import seat_credits


def best_judge(right: Mapping[str, float]) -> str | None:
    """Of the judges' total credits, the highest, and among equals the first by name. None where no voter is named.

    A total and not a rate: a judge earns nothing where it failed or was not asked.
    """
    return min(right.keys() - {ANONYMOUS}, key=lambda voter: (-right[voter], voter), default=None)


def credits_alone(record: PanelRecord, judge: str | None) -> Floats:
    """What following one judge earns on each election."""
    if judge is None:
        return np.zeros(len(record))
    own = record.seats.voter == record.names.voters.index(judge)
    return total_by(record.seat_election[own], seat_credits(record)[own], len(record))
