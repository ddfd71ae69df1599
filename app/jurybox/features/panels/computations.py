"""Holds the slow computations on a panel's record.

Each is for `runtime.with_database`, and so runs in another process.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.fitting.fit import MOST_RANKED, fit
from jurybox.core.jury.fitting.refit import RefitComparison, compare_refit
from jurybox.core.jury.plan import Plan, plan
from jurybox.core.jury.report import Report, effective_size, report
from jurybox.core.jury.summary import against_plain_vote, summarise
from jurybox.core.record.arrays import Indices
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.representative import measurable
from jurybox.features.panels.observations import loading
from jurybox.features.panels.observations.following import follow_page
from jurybox.features.panels.observations.store import Cursor
from jurybox.features.panels.schemas import RecentSize
from jurybox.infra.storage.database import Database

REFIT_WINDOW = 50_000
"""An automatic refit reads this many of the latest outcomes."""

_RECENT_OUTCOMES = 2_000
_MOST_PAGES_FOR_A_SIZE = 3


@dataclass(frozen=True, slots=True)
class Selection:
    """A panel, or the part of it that has one topic or criterion, or was asked at or after a time."""

    panel: str
    topic: str | None = None
    since: datetime | None = None
    criterion: str | None = None
    calibrated_at: float | None = None
    """When the active calibration was fitted, in seconds since 1970."""
    calibration: Calibration | None = field(default=None, compare=False)


class Fitted(NamedTuple):
    """A calibration that has no number yet. It knows nothing of the log past the record `through`."""

    calibration: Calibration
    through: int
    comparison: RefitComparison | None = None
    window: int | None = None
    """How many outcomes the fit read, where it left older ones out."""

    @property
    def is_no_worse(self) -> bool:
        """Tell whether it did as well on held-out outcomes as the active calibration or, with none, the plain vote."""
        if self.comparison:
            return self.comparison["no_worse"]
        return against_plain_vote(summarise(self.calibration)) in ("better", "level")


def rows_in(found: Report) -> int:
    """Return what a report cost to make and to send: its number of elections, judges and pairs."""
    return found["elections"] + len(found["judges"]) + len(found["pairs"])


async def report_panels(database: Database, selections: Sequence[Selection], most_rows: int) -> list[Report]:
    """Compute the report of the first selection, and of those after it until they have cost `most_rows`."""
    reports: list[Report] = []
    for selection in selections:
        record, _ = await loading.load_record(database, selection.panel, waits=False)
        since = selection.since.timestamp() if selection.since else None
        record = record.filtered(selection.topic, since, selection.criterion)
        reports.append(report(record, selection.calibrated_at, selection.calibration))
        if (most_rows := most_rows - rows_in(reports[-1])) <= 0:
            break
    return reports


async def size_panel(database: Database, panel: str) -> RecentSize:
    """Return how many independent voters a panel's judges are worth, by its latest outcomes.

    A review waits for this, so it catches up only so far, and never waits for an import.
    """
    for _ in range(_MOST_PAGES_FOR_A_SIZE):
        if (await follow_page(database, panel)).is_at_end:
            break
    record = measurable(await database.read_snapshot(loading.record_in, panel, loading.labelled(_RECENT_OUTCOMES)))
    judges = int(np.count_nonzero(record.per_voter(record.is_choice)[1:]))
    return {"judges": judges, "labelled": int(record.elections.fair.sum()), **effective_size(record)}


async def fit_panel(database: Database, panel: str) -> Fitted:
    """Fit a calibration on all of the panel's labelled elections. Its certificate ranks among the latest items."""
    record, cursor = await loading.load_record(database, panel, loading.Window(elections=MOST_RANKED))
    return Fitted(fit(record, record.latest(MOST_RANKED)), cursor.through)


async def refit_panel(database: Database, panel: str, active: Fitted | None) -> Fitted:
    """Fit on the latest outcomes, and compare with the active calibration on those that came after it."""

    def read(connection: Connection, cursor: Cursor) -> tuple[PanelRecord, Indices, Indices, Cursor]:
        """Read the latest items and outcomes, the keys of those outcomes, and the keys of the fresh ones among them."""
        latest = loading.labelled_after(connection, panel, 0, REFIT_WINDOW)
        fresh = loading.labelled_after(connection, panel, active.through, REFIT_WINDOW) if active else latest
        return loading.record_in(connection, panel, loading.Window(MOST_RANKED, REFIT_WINDOW)), latest, fresh, cursor

    record, latest, fresh, cursor = await loading.read_current(database, panel, read)
    history = measurable(record.take(np.isin(record.elections.key, latest) | ~record.has_outcome))
    calibration = fit(history, record.latest(MOST_RANKED))
    labelled = history.take(history.has_outcome | history.elections.skipped)
    comparison = compare_refit(active.calibration, calibration, labelled, fresh) if active else None
    return Fitted(calibration, cursor.through, comparison, REFIT_WINDOW if cursor.labelled > REFIT_WINDOW else None)


async def plan_panel(database: Database, panel: str, costs: Mapping[str, float] | None) -> Plan:
    """Find the cheapest subset of a panel's judges that loses nothing.

    Prices may name a voter who has no outcomes yet, so with them the whole record is read.
    """
    record, _ = await loading.load_record(database, panel, loading.WHOLE if costs else loading.for_fitting())
    return plan(measurable(record), costs)
