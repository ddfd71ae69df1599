"""Errors in OpenAI's format, for the routes that speak OpenAI's protocol."""

import json
import re
from typing import Any

from pydantic import TypeAdapter
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jurybox.core.errors import Fault
from jurybox.core.formats.strict_json import dumps
from jurybox.features.chat.errors import error_body
from jurybox.features.chat.schemas import OpenAIError
from jurybox.infra.web.routes import JSON

_PATHS = re.compile(r"/v1/(chat/completions|models(/.*)?)")
_PROBLEM = (b"content-type", b"application/problem+json")
_NO_RESPONSES_API = error_body(404, "jurybox has no Responses API. Use chat completions.", code="unknown_url")
_EVENT = {
    "type": "object",
    "description": "Each event of the stream.",
    "properties": {"data": {"type": "string", "description": "A `chat.completion.chunk` as JSON; last, `[DONE]`."}},
    "required": ["data"],
}
_CHAT_MEANINGS = {
    "404": "There is no such ensemble.",
    "409": "The vote was not decided, and the ensemble has `undecided: error`.",
    "502": "Every member failed.",
}


class OpenAIErrors:
    """Middleware that rewrites the error responses of the chat and model routes in OpenAI's format.

    It works on responses as they leave, so it covers every error, from a refused key to an overload or a crash.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Serve a request, rewriting its error response if the route speaks OpenAI's protocol."""
        path = scope["path"].removeprefix(scope.get("root_path", "")) if scope["type"] == "http" else ""
        if path == "/v1/responses":  # Agent frameworks go there by default.
            await Response(dumps(_NO_RESPONSES_API), 404, media_type=JSON)(scope, receive, send)
            return
        if not _PATHS.fullmatch(path):
            await self._app(scope, receive, send)
            return
        problem_headers: list[tuple[bytes, bytes]] = []

        async def send_reshaped(message: Message) -> None:
            """Pass a response message on, unless it belongs to a problem. Then send OpenAI's form of the problem
            instead.
            """
            if problem_headers:
                await _as_openai_error(json.loads(message["body"]), problem_headers)(scope, receive, send)
            elif _PROBLEM in message.get("headers", ()):
                problem_headers.extend(message["headers"])
            else:
                await send(message)

        await self._app(scope, receive, send_reshaped)


def _as_openai_error(problem: dict[str, Any], headers: list[tuple[bytes, bytes]]) -> Response:
    """Convert a problem and its headers to an error response in OpenAI's format.

    Status 422 becomes 400, which is what OpenAI answers to an invalid request and what its callers catch.
    """
    status = 400 if problem["status"] == 422 else problem["status"]
    loc = tuple(problem["errors"][0]["loc"]) if "errors" in problem else ()
    body = error_body(status, problem["detail"], param=str(Fault(loc, "")).removesuffix(": ") or None)
    response = Response(dumps(body), status, media_type=JSON)
    response.raw_headers += [(name, value) for name, value in headers if not name.startswith(b"content-")]
    return response


def describe_errors(document: dict[str, Any]) -> None:
    """Rewrite the OpenAPI document in place, so that OpenAI's routes show OpenAI's errors and the event stream."""
    schema = TypeAdapter(OpenAIError).json_schema(mode="serialization", ref_template="#/components/schemas/{model}")
    schemas = document["components"]["schemas"]
    schemas.update(schema.pop("$defs"), OpenAIError=schema)
    content = {JSON: {"schema": {"$ref": "#/components/schemas/OpenAIError"}}}
    for path in filter(_PATHS.fullmatch, document["paths"]):
        for method, operation in document["paths"][path].items():
            replies = operation["responses"]
            meanings = {status: reply["description"] for status, reply in replies.items() if status >= "400"}
            meanings["400"] = "The request is invalid, or cannot be honoured. `param` says where."
            del meanings["422"], replies["422"]
            if method == "post":
                meanings |= _CHAT_MEANINGS
                replies["200"]["content"]["text/event-stream"] = {"schema": _EVENT}
            replies |= {status: {"description": meaning, "content": content} for status, meaning in meanings.items()}
