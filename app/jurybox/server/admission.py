"""The checks that a request must pass before its endpoint runs: host, origin, key, parameters, body and reach."""

import ipaddress
from collections.abc import Callable, Coroutine
from functools import lru_cache
from typing import Any

from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.voting.validation import unknown_field
from jurybox.infra.auth import ANONYMOUS, SESSION_COOKIE, Key
from jurybox.infra.disconnects import current_receive
from jurybox.infra.errors import Forbidden, Problem, TooLarge, Unauthorized, Unavailable, UnsupportedMediaType
from jurybox.infra.runtime import Runtime
from jurybox.infra.web.call import Call
from jurybox.infra.web.routes import FORM, Operation
from jurybox.infra.web.sessions import Sessions
from jurybox.server.access import Access
from jurybox.server.pages.web import redirect_to_sign_in
from jurybox.server.rate_limit import RateLimit

Handler = Callable[[Request], Coroutine[Any, Any, Response]]

_CROSS_SITE_MEDIA_TYPES = frozenset({FORM, "multipart/form-data", "text/plain"})
"""The media types that a browser lets another site's page post without asking this server first."""


class Admission:
    """The checks on incoming requests, with the state that they share: keys, rate limit and bytes in flight."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._settings = settings = runtime.settings
        self._sessions = runtime.service(Sessions)
        self._access = runtime.service(Access)
        self._allowed_hosts = {_host_name(host) for host in settings.allowed_hosts.split(",") if host.strip()}
        has_no_keys = self._sessions.keyring.is_empty
        self._checks_host = "*" not in self._allowed_hosts and (has_no_keys or bool(self._allowed_hosts))
        per_minute = settings.rate_limit_per_minute
        self._rate_limit = RateLimit(per_minute, runtime.redis) if per_minute else None
        self._bytes_in_flight = 0

    def route_class(self, operation: Operation) -> type[APIRoute]:
        """Return a FastAPI route class that checks an operation's requests, and hands its endpoint a `Call`."""
        guard = self._guard

        class GuardedRoute(APIRoute):
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                super().__init__(*args, **kwargs)
                # With no parameters to read, FastAPI's handler would only add its overhead.
                if not self.dependant.query_params and not self.dependant.path_params:
                    self.app = _as_app(guard(operation, [], operation.endpoint))

            def get_route_handler(self) -> Handler:
                """Return the route's handler, wrapped in the admission checks."""
                queries = [parameter.alias for parameter in self.dependant.query_params]
                return guard(operation, queries, super().get_route_handler())

        return GuardedRoute

    def _guard(self, operation: Operation, queries: list[str], handle: Callable[[Call], Any]) -> Handler:
        """Wrap an operation's handler in the admission checks. `queries` names the query parameters that it takes."""
        accepts = operation.accepts
        can_be_forged = operation.method == "POST" and (not accepts or not _CROSS_SITE_MEDIA_TYPES.isdisjoint(accepts))

        async def guarded(request: Request) -> Response:
            """Check a request, read its body and its Idempotency-Key, and pass it to the handler as a `Call`."""
            call = Call(request.scope, request.receive)
            call.runtime, call.operation, call.key = self._runtime, operation, ANONYMOUS
            if can_be_forged:
                _check_origin(call)
            if operation.scope:
                self._check_host(call)
                if (key := await self._identify(call)) is None:
                    return _ask_for_a_key(call)
                call.key = key
                if self._rate_limit:
                    await self._rate_limit.charge(call.key.name)
            if operation.documented and call.scope["query_string"]:
                _check_query(call, queries)
            if accepts:
                _check_media_type(call, accepts)
                call.content = await self._read_body(call)
            watched = current_receive.set(request.receive)
            try:
                if call.key.reach.is_limited:
                    await self._access.admit(call)
                if operation.idempotent:
                    call.claim = await call.read_claim()
                response: Response = await handle(call)
            finally:
                current_receive.reset(watched)
                self._bytes_in_flight -= len(call.content)
            return response

        return guarded

    def _check_host(self, call: Call) -> None:
        """Refuse a request whose Host header is not an allowed name.

        Otherwise a web page could point its own name at this machine, and then read the replies (DNS rebinding).
        """
        if self._checks_host:
            host = _host_name(call.headers.get("host", ""))
            if host not in self._allowed_hosts and not _cannot_be_rebound(host):
                raise Problem(
                    f"This server does not answer to the name {quote(host)}. Add it to JURYBOX_ALLOWED_HOSTS."
                )

    async def _identify(self, call: Call) -> Key | None:
        """Return the caller's API key, or None if it has none. Raise `Forbidden` if the key lacks the scope."""
        session = call.cookies.get(SESSION_COOKIE) if call.header(b"cookie") else None
        authorization = call.header(b"authorization")
        if authorization is None and session is None and "x-api-key" in call.headers:  # As Anthropic's SDKs send it.
            authorization = f"Bearer {call.headers['x-api-key']}"
        key = await self._sessions.identify(authorization or "", session)
        if key is None:
            return None
        call.scope["key_name"], call.scope["key_scopes"] = key.name, key.scopes
        if key.scopes.isdisjoint(needed := call.operation.scopes):
            raise Forbidden(f"The key {quote(key.name)} lacks the scope {' or '.join(map(quote, needed))}.")
        return key

    async def _read_body(self, call: Call) -> bytes:
        """Read the whole body, and refuse it at the first chunk that passes its limit or the limit on bytes in flight.

        The bytes that are returned stay counted as in flight, and the caller must subtract them.
        """
        setting = "max_history_bytes" if call.operation.uploads else "max_body_bytes"
        limit: int = getattr(self._settings, setting)
        declared = call.header(b"content-length") or ""
        if declared.isdecimal() and int(declared) > limit:
            raise _too_large(limit, setting)
        chunks, size, has_more = [], 0, True
        try:
            while has_more:
                if (message := await call.receive())["type"] == "http.disconnect":
                    raise ClientDisconnect
                chunk, has_more = message.get("body", b""), message.get("more_body", False)
                chunks.append(chunk)
                size += len(chunk)
                self._bytes_in_flight += len(chunk)
                if size > limit:
                    raise _too_large(limit, setting)
                if self._bytes_in_flight > max(limit, self._settings.max_bytes_in_flight):
                    raise Unavailable("Too many large requests are under way (JURYBOX_MAX_BYTES_IN_FLIGHT).", 2)
        except BaseException:
            self._bytes_in_flight -= size
            raise
        return b"".join(chunks)


def _as_app(handle: Handler) -> ASGIApp:
    """Return an ASGI app that answers each request with a handler, and leaves errors to the middleware around it."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        response = await handle(Request(scope, receive))
        await response(scope, receive, send)

    return app


def _ask_for_a_key(call: Call) -> Response:
    """Refuse a request that has no key, or send a browser that followed a link into the API to the sign-in page.

    A browser is never challenged for a Basic password, since it would show its own box. A script that asks for HTML is,
    since some send their password only then.
    """
    is_page, accepts_html = call.operation.produces == "text/html", "text/html" in call.headers.get("accept", "")
    is_browser = accepts_html and call.headers.get("user-agent", "").startswith("Mozilla/")
    if is_browser and not is_page and call.method == "GET":
        return redirect_to_sign_in(call)
    if (is_page or accepts_html) and not is_browser and SESSION_COOKIE not in call.cookies:
        raise Unauthorized("Sign in with any user name, and an API key as the password.", "Basic")
    raise Unauthorized("You are signed out." if is_page else "Send a valid API key as `Authorization: Bearer KEY`.")


def _too_large(limit: int, setting: str) -> TooLarge:
    """Make the error for a body that is over its limit, naming the setting that raises the limit."""
    return TooLarge(f"The body is larger than the limit of {limit:,} bytes (JURYBOX_{setting.upper()}).")


def _check_origin(call: Call) -> None:
    """Refuse a request that a browser sent from another site's page (cross-site request forgery).

    A request that names no origin is allowed: it comes from a program, which holds nobody else's password.
    """
    if site := call.headers.get("sec-fetch-site"):
        is_own = site in ("same-origin", "none")
    elif source := call.headers.get("origin") or call.headers.get("referer"):
        # Over plain HTTP, browsers send Sec-Fetch-Site to loopback alone.
        is_own = source.partition("://")[2].partition("/")[0].lower() == call.headers.get("host", "-").lower()
    else:
        is_own = True
    if not is_own:
        raise Forbidden("This request came from another site's page, so nothing was changed.")


def _check_media_type(call: Call, accepts: list[str]) -> None:
    """Refuse a body that is compressed, or whose Content-Type the route does not accept."""
    if call.media_type not in accepts:
        sent = f"not {quote(call.media_type)}" if call.media_type else "and none was sent"
        raise UnsupportedMediaType(f"The Content-Type must be {' or '.join(accepts)}, {sent}.")
    if (encoding := call.header(b"content-encoding")) and encoding.lower() != "identity":
        raise UnsupportedMediaType(f"The body must not be compressed, but its Content-Encoding is {quote(encoding)}.")


def _check_query(call: Call, known: list[str]) -> None:
    """Refuse an unknown or repeated query parameter. A misspelt filter would otherwise be silently ignored."""
    for name in call.query_params:
        if name not in known:
            raise InvalidInput.at(["query", name], unknown_field(name, known))
        if len(call.query_params.getlist(name)) > 1:
            raise InvalidInput.at(["query", name], "This parameter may be given only once.")


def _host_name(authority: str) -> str:
    """Return the host of a `host:port` in lower case, without the port or an IPv6 address's brackets."""
    authority = authority.strip().lower()
    return authority[1:].partition("]")[0] if authority.startswith("[") else authority.partition(":")[0]


@lru_cache(maxsize=64)
def _cannot_be_rebound(host: str) -> bool:
    """Return whether a host is `localhost` or an IP address, which no web page can point elsewhere through DNS."""
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return True
