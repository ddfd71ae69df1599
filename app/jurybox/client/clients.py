"""The two clients. They differ only in how they wait; what they can do is in `operations`."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import Generic, ParamSpec, Self, TypeVar

import httpx

from jurybox.client.delivery import Delivery, Server
from jurybox.client.operations import Operations
from jurybox.client.request import Request, operation
from jurybox.client.types import Listing

P = ParamSpec("P")
T = TypeVar("T")
Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)
Transport = TypeVar("Transport", httpx.BaseTransport, httpx.AsyncBaseTransport)


class _Connected(Operations, Generic[Http, Transport]):
    _http_class: type[Http]

    def __init_subclass__(cls) -> None:
        """Gives each client the operations as plain functions, which is what `mock.create_autospec` looks for."""
        super().__init_subclass__()
        for name, each in vars(Operations).items():
            if isinstance(each, operation) and _Connected in cls.__bases__:
                setattr(cls, name, getattr(cls, name))

    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        timeout: float | None = None,
        retries: int = 4,
        transport: Transport | None = None,
    ) -> None:
        """Nothing connects until the first call.

        Args:
            url: By default `JURYBOX_URL`, or else http://127.0.0.1:8000.
            api_key: By default `JURYBOX_API_KEY`, or else none.
            timeout: Seconds of silence after which an attempt fails. By default 60, or 900 for slow work.
            retries: Further attempts after a lost connection, a timeout or a passing refusal.
            transport: An httpx transport, for your own certificates, a Unix socket or tests.
        """
        self._server = Server.of(url, api_key, timeout, retries)
        self._http: Http = self._http_class(**self._server.http_options(transport))


class Client(_Connected[httpx.Client, httpx.BaseTransport]):
    """Calls a jurybox server. Replies are plain dicts, failures are `ApiError`, and threads may share one client."""

    _http_class = httpx.Client

    def iterate(self, listing: Callable[P, Listing[T]], /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        """Every item of a list, page after page: `client.iterate(client.list_elections, panel="merge-gate")`."""
        while True:
            page = listing(*args, **kwargs)
            yield from page["items"]
            if page["next_cursor"] in (None, kwargs.get("cursor")):  # A feed that has nothing new stands still.
                return
            kwargs["cursor"] = page["next_cursor"]

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, request: Request[T]) -> T:
        delivery = Delivery(request, self._server)
        while True:
            try:
                return delivery.read(self._http.send(delivery.http_request(self._http)))
            except httpx.HTTPError as failure:
                time.sleep(delivery.pause_after(failure))


class AsyncClient(_Connected[httpx.AsyncClient, httpx.AsyncBaseTransport]):
    """`Client` for asyncio: the same methods, awaited."""

    _http_class = httpx.AsyncClient

    async def iterate(
        self, listing: Callable[P, Awaitable[Listing[T]]], /, *args: P.args, **kwargs: P.kwargs
    ) -> AsyncIterator[T]:
        """Every item of a list, page after page, for `async for`."""
        while True:
            page = await listing(*args, **kwargs)
            for item in page["items"]:
                yield item
            if page["next_cursor"] in (None, kwargs.get("cursor")):  # A feed that has nothing new stands still.
                return
            kwargs["cursor"] = page["next_cursor"]

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _send(self, request: Request[T]) -> T:
        delivery = Delivery(request, self._server)
        while True:
            try:
                return delivery.read(await self._http.send(delivery.http_request(self._http)))
            except httpx.HTTPError as failure:
                await asyncio.sleep(delivery.pause_after(failure))
