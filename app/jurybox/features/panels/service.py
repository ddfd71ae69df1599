"""Reporting on panels, and planning them."""

from collections.abc import Mapping
from datetime import datetime

from jurybox.core.jury.plan import Plan
from jurybox.core.jury.report import Report
from jurybox.features.elections.service import Elections
from jurybox.features.panels import computations, store
from jurybox.features.panels.calibrations.service import Calibrations
from jurybox.features.panels.history import Selection
from jurybox.features.panels.imports.service import Imports
from jurybox.features.panels.imports.store import IS_UNFINISHED
from jurybox.features.panels.schemas import PanelReport, RecentSize
from jurybox.features.panels.single_flight import Remembered
from jurybox.infra.runtime import Runtime
from jurybox.infra.web.parameters import Listing

_REPORTS_KEPT = 64
_SIZES_KEPT = 1_024
_ROWS_A_PAGE = 200_000
"""A page of reports ends once it has cost this many elections, judges and pairs."""


class Panels:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self.imports = runtime.service(Imports)
        self.calibrations = runtime.service(Calibrations)
        runtime.service(Elections).withheld = IS_UNFINISHED
        self._reports: Remembered[Selection, tuple[Report, bool]] = Remembered(_REPORTS_KEPT)
        self._sizes: Remembered[str, RecentSize] = Remembered(_SIZES_KEPT)

    async def require(self, panel: str) -> None:
        """Raise NotFound unless an election has named the panel."""
        await self._database.read(store.require_panel, panel)

    async def names(self, limit: int, after: str = "") -> list[str]:
        return await self._database.read(store.names, after, limit)

    async def report(self, selection: Selection) -> PanelReport:
        """It is worked out again only once the panel has changed, so its parts are shared and must not be altered."""
        await self.require(selection.panel)
        return await self._report(selection)

    async def reports(self, topic: str | None, since: datetime | None, limit: int, after: str) -> Listing[PanelReport]:
        names = await self.names(limit + 1, after)
        items, rows = [], 0
        for name in names[:limit]:
            report = await self._report(Selection(name, topic, since))
            items.append(report)
            rows += report["elections"] + len(report["judges"]) + len(report["pairs"])
            if rows >= _ROWS_A_PAGE:
                break
        return Listing(items=items, next_cursor=items[-1]["panel"] if len(items) < len(names) else None)

    async def effective_size(self, panel: str) -> RecentSize | None:
        """Far cheaper than a report, and kept until the next outcome. None for a panel with no outcomes."""
        stamp = await self._database.read(store.outcomes_stamp, panel)
        if not stamp[0]:
            return None
        return await self._sizes.get(panel, lambda: self._runtime.study(computations.size_panel, panel), stamp)

    async def plan(self, panel: str, costs: Mapping[str, float] | None) -> Plan:
        await self.require(panel)
        return await self._runtime.study(computations.plan_panel, panel, costs)

    async def _report(self, selection: Selection) -> PanelReport:
        stamp = await self._database.read(store.stamp, selection.panel)
        report, is_simulated = await self._reports.get(
            selection, lambda: self._runtime.study(computations.report_panel, selection), stamp
        )
        active = await self.calibrations.active_version(selection.panel)
        return {"panel": selection.panel, "simulated": is_simulated, "active_calibration": active, **report}
