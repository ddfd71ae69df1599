"""The list of elections, the page of one, and giving its outcome."""

from dataclasses import replace
from datetime import date, time
from functools import partial

from starlette.responses import Response

from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.voting import RuleName, Status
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
from jurybox.server.pages.web import Field, PageNumber, PageRoutes, drawn, go_to, is_panel_name, links_of, on, read_form

routes = PageRoutes()


@routes.page("/ui")
async def show_elections(
    call: Call,
    panel: Field[str] = None,
    item: str = "",
    rule: Field[RuleName] = None,
    status: Field[Status] = None,
    has_outcome: Field[bool] = None,
    since: Field[date] = None,
    until: Field[date] = None,
    cursor: SequenceCursor = None,
) -> Response:
    filters = Filters(
        panel, item or None, rule, status, on(since, time.min), on(until, time.max), has_outcome=has_outcome
    )
    found = await _newest(call, filters, int(cursor) if cursor else None)
    outcomes = await call.service(Elections).latest_outcomes(found.records)
    marks = await call.runtime.database.read(lists.marks_of, [record.sequence for record in found.records])
    draw = partial(lists.elections_page, links_of(call), found, outcomes, marks, str(call.base_url).removesuffix("/"))
    return await drawn(call, draw, sum(record.size for record in found.records) / 4)


@routes.page("/ui/elections/{id}")
async def show_election(call: Call, id: str, page: PageNumber = 1, analyse: bool = False) -> Response:
    election, _ = await call.service(Elections).get(id)
    history = await call.service(Elections).outcomes_of(id)
    return await drawn(call, partial(election_page, links_of(call), election, history, page, analyse), HEAVY)


@routes.form("/ui/elections/{id}/outcome")
async def give_outcome(call: Call, id: str) -> Response:
    elections, truth = call.service(Elections), read_form(call, GivenAnswer).truth
    election, earlier = await elections.get(id)
    settles = earlier is None and loads_stored(stored(election).result["status"]) == "escalate"
    await elections.record_outcome(id, truth, call.caller, selected=True if settles else None)
    return go_to(links_of(call).election(id))


@routes.form("/ui/elections/{id}/withdrawal")
async def take_outcome_back(call: Call, id: str) -> Response:
    await call.service(Elections).withdraw_outcome(id, call.caller)
    return go_to(links_of(call).election(id))


async def _newest(call: Call, filters: Filters, before: int | None) -> Page:
    """An item may itself end in a space, so it is trimmed only where it finds nothing as it is."""
    if filters.panel and not is_panel_name(filters.panel):
        return Page([], has_more=False)
    found = await call.service(Elections).newest(filters, lists.ROWS, before)
    if not found.records and filters.item and filters.item != filters.item.strip():
        return await _newest(call, replace(filters, item=filters.item.strip() or None), before)
    return found
