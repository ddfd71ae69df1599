"""The routes that sign a browser in with an API key, and out again."""

import re

from pydantic import BaseModel
from starlette.responses import Response

from jurybox.core.errors import quote
from jurybox.infra.auth import SESSION_COOKIE, open_session
from jurybox.infra.web.call import Call
from jurybox.infra.web.sessions import Sessions
from jurybox.server.pages.rendering import render
from jurybox.server.pages.web import PageRoutes, links_of, read_form, redirect, respond

routes = PageRoutes()

_COOKIE_SECONDS = 400 * 86_400
"""The cookie's lifetime, which is the longest that browsers allow.

The cookie outlives its session, so that a Basic password that the browser remembers stays unused.
"""


class _SignIn(BaseModel):
    """The sign-in form: an API key, and the page to go to next."""

    key: str = ""
    next: str = "/ui"


@routes.open("/ui/sign-in")
async def show_sign_in(call: Call, next: str = "/ui") -> Response:
    """Show the sign-in form, or redirect to the pages if the server has no keys."""
    if call.service(Sessions).keyring.is_empty:
        return redirect(links_of(call).to("/ui"))
    return respond(render("sign_in", links_of(call), next=next, refusal=None))


@routes.form("/ui/sign-in", scope=None)
async def sign_in(call: Call) -> Response:
    """Set the session cookie and go to the next page, if the form's key may read or annotate. Otherwise say why not."""
    form, links = read_form(call, _SignIn), links_of(call)
    session = open_session(form.key.strip())
    key = await call.service(Sessions).identify("", session)
    if key is None or key.scopes.isdisjoint({"read", "annotate"}):
        refusal = f"The key {quote(key.name)} lacks the scope 'read'." if key else "That is not a key of this server."
        return respond(render("sign_in", links, next=form.next, refusal=refusal), 403)
    # Redirect only to an address of this server, whatever the link that led here said.
    is_own = re.match(r"/(ui|v1|metrics)(/|\?|$)", form.next)
    return await _replace_session(call, session, form.next if is_own else "/ui")


@routes.form("/ui/sign-out", scope=None)
async def sign_out(call: Call) -> Response:
    """End this browser's session on every replica, and redirect to the sign-in form."""
    return await _replace_session(call, "ended", "/ui/sign-in")


async def _replace_session(call: Call, session: str, path: str) -> Response:
    """End any session that the browser has, and return a redirect to `path` that sets the new session's cookie."""
    await call.service(Sessions).end(call.cookies.get(SESSION_COOKIE))
    links = links_of(call)
    response = redirect(links.to(path))
    is_secure = call.url.scheme == "https" or call.headers.get("origin", "").startswith("https:")
    response.set_cookie(SESSION_COOKIE, session, _COOKIE_SECONDS, path=links.to("/"), secure=is_secure, httponly=True)
    return response
