"""Sharing one run of some work among many callers, without ever giving a caller a stale answer."""

import asyncio
import contextvars
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


@dataclass(slots=True)
class _Run(Generic[T]):
    """One run of the work, and the number of callers that wait for it."""

    task: asyncio.Task[T]
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    callers: int = 0

    def __post_init__(self) -> None:
        self.task.add_done_callback(lambda _: self.ended.set())


class SingleFlight(Generic[K, T]):
    """A wrapper that runs an async function at most once at a time for each key.

    Callers who arrive during a run share the next run, so each sees everything that was committed before it asked. A
    run is cancelled once all of its callers have been cancelled.
    """

    def __init__(self, work: Callable[[K], Coroutine[Any, Any, T]]) -> None:
        self._work = work
        self._running: dict[K, _Run[T]] = {}
        self._next: dict[K, _Run[T]] = {}

    async def __call__(self, key: K) -> T:
        """Return the result of the next run for this key, sharing that run with any other callers that wait for it."""
        if key not in self._next:
            # A fresh context, since the run serves every caller and must not end with this one's connection.
            self._next[key] = _Run(asyncio.create_task(self._run_in_turn(key), context=contextvars.Context()))
        run = self._next[key]
        run.callers += 1
        try:
            await run.ended.wait()
            return run.task.result()
        finally:
            run.callers -= 1
            if not run.callers:
                run.task.cancel()
                if self._next.get(key) is run:
                    del self._next[key]

    async def _run_in_turn(self, key: K) -> T:
        """Wait for the key's current run to end, and then run the work. Later callers get the run after this one."""
        if running := self._running.get(key):
            await running.ended.wait()
        self._running[key] = self._next.pop(key)
        try:
            return await self._work(key)
        finally:
            del self._running[key]
