"""The middleware around every request. It is plain ASGI, which is far cheaper than Starlette's middleware class."""

import asyncio
import logging
import math
import re
import time
from functools import cache
from http import HTTPMethod

from prometheus_client import Counter, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jurybox.infra import logs
from jurybox.infra.entropy import random_hex
from jurybox.server.problems import problem

_REQUESTS = Counter("jurybox_http_requests", "Requests answered.", ["method", "route", "status"])
_LATENCY = Histogram(
    "jurybox_http_request_duration_seconds",
    "Time from a request's arrival to its reply.",
    ["method", "route"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60),
)
_ACCEPTABLE_ID = re.compile(rb"[\w.:-]{1,128}")
KNOWN_METHODS = frozenset(HTTPMethod)
_EXTRA_PLACES = {"/healthz": math.inf, "/metrics": 8}
"""How many requests beyond the limit may be in flight when one of these paths is asked for.

An overloaded server must not be taken for a dead one, and its metrics are needed most just then.
"""

logger = logging.getLogger(__name__)


class RequestMiddleware:
    """Middleware that gives each request an id, a log line and metrics, and answers 503 when too many are in flight."""

    def __init__(self, app: ASGIApp, max_in_flight: int) -> None:
        self._app = app
        self._free_places = max_in_flight

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Serve one request unless the server is overloaded, answer 500 if it crashes, and log and count it."""
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status, request_id = time.perf_counter(), 0, _request_id(scope)
        logs.request_id.set(request_id.decode())

        async def send_with_id(message: Message) -> None:
            """Send a response message. At the start, note the status and add the request id and `nosniff`."""
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                added = ((b"x-request-id", request_id), (b"x-content-type-options", b"nosniff"))
                message["headers"] = [*message["headers"], *added]
            await send(message)

        app = self._app
        if self._free_places <= 0 and self._free_places + _EXTRA_PLACES.get(scope["path"], 0) <= 0:
            app = problem(503, "The server is overloaded (JURYBOX_MAX_REQUESTS_IN_FLIGHT).", {"Retry-After": "1"})
        self._free_places -= 1
        try:
            await app(scope, receive, send_with_id)
        except asyncio.CancelledError:
            # The grace period after SIGTERM has run out. Uvicorn would answer 500, which clients do not retry.
            if not status:
                detail = "The server stopped before it could answer. Try again, with the same Idempotency-Key if any."
                await problem(503, detail, {"Retry-After": "1"})(scope, receive, send_with_id)
            raise
        except Exception:
            logger.exception("A request failed.")
            if not status:
                detail = f"jurybox failed. Its log has the cause, under the request id {request_id.decode()}."
                await problem(500, detail)(scope, receive, send_with_id)
        finally:
            self._free_places += 1
            _record_request(scope, status, time.perf_counter() - started)


def _request_id(scope: Scope) -> bytes:
    """Return the caller's X-Request-Id if it is safe to log, or else a new random id."""
    for name, value in scope["headers"]:
        if name == b"x-request-id" and _ACCEPTABLE_ID.fullmatch(value):
            return bytes(value)
    return random_hex()[:16].encode()


def _record_request(scope: Scope, status: int, seconds: float) -> None:
    """Add a finished request to the metrics, and write its log line."""
    # The route's template stands for the path, so that callers can neither choose metrics' labels nor write to the log.
    route = getattr(scope.get("route"), "path_format", "unmatched")
    method = scope["method"] if scope["method"] in KNOWN_METHODS else "other"
    requests, latency = _metrics_for(method, route, status)
    requests.inc()
    latency.observe(seconds)
    logs.log_request(method=method, route=route, status=status, ms=round(seconds * 1e3, 2), key=scope.get("key_name"))


@cache
def _metrics_for(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    """Return the request counter and the latency histogram for a method, route and status."""
    return _REQUESTS.labels(method, route, status), _LATENCY.labels(method, route)
