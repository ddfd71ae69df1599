"""The rules for delivering one request: what to send, what a reply means, and when to retry. Nothing here does I/O."""

import os
import random
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Generic, Self, TypeVar, cast

import httpx

from jurybox import __version__
from jurybox.client.errors import ApiError
from jurybox.client.request import Request
from jurybox.client.retry_after import seconds_to_wait

T = TypeVar("T")

DEFAULT_URL = "http://127.0.0.1:8000"

_CONNECT_SECONDS = 5.0
_QUICK_SECONDS = 60.0
_SLOW_SECONDS = 900.0
_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 8.0
_LONGEST_RETRY_AFTER_SECONDS = 60.0
_TEMPORARY_STATUSES = frozenset({408, 429, 502, 503, 504})
_TEMPORARY_FAILURES = (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError, httpx.ProxyError)


@dataclass(frozen=True, slots=True)
class Server:
    """A server's address and API key, with the timeout and the number of retries to use for it."""

    url: httpx.URL
    api_key: str | None = field(repr=False)
    timeout: float | None
    retries: int

    @classmethod
    def from_arguments(cls, url: str | None, api_key: str | None, timeout: float | None, retries: int) -> Self:
        """Check a client's arguments, and take a missing URL or key from the environment.

        Raises ValueError for a bad argument. The message never repeats a secret.
        """
        address = httpx.URL()
        with suppress(httpx.InvalidURL):
            address = httpx.URL(url or os.environ.get("JURYBOX_URL") or DEFAULT_URL)
        if address.scheme not in ("http", "https") or not address.host:
            raise ValueError(f"The server's URL must look like {DEFAULT_URL}.")
        key = (os.environ.get("JURYBOX_API_KEY", "") if api_key is None else api_key).strip()
        if not key.isprintable():
            raise ValueError("The API key holds a control character.")
        if retries < 0 or not (timeout is None or timeout > 0):
            raise ValueError("`retries` must be at least 0, and `timeout` must be above 0.")
        return cls(address, key or None, timeout, retries)

    def http_options(self, transport: object) -> dict[str, Any]:
        """Return the keyword arguments with which to build an httpx client for this server."""
        credentials = {"Authorization": f"Bearer {self.api_key}".encode()} if self.api_key else {}
        return {
            "base_url": self.url,
            "transport": transport,
            "headers": {"User-Agent": f"jurybox/{__version__}", **credentials},
            # With a cap, requests that wait for a poll could keep its ballots from being sent.
            "limits": httpx.Limits(max_connections=None, max_keepalive_connections=32),
            # A proxy that the environment names could not reach this machine's own server.
            "mounts": dict.fromkeys(["all://127.0.0.1", "all://localhost", "all://[::1]"]),
        }


class Delivery(Generic[T]):
    """The attempts to get one request answered.

    Every attempt sends the same bytes under the same idempotency key, which is what makes retrying safe.
    """

    def __init__(self, request: Request[T], server: Server) -> None:
        self._request = request
        self._server = server
        self._failures = 0

    def http_request(self, http: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        """Build the httpx request for one attempt, with its headers, query and timeouts."""
        request = self._request
        headers = {} if request.content is None else {b"Content-Type": request.media_type.encode()}
        if request.idempotency_key is not None:
            headers[b"Idempotency-Key"] = request.idempotency_key.encode()
        query = {name: _query_text(value) for name, value in request.query.items() if value is not None}
        seconds = self._server.timeout or (_SLOW_SECONDS if request.is_slow else _QUICK_SECONDS)
        timeout = httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS), read=seconds + request.wait)
        return http.build_request(
            request.method, request.path, content=request.content, params=query, headers=headers, timeout=timeout
        )

    def read(self, response: httpx.Response) -> T:
        """Return the decoded body of a successful response.

        Any other status raises `httpx.HTTPStatusError`, which the caller passes to `pause_after`.
        """
        response.raise_for_status()
        if self._request.reply != "json":
            return cast(T, response.text if self._request.reply == "text" else response.content)
        try:
            return cast(T, response.json())
        except ValueError:
            raise self._error(response, f"The reply is not JSON. Is {self._origin} a jurybox server?") from None

    def pause_after(self, failure: httpx.HTTPError) -> float:
        """Return the seconds to wait before retrying a failed attempt, or raise ApiError if it is not to be retried."""
        if isinstance(failure, httpx.HTTPStatusError):
            error, cause = self._error(failure.response), None
            forbids_retry = failure.response.headers.get("x-should-retry") == "false"
            may_retry = error.status in _TEMPORARY_STATUSES and not forbids_retry
        else:
            detail = f"No reply came from {self._origin}: {str(failure) or type(failure).__name__}"
            error, cause = ApiError(detail, idempotency_key=self._request.idempotency_key), failure
            may_retry = isinstance(failure, _TEMPORARY_FAILURES)
        asked_for = error.retry_after or 0
        if not may_retry or self._failures >= self._server.retries or asked_for > _LONGEST_RETRY_AFTER_SECONDS:
            raise error from cause
        backoff = min(_FIRST_PAUSE_SECONDS * 2 ** min(self._failures, 10), _LONGEST_BACKOFF_SECONDS)
        self._failures += 1
        # Jitter comes on top of Retry-After too, or clients that were refused together would all retry together.
        return asked_for + backoff * random.uniform(0.5, 1)

    @property
    def _origin(self) -> str:
        """The server's scheme, host and port, which are safe to show in an error."""
        return f"{self._server.url.scheme}://{self._server.url.netloc.decode()}"

    def _error(self, response: httpx.Response, detail: str | None = None) -> ApiError:
        """Build the ApiError for a response. `detail`, if given, replaces the server's own message."""
        problem = _problem_in(response)
        return ApiError(
            detail or problem.get("detail") or f"{response.reason_phrase or 'An error'} from {self._origin}.",
            response.status_code,
            errors=problem.get("errors", ()),
            request_id=response.headers.get("x-request-id"),
            retry_after=seconds_to_wait(response.headers.get("retry-after", ""), datetime.now(UTC)),
            idempotency_key=self._request.idempotency_key,
        )


def _problem_in(response: httpx.Response) -> dict[str, Any]:
    """Return the problem details in an error response, or an empty dict if jurybox did not send it."""
    with suppress(ValueError):
        is_problem = response.headers.get("content-type", "").startswith("application/problem+json")
        match response.json():
            case dict(problem) if is_problem:
                return problem
            case {"error": {"message": str(message)}}:  # The chat routes speak the providers' protocols.
                return {"detail": message}
    return {}


def _query_text(value: object) -> str:
    """Format a value as the text of a query parameter."""
    return value.isoformat() if isinstance(value, datetime) else str(value)
