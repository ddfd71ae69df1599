"""Signing in with a key, and out again."""

import re

from pydantic import BaseModel
from starlette.responses import Response

from jurybox.core.errors import quote
from jurybox.infra.auth import SESSION_COOKIE, Keyring, open_session
from jurybox.infra.runtime import Runtime
from jurybox.infra.web.call import Call
from jurybox.server.pages.rendering import render
from jurybox.server.pages.web import PageRoutes, go_to, links_of, read_form, respond

routes = PageRoutes()

_COOKIE_SECONDS = 400 * 86_400
"""The longest that browsers allow. It outlives its session, so that a remembered Basic password stays unused."""


class _Keys(Keyring):
    """As a service, it is read once: naming a key is slow on purpose, and anyone may call these routes."""

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime.settings)


class _SignIn(BaseModel):
    key: str = ""
    next: str = "/ui"


@routes.open("/ui/sign-in")
async def show_sign_in(call: Call, next: str = "/ui") -> Response:
    if call.service(_Keys).is_empty:
        return go_to(links_of(call).to("/ui"))
    return respond(render("sign_in", links_of(call), next=next, refusal=None))


@routes.form("/ui/sign-in", scope=None)
async def sign_in(call: Call) -> Response:
    form, links = read_form(call, _SignIn), links_of(call)
    session = open_session(form.key.strip())
    key = call.service(_Keys).identify(None, session)
    if key is None or "read" not in key.scopes:
        refusal = f"The key {quote(key.name)} lacks the scope 'read'." if key else "That is not a key of this server."
        return respond(render("sign_in", links, next=form.next, refusal=refusal), 403)
    # Only to a page of this server, whatever the link that led here said.
    return _with_session(call, session, form.next if re.match(r"/ui(/|\?|$)", form.next) else "/ui")


@routes.form("/ui/sign-out", scope=None)
async def sign_out(call: Call) -> Response:
    return _with_session(call, "ended", "/ui/sign-in")


def _with_session(call: Call, session: str, path: str) -> Response:
    links = links_of(call)
    response = go_to(links.to(path))
    is_secure = call.url.scheme == "https" or call.headers.get("origin", "").startswith("https:")
    response.set_cookie(SESSION_COOKIE, session, _COOKIE_SECONDS, path=links.to("/"), secure=is_secure, httponly=True)
    return response
