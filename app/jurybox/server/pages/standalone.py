"""A panel's page as one file, to be opened with no server."""

from collections.abc import Sequence

from markupsafe import Markup

from jurybox.core.estimates.shapes import Leaderboard, NamedEstimate
from jurybox.core.jury.calibration import CalibrationSummary
from jurybox.core.jury.report import Report
from jurybox.server.pages import assets
from jurybox.server.pages.panel import Findings, charts_of
from jurybox.server.pages.rendering import Links, render


def standalone_page(
    title: str,
    report: Report,
    calibration: CalibrationSummary | None,
    estimates: Sequence[NamedEstimate] | None,
    leaderboard: Leaderboard | None,
) -> str:
    """It has no script and no link, and loads nothing."""
    styles = Markup("".join(assets.load()[name].content.decode() for name in ("frame.css", "pages.css")))
    charts = charts_of(Findings(report, calibration, estimates, leaderboard))
    return render("standalone", Links(""), title=title, styles=styles, is_served=False, **charts)
