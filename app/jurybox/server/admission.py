"""What a request must pass before its endpoint runs: its host, origin, key, parameters and body's size."""

import ipaddress
from collections.abc import Callable, Coroutine
from functools import lru_cache
from typing import Any

from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import Response

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.voting.validation import unknown_field
from jurybox.infra.auth import ANONYMOUS, SESSION_COOKIE, Key, Keyring
from jurybox.infra.disconnects import current_receive
from jurybox.infra.errors import Forbidden, Problem, TooLarge, Unauthorized, Unavailable, UnsupportedMediaType
from jurybox.infra.runtime import Runtime
from jurybox.infra.web.call import Call
from jurybox.infra.web.routes import FORM, Operation
from jurybox.server.rate_limit import RateLimit

Handler = Callable[[Request], Coroutine[Any, Any, Response]]

_SENT_UNASKED = frozenset({FORM, "multipart/form-data", "text/plain"})
"""What a browser lets another site's page post without asking this server first."""


class Admission:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._settings = settings = runtime.settings
        self._keyring = Keyring(settings)
        self._allowed_hosts = {_host_name(host) for host in settings.allowed_hosts.split(",") if host.strip()}
        self._checks_host = "*" not in self._allowed_hosts and (self._keyring.is_empty or bool(self._allowed_hosts))
        per_minute = settings.rate_limit_per_minute
        self._rate_limit = RateLimit(per_minute, runtime.redis) if per_minute else None
        self._bytes_in_flight = 0

    def route_class(self, operation: Operation) -> type[APIRoute]:
        """A route that hands its endpoint a `Call`, and only once the request has been admitted."""
        guard = self._guard

        class GuardedRoute(APIRoute):
            def get_route_handler(self) -> Handler:
                queries = [parameter.alias for parameter in self.dependant.query_params]
                # With no parameters to read, FastAPI's handler would only add its overhead.
                is_plain = not queries and not self.dependant.path_params
                return guard(operation, queries, operation.endpoint if is_plain else super().get_route_handler())

        return GuardedRoute

    def _guard(self, operation: Operation, queries: list[str], handle: Callable[[Call], Any]) -> Handler:
        accepts = operation.accepts
        can_be_forged = operation.method == "POST" and (not accepts or not _SENT_UNASKED.isdisjoint(accepts))

        async def guarded(request: Request) -> Response:
            call = Call(request.scope, request.receive)
            call.runtime, call.operation, call.key = self._runtime, operation, ANONYMOUS
            if can_be_forged:
                _check_origin(call)
            if operation.scope:
                self._check_host(call)
                call.key = self._identify(call)
                if self._rate_limit:
                    await self._rate_limit.charge(call.key.name)
            if operation.documented and call.scope["query_string"]:
                _check_query(call, queries)
            if accepts:
                _check_media_type(call, accepts)
                call.content = await self._read_body(call)
            watched = current_receive.set(request.receive)
            try:
                if operation.idempotent:
                    call.claim = await call.read_claim()
                response: Response = await handle(call)
            finally:
                current_receive.reset(watched)
                self._bytes_in_flight -= len(call.content)
            return response

        return guarded

    def _check_host(self, call: Call) -> None:
        """A web page can point its own name at this machine and then read it, unless that name is refused."""
        if self._checks_host:
            host = _host_name(call.headers.get("host", ""))
            if host not in self._allowed_hosts and not _cannot_be_rebound(host):
                raise Problem(f"This server does not answer to the name {quote(host)}. See JURYBOX_ALLOWED_HOSTS.")

    def _identify(self, call: Call) -> Key:
        session = call.cookies.get(SESSION_COOKIE) if "cookie" in call.headers else None
        key = self._keyring.identify(call.headers.get("authorization"), session)
        if key is None:
            if session is not None and call.operation.produces == "text/html":
                raise Unauthorized("You are signed out.")
            # A browser that follows a page's link to the JSON sends its password only when challenged for it.
            if session is None and "text/html" in (call.operation.produces + call.headers.get("accept", "")):
                raise Unauthorized("Sign in with any user name, and an API key as the password.", "Basic")
            raise Unauthorized("Send a valid API key as `Authorization: Bearer KEY`.")
        call.scope["key_name"] = key.name
        if call.operation.scope not in key.scopes:
            raise Forbidden(f"The key {quote(key.name)} lacks the scope {quote(call.operation.scope)}.")
        return key

    async def _read_body(self, call: Call) -> bytes:
        """Stop at the first byte past the limit. What is returned stays counted as in flight."""
        setting = "max_history_bytes" if call.operation.uploads else "max_body_bytes"
        limit: int = getattr(self._settings, setting)
        declared = call.headers.get("content-length", "")
        if declared.isdecimal() and int(declared) > limit:
            raise _too_large(limit, setting)
        chunks, size = [], 0
        try:
            async for chunk in call.stream():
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


def _too_large(limit: int, setting: str) -> TooLarge:
    return TooLarge(f"The body is larger than the limit of {limit:,} bytes (JURYBOX_{setting.upper()}).")


def _check_origin(call: Call) -> None:
    """A browser says whose page a request comes from. A program says nothing, and holds nobody else's password."""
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
    if call.media_type not in accepts:
        sent = f"not {quote(call.media_type)}" if call.media_type else "and none was sent"
        raise UnsupportedMediaType(f"The Content-Type must be {' or '.join(accepts)}, {sent}.")
    if (encoding := call.headers.get("content-encoding", "identity")).lower() not in ("identity", ""):
        raise UnsupportedMediaType(f"The body must not be compressed, but its Content-Encoding is {quote(encoding)}.")


def _check_query(call: Call, known: list[str]) -> None:
    """A misspelt or repeated filter would otherwise return the wrong list without a word."""
    for name in call.query_params:
        if name not in known:
            raise InvalidInput.at(["query", name], unknown_field(name, known))
        if len(call.query_params.getlist(name)) > 1:
            raise InvalidInput.at(["query", name], "This parameter may be given only once.")


def _host_name(authority: str) -> str:
    authority = authority.strip().lower()
    return authority[1:].partition("]")[0] if authority.startswith("[") else authority.partition(":")[0]


@lru_cache(maxsize=64)
def _cannot_be_rebound(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return True
