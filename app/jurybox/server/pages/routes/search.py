"""The routes of the search box, and of the page of a poll that is still open."""

from sqlalchemy import Connection, select
from starlette.responses import RedirectResponse, Response

from jurybox.core.errors import quote
from jurybox.features.elections.entries import ELECTION
from jurybox.features.elections.service import Elections
from jurybox.features.elections.store import Filters
from jurybox.features.polls.service import Polls
from jurybox.features.polls.store import POLL
from jurybox.features.reviews.records import REVIEW
from jurybox.infra import clock
from jurybox.infra.errors import NotFound
from jurybox.infra.reach import Reach
from jurybox.infra.storage.tables import audit_log
from jurybox.infra.web.call import Call
from jurybox.server.pages.rendering import render
from jurybox.server.pages.web import PageRoutes, is_panel_name, links_of, respond
from jurybox.server.subjects import is_readable

routes = PageRoutes()

_KINDS = ELECTION, POLL, REVIEW
"""The kinds of record that have a page, at `/ui/KINDs/ID`. A closed poll has its election's id, which wins."""


@routes.page("/ui/find", touches="listed")
async def find(call: Call, id: str = "") -> Response:
    """Redirect to the election, poll or review with this id, or else to the panel or the item with this name."""
    links, elections, name, reach = links_of(call), call.service(Elections), id.strip(), call.key.reach
    if clock.is_id(name.lower()) and (kind := await call.runtime.database.read(_kind_of, name.lower(), reach)):
        return RedirectResponse(links.to(f"/ui/{kind}s/{name.lower()}"))
    if is_panel_name(name) and (await elections.newest(Filters(panel=name, reach=reach), 1)).records:
        return RedirectResponse(links.panel(name))
    for item in id, name:
        found, has_more = await elections.newest(Filters(item=item, reach=reach), 1)
        if found:
            return RedirectResponse(links.to("/ui", item=item) if has_more else links.election(found[0].subject))
    raise NotFound(f"Nothing has the id {quote(name)}, and no panel or item has exactly that name.")


@routes.page("/ui/polls/{id}")
async def show_poll(call: Call, id: str) -> Response:
    """Show an open poll and who has yet to vote in it, or redirect to a closed poll's election."""
    poll = await call.service(Polls).get(id, 0)
    if poll.election:
        return RedirectResponse(links_of(call).election(id))
    unheard = [name for seat, name in enumerate(poll.config.order) if seat not in poll.heard]
    return respond(render("poll", links_of(call), poll=poll, unheard=unheard))


def _kind_of(connection: Connection, subject: str, reach: Reach) -> str | None:
    """Return whether the id is that of an election, a poll or a review in reach, as the record's kind, or else None."""
    kinds = set(connection.scalars(select(audit_log.c.kind).where(audit_log.c.subject == subject).distinct()))
    return next((kind for kind in _KINDS if kind in kinds and is_readable(connection, kind, subject, reach)), None)
