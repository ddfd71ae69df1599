"""Two ways to answer many callers with one piece of work, neither of which gives a stale answer."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, Generic, TypeVar

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class SharedQuery(Generic[K, T]):
    """Callers who arrive while a query runs share the next one, so each sees all that was committed before it asked."""

    def __init__(self, query: Callable[[K], Coroutine[Any, Any, T]]) -> None:
        self._query = query
        self._running: dict[K, asyncio.Task[T]] = {}
        self._next: dict[K, asyncio.Task[T]] = {}

    async def __call__(self, key: K) -> T:
        if key not in self._next:
            self._next[key] = _start(self._run_in_turn(key))
        return await asyncio.shield(self._next[key])

    async def _run_in_turn(self, key: K) -> T:
        if running := self._running.get(key):
            await asyncio.wait([running])
        self._running[key] = self._next.pop(key)
        try:
            return await self._query(key)
        finally:
            del self._running[key]


class Remembered(Generic[K, T]):
    """The latest few results, finished or not. One is reused while its stamp stays the same; a failure never is."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._results: OrderedDict[K, tuple[object, asyncio.Task[T]]] = OrderedDict()

    async def get(self, key: K, work: Callable[[], Coroutine[Any, Any, T]], stamp: object = None) -> T:
        known_stamp, task = self._results.get(key, (None, None))
        if task is None or known_stamp != stamp or (task.done() and (task.cancelled() or task.exception())):
            task = _start(work())
            self._results[key] = stamp, task
        self._results.move_to_end(key)
        if len(self._results) > self._size:
            self._results.popitem(last=False)
        return await asyncio.shield(task)


def _start(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    task = asyncio.create_task(work)
    task.add_done_callback(lambda done: done.cancelled() or done.exception())  # Its callers may all have left.
    return task
