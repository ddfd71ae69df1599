"""Turns the errors of addresses under `/ui` into pages."""

import json

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from jurybox.server.pages.rendering import Links, render
from jurybox.server.pages.web import respond

_PROBLEM = (b"content-type", b"application/problem+json")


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
                links, back = (
                    Links(root, key=scope.get("key_name")),
                    _address_to_go_back_to(Request(scope)).removeprefix(root),
                )
                html = render("error", links, problem=problem, back=back, was_form=scope["method"] == "POST")
                page = respond(html, problem["status"])
                page.raw_headers += [header for header in problem_headers if not header[0].startswith(b"content-")]
                await page(scope, receive, send)
            else:
                await send(message)

        await self._app(scope, receive, send_as_page)


def _address_to_go_back_to(request: Request) -> str:
    """Return the address to go back to after an error: the page that was asked for, or the one whose form was sent."""
    if request.method != "POST":
        return f"{request.scope['path']}?{request.scope['query_string'].decode('latin-1')}".removesuffix("?")
    pages = request.scope.get("root_path", "") + "/ui"
    referer = "/" + request.headers.get("referer", "").partition("://")[2].partition("/")[2]
    return referer if referer.startswith(pages) else pages
