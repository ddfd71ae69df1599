"""The request object that an endpoint receives, once the request has been admitted."""

import asyncio
import re
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import dumps, loads
from jurybox.infra.auth import Key
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage.idempotency import Caller, KeyClaim
from jurybox.infra.web.routes import JSON, Operation

T = TypeVar("T")

LONGEST_IDEMPOTENCY_KEY = 255
_MOST_VALUES = 250_000
_QUOTED = re.compile(r'"((?:[^"\\]|\\["\\])*)"')
"""An Idempotency-Key in quotes, as the IETF's draft writes it (an RFC 8941 string). Most clients send it bare."""


class Call(Request):
    """An admitted request, with its API key, its body, its operation and the process's runtime."""

    runtime: Runtime
    operation: Operation
    key: Key
    content: bytes = b""
    """The whole body, already within its limit and of a media type that the operation accepts."""
    claim: KeyClaim | None = None

    def __init__(self, scope: Scope, receive: Receive) -> None:
        super().__init__(scope, receive)
        self._first_headers: dict[bytes, bytes] = dict(reversed(scope["headers"]))

    def header(self, name: bytes) -> str | None:
        """Return the first header with this lower-case name, or None. It is quicker than `headers.get`."""
        value = self._first_headers.get(name)
        return None if value is None else value.decode("latin-1")

    @property
    def media_type(self) -> str:
        """The request's Content-Type, in lower case and without parameters such as the charset."""
        return (self.header(b"content-type") or "").partition(";")[0].strip().lower()

    @property
    def caller(self) -> Caller:
        """The name of the caller's API key, with the request's claim to its Idempotency-Key if it sent one."""
        return Caller(self.key.name, self.claim, "label" in self.key.scopes, self.key.reach)

    async def read_claim(self) -> KeyClaim | None:
        """Build the request's claim to its Idempotency-Key, or return None if it sent no key.

        A key in quotes is the same key as the bare one.
        """
        key = self.header(b"idempotency-key")
        if key is None:
            return None
        sender = self.key.name, self.scope["path"]
        if quoted := _QUOTED.fullmatch(key):
            key = re.sub(r"\\(.)", r"\1", quoted[1])
        if not 0 < len(key) <= LONGEST_IDEMPOTENCY_KEY:
            message = f"An Idempotency-Key has 1 to {LONGEST_IDEMPOTENCY_KEY} characters."
            raise InvalidInput.at(["Idempotency-Key"], message)
        if self.operation.uploads:
            # The query says how to read the upload. Hashing releases the interpreter's lock.
            return await asyncio.to_thread(KeyClaim.of, *sender, key, self.content, self.scope["query_string"])
        return await self.runtime.compute.count(len(self.content), KeyClaim.of_json, *sender, key, self.content)

    def service(self, kind: type[T]) -> T:
        """Return the runtime's instance of a service class."""
        return self.runtime.service(kind)

    def data(self) -> Any:
        """Parse the body as JSON, to be passed to `validate`. This blocks the event loop, so its size is capped."""
        if len(self.content) - len(self.content.translate(None, b",[{")) > _MOST_VALUES:
            raise InvalidInput.at((), f"The body is too complex: it has over {_MOST_VALUES:,} commas and brackets.")
        return loads(self.content, self.runtime.settings.max_json_depth)

    def reply(self, value: object, *, location: str | None = None) -> Response:
        """Build the operation's success response, with `value` as JSON. Bytes are taken to be JSON already."""
        content = value if isinstance(value, bytes) else dumps(value)
        headers = {"Location": self.scope.get("root_path", "") + location} if location else None
        return Response(content, self.operation.status, headers, JSON)
