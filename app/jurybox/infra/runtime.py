"""What one running process shares: its connections, its services and its background chores."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from datetime import timedelta
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import Connection

from jurybox.infra import clock
from jurybox.infra.compute import ComputePool
from jurybox.infra.errors import Unavailable
from jurybox.infra.metrics import StoredMetrics
from jurybox.infra.settings import Settings
from jurybox.infra.storage import idempotency
from jurybox.infra.storage.audit_log import AuditLog
from jurybox.infra.storage.database import open_database
from jurybox.infra.storage.redis import open_redis

P = ParamSpec("P")
T = TypeVar("T")
Chore = Callable[[], Awaitable[object]]

logger = logging.getLogger(__name__)


class Runtime:
    """Use it with `async with`, which closes everything in the reverse order of its opening."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = open_database(settings)
        self.log = AuditLog(self.database)
        self.redis = open_redis(settings)
        self.compute = ComputePool(settings.compute_processes, settings.max_compute_queue)
        self.stored_metrics: list[StoredMetrics] = []
        self.stopping = threading.Event()
        """Set once the process has been told to stop, while it still finishes its requests."""
        self._services: dict[object, Any] = {}
        self._chores: list[tuple[float, Chore]] = []
        self._closers = AsyncExitStack()
        self.on_close(self.database.close)
        self.on_close(self.log.close)
        self.on_close(self.compute.close)
        if self.redis:
            self.on_close(self.redis.aclose)
        self.every(3600, self._forget_old_idempotency_keys)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._closers.aclose()

    def service(self, build: Callable[["Runtime"], T]) -> T:
        """This runtime's instance of a service, built on first use."""
        if build not in self._services:
            self._services[build] = build(self)
        service: T = self._services[build]
        return service

    async def study(self, query: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Like `database.read`, but in another process: for work that reads and digests many records."""
        return await self.compute.run(read_in_process, self.settings, query, args, kwargs)

    def on_close(self, close: Chore) -> None:
        self._closers.push_async_callback(close)

    def every(self, seconds: float, chore: Chore) -> None:
        """Once chores are started, run this one, wait, and run it again. Every replica does, so it must bear that."""
        self._chores.append((seconds, chore))

    def start_chores(self) -> None:
        tasks = [asyncio.create_task(_repeat(seconds, chore)) for seconds, chore in self._chores]

        async def stop() -> None:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        self.on_close(stop)

    async def _forget_old_idempotency_keys(self) -> None:
        cutoff = clock.now() - timedelta(days=self.settings.idempotency_days)
        while await self.database.write(idempotency.forget_some, cutoff):
            pass


async def _repeat(seconds: float, chore: Chore) -> None:
    while True:
        try:
            await chore()
        except Unavailable as outage:
            logger.warning("A background chore will be tried again: %s", outage)
        except Exception:
            logger.exception("A background chore failed and will be tried again.")
        await asyncio.sleep(seconds)


def read_in_process(settings: Settings, query: Callable[..., T], args: tuple[Any, ...], kwargs: dict[str, Any]) -> T:
    async def read() -> T:
        database = open_database(settings)
        try:
            return await database.read(query, *args, **kwargs)
        finally:
            await database.close()

    return asyncio.run(read())
