"""From a template to a response. Everything that a template prints is escaped, and no page runs a script."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.responses import HTMLResponse

from jurybox import __version__
from jurybox.core.voting.names import counted
from jurybox.server.pages import assets, text

_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
PAGE_POLICY = f"{_NOTHING_ELSE}; style-src 'self'; img-src 'self'"
SWAGGER_POLICY = (
    f"{_NOTHING_ELSE}; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "script-src 'self'; connect-src 'self'"
)


@dataclass(frozen=True, slots=True)
class Links:
    """Addresses, as seen from one page. They hold no host, so they work behind any proxy."""

    root: str
    query: Mapping[str, str] = field(default_factory=dict)

    def to(self, path: str, **query: object) -> str:
        return self.root + path + (f"?{urlencode(query)}" if query else "")

    def here(self, **changes: object) -> str:
        """This page with some parameters changed, and without those that are None."""
        return "?" + urlencode({name: value for name, value in {**self.query, **changes}.items() if value})

    def panel(self, name: str) -> str:
        # A browser takes the names `.` and `..` for steps in the path, even when they are percent-encoded.
        return self.to(f"/ui/panels/{'~' if name in ('.', '..') else ''}{name}")

    def asset(self, name: str) -> str:
        return self.to(f"/ui/static/{name}", v=assets.load()[name].digest)


def render(template: str, links: Links, **context: object) -> str:
    return _environment().get_template(f"{template}.html").render(links=links, **context)


def respond(html: str, status: int = 200, policy: str = PAGE_POLICY) -> HTMLResponse:
    # Not cached, so that a redaction leaves no copy on a reader's disk.
    headers = {"Content-Security-Policy": policy, "Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
    return HTMLResponse(html, status, headers)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("jurybox.server.pages"),
        autoescape=True,
        finalize=_made_visible,
        undefined=StrictUndefined,
        lstrip_blocks=True,  # Not trim_blocks: it runs together the words on either side of a line break.
        auto_reload=False,
    )
    filters = (text.clip, text.written, text.number, text.fixed, text.percent, text.points, text.words, text.when)
    environment.filters |= {spell.__name__: spell for spell in (*filters, counted)}
    environment.globals["version"] = __version__
    return environment


def _made_visible(value: Any) -> Any:
    return text.visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
