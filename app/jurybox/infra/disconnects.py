"""Cancellation of work whose caller has disconnected."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextvars import ContextVar
from typing import Any, TypeVar

from jurybox.infra.errors import Disconnected

T = TypeVar("T")
Receive = Callable[[], Awaitable[Mapping[str, Any]]]

current_receive: ContextVar[Receive | None] = ContextVar("current_receive", default=None)
"""The ASGI channel of the request being served, once its body has been read."""


async def unless_disconnected(work: Awaitable[T]) -> T:
    """Await the work, but cancel it and raise `Disconnected` as soon as the current request's caller hangs up.

    Use it only for slow work, so that a quick request pays nothing for the watching.
    """
    receive = current_receive.get()
    if receive is None:
        return await work
    working, watching = asyncio.ensure_future(work), asyncio.create_task(_until_disconnected(receive))
    try:
        await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise Disconnected("The connection closed before the reply was ready, so the work was dropped.")
        return working.result()
    finally:
        working.cancel()
        watching.cancel()


async def _until_disconnected(receive: Receive) -> None:
    """Wait until the request's ASGI channel reports that the caller has disconnected."""
    while (await receive())["type"] != "http.disconnect":
        pass
