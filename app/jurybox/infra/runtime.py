"""What one running process shares: its connections, its services and its background chores."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack
from datetime import timedelta
from functools import partial
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

from jurybox.infra import clock
from jurybox.infra.compute import Compute
from jurybox.infra.errors import Unavailable
from jurybox.infra.metrics import StoredMetrics
from jurybox.infra.settings import Settings
from jurybox.infra.storage import idempotency
from jurybox.infra.storage.audit_log import AuditLog
from jurybox.infra.storage.database import Database, open_database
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
        self.compute = Compute(settings.compute_processes, settings.max_compute_queue)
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

    def service(self, kind: type[T]) -> T:
        """This runtime's instance of a service: the one that was added, or else one built from the runtime alone."""
        if kind not in self._services:
            self._services[kind] = cast(Callable[[Runtime], T], kind)(self)
        service: T = self._services[kind]
        return service

    def add_service(self, service: object) -> None:
        """For one that must be handed more than the runtime."""
        self._services[type(service)] = service

    def with_database(
        self, work: Callable[Concatenate[Database, P], Coroutine[Any, Any, T]], /, *args: P.args, **kwargs: P.kwargs
    ) -> Callable[[], T]:
        """Work for another process, which connects to the database for it."""
        return partial(_run_with_database, self.settings, work, args, kwargs)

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


def _run_with_database(
    settings: Settings, work: Callable[..., Coroutine[Any, Any, T]], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> T:
    async def run() -> T:
        database = open_database(settings)
        try:
            return await work(database, *args, **kwargs)
        finally:
            await database.close()

    return asyncio.run(run())
