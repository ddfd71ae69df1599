"""A request that has been let in, as an endpoint sees it."""

import asyncio
import re
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import Response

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
"""The IETF's draft writes an Idempotency-Key as a structured field's string (RFC 8941); most clients write it bare."""


class Call(Request):
    runtime: Runtime
    operation: Operation
    key: Key
    content: bytes = b""
    """The whole body, already within its limit and of a media type that the operation accepts."""
    claim: KeyClaim | None = None

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def caller(self) -> Caller:
        """The key's name, and the request's claim to its Idempotency-Key where it sent one."""
        return Caller(self.key.name, self.claim)

    async def read_claim(self) -> KeyClaim | None:
        key = self.headers.get("idempotency-key")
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
        return self.runtime.service(kind)

    def data(self) -> Any:
        """The body as plain JSON data, to be passed to `validate`. It is parsed on the event loop, so it is bounded."""
        if len(self.content) - len(self.content.translate(None, b",[{")) > _MOST_VALUES:
            raise InvalidInput.at((), f"This route takes a body of at most {_MOST_VALUES:,} commas and brackets.")
        return loads(self.content, self.runtime.settings.max_json_depth)

    def reply(self, value: object, *, location: str | None = None) -> Response:
        """The operation's successful reply. Bytes are taken to be encoded already."""
        content = value if isinstance(value, bytes) else dumps(value)
        headers = {"Location": self.scope.get("root_path", "") + location} if location else None
        return Response(content, self.operation.status, headers, JSON)
