"""Follows the log in the background, so that a reader seldom has much to catch up on."""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from jurybox.features.panels import store as panels
from jurybox.features.panels.imports import store as imports
from jurybox.features.panels.imports.service import Imports
from jurybox.features.panels.observations import loading, log_page, store
from jurybox.features.panels.observations.answers import derive_outcomes_again
from jurybox.features.panels.observations.following import follow_page
from jurybox.features.panels.observations.text_erasure import erase_text
from jurybox.infra.compute import HEAVY
from jurybox.infra.jobs.service import Jobs
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.database import Database

T = TypeVar("T")

_POLL_SECONDS = 1.0
_LEAST_BACKLOG = 4_000
"""Fewer records than this wait for the next reader, who catches up on them within a second."""
_TURN_SECONDS = 20


class Observations:
    """Keeps the panels' observations up to date with the audit log, and runs queries on them."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._imports = runtime.service(Imports)
        self._jobs = runtime.service(Jobs)
        self._seen: tuple[int, int] | None = None
        """The epoch and the end of the log, when the panels that are behind were last looked for."""
        self._behind: set[str] = set()
        self._lock = asyncio.Lock()
        runtime.log.on_erase(store.erase)
        runtime.log.repair_after_erasing(derive_outcomes_again)
        runtime.log.on_erase_text(erase_text)
        runtime.every(_POLL_SECONDS, self._follow_backlog)

    async def read(self, panel: str, query: Callable[..., T], *arguments: object) -> T:
        """Bring a panel's observations up to date with the log, and run a light query on them."""
        if not self._runtime.compute.is_light(await self._database.read(log_page.backlog_bytes, panel)):
            return await self.read_aside(panel, query, *arguments)
        await self._imports.settle(panel)
        return await _read(self._database, panel, query, arguments)

    async def read_now(self, panel: str, query: Callable[..., T], *arguments: object) -> T:
        """Run a light query as `read` does, but during an import use the observations as they stand and do not wait."""
        if panel in (await self._database.read(imports.unfinished)).values():
            return await self._database.read(query, *arguments)
        return await self.read(panel, query, *arguments)

    async def read_aside(self, panel: str, query: Callable[..., T], *arguments: object) -> T:
        """Bring a panel's observations up to date and query them in another process, for work of a few seconds."""
        await self._imports.settle(panel)
        is_near = await self._database.read(log_page.backlog_bytes, panel) < HEAVY
        size = 0 if is_near else await self._database.read(panels.size_of, panel)
        return await self._runtime.compute.report(size, self._runtime.with_database(_read, panel, query, arguments))

    async def follow(self) -> None:
        """Bring every panel's observations up to the end of the log, except for the rest of an unfinished import."""
        async with self._lock:
            await self._find_panels_behind()
            while self._behind:
                work = self._runtime.with_database(_follow_in_turn, sorted(self._behind))
                self._behind = await self._runtime.compute.in_background(work)

    async def rebuild(self, panel: str | None = None) -> None:
        """Make a panel's observations, or every panel's, again from the log."""
        if panel is not None:
            await self._database.read(panels.require_panel, panel)
        await self._database.write(store.discard, panel)
        await self.follow()

    async def _follow_backlog(self) -> None:
        """Bring all panels up to date, if the log has grown enough and this process runs background jobs."""
        head = await self._database.read(chain.end_of_log)
        if head - (self._seen[1] if self._seen else 0) >= _LEAST_BACKLOG and await self._jobs.runs_here():
            await self.follow()

    async def _find_panels_behind(self) -> None:
        """Note which panels have new log records. At the start, and after an erasure, that is taken to be all."""
        epoch = await self._database.read(store.read_epoch)
        if self._seen and self._seen[0] == epoch:
            behind, head = await self._database.read(log_page.panels_behind, self._seen[1])
        else:
            head = await self._database.read(chain.end_of_log)
            behind = set(await self._database.read(panels.names))
        self._behind |= behind
        self._seen = epoch, head


async def _read(database: Database, panel: str, query: Callable[..., T], arguments: Sequence[Any]) -> T:
    """Bring a panel's observations up to date, and return `query(connection, *arguments)`."""
    return await loading.read_current(database, panel, lambda connection, _: query(connection, *arguments))


async def _follow_in_turn(database: Database, behind: Sequence[str]) -> set[str]:
    """Follow one page of the log for each panel in turn, for a limited time, and return the panels still behind.

    A panel that another process has written to meanwhile is dropped, since that reader finishes it.
    """
    waiting, deadline = list(behind), time.monotonic() + _TURN_SECONDS
    while waiting and time.monotonic() < deadline:
        progress = await follow_page(database, panel := waiting.pop(0))
        if not (progress.is_at_end or progress.was_overtaken):
            waiting.append(panel)
    return set(waiting)
