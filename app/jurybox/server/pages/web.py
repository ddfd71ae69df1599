"""Declares the routes of pages and forms, and holds the helpers that their endpoints share."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time
from email.message import Message
from functools import partial
from typing import Annotated, TypeVar
from urllib.parse import parse_qsl, quote, urlsplit

from fastapi import Path, Query
from pydantic import BaseModel, BeforeValidator, TypeAdapter, ValidationError
from starlette.responses import HTMLResponse, RedirectResponse, Response

from jurybox.core.errors import InvalidInput
from jurybox.core.voting import PanelName
from jurybox.core.voting.validation import validate
from jurybox.infra.auth import ANONYMOUS
from jurybox.infra.web.call import Call
from jurybox.infra.web.routes import Routes
from jurybox.server.pages import notices
from jurybox.server.pages.notices import Notice
from jurybox.server.pages.rendering import Links

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

FormField = Annotated[T | None, BeforeValidator(lambda value: (value or "").strip() or None)]
"""An optional query parameter from a form. It is trimmed, since names get pasted with spaces, and blank means None."""
PageNumber = Annotated[int, Query(ge=1)]
PanelInPath = Annotated[PanelName, BeforeValidator(lambda name: name.removeprefix("~")), Path()]
"""A panel's name in a path, without the tilde that `Links.panel` puts before the names `.` and `..`."""

_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
PAGE_POLICY = f"{_NOTHING_ELSE}; style-src 'self'; img-src 'self'"
SHORTCUTS_POLICY = f"{PAGE_POLICY}; script-src 'self'"
SWAGGER_POLICY = (
    f"{_NOTHING_ELSE}; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "script-src 'self'; connect-src 'self'"
)

_MOST_FIELDS = 20
_NOTICE_SECONDS = 60
_FILES = "multipart/form-data"
_PANEL_NAME = TypeAdapter(PanelName)


class PageRoutes(Routes):
    """Declares pages' routes. A `page` needs the scope `read`, a `form` or `upload` `label`, and `open` no key."""

    def __init__(self) -> None:
        super().__init__("Pages", "For people.")
        self.page = partial(self.get, scope="read", produces="text/html", documented=False)
        self.form = partial(self.post, scope="label", form=True, produces="text/html", documented=False)
        self.upload = partial(self.post, scope="label", uploads={_FILES: None}, produces="text/html", documented=False)
        self.open = partial(self.get, scope=None, documented=False)


def links_of(call: Call) -> Links:
    """Return the builder of addresses for this request's page and key."""
    key = None if call.key is ANONYMOUS else call.key.name
    notice = Notice.unpack(call.cookies.get(notices.COOKIE, ""))
    root, scopes = call.scope.get("root_path", ""), call.key.scopes
    return Links(root, dict(call.query_params), key, "label" in scopes, "read" in scopes, notice)


def read_form(call: Call, shape: type[M], **others: object) -> M:
    """Parse the request's form, add the `others`, and validate it as `shape`. A field left blank counts as absent."""
    fields = {name: value.replace("\r\n", "\n") for name, value in form_fields(call) if value.strip()}
    return validate(shape, fields | others)


def form_fields(call: Call) -> list[tuple[str, str]]:
    """Return the name and the value of each field in the request's form."""
    try:
        return parse_qsl(call.content.decode(), errors="strict", max_num_fields=_MOST_FIELDS)
    except ValueError:
        raise InvalidInput.at((), f"A form has at most {_MOST_FIELDS} fields, in UTF-8.") from None


def file_in(content_type: str, body: bytes) -> bytes:
    """Return the bytes of the file in a multipart form, which must be the form's only field."""
    header = Message()
    header["Content-Type"] = content_type
    parts = body.split(f"\r\n--{header.get_boundary('')}".encode(), 2)
    if not header.get_boundary() or len(parts) != 2:
        raise InvalidInput.at((), "Send one file, and no other field.")
    return parts[0].partition(b"\r\n\r\n")[2]


def is_panel_name(text: str) -> bool:
    """Return whether the text is a valid name for a panel."""
    try:
        return bool(_PANEL_NAME.validate_python(text))
    except ValidationError:
        return False


def in_utc(day: date | None, moment: time) -> datetime | None:
    """Return this time of day on this date, in UTC, or None if there is no date."""
    return datetime.combine(day, moment, UTC) if day else None


def respond(html: str, status: int = 200, policy: str = PAGE_POLICY) -> HTMLResponse:
    """Return HTML as a response, with a content security policy and with caching turned off."""
    headers = {
        "Content-Security-Policy": policy,
        "Cache-Control": "no-store",  # So that a redaction leaves no copy on a reader's disk.
        "Referrer-Policy": "same-origin",  # Under no-referrer, a form's Origin is null.
    }
    return HTMLResponse(html, status, headers)


def redirect(address: str) -> Response:
    """Return the redirect that follows a form, so that reloading the page does not send the form again."""
    return RedirectResponse(address, 303)


def redirect_with(address: str, notice: Notice) -> Response:
    """Return the redirect that follows a form, with a notice for that page alone, which `draw_page` must draw."""
    response = redirect(address)
    response.set_cookie(notices.COOKIE, notice.pack(), _NOTICE_SECONDS, path=urlsplit(address).path, httponly=True)
    return response


def redirect_to_sign_in(call: Call) -> Response:
    """Return a redirect to the sign-in form, which then leads back to the address of this request."""
    links = links_of(call)
    address = quote(call.scope["path"].removeprefix(links.root)) + (f"?{call.url.query}" if call.url.query else "")
    return redirect(links.to("/ui/sign-in", next=address))


async def draw_page(call: Call, draw: Callable[[], str], size: float, policy: str = PAGE_POLICY) -> Response:
    """Call `draw` and respond with its HTML. A large page is drawn in another process, so as not to hold up others."""
    response = respond(await call.runtime.compute.draw(size, draw), policy=policy)
    if notices.COOKIE in call.cookies:
        root = links_of(call).root
        response.set_cookie(notices.COOKIE, "", max_age=0, path=root + call.scope["path"].removeprefix(root))
    return response
