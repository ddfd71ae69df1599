"""Declaring pages and their forms, and what every endpoint of theirs needs."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time
from email.message import Message
from functools import partial
from typing import Annotated, TypeVar
from urllib.parse import parse_qsl

from fastapi import Path, Query
from pydantic import BaseModel, BeforeValidator, TypeAdapter, ValidationError
from starlette.responses import HTMLResponse, RedirectResponse, Response

from jurybox.core.errors import InvalidInput
from jurybox.core.voting import PanelName
from jurybox.core.voting.validation import validate
from jurybox.infra.auth import ANONYMOUS
from jurybox.infra.web.call import Call
from jurybox.infra.web.routes import Routes
from jurybox.server.pages.rendering import Links

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

Field = Annotated[T | None, BeforeValidator(lambda value: (value or "").strip() or None)]
"""A form sends the fields that were left blank, and the spaces that were pasted with a name."""
PageNumber = Annotated[int, Query(ge=1)]
PanelInPath = Annotated[PanelName, BeforeValidator(lambda name: name.removeprefix("~")), Path()]
"""`Links.panel` says what the tilde is for."""

_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
PAGE_POLICY = f"{_NOTHING_ELSE}; style-src 'self'; img-src 'self'"
SHORTCUTS_POLICY = f"{PAGE_POLICY}; script-src 'self'"
SWAGGER_POLICY = (
    f"{_NOTHING_ELSE}; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "script-src 'self'; connect-src 'self'"
)

_MOST_FIELDS = 20
_FILES = "multipart/form-data"
_PANEL_NAME = TypeAdapter(PanelName)


class PageRoutes(Routes):
    """A `page` needs `read`, a `form` or an `upload` needs `label`, and what is `open` needs no key."""

    def __init__(self) -> None:
        super().__init__("Pages", "For people.")
        self.page = partial(self.get, scope="read", produces="text/html", documented=False)
        self.form = partial(self.post, scope="label", form=True, produces="text/html", documented=False)
        self.upload = partial(self.post, scope="label", uploads={_FILES: None}, produces="text/html", documented=False)
        self.open = partial(self.get, scope=None, documented=False)


def links_of(call: Call) -> Links:
    key = None if call.key is ANONYMOUS else call.key.name
    return Links(call.scope.get("root_path", ""), dict(call.query_params), key, "label" in call.key.scopes)


def read_form(call: Call, shape: type[M], **others: object) -> M:
    """A field that was left blank is absent."""
    try:
        fields = parse_qsl(call.content.decode(), errors="strict", max_num_fields=_MOST_FIELDS)
    except ValueError:
        raise InvalidInput.at((), f"A form has at most {_MOST_FIELDS} fields, in UTF-8.") from None
    return validate(shape, {name: value.replace("\r\n", "\n") for name, value in fields if value.strip()} | others)


def file_in(content_type: str, body: bytes) -> bytes:
    """The bytes of a form's only field, which is a file."""
    header = Message()
    header["Content-Type"] = content_type
    parts = body.split(f"\r\n--{header.get_boundary('')}".encode(), 2)
    if not header.get_boundary() or len(parts) != 2:
        raise InvalidInput.at((), "Send one file, and no other field.")
    return parts[0].partition(b"\r\n\r\n")[2]


def is_panel_name(text: str) -> bool:
    try:
        return bool(_PANEL_NAME.validate_python(text))
    except ValidationError:
        return False


def on(day: date | None, moment: time) -> datetime | None:
    return datetime.combine(day, moment, UTC) if day else None


def respond(html: str, status: int = 200, policy: str = PAGE_POLICY) -> HTMLResponse:
    headers = {
        "Content-Security-Policy": policy,
        "Cache-Control": "no-store",  # So that a redaction leaves no copy on a reader's disk.
        "Referrer-Policy": "same-origin",  # Under no-referrer, a form's Origin is null.
    }
    return HTMLResponse(html, status, headers)


def go_to(address: str) -> Response:
    """After a form, so that reloading does not send it again."""
    return RedirectResponse(address, 303)


async def drawn(call: Call, draw: Callable[[], str], size: float, policy: str = PAGE_POLICY) -> Response:
    """A page that other requests would have to wait for is drawn in another process."""
    return respond(await call.runtime.compute.draw(size, draw), policy=policy)
