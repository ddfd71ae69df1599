"""A call as a value, and the decorator that makes one description of it a method of both clients."""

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
    """It calls models or reads a whole history, which may take minutes."""
    wait: float = 0
    """Seconds for which the server was asked to hold its reply."""


class _Sender(Protocol):
    """A client that sends a request and blocks until the reply comes."""

    def _send(self, request: Request[T]) -> T: ...


class _AsyncSender(Protocol):
    """A client that sends a request and awaits the reply."""

    async def _send(self, request: Request[T]) -> T: ...


class operation(Generic[P, T]):
    """Turns a method that describes a request into one that sends it: at once on `Client`, awaited on `AsyncClient`."""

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
        method = self._awaited if iscoroutinefunction(getattr(owner, "_send", None)) else self._blocking
        return method if client is None else MethodType(method, client)


def get(at: str, query: Mapping[str, object] | None = None, *, is_slow: bool = False) -> Request[T]:
    return Request("GET", at, query=query or {}, is_slow=is_slow)


def put(at: str, body: object) -> Request[T]:
    return Request("PUT", at, encode(body))


def delete(at: str) -> Request[T]:
    return Request("DELETE", at)


def post(at: str, body: object, *, is_slow: bool = False) -> Request[T]:
    """For an operation that neither stores nor spends."""
    return Request("POST", at, encode(body), is_slow=is_slow)


def post_once(at: str, body: object, idempotency_key: str | None, *, is_slow: bool = False) -> Request[T]:
    return Request("POST", at, encode(body), idempotency_key=_key_or_new(idempotency_key), is_slow=is_slow)


def upload(
    at: str, history: bytes | Iterable[Mapping[str, Any]], query: Mapping[str, object], idempotency_key: str | None
) -> Request[T]:
    content, media_type = encode_history(history)
    return Request("POST", at, content, media_type, query, idempotency_key=_key_or_new(idempotency_key), is_slow=True)


def _key_or_new(key: str | None) -> str:
    if key is None:
        return str(uuid.uuid4())
    if not (isinstance(key, str) and key and key.isprintable() and key == key.strip()):
        raise ValueError(f"An idempotency key is printable text with no space at either end, not {key!r}.")
    return key
