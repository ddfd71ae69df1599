"""The blocking client and the asyncio client. They differ only in how they wait; their calls are in `operations`."""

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


class _BaseClient(Operations, Generic[Http, Transport]):
    """The configuration and the API's operations, which both clients share."""

    _http_class: type[Http]

    def __init_subclass__(cls) -> None:
        """Copy the operations onto each client as plain functions, which is what `mock.create_autospec` looks for."""
        super().__init_subclass__()
        for name, each in vars(Operations).items():
            if isinstance(each, operation) and _BaseClient in cls.__bases__:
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
        """Configure the client. No connection is made until the first call.

        Args:
            url: The server's address. The default is `JURYBOX_URL`, or else http://127.0.0.1:8000.
            api_key: The key to send. The default is `JURYBOX_API_KEY`, or else no key.
            timeout: The seconds of silence after which an attempt fails. The default is 60, or 900 for slow work.
            retries: How often to try again after a lost connection, a timeout or a temporary refusal.
            transport: An httpx transport, for your own certificates, a Unix socket or tests.
        """
        self._server = Server.from_arguments(url, api_key, timeout, retries)
        self._http: Http = self._http_class(**self._server.http_options(transport))


class Client(_BaseClient[httpx.Client, httpx.BaseTransport]):
    """A client for a jurybox server. Replies are plain dicts, failures raise `ApiError`, and threads may share it."""

    _http_class = httpx.Client

    def iterate(self, listing: Callable[P, Listing[T]], /, *args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        """Yield every entry of a paged list: `client.iterate(client.list_elections, panel="merge-gate")`."""
        while True:
            page = listing(*args, **kwargs)
            yield from page["items"]
            if page["next_cursor"] in (None, kwargs.get("cursor")):  # A feed with nothing new repeats its cursor.
                return
            kwargs["cursor"] = page["next_cursor"]

    def close(self) -> None:
        """Close the client's connections."""
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, request: Request[T]) -> T:
        """Send a request, retrying after temporary failures, and return the decoded reply."""
        delivery = Delivery(request, self._server)
        while True:
            try:
                return delivery.read(self._http.send(delivery.http_request(self._http)))
            except httpx.HTTPError as failure:
                time.sleep(delivery.pause_after(failure))


class AsyncClient(_BaseClient[httpx.AsyncClient, httpx.AsyncBaseTransport]):
    """A client for asyncio. It has the same methods as `Client`, and each must be awaited."""

    _http_class = httpx.AsyncClient

    async def iterate(
        self, listing: Callable[P, Awaitable[Listing[T]]], /, *args: P.args, **kwargs: P.kwargs
    ) -> AsyncIterator[T]:
        """Yield every entry of a paged list, fetching page after page. Use it with `async for`."""
        while True:
            page = await listing(*args, **kwargs)
            for item in page["items"]:
                yield item
            if page["next_cursor"] in (None, kwargs.get("cursor")):  # A feed with nothing new repeats its cursor.
                return
            kwargs["cursor"] = page["next_cursor"]

    async def aclose(self) -> None:
        """Close the client's connections."""
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _send(self, request: Request[T]) -> T:
        """Send a request, retrying after temporary failures, and return the decoded reply."""
        delivery = Delivery(request, self._server)
        while True:
            try:
                return delivery.read(await self._http.send(delivery.http_request(self._http)))
            except httpx.HTTPError as failure:
                await asyncio.sleep(delivery.pause_after(failure))
