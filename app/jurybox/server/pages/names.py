"""Remembers in a cookie the name under which a person answers. The name grants nothing."""

from urllib.parse import quote, unquote

from starlette.responses import Response

from jurybox.infra.web.call import Call
from jurybox.server.pages.web import links_of

_COOKIE = "jurybox_name"
_COOKIE_SECONDS = 400 * 86_400


def remembered_name(call: Call) -> str | None:
    """Return the name that this browser's user gave, or None if they have given none."""
    return unquote(call.cookies.get(_COOKIE, "")).strip() or None


def remember_name(call: Call, response: Response, name: str | None) -> Response:
    """Make a response store a name in the browser, if one is given, and return the response."""
    if name:
        response.set_cookie(
            _COOKIE, quote(name, safe=""), _COOKIE_SECONDS, path=links_of(call).to("/ui"), httponly=True
        )
    return response
