"""The routes that refit a panel, show what a fit changed, and go back to an earlier calibration."""

from typing import Annotated, Any

from fastapi import Path, Query
from starlette.responses import Response

from jurybox.features.panels.calibrations.service import Calibrations
from jurybox.features.panels.calibrations.store import find
from jurybox.infra.errors import NotFound
from jurybox.infra.web.call import Call
from jurybox.server.pages.rendering import render
from jurybox.server.pages.web import PageRoutes, PanelInPath, links_of, redirect, respond

routes = PageRoutes()


@routes.form("/ui/panels/{panel}/calibrations")
async def refit(call: Call, panel: PanelInPath) -> Response:
    """Fit a new calibration for the panel, and redirect to the page that compares it with the one that was active."""
    calibrations = call.service(Calibrations)
    before = await calibrations.active_version(panel)
    fitted = await calibrations.fit(panel, call.caller)
    return redirect(links_of(call).panel(panel, f"/calibrations/{fitted['version']}", before=before))


@routes.page("/ui/panels/{panel}/calibrations/{version}")
async def show_calibration(
    call: Call,
    panel: PanelInPath,
    version: Annotated[int, Path(ge=1, lt=2**31)],
    before: Annotated[int | None, Query(ge=1, lt=2**31)] = None,
) -> Response:
    """Show one version of a panel's calibration, beside the version `before` if that is given."""
    versions = [await summary_of(call, panel, each) for each in (before, version) if each]
    is_active = version == await call.service(Calibrations).active_version(panel)
    return respond(render("refit", links_of(call), panel=panel, versions=versions, is_active=is_active))


@routes.form("/ui/panels/{panel}/calibrations/{version}")
async def activate(call: Call, panel: PanelInPath, version: Annotated[int, Path(ge=1, lt=2**31)]) -> Response:
    """Make this version the panel's active calibration, and redirect to the panel's page."""
    await call.service(Calibrations).activate(panel, version, call.caller)
    return redirect(links_of(call).panel(panel) + "#calibration")


async def summary_of(call: Call, panel: str, version: int) -> Any:
    """Return the summary of one version of a panel's calibration, with when it was fitted and by whom."""
    record = await call.runtime.database.read(find, panel, version)
    if record is None:
        raise NotFound(f"The panel {panel!r} has no calibration {version}.")
    return record.contents()["summary"] | {"created_at": record.created_at, "actor": record.actor}
