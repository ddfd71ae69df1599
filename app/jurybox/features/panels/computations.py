"""The slow questions about a panel, each a query for `runtime.study` to run in another process."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.fitting.fit import RefitComparison, compare_refit, fit
from jurybox.core.jury.plan import Plan, plan
from jurybox.core.jury.records import ANONYMOUS, Observation
from jurybox.core.jury.report import Report, effective_size, report
from jurybox.features.panels.history import History, Selection
from jurybox.features.panels.schemas import RecentSize

_RECENT_OUTCOMES = 2_000


class Fitted(NamedTuple):
    """A calibration that has no number yet. It knows nothing of the log past the record `through`."""

    calibration: Calibration
    through: int
    comparison: RefitComparison | None = None

    @property
    def is_no_worse(self) -> bool:
        """On held-out elections: than the active calibration or, where there is none, than plurality."""
        if self.comparison:
            return self.comparison["no_worse"]
        held_out = self.calibration.held_out
        return held_out is not None and held_out.methods[self.calibration.model.method] >= held_out.plurality


def report_panel(connection: Connection, selection: Selection) -> tuple[Report, bool]:
    """The report, and whether it rests on simulated elections."""
    records, simulated = [], 0
    for case in History(connection, selection.panel).cases(selection.topic, selection.since):
        records.append(case.record)
        simulated += case.is_simulated
    found = report(records)
    if simulated:
        warning = f"{simulated:,} of these {len(records):,} elections are simulated, and say nothing of any real judge."
        found["warnings"].insert(0, warning)
    return found, bool(simulated)


def size_panel(connection: Connection, panel: str) -> RecentSize:
    records = [case.record for case in History(connection, panel).labelled_cases(latest=_RECENT_OUTCOMES)]
    judges = {vote.voter for record in records for vote in record.votes if vote.shares} - {ANONYMOUS}
    return {"judges": len(judges), "labelled": len(records), **effective_size(records)}


def fit_panel(connection: Connection, panel: str) -> Fitted:
    history = History(connection, panel)
    return Fitted(fit(case.record for case in history.labelled_cases()), history.through)


def refit_panel(connection: Connection, panel: str, active: Fitted) -> Fitted:
    """Fit again, and compare with the active calibration on the outcomes that came after it."""
    history = History(connection, panel)
    records: list[Observation] = []
    seen: list[Observation] = []
    fresh: list[Observation] = []
    for case in history.labelled_cases():
        records.append(case.record)
        (fresh if (case.labelled_at or 0) > active.through else seen).append(records[-1])
    return Fitted(fit(records), history.through, compare_refit(active.calibration, seen, fresh))


def plan_panel(connection: Connection, panel: str, costs: Mapping[str, float] | None) -> Plan:
    return plan((case.record for case in History(connection, panel).cases()), costs)
