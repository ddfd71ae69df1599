"""Panels' reports: each is worked out once for all who ask, and again only once its panel has changed."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

from sqlalchemy import Connection

from jurybox.core.jury.report import Report
from jurybox.features.panels import computations, store
from jurybox.features.panels.computations import Selection, rows_in
from jurybox.features.panels.imports.service import Imports
from jurybox.features.panels.observations.loading import ImportUnderWay
from jurybox.infra.cache import LruCache
from jurybox.infra.compute import HEAVY
from jurybox.infra.disconnects import unless_disconnected
from jurybox.infra.runtime import Runtime
from jurybox.infra.single_flight import SingleFlight

_CACHED_ROWS = 200_000
_ROWS_A_PAGE = 200_000
"""The cost, in elections, judges and pairs, at which a page of reports ends."""


class Reports:
    """The service that gives panels' reports. Callers share their parts, and must not alter them."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._imports = runtime.service(Imports)
        self._cache: LruCache[Selection, Report] = LruCache(_CACHED_ROWS)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._one = SingleFlight(self._load_report)
        self._page = SingleFlight(self._load_page)

    async def of(self, selection: Selection) -> Report:
        """Return the report on a selection. One panel has one report under way at a time, whatever the filters."""
        return await unless_disconnected(self._one(selection))

    async def page_of(self, selections: Sequence[Selection]) -> list[Report]:
        """Return the reports of as many of the first selections as fit on a page, and of at least one."""
        return await unless_disconnected(self._page(tuple(selections)))

    async def _load_report(self, selection: Selection) -> Report:
        """Return a selection's cached report if its panel has not changed, and otherwise compute it under the panel's
        lock.
        """
        if found := self._cache.get(selection, await self._database.read(store.stamp, selection.panel)):
            return found
        async with self._locks.setdefault(selection.panel, asyncio.Lock()):
            size = await self._database.read(store.size_of, selection.panel)
            return (await self._compute_and_cache([selection], size, _ROWS_A_PAGE))[selection]

    async def _load_page(self, selections: Sequence[Selection]) -> list[Report]:
        """Return a page of reports, from the cache where it can. All small panels that have changed are computed as one
        task.
        """
        stamps = await self._database.read(_stamps, selections)
        known = {each: report for each, stamp in stamps.items() if (report := self._cache.get(each, stamp))}
        sizes = await self._database.read(_sizes, [each for each in selections if each not in known])
        page, room = [], _ROWS_A_PAGE
        for selection in selections:
            if sizes.get(selection) == HEAVY:
                known[selection] = await self._one(selection)
            elif selection not in known:
                small = [each for each, size in sizes.items() if size < HEAVY and each not in known]
                known |= await self._compute_and_cache(small, sum(sizes[each] for each in small), room)
            page.append(known[selection])
            if (room := room - rows_in(page[-1])) <= 0:
                break
        return page

    async def _compute_and_cache(
        self, selections: Sequence[Selection], size: float, most_rows: int
    ) -> dict[Selection, Report]:
        """Compute reports in another process until they have cost `most_rows`, and cache them.

        An import is waited for here, where that holds no process.
        """
        work = self._runtime.with_database(computations.report_panels, selections, most_rows)
        while True:
            await self._imports.settle(*(selection.panel for selection in selections))
            stamps = await self._database.read(_stamps, selections)
            with suppress(ImportUnderWay):
                reports = await self._runtime.compute.report(size, work)
                return {
                    each: self._cache.put(each, report, stamps[each], 1 + len(report["judges"]) + len(report["pairs"]))
                    for each, report in zip(selections, reports, strict=False)
                }


def _sizes(connection: Connection, selections: Sequence[Selection]) -> dict[Selection, float]:
    """Return the size of each selection's panel, which decides where its report is computed."""
    return {selection: store.size_of(connection, selection.panel) for selection in selections}


def _stamps(connection: Connection, selections: Sequence[Selection]) -> dict[Selection, store.Stamp]:
    """Return the stamp of each selection's panel, which changes whenever the panel does."""
    return {selection: store.stamp(connection, selection.panel) for selection in selections}
