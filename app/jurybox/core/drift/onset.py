"""Says where in a record a change began: at which time or, where the times cannot tell, at which row."""

from datetime import UTC, datetime
from typing import TypedDict

import numpy as np

from jurybox.core.drift.change_point import FEWEST_BALLOTS
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.record.roster import LoggedRecord


class Onset(TypedDict):
    """The fields of a `Drift` that say where it began."""

    since: str | None
    row: int | None


def onset_at(record: PanelRecord, election: int) -> Onset:
    """Return the time and the row of the election at this position, each only if it helps to find the election.

    Rows that give no time all get the time at which they were read or stored. So the row is given wherever many
    elections share the time, and the time is left out where all of them do.
    """
    times = record.elections.time
    sharing = len(record) if np.isnan(times[election]) else np.count_nonzero(times == times[election])
    return Onset(
        since=None if sharing == len(record) else timestamp(times[election]),
        row=_row_number(record, election) if sharing >= FEWEST_BALLOTS else None,
    )


def timestamp(seconds: float) -> str:
    """Return a time in seconds since 1970 as RFC 3339 text, in UTC."""
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")


def _row_number(record: PanelRecord, election: int) -> int:
    """Return the election's number, from 1, among a file's rows or among the items of a server's panel."""
    key = record.elections.key[election]
    return 1 + int(record.row_keys.searchsorted(key) if isinstance(record, LoggedRecord) else key)
