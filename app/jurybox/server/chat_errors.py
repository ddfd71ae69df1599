"""Errors in OpenAI's or Anthropic's format, for the routes that speak their protocols."""

import json
import re
from typing import Any

from pydantic import TypeAdapter
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jurybox.core.errors import Fault
from jurybox.core.formats.strict_json import dumps
from jurybox.features.chat.errors import ChatError
from jurybox.features.chat.schemas import AnthropicError, OpenAIError
from jurybox.infra.web.routes import JSON

_PATHS = re.compile(r"/v1/(chat/completions|responses|messages|models)(/.*)?")
_ANTHROPIC_PATH = "/v1/messages"
_PROBLEM = (b"content-type", b"application/problem+json")
_EVENT = {
    "type": "object",
    "description": "Each event of the stream.",
    "properties": {"data": {"type": "string", "description": "One of the protocol's events as JSON, or `[DONE]`."}},
    "required": ["data"],
}
_CHAT_MEANINGS = {
    "404": "There is no such ensemble.",
    "422": "The vote was not decided. The `code` is `undecided`.",
    "502": "Every member failed, mostly for temporary reasons, so a retry may succeed.",
    "4XX": "Every member refused the request with this status.",
}


class ChatErrors:
    """Middleware that rewrites the error responses of the chat and model routes in their protocols' formats.

    It works on responses as they leave, so it covers every error, from a refused key to an overload or a crash.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Serve a request, rewriting its error response if the route speaks a chat protocol."""
        path = scope["path"].removeprefix(scope.get("root_path", "")) if scope["type"] == "http" else ""
        if not _PATHS.fullmatch(path):
            await self._app(scope, receive, send)
            return
        problem_headers: list[tuple[bytes, bytes]] = []

        async def send_reshaped(message: Message) -> None:
            """Pass a response message on, unless it belongs to a problem. Then send the protocol's form of the
            problem instead.
            """
            if problem_headers:
                await _as_chat_error(path, json.loads(message["body"]), problem_headers)(scope, receive, send)
            elif _PROBLEM in message.get("headers", ()):
                problem_headers.extend(message["headers"])
            else:
                await send(message)

        await self._app(scope, receive, send_reshaped)


def _as_chat_error(path: str, problem: dict[str, Any], headers: list[tuple[bytes, bytes]]) -> Response:
    """Convert a problem and its headers to an error response in the format of the path's protocol.

    Status 422 becomes 400, which is what both providers answer to an invalid request and what their callers catch.
    """
    status = 400 if problem["status"] == 422 else problem["status"]
    loc = tuple(problem["errors"][0]["loc"]) if "errors" in problem else ()
    error = ChatError(status, problem["detail"], param=str(Fault(loc, "")).removesuffix(": ") or None)
    body = error.for_anthropic() if path.startswith(_ANTHROPIC_PATH) else error.for_openai()
    response = Response(dumps(body), status, media_type=JSON)
    response.raw_headers += [(name, value) for name, value in headers if not name.startswith(b"content-")]
    return response


def describe_errors(document: dict[str, Any]) -> None:
    """Rewrite the OpenAPI document in place, so that the chat routes show their own errors and the event stream."""
    for shape in (OpenAIError, AnthropicError):
        schema = TypeAdapter(shape).json_schema(mode="serialization", ref_template="#/components/schemas/{model}")
        document["components"]["schemas"].update(schema.pop("$defs"), **{shape.__name__: schema})
    for path in filter(_PATHS.fullmatch, document["paths"]):
        name = "AnthropicError" if path == _ANTHROPIC_PATH else "OpenAIError"
        content = {JSON: {"schema": {"$ref": f"#/components/schemas/{name}"}}}
        for method, operation in document["paths"][path].items():
            replies = operation["responses"]
            meanings = {status: reply["description"] for status, reply in replies.items() if status >= "400"}
            meanings["400"] = "The request is invalid, or cannot be honoured. `param` says where."
            del meanings["422"], replies["422"]
            if method == "post":
                meanings |= _CHAT_MEANINGS
                replies["200"]["content"]["text/event-stream"] = {"schema": _EVENT}
            replies |= {status: {"description": meaning, "content": content} for status, meaning in meanings.items()}
