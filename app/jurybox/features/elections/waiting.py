"""Lets requests wait for outcomes, logged on this replica or another, without holding a database connection."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar

from fastapi import Query
from sqlalchemy import Connection, select

from jurybox.features.elections.store import outcomes
from jurybox.infra.disconnects import unless_disconnected
from jurybox.infra.errors import Unavailable
from jurybox.infra.runtime import Runtime
from jurybox.infra.single_flight import SingleFlight

T = TypeVar("T")

WaitSeconds = Annotated[
    float, Query(ge=0, le=60, description="If there is no outcome yet, wait up to this many seconds for one.")
]

_POLL_SECONDS = 0.2


class OutcomeWatch:
    """Holds the requests that wait for outcomes. A panel's waiters share one repeated query."""

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._stopping = runtime.stopping
        # Waiters get only part of the room, so that they never shut out the outcomes that they wait for.
        self._waiter_slots = asyncio.Semaphore(max(runtime.settings.max_requests_in_flight // 4, 1))
        self._shared_latest = SingleFlight(self._latest_after_pause)

    async def wait_for(self, look: Callable[[], Awaitable[T | None]], panel: str | None, seconds: float) -> T | None:
        """Call `look` after each new outcome of a panel, or of any for None, and return the first thing that it finds.

        Return None when the seconds are up, or the server is stopping.
        """
        if self._waiter_slots.locked():
            raise Unavailable("Too many requests are waiting for outcomes. Ask without 'wait', or try again later.")
        async with self._waiter_slots:
            return await unless_disconnected(self._look_until(look, panel, time.monotonic() + seconds))

    async def _look_until(self, look: Callable[[], Awaitable[T | None]], panel: str | None, end: float) -> T | None:
        """Do the waiting of `wait_for`, until `end` on the monotonic clock."""
        seen = None
        while time.monotonic() < end and not self._stopping.is_set():
            latest = await self._shared_latest(panel)
            if latest != seen and (found := await look()) is not None:
                return found
            seen = latest
        return None

    async def _latest_after_pause(self, panel: str | None) -> int:
        """Sleep briefly, then return the latest outcome's sequence number. A panel's waiters share each call."""
        await asyncio.sleep(_POLL_SECONDS)
        return await self._database.read(_latest, panel)


def _latest(connection: Connection, panel: str | None) -> int:
    """Return the sequence number of the latest outcome in a panel, or in the whole log for None. It is 0 if none."""
    latest = select(outcomes.c.sequence).order_by(outcomes.c.sequence.desc()).limit(1)
    return connection.scalar(latest if panel is None else latest.where(outcomes.c.panel == panel)) or 0
