"""Draws a report's view as HTML. `jurybox report --html` uses this too, so it imports nothing that needs a server."""

from markupsafe import Markup

from jurybox.core.estimates.shapes import NamedEstimate, NamedLeaderboard
from jurybox.server.pages import assets, charts
from jurybox.server.pages.rendering import Links, render
from jurybox.view import build_view
from jurybox.view.elements import ReportView
from jurybox.view.parts import ReportParts


def panel_page(links: Links, panel: str, parts: ReportParts, **context: object) -> str:
    """Return a panel's page: its report, with the links and the forms that a server can offer."""
    view = build_view(panel, parts)
    systems = sorted({row["system"] for estimate in parts.estimates for row in estimate["systems"]})
    named: list[NamedEstimate | NamedLeaderboard] = [*parts.estimates, *parts.findings.overview.get("leaderboards", ())]
    criteria = sorted(filter(None, {parts.options.criterion, *(each["criterion"] for each in named)}))
    context |= {"systems": systems, "criteria": criteria, **parts._asdict()}
    return render("panel", links, view=view, charts=charts, panel=panel, **context)


def standalone_page(view: ReportView, reading: str = "") -> str:
    """Return a report as one HTML file, which has no script and no link, and loads nothing.

    `reading` says how the files were read, and stands under the title.
    """
    styles = Markup("".join(assets.load()[name].content.decode() for name in ("frame.css", "pages.css")))
    return render("standalone", Links(""), view=view, charts=charts, panel=None, styles=styles, reading=reading)
