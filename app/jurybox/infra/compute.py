"""The choice of where CPU-bound work runs: on the event loop, or in one of several pools of processes.

A feature says how large its work is, and this module decides. A thread would not do, because parsing and counting hold
the interpreter's lock.
"""

import asyncio
import math
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from jurybox.infra.process_pool import ProcessPool

P = ParamSpec("P")
T = TypeVar("T")

HEAVY = math.inf
"""The size to give for work whose cost cannot be told from its input. Such work never runs on the event loop."""

INLINE_BYTES = 256 * 1024
"""The most JSON that is handled on the event loop. More takes long enough that other requests would notice."""

SMALL_PANEL_ELECTIONS = 2_000
_SMALL_PANEL_BYTES = 16 * INLINE_BYTES


class Compute:
    """One pool of processes for each kind of work, so that no kind waits behind a slower one.

    A `size` is the number of bytes of JSON that the work has to read.
    """

    def __init__(self, processes: int, max_queue: int) -> None:
        self._counts = ProcessPool(processes, max_queue, niceness=5)
        self._pages = ProcessPool(processes, max_queue, niceness=5)
        self._reports = ProcessPool(processes, max_queue, niceness=10)
        self._fits = ProcessPool(processes, max_queue, niceness=10)
        self._background = ProcessPool(1, max_queue, niceness=10)

    @staticmethod
    def is_light(size: float) -> bool:
        """Return whether work of this size is small enough to run on the event loop."""
        return size <= INLINE_BYTES

    async def count(self, size: float, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run work that an election, a poll or a review waits for: inline if it is small, or else in a process."""
        return work(*args, **kwargs) if self.is_light(size) else await self._counts.run(work, *args, **kwargs)

    async def draw(self, size: float, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run the few seconds' work of a page, chart or analysis: inline if it is small, or else in a process."""
        return work(*args, **kwargs) if self.is_light(size) else await self._pages.run(work, *args, **kwargs)

    async def report(self, size: float, work: Callable[[], T]) -> T:
        """Compute statistics of a panel's record in a process. A small panel is quick, so it uses the pages' pool."""
        return await (self._pages if size <= _SMALL_PANEL_BYTES else self._reports).run(work)

    async def fit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run work that may take minutes, such as a fit, a plan or an import, in a process."""
        return await self._fits.run(work, *args, **kwargs)

    async def in_background(self, work: Callable[[], T]) -> T:
        """Run work that no request waits for, in the one background process."""
        return await self._background.run(work)

    async def close(self) -> None:
        """End the processes of every pool."""
        pools = self._counts, self._pages, self._reports, self._fits, self._background
        await asyncio.gather(*(pool.close() for pool in pools))
