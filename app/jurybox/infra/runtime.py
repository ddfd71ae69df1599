"""The state that one running process shares: its connections, its services and its background chores."""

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
"""An async function with no arguments, such as a piece of periodic background work."""

logger = logging.getLogger(__name__)


class Runtime:
    """A process's database, audit log, Redis client, process pools and services.

    Use it with `async with`, which closes everything in the reverse order of its opening.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = open_database(settings)
        self.log = AuditLog(self.database)
        self.redis = open_redis(settings)
        self.compute = Compute(settings.compute_processes, settings.max_compute_queue)
        self.stored_metrics: list[StoredMetrics] = []
        self.stopping = threading.Event()
        """An event that is set once the process has been told to stop, while it still finishes its requests."""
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
        """Return this runtime's one instance of a service class. Unless one was added, build it on first use."""
        if kind not in self._services:
            self._services[kind] = cast(Callable[[Runtime], T], kind)(self)
        service: T = self._services[kind]
        return service

    def add_service(self, service: object) -> None:
        """Register an instance of a service whose constructor needs more than the runtime."""
        self._services[type(service)] = service

    def with_database(
        self, work: Callable[Concatenate[Database, P], Coroutine[Any, Any, T]], /, *args: P.args, **kwargs: P.kwargs
    ) -> Callable[[], T]:
        """Wrap an async function so that another process can run it, passing it a database that is opened there."""
        return partial(_run_with_database, self.settings, work, args, kwargs)

    def on_close(self, close: Chore) -> None:
        """Register a function to await when the runtime closes. The last one registered runs first."""
        self._closers.push_async_callback(close)

    def every(self, seconds: float, chore: Chore) -> None:
        """Register a chore to run when chores start, and again `seconds` after each run ends.

        Every replica runs it, so it must be safe to run in several processes at once.
        """
        self._chores.append((seconds, chore))

    def start_chores(self) -> None:
        """Start every registered chore in the background. They are cancelled when the runtime closes."""
        tasks = [asyncio.create_task(_repeat_forever(seconds, chore)) for seconds, chore in self._chores]

        async def stop() -> None:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        self.on_close(stop)

    async def _forget_old_idempotency_keys(self) -> None:
        """Delete the idempotency keys that are older than the setting `idempotency_days`."""
        cutoff = clock.now() - timedelta(days=self.settings.idempotency_days)
        while await self.database.write(idempotency.forget_some, cutoff):
            pass


async def _repeat_forever(seconds: float, chore: Chore) -> None:
    """Run a chore again and again, with a pause of `seconds` between runs. A failure is logged, not raised."""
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
    """Open the database, run an async function with it in a new event loop, and close the database again."""

    async def run() -> T:
        database = open_database(settings)
        try:
            return await work(database, *args, **kwargs)
        finally:
            await database.close()

    return asyncio.run(run())
