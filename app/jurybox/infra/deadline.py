"""A timeout that ends on time, even when the work is slow to be cancelled."""

import asyncio
from collections.abc import Awaitable
from typing import Any, TypeVar

T = TypeVar("T")

_being_cancelled: set[asyncio.Future[Any]] = set()
"""The cancelled tasks that have not ended yet. The event loop alone would not keep them from being collected."""


async def within(seconds: float, work: Awaitable[T]) -> T:
    """Await the work for at most `seconds`, then cancel it and raise TimeoutError.

    Unlike `asyncio.wait_for`, this does not wait for the cancellation to finish. A cancelled query asks its database
    server to stop, and a frozen server never answers.
    """
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.wait_for(asyncio.shield(task), seconds)
    finally:
        if task.cancel():
            _being_cancelled.add(task)
            task.add_done_callback(_being_cancelled.discard)
