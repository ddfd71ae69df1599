"""Turns the errors of addresses under `/ui` into pages."""

import json
import re
from typing import Any

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jurybox.server.pages.rendering import Links, render
from jurybox.server.pages.web import respond

_PROBLEM = (b"content-type", b"application/problem+json")
_QUEUE = re.compile(r"/ui/(samples/[^/]*(/sheet)?|panels/[^/]+/(escalations|conflicts))")


class ErrorPages:
    """Middleware that rewrites a JSON error as a page on its way out.

    Working on the response lets it cover every error, from a refused key to an overload or a crash.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        root = scope.get("root_path", "")
        if scope["type"] != "http" or not f"{scope['path'].removeprefix(root)}/".startswith("/ui/"):
            await self._app(scope, receive, send)
            return
        problem_headers: list[tuple[bytes, bytes]] = []

        async def send_as_page(message: Message) -> None:
            if message["type"] == "http.response.start" and _PROBLEM in message["headers"]:
                problem_headers.extend(message["headers"])
            elif problem_headers:
                problem = json.loads(message["body"])
                page = respond(_error_page(scope, problem), problem["status"])
                page.raw_headers += [header for header in problem_headers if not header[0].startswith(b"content-")]
                await page(scope, receive, send)
            else:
                await send(message)

        await self._app(scope, receive, send_as_page)


def _error_page(scope: Scope, problem: dict[str, Any]) -> str:
    """Return the page for an error, as HTML. On a queue's address, or for a key that only annotates, it is plain."""
    root, scopes = scope.get("root_path", ""), scope.get("key_scopes", ())
    is_annotator = "annotate" in scopes and "read" not in scopes
    return render(
        "error",
        Links(root, key=scope.get("key_name")),
        problem=problem,
        back=_address_to_go_back_to(Request(scope)).removeprefix(root),
        was_form=scope["method"] == "POST",
        is_annotator=is_annotator,
        is_for_experts=is_annotator or bool(_QUEUE.fullmatch(scope["path"].removeprefix(root))),
    )


def _address_to_go_back_to(request: Request) -> str:
    """Return the address to go back to after an error: the page that was asked for, or the one whose form was sent."""
    if request.method != "POST":
        return f"{request.scope['path']}?{request.scope['query_string'].decode('latin-1')}".removesuffix("?")
    pages = request.scope.get("root_path", "") + "/ui"
    referer = "/" + request.headers.get("referer", "").partition("://")[2].partition("/")[2]
    return referer if referer.startswith(pages) else pages
