"""The routes that list panels, show one, and restart or reinstate one of its judges."""

from datetime import date, time
from functools import partial

from starlette.responses import Response

from jurybox.core.items import ItemFilter
from jurybox.core.jury.plan import read_prices
from jurybox.core.voting import PanelName
from jurybox.core.voting.validation import validate
from jurybox.features.estimates.service import Estimates
from jurybox.features.labelling.queues import Queues
from jurybox.features.labelling.service import Samples
from jurybox.features.labelling.turns import Queue
from jurybox.features.panels.computations import Selection
from jurybox.features.panels.judges.schemas import JudgeChange
from jurybox.features.panels.judges.service import Judges
from jurybox.features.panels.service import Panels
from jurybox.features.panels.tasks.service import Tasks
from jurybox.infra.web.call import Call
from jurybox.server.pages import lists
from jurybox.server.pages.rendering import render
from jurybox.server.pages.report import panel_page
from jurybox.server.pages.routes.calibrations import summary_of
from jurybox.server.pages.web import (
    FormField,
    PageNumber,
    PageRoutes,
    PanelInPath,
    draw_page,
    in_utc,
    links_of,
    redirect,
    respond,
)
from jurybox.view.parts import Likeness, ViewOptions, gather_parts

routes = PageRoutes()

_PRICE_PREFIX = "price:"
_BYTES_A_ROW = 2_500
"""Drawing one judge, pair or system takes about as long as reading this many bytes of JSON."""


@routes.page("/ui/panels", touches="listed")
async def show_panels(call: Call, cursor: FormField[PanelName] = None) -> Response:
    """Show one page of the panels, by name, starting after the name `cursor`."""
    names = await call.service(Panels).names(call.key.reach, lists.ROWS + 1, cursor or "")
    panels = await call.runtime.database.read(lists.activity_of, names[: lists.ROWS])
    return respond(render("panels", links_of(call), panels=panels, after=names[-2] if names[lists.ROWS :] else None))


@routes.page("/ui/panels/{panel}")
async def show_panel(
    call: Call,
    panel: PanelInPath,
    topic: FormField[str] = None,
    criterion: FormField[str] = None,
    since: FormField[date] = None,
    versus: FormField[str] = None,
    pairs: Likeness = "agreement",
    page: PageNumber = 1,
) -> Response:
    """Show a panel's task and report. `pairs` is the heat map's measure, and `page` is that of the judges."""
    start = in_utc(since, time.min)
    report = await call.service(Panels).report(Selection(panel, topic, start, criterion))
    version = report["active_calibration"]
    calibration = None if version is None else await summary_of(call, panel, version)
    part = ItemFilter(criterion=criterion, topic=topic, since=start.timestamp() if start else None)
    findings = await call.service(Estimates).findings(panel, part, versus if report["elections"] else None)
    options = ViewOptions(criterion, versus, pairs, page, topic, since.isoformat() if since else None)
    parts = gather_parts(report, findings, calibration, options, calibration and calibration["created_at"])
    if prices := _prices_in(call):
        parts = parts._replace(plan=await call.service(Panels).plan(panel, prices))
    draw = partial(
        panel_page,
        links_of(call),
        panel,
        parts,
        filters={"topic": topic, "criterion": criterion, "since": start and start.isoformat()},
        price_prefix=_PRICE_PREFIX,
        task=await call.service(Tasks).get(panel),
        samples=await call.service(Samples).of_panel(panel),
        roster=list((await call.service(Judges).changes(panel)).values()),
        escalations=(await call.service(Queues).contents(Queue(panel, "escalations"))).left,
        conflicts=(await call.service(Queues).contents(Queue(panel, "conflicts"))).left,
    )
    rows = len(report["pairs"]) + len(report["judges"]) + sum(len(each["systems"]) for each in parts.estimates)
    return await draw_page(call, draw, _BYTES_A_ROW * rows)


def _prices_in(call: Call) -> dict[str, float]:
    """Return the prices in a page's address, where each is the parameter `price:VOTER`."""
    query = call.query_params.items()
    return read_prices(
        {name.removeprefix(_PRICE_PREFIX): text for name, text in query if name.startswith(_PRICE_PREFIX)}
    )


@routes.form("/ui/panels/{panel}/restarts")
async def restart_judge(call: Call, panel: PanelInPath, voter: str, since: str) -> Response:
    """Restart a judge's record from the time `since`, keeping any earlier name, and go back to the panel."""
    judges = call.service(Judges)
    earlier = (await judges.changes(panel)).get(voter)
    change = validate(JudgeChange, {"since": since, "same_as": earlier and earlier["same_as"]})
    await judges.change(panel, voter, change, call.caller)
    return redirect(links_of(call).panel(panel) + "#roster")


@routes.form("/ui/panels/{panel}/reinstatements")
async def reinstate_judge(call: Call, panel: PanelInPath, voter: str) -> Response:
    """Undo any renaming, restart or retirement of a judge, and go back to the panel."""
    await call.service(Judges).change(panel, voter, JudgeChange(), call.caller)
    return redirect(links_of(call).panel(panel))
