"""Lets requests wait for polls to close, on this replica or another, without holding a database connection."""

import asyncio
import contextvars
import threading
from contextlib import suppress

from jurybox.features.polls import store
from jurybox.infra.errors import Unavailable
from jurybox.infra.storage.database import Database

LOOK_EVERY_SECONDS = 0.1
_IDS_AT_ONCE = 5_000


class Watch:
    """Keeps the requests that wait for polls to close, and wakes them.

    A close in this process wakes its waiters at once. One repeated query, shared by all waiters, finds the closes on
    other replicas.
    """

    def __init__(self, database: Database, most_waiters: int, stopping: threading.Event) -> None:
        self._database = database
        self._stopping = stopping
        self._free_slots = most_waiters
        self._waiting: dict[str, set[asyncio.Event]] = {}
        self._watcher: asyncio.Task[None] | None = None

    async def until_closed(self, poll_id: str, seconds: float) -> None:
        """Return when the poll has closed or was erased, when the time is up, or when the server is stopping."""
        if not self._free_slots:
            raise Unavailable(
                "Too many requests are waiting for polls. The limit is half of "
                "JURYBOX_MAX_REQUESTS_IN_FLIGHT. Ask without 'wait', or try again later."
            )
        closed = asyncio.Event()
        waiters = self._waiting.setdefault(poll_id, set())
        waiters.add(closed)
        self._free_slots -= 1
        if self._watcher is None or self._watcher.done():
            # A fresh context, since it serves every waiter and must not log as this one.
            self._watcher = asyncio.create_task(self._watch_database(), context=contextvars.Context())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(closed.wait(), seconds)
        finally:
            self._free_slots += 1
            waiters.remove(closed)
            if not waiters:
                del self._waiting[poll_id]

    def wake(self, poll_id: str) -> None:
        """Wake every request that waits for this poll."""
        for closed in self._waiting.get(poll_id, ()):
            closed.set()

    async def stop(self) -> None:
        """Cancel the background task that looks for closed polls, and wait for it to end."""
        if self._watcher:
            self._watcher.cancel()
            await asyncio.wait([self._watcher])

    async def _watch_database(self) -> None:
        """Query the database while anyone waits, and wake the waiters of each poll that is no longer open.

        All of them are woken when the server is stopping.
        """
        while watched := list(self._waiting):
            with suppress(Unavailable):  # The waiters sit out an outage; it is in the log already.
                for start in range(0, len(watched), _IDS_AT_ONCE):
                    some = set(watched[start : start + _IDS_AT_ONCE])
                    awaited = set() if self._stopping.is_set() else await self._database.read(store.still_open, some)
                    for poll_id in some - awaited:
                        self.wake(poll_id)
            await asyncio.sleep(LOOK_EVERY_SECONDS)
