"""Where work runs: on the event loop, or in which pool of processes. Features say how large it is, and this decides.

A thread would not do: parsing and counting hold the interpreter's lock.
"""

import asyncio
import math
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from jurybox.infra.process_pool import ProcessPool

P = ParamSpec("P")
T = TypeVar("T")

HEAVY = math.inf
"""The size of work whose cost its input does not tell."""

INLINE_BYTES = 256 * 1024
"""More JSON than this takes long enough to read that other requests would notice."""

SMALL_PANEL_ELECTIONS = 2_000
_SMALL_PANEL_BYTES = 16 * INLINE_BYTES


class Compute:
    """A pool for each kind of work, so that none waits behind a slower kind. Sizes are in bytes of JSON to be read."""

    def __init__(self, processes: int, max_queue: int) -> None:
        self._counts = ProcessPool(processes, max_queue, niceness=5)
        self._pages = ProcessPool(processes, max_queue, niceness=5)
        self._reports = ProcessPool(processes, max_queue, niceness=10)
        self._fits = ProcessPool(processes, max_queue, niceness=10)
        self._background = ProcessPool(1, max_queue, niceness=10)

    @staticmethod
    def is_light(size: float) -> bool:
        """Whether work of this size may run on the event loop."""
        return size <= INLINE_BYTES

    async def count(self, size: float, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Work that an election, a poll or a review waits for."""
        return work(*args, **kwargs) if self.is_light(size) else await self._counts.run(work, *args, **kwargs)

    async def draw(self, size: float, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Work of a few seconds at most that a reader waits for: a page, a chart, an analysis."""
        return work(*args, **kwargs) if self.is_light(size) else await self._pages.run(work, *args, **kwargs)

    async def report(self, size: float, work: Callable[[], T]) -> T:
        """Statistics of a panel's record. Those of a small panel take no longer than a page."""
        return await (self._pages if size <= _SMALL_PANEL_BYTES else self._reports).run(work)

    async def fit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Fits, plans and imports, which may take minutes."""
        return await self._fits.run(work, *args, **kwargs)

    async def in_background(self, work: Callable[[], T]) -> T:
        """Work that nobody waits for."""
        return await self._background.run(work)

    async def close(self) -> None:
        pools = self._counts, self._pages, self._reports, self._fits, self._background
        await asyncio.gather(*(pool.close() for pool in pools))
