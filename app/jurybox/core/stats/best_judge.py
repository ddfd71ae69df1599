"""Finds the best single judge, against which a panel is compared."""

from collections.abc import Mapping

import numpy as np

from jurybox.core.record.arrays import Floats, total_by
from jurybox.core.record.observation import ANONYMOUS
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.credit import seat_credits


def best_judge(right: Mapping[str, float]) -> str | None:
    """Return the named judge with the highest total credit, or None where no voter is named.

    Among equals it is the first by name. A total is used and not a rate, so a judge earns nothing where it failed or
    was not asked.
    """
    return min(right.keys() - {ANONYMOUS}, key=lambda voter: (-right[voter], voter), default=None)


def credits_alone(record: PanelRecord, judge: str | None) -> Floats:
    """Return the credit that following one judge earns on each election. With no judge, it is 0 throughout."""
    if judge is None:
        return np.zeros(len(record))
    own = record.seats.voter == record.names.voters.index(judge)
    return total_by(record.seat_election[own], seat_credits(record)[own], len(record))
