"""Renders templates as HTML. Everything that a template prints is escaped."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from jurybox import __version__
from jurybox.core.formats.strict_json import written
from jurybox.core.voting.names import counted
from jurybox.server.pages import assets, pause, text
from jurybox.server.pages.notices import Notice


@dataclass(frozen=True, slots=True)
class Links:
    """Builds the addresses that one reader sees on one page. They hold no host, so they work behind any proxy."""

    root: str
    query: Mapping[str, str] = field(default_factory=dict)
    key: str | None = None
    """The name of the key that is signed in."""
    may_label: bool = False
    may_read: bool = True
    notice: Notice | None = None
    """The result of the form that led to this page."""

    def to(self, path: str, /, **query: object) -> str:
        """Return the address of a path on this server. Query parameters that are None or blank are left out."""
        given = urlencode({name: value for name, value in query.items() if value})
        return self.root + path + (f"?{given}" if given else "")

    def here(self, **changes: object) -> str:
        """Return this page's address with some query parameters changed. Those that are None or blank are left out."""
        return "?" + urlencode({name: value for name, value in {**self.query, **changes}.items() if value})

    def panel(self, name: str, below: str = "", **query: object) -> str:
        """Return the address of a panel's page, or of the path `below` it."""
        # A browser takes the names `.` and `..` for steps in the path, even when they are percent-encoded.
        return self.to(f"/ui/panels/{'~' if name in ('.', '..') else ''}{name}{below}", **query)

    def election(self, election_id: str, below: str = "") -> str:
        """Return the address of an election's page, or of the path `below` it."""
        return self.to(f"/ui/elections/{election_id}{below}")

    def asset(self, name: str) -> str:
        """Return the address of a static file, which changes whenever the file does."""
        return self.to(f"/ui/static/{name}", v=assets.load()[name].digest)


def render(template: str, links: Links, **context: object) -> str:
    """Render the template of this name, given without `.html`, and return the HTML."""
    return _environment().get_template(f"{template}.html").render(links=links, **context)


@cache
def _environment() -> Environment:
    """Return the one Jinja environment, which escapes all output and has the functions of `text` as filters."""
    environment = Environment(
        loader=PackageLoader("jurybox.server.pages"),
        autoescape=True,
        finalize=_made_visible,
        undefined=StrictUndefined,
        lstrip_blocks=True,  # Not trim_blocks: it runs together the words on either side of a line break.
        auto_reload=False,
    )
    numbers = text.number, text.rounded, text.fixed, text.signed, text.percent, text.points, text.minus, counted
    others = text.clip, text.split_at_code, written, text.words, text.when
    environment.filters |= {spell.__name__: spell for spell in (*numbers, *others)}
    environment.globals |= {"version": __version__, "seconds_now": pause.seconds_now}
    return environment


def _made_visible(value: Any) -> Any:
    """Spell out the invisible characters in any plain text that a template prints."""
    return text.visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
