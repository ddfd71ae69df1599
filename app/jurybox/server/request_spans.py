"""The middleware that gives each request a span, by OpenTelemetry's conventions for HTTP servers.

FastAPI's own spans are not used, because they hold the path and the query, where a caller may have put any text.
"""

import re

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jurybox.infra import logs, tracing
from jurybox.server.middleware import KNOWN_METHODS

_PROBES = frozenset({"/healthz", "/readyz", "/metrics"})
_PATH_PARAMETER = re.compile(r"{\w+}")


class RequestSpans:
    """Middleware that serves each request in a span. It is added to the app only where tracing is asked for."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Serve a request in a span under the caller's, unless it is a probe of health or a scrape of the metrics."""
        if scope["type"] != "http" or scope["path"] in _PROBES or tracing.tracer is None:
            return await self._app(scope, receive, send)
        status = 0

        async def send_noting_status(message: Message) -> None:
            """Send a response message, and note the status if it holds one."""
            nonlocal status
            status = message.get("status", status)
            await send(message)

        method = scope["method"] if scope["method"] in KNOWN_METHODS else None
        known = {
            "http.request.method": method or "_OTHER",
            "url.scheme": scope["scheme"],
            "network.protocol.version": scope["http_version"],
        }
        with tracing.tracer.request(method or "HTTP", known, Headers(scope=scope)) as span:
            try:
                await self._app(scope, receive, send_noting_status)
            finally:
                if route := getattr(scope.get("route"), "path_format", None):
                    span.rename(f"{method or 'HTTP'} {route}")
                span.add(
                    {
                        "http.route": route,
                        "url.path": _PATH_PARAMETER.sub("REDACTED", route or "/REDACTED"),
                        "http.response.status_code": status or None,
                        "jurybox.request.id": logs.request_id.get(),
                        "jurybox.key.name": scope.get("key_name"),
                    }
                )
                if status >= 500:
                    span.fail(str(status))
