"""The routes that list elections, show one, and record or withdraw its outcome."""

from dataclasses import replace
from datetime import date, time
from functools import partial

from starlette.responses import Response

from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.voting import RuleName, Status
from jurybox.features.elections.marks import OutcomeMark
from jurybox.features.elections.replies import stored
from jurybox.features.elections.service import Elections
from jurybox.features.elections.store import Filters
from jurybox.infra.compute import HEAVY
from jurybox.infra.storage.chain import Page
from jurybox.infra.web.call import Call
from jurybox.infra.web.parameters import SequenceCursor
from jurybox.server.pages import lists
from jurybox.server.pages.answering import GivenAnswer
from jurybox.server.pages.election.page import election_page
from jurybox.server.pages.web import (
    FormField,
    PageNumber,
    PageRoutes,
    draw_page,
    in_utc,
    is_panel_name,
    links_of,
    read_form,
    redirect,
)

routes = PageRoutes()


@routes.page("/ui", touches="listed")
async def show_elections(
    call: Call,
    panel: FormField[str] = None,
    item: str = "",
    rule: FormField[RuleName] = None,
    status: FormField[Status] = None,
    has_outcome: FormField[bool] = None,
    since: FormField[date] = None,
    until: FormField[date] = None,
    cursor: SequenceCursor = None,
) -> Response:
    """Show one page of the elections that match the filters, newest first."""
    start, end = in_utc(since, time.min), in_utc(until, time.max)
    filters = Filters(panel, item or None, rule, status, start, end, has_outcome=has_outcome, reach=call.key.reach)
    found = await _newest(call, filters, int(cursor) if cursor else None)
    outcomes = await call.service(Elections).latest_outcomes(found.records)
    marks = await call.runtime.database.read(lists.marks_of, [record.sequence for record in found.records])
    draw = partial(lists.elections_page, links_of(call), found, outcomes, marks, str(call.base_url).removesuffix("/"))
    return await draw_page(call, draw, sum(record.size for record in found.records) / 4)


@routes.page("/ui/elections/{id}")
async def show_election(call: Call, id: str, page: PageNumber = 1, analyse: bool = False) -> Response:
    """Show an election. `page` is that of its ballots, and `analyse` counts even a large one under every rule."""
    election, _ = await call.service(Elections).get(id)
    history = await call.service(Elections).outcomes_of(id)
    return await draw_page(call, partial(election_page, links_of(call), election, history, page, analyse), HEAVY)


@routes.form("/ui/elections/{id}/outcome")
async def give_outcome(call: Call, id: str) -> Response:
    """Record the outcome in the form. One that settles an escalation is marked as selected, so it is not fair."""
    elections, truth = call.service(Elections), read_form(call, GivenAnswer).truth
    election, earlier = await elections.get(id)
    settles = earlier is None and loads_stored(stored(election).result["status"]) == "escalate"
    await elections.record_outcome(id, truth, call.caller, OutcomeMark(selected=settles))
    return redirect(links_of(call).election(id))


@routes.form("/ui/elections/{id}/withdrawal")
async def withdraw_outcome(call: Call, id: str) -> Response:
    """Withdraw an election's outcome, and redirect to the election's page."""
    await call.service(Elections).withdraw_outcome(id, call.caller)
    return redirect(links_of(call).election(id))


async def _newest(call: Call, filters: Filters, before: int | None) -> Page:
    """Return one page of the newest elections that match the filters.

    An item's id may itself begin or end with a space, so it is trimmed only if it finds nothing as it was typed.
    """
    if filters.panel and not is_panel_name(filters.panel):
        return Page([], has_more=False)
    found = await call.service(Elections).newest(filters, lists.ROWS, before)
    if not found.records and filters.item and filters.item != filters.item.strip():
        return await _newest(call, replace(filters, item=filters.item.strip() or None), before)
    return found
