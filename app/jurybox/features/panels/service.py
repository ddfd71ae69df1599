"""Reports on panels, and plans them."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from jurybox.core.jury.plan import Plan
from jurybox.core.jury.report import Report
from jurybox.features.panels import computations, store
from jurybox.features.panels.calibrations.lookup import CalibrationFinder
from jurybox.features.panels.calibrations.service import Calibrations
from jurybox.features.panels.computations import Selection
from jurybox.features.panels.imports.service import Imports
from jurybox.features.panels.observations.labels import judges_labels
from jurybox.features.panels.observations.service import Observations
from jurybox.features.panels.observations.store import cursor_of
from jurybox.features.panels.reports import Reports
from jurybox.features.panels.schemas import PanelReport, RecentSize
from jurybox.infra.cache import LruCache
from jurybox.infra.reach import Reach
from jurybox.infra.runtime import Runtime
from jurybox.infra.single_flight import SingleFlight
from jurybox.infra.web.parameters import Listing

_SIZES_KEPT = 1_024


class Panels:
    """The service behind the panel routes, which gives reports, effective sizes and plans."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self.imports = runtime.service(Imports)
        self.observations = runtime.service(Observations)
        self.calibrations = runtime.service(Calibrations)
        self._finder = runtime.service(CalibrationFinder)
        self._reports = Reports(runtime)
        self._sizes: LruCache[str, RecentSize] = LruCache(_SIZES_KEPT)
        self._size_of = SingleFlight(self._effective_size)

    async def require(self, panel: str) -> None:
        """Raise NotFound unless an election has named the panel since it was last withdrawn."""
        await self._database.read(store.require_panel, panel)

    async def labels(self, panel: str) -> dict[str, list[str]]:
        """Return the few labels that the panel's judges share, by folded criterion. A new panel has none."""
        is_known = await self._database.read(store.exists, panel)
        return await self.observations.read_now(panel, judges_labels, panel, {}) if is_known else {}

    async def names(self, reach: Reach, limit: int, after: str = "") -> list[str]:
        """Return the names of up to `limit` panels in reach, in order, beginning after the name `after`."""
        return await self._database.read(store.names, after, limit, reach)

    async def report(self, selection: Selection) -> PanelReport:
        """Return the report on a selection of a panel's record. Its parts are shared, and must not be altered."""
        await self.require(selection.panel)
        selection = await self._with_calibration(selection)
        return _with_panel_identity(selection, await self._reports.of(selection))

    async def reports(
        self,
        reach: Reach,
        topic: str | None,
        since: datetime | None,
        limit: int,
        after: str,
        criterion: str | None = None,
    ) -> Listing[PanelReport]:
        """Return one page of the panels' reports, in the order of their names, beginning after the name `after`."""
        names = await self.names(reach, limit + 1, after)
        selections = [await self._with_calibration(Selection(name, topic, since, criterion)) for name in names[:limit]]
        items = list(map(_with_panel_identity, selections, await self._reports.page_of(selections)))
        return Listing(items=items, next_cursor=items[-1]["panel"] if len(items) < len(names) else None)

    async def effective_size(self, panel: str) -> RecentSize | None:
        """Return how many independent voters the panel's judges are worth, or None where it has no outcomes.

        This is far cheaper than a report, and is cached until the next outcome.
        """
        return await self._size_of(panel)

    async def plan(self, panel: str, costs: Mapping[str, float] | None) -> Plan:
        """Find the cheapest subset of the panel's judges that loses no accuracy, given the cost of each judge."""
        await self.imports.settle(panel)
        await self.require(panel)
        return await self._runtime.compute.fit(self._runtime.with_database(computations.plan_panel, panel, costs))

    async def _with_calibration(self, selection: Selection) -> Selection:
        """Add the panel's active calibration to a selection, with its time, which is part of a report's cache key."""
        if active := await self._finder.active(selection.panel):
            return replace(selection, calibration=active[0], calibrated_at=active[1].timestamp())
        return selection

    async def _effective_size(self, panel: str) -> RecentSize | None:
        """Return the panel's effective size from the cache, or compute it in another process where that is stale."""
        stamp = await self._database.read(_size_stamp, panel)
        if stamp[0] is None:
            return None
        if size := self._sizes.get(panel, stamp):
            return size
        size = await self._runtime.compute.report(0, self._runtime.with_database(computations.size_panel, panel))
        return self._sizes.put(panel, size, stamp)


def _with_panel_identity(selection: Selection, report: Report) -> PanelReport:
    """Return the report with the panel's name and the version of its active calibration added."""
    version = selection.calibration.version if selection.calibration else None
    return {"panel": selection.panel, "active_calibration": version, **report}


def _size_stamp(connection: Connection, panel: str) -> store.Stamp:
    """Return the stamp under which a panel's effective size is cached.

    It includes the number of observed outcomes, since a size may have been computed before all were observed.
    """
    return *store.outcomes_stamp(connection, panel), cursor_of(connection, panel).labelled
