"""Reports as drift the changes that the audit log records: a member's model or prompt, and a task's rubric."""

from collections.abc import Iterator

import numpy as np

from jurybox.core.drift.onset import timestamp
from jurybox.core.drift.shapes import Drift
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.record.roster import KnownChange, LoggedRecord
from jurybox.core.voting.names import fold


def known_drift(record: PanelRecord, calibrated_at: float | None, window: int) -> Iterator[Drift]:
    """Yield a drift for each logged change and each judge that it concerns.

    A change is reported if it came after the calibration or, with no calibration, within the latest `window` elections.
    """
    for change in record.known_changes if isinstance(record, LoggedRecord) else ():
        if calibrated_at is None:
            is_recent = bool(np.count_nonzero(record.elections.key > change.key) < window)
        else:
            is_recent = change.time > calibrated_at
        for voter in _judges_concerned(record, change) if is_recent else ():
            yield Drift(
                voter=voter,
                signal=change.setting,
                since=timestamp(change.time),
                row=None,
                before=change.before,
                after=change.after,
                label=None,
                criterion=change.criterion,
            )


def _judges_concerned(record: PanelRecord, change: KnownChange) -> list[str]:
    """Return the judge that changed or, for a rubric, the judges whose records hold votes under the earlier rubric."""
    if change.voter is not None:
        return [change.voter]
    columns = record.elections
    is_earlier = (change.first_key < columns.key) & (columns.key < change.key)
    if change.criterion is not None:
        named = [at for at, name in enumerate(record.names.criteria) if fold(name) == fold(change.criterion)]
        is_earlier &= np.isin(columns.criterion, [NONE, *named])
    voters = np.unique(record.seats.voter[is_earlier[record.seat_election]])
    return [record.names.voters[voter] for voter in voters if voter]  # 0 is anonymous.
