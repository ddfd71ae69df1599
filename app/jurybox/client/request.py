"""The description of an API call, and the decorator that turns one description into a method of both clients."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from inspect import iscoroutinefunction
from types import MethodType
from typing import Any, Concatenate, Generic, Literal, ParamSpec, Protocol, TypeVar, overload

from jurybox.client.encoding import encode, encode_history

P = ParamSpec("P")
T = TypeVar("T")

JSON = "application/json"


@dataclass(frozen=True, slots=True)
class Request(Generic[T]):
    """A request that is safe to send twice, and whose reply is a `T`."""

    method: Literal["GET", "POST", "PUT", "DELETE"]
    path: str
    content: bytes | None = None
    media_type: str = JSON
    query: Mapping[str, object] = field(default_factory=dict)
    idempotency_key: str | None = None
    reply: Literal["json", "text", "bytes"] = "json"
    is_slow: bool = False
    """Whether the server may take minutes, because it calls models or reads a whole history."""
    wait: float = 0
    """The seconds for which the server is asked to hold its reply. They are added to the read timeout."""


class _Sender(Protocol):
    """A client that sends a request and blocks until the reply comes."""

    def _send(self, request: Request[T]) -> T:
        """Send a request, block until it is answered, and return the reply."""


class _AsyncSender(Protocol):
    """A client that sends a request and awaits the reply."""

    async def _send(self, request: Request[T]) -> T:
        """Send a request, await its answer, and return the reply."""


class operation(Generic[P, T]):
    """A decorator that turns a method that describes a request into a method that sends it.

    The method blocks on `Client`, and is a coroutine on `AsyncClient`.
    """

    def __init__(self, describe: Callable[Concatenate[Any, P], Request[T]]) -> None:
        @wraps(describe)
        def blocking(client: _Sender, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return client._send(describe(client, *args, **kwargs))

        @wraps(describe)
        async def awaited(client: _AsyncSender, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return await client._send(describe(client, *args, **kwargs))

        self._blocking, self._awaited = blocking, awaited

    @overload
    def __get__(self, client: _Sender, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: _AsyncSender, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    @overload
    def __get__(self, client: None, owner: type) -> Callable[..., Any]: ...
    def __get__(self, client: object, owner: type) -> Any:
        """Return the blocking or the async form of the method, whichever suits the client's class."""
        method = self._awaited if iscoroutinefunction(getattr(owner, "_send", None)) else self._blocking
        return method if client is None else MethodType(method, client)


def get(path: str, query: Mapping[str, object] | None = None, *, is_slow: bool = False) -> Request[T]:
    """Describe a GET request. Query parameters that are None are not sent."""
    return Request("GET", path, query=query or {}, is_slow=is_slow)


def put(path: str, body: object) -> Request[T]:
    """Describe a PUT request with a JSON body."""
    return Request("PUT", path, encode(body))


def delete(path: str) -> Request[T]:
    """Describe a DELETE request."""
    return Request("DELETE", path)


def post(path: str, body: object, *, is_slow: bool = False) -> Request[T]:
    """Describe a POST request with no idempotency key, for an operation that stores nothing and calls no model."""
    return Request("POST", path, encode(body), is_slow=is_slow)


def post_once(path: str, body: object, idempotency_key: str | None, *, is_slow: bool = False) -> Request[T]:
    """Describe a POST request that takes effect only once, under the given idempotency key or a new one."""
    return Request("POST", path, encode(body), idempotency_key=_key_or_new(idempotency_key), is_slow=is_slow)


def upload(
    path: str, history: bytes | Iterable[Mapping[str, Any]], query: Mapping[str, object], idempotency_key: str | None
) -> Request[T]:
    """Describe a POST request that sends a file's bytes, or rows as JSON Lines, under an idempotency key."""
    content, media_type = encode_history(history)
    return Request("POST", path, content, media_type, query, idempotency_key=_key_or_new(idempotency_key), is_slow=True)


def _key_or_new(key: str | None) -> str:
    """Return the caller's idempotency key after checking it, or a random key if the caller gave none."""
    if key is None:
        return str(uuid.uuid4())
    if not (isinstance(key, str) and key and key.isprintable() and key == key.strip()):
        raise ValueError(f"An idempotency key must be printable text with no space at either end, not {key!r}.")
    return key
