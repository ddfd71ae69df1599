"""Answering many callers with one piece of work, and never with a stale answer."""

import asyncio
import contextvars
from collections import Counter
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, Generic, TypeVar

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class SingleFlight(Generic[K, T]):
    """Callers who arrive while the work runs share its next run, so each sees all that was committed before it asked.

    A run is cancelled once all of its callers have been.
    """

    def __init__(self, work: Callable[[K], Coroutine[Any, Any, T]]) -> None:
        self._work = work
        self._running: dict[K, asyncio.Task[T]] = {}
        self._next: dict[K, asyncio.Task[T]] = {}
        self._callers: Counter[asyncio.Task[T]] = Counter()

    async def __call__(self, key: K) -> T:
        if key not in self._next:
            # A fresh context, since the run serves every caller and must not end with this one's connection.
            self._next[key] = asyncio.create_task(self._run_in_turn(key), context=contextvars.Context())
        run = self._next[key]
        self._callers[run] += 1
        try:
            return await asyncio.shield(run)
        finally:
            self._callers[run] -= 1
            if not self._callers[run]:
                del self._callers[run]
                run.cancel()
                if self._next.get(key) is run:
                    del self._next[key]

    async def _run_in_turn(self, key: K) -> T:
        if running := self._running.get(key):
            await asyncio.wait([running])
        self._running[key] = self._next.pop(key)
        try:
            return await self._work(key)
        finally:
            del self._running[key]
