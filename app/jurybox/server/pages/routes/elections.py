"""The routes that list elections, show one, and record or withdraw its outcome."""

from dataclasses import replace
from datetime import date, time
from functools import partial

from starlette.responses import Response

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.voting import RuleName, Status
from jurybox.features.elections.annotations import LoggedAnswer
from jurybox.features.elections.marks import OutcomeMark
from jurybox.features.elections.outcomes import Outcomes
from jurybox.features.elections.replies import header_of, stored
from jurybox.features.elections.service import Elections
from jurybox.features.elections.store import Filters
from jurybox.features.panels.tasks.service import Tasks
from jurybox.infra.compute import HEAVY
from jurybox.infra.errors import Conflict
from jurybox.infra.storage.chain import Page
from jurybox.infra.web.call import Call
from jurybox.infra.web.parameters import SequenceCursor
from jurybox.server.pages import lists
from jurybox.server.pages.answering import GivenAnswer
from jurybox.server.pages.election.page import Labelling, election_page
from jurybox.server.pages.names import remember_name, remembered_name
from jurybox.server.pages.notices import Notice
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
    redirect_with,
)

routes = PageRoutes()


class _OutcomeForm(GivenAnswer):
    """The form that gives or withdraws an election's outcome."""

    seen: int | None = None
    """The sequence number of the outcome that the page showed, or 0 for none."""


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
    outcomes = await call.service(Outcomes).latest(found.records)
    marks = await call.runtime.database.read(lists.marks_of, [record.sequence for record in found.records])
    draw = partial(lists.elections_page, links_of(call), found, outcomes, marks, str(call.base_url).removesuffix("/"))
    return await draw_page(call, draw, sum(record.size for record in found.records) / 4)


@routes.page("/ui/elections/{id}")
async def show_election(call: Call, id: str, page: PageNumber = 1, analyse: bool = False) -> Response:
    """Show an election. `page` is that of its ballots, and `analyse` counts even a large one under every rule."""
    election, outcomes = await call.service(Elections).get(id), call.service(Outcomes)
    panel = header_of(election).panel
    task = await call.service(Tasks).get(panel) if panel else None
    labelling = Labelling(await outcomes.history(id), await outcomes.answers_to(election), task, remembered_name(call))
    return await draw_page(call, partial(election_page, links_of(call), election, labelling, page, analyse), HEAVY)


@routes.form("/ui/elections/{id}/outcome")
async def give_outcome(call: Call, id: str) -> Response:
    """Record the last word in the form. One that settles an escalation is marked as selected, so it is not fair."""
    outcomes, form, address = call.service(Outcomes), read_form(call, _OutcomeForm), links_of(call).election(id)
    election, earlier = await outcomes.with_election(id)
    mark = OutcomeMark(selected=earlier is None and loads_stored(stored(election).result["status"]) == "escalate")
    try:
        form.refuse_if_too_soon()
        outcome = await outcomes.record(
            id, form.truth, call.caller, mark, by=form.by, comment=form.comment, seen=form.seen
        )
    except (InvalidInput, Conflict) as error:
        return redirect_with(address, form.refusal(error))
    if earlier is None or outcome.sequence != earlier.sequence:
        return remember_name(call, redirect(address), form.by)
    given = LoggedAnswer.of(outcome)
    told = f"Nothing was changed, since {given.person} had already set the outcome to {quote(given.truth)}."
    return remember_name(call, redirect_with(address, Notice("warn", [told])), form.by)


@routes.form("/ui/elections/{id}/withdrawal")
async def withdraw_outcome(call: Call, id: str) -> Response:
    """Withdraw the outcome that an election's page showed, and redirect to that page."""
    form, address = read_form(call, _OutcomeForm), links_of(call).election(id)
    try:
        form.refuse_if_too_soon()
        await call.service(Outcomes).withdraw(id, call.caller, seen=form.seen)
    except Conflict as error:
        return redirect_with(address, form.refusal(error))
    return redirect(address)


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
