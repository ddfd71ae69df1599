"""Giving up on time, even on work that is slow to be cancelled."""

import asyncio
from collections.abc import Awaitable
from typing import Any, TypeVar

T = TypeVar("T")

_unwinding: set[asyncio.Future[Any]] = set()


async def within(seconds: float, work: Awaitable[T]) -> T:
    """Like `asyncio.wait_for`, which would also wait while a query asks its frozen server to cancel it."""
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.wait_for(asyncio.shield(task), seconds)
    finally:
        if task.cancel():
            _unwinding.add(task)
            task.add_done_callback(_unwinding.discard)
