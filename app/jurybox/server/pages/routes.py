"""`/`, `/ui` and `/docs`."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time
from functools import partial
from typing import Annotated, TypeVar

from fastapi import Path, Query
from pydantic import BeforeValidator
from sqlalchemy import Connection, select
from starlette.responses import RedirectResponse, Response

from jurybox.core.errors import quote
from jurybox.core.voting import PanelName, RuleName, Status
from jurybox.features.elections.entries import ELECTION
from jurybox.features.elections.service import Elections
from jurybox.features.elections.store import Filters
from jurybox.features.panels.calibrations.store import find as find_calibration
from jurybox.features.panels.computations import Selection
from jurybox.features.panels.service import Panels
from jurybox.features.reviews.records import REVIEW
from jurybox.features.reviews.service import AUDIT_COST, Reviews
from jurybox.infra import clock
from jurybox.infra.auth import ANONYMOUS
from jurybox.infra.compute import HEAVY
from jurybox.infra.errors import NotFound
from jurybox.infra.storage.tables import audit_log
from jurybox.infra.web.call import Call
from jurybox.infra.web.parameters import SequenceCursor
from jurybox.infra.web.routes import Routes
from jurybox.server.pages import assets, lists
from jurybox.server.pages.election.page import election_page
from jurybox.server.pages.panel import Likeness, panel_page
from jurybox.server.pages.rendering import SWAGGER_POLICY, Links, render, respond
from jurybox.server.pages.review import review_page

T = TypeVar("T")

routes = Routes("Pages", "For people.")
_page = partial(routes.get, scope="read", produces="text/html", documented=False)
_open = partial(routes.get, scope=None, documented=False)

Field = Annotated[T | None, BeforeValidator(lambda value: value or None)]
"""A form sends the fields that were left blank."""
PageNumber = Annotated[int, Query(ge=1)]
PanelInPath = Annotated[PanelName, BeforeValidator(lambda name: name.removeprefix("~")), Path()]
"""`Links.panel` says what the tilde is for."""

_BYTES_A_ROW = 2_500
"""Drawing a judge or a pair takes about as long as reading this much JSON."""


@_open("/")
@_open("/ui/")
async def go_home(call: Call) -> Response:
    return RedirectResponse(_links(call).to("/ui"))


@_page("/ui")
async def show_elections(
    call: Call,
    panel: Field[PanelName] = None,
    item: Field[str] = None,
    rule: Field[RuleName] = None,
    status: Field[Status] = None,
    since: Field[date] = None,
    until: Field[date] = None,
    cursor: SequenceCursor = None,
) -> Response:
    filters = Filters(panel, item, rule, status, _on(since, time.min), _on(until, time.max))
    found = await call.service(Elections).newest(filters, lists.ROWS, int(cursor) if cursor else None)
    origin, has_keys = str(call.base_url).removesuffix("/"), call.key is not ANONYMOUS
    draw = partial(lists.elections_page, _links(call), found, origin, has_keys)
    return await _drawn(call, draw, sum(record.size for record in found.records) / 4)


@_page("/ui/elections/{id}")
async def show_election(call: Call, id: str, page: PageNumber = 1, analyse: bool = False) -> Response:
    election, outcome = await call.service(Elections).get(id)
    return await _drawn(call, partial(election_page, _links(call), election, outcome, page, analyse), HEAVY)


@_page("/ui/panels")
async def show_panels(call: Call, cursor: Field[PanelName] = None) -> Response:
    names = await call.service(Panels).names(lists.ROWS + 1, cursor or "")
    panels = await call.runtime.database.read(lists.activity_of, names[: lists.ROWS])
    return respond(render("panels", _links(call), panels=panels, after=names[-2] if names[lists.ROWS :] else None))


@_page("/ui/panels/{panel}")
async def show_panel(
    call: Call,
    panel: PanelInPath,
    topic: Field[str] = None,
    since: Field[date] = None,
    pairs: Likeness = "agreement",
    page: PageNumber = 1,
) -> Response:
    panels = call.service(Panels)
    report = await panels.report(Selection(panel, topic, _on(since, time.min)))
    version = report["active_calibration"]
    calibration = None if version is None else await call.runtime.database.read(find_calibration, panel, version)
    draw = partial(panel_page, _links(call), report, calibration, pairs, page)
    return await _drawn(call, draw, _BYTES_A_ROW * (len(report["pairs"]) + len(report["judges"])))


@_page("/ui/reviews/{id}")
async def show_review(call: Call, id: str, page: PageNumber = 1, findings: PageNumber = 1) -> Response:
    review = await call.service(Reviews).get(id)
    size = sum(record.size for record in (*review.history.records, review.election) if record)
    draw = partial(review_page, _links(call), review, page, findings)
    return await _drawn(call, draw, AUDIT_COST * size)


@_page("/ui/find")
async def find_by_id(call: Call, id: str = "") -> Response:
    subject = id.strip().lower()
    kind = await call.runtime.database.read(_kind_of, subject) if clock.is_id(subject) else None
    if kind is None:
        raise NotFound(f"There is no election or review with the id {quote(id)}.")
    return RedirectResponse(_links(call).to(f"/ui/{kind}s/{subject}"))


@_open("/ui/static/{name}")
async def get_asset(call: Call, name: str) -> Response:
    if (asset := assets.load().get(name)) is None:
        raise NotFound(f"There is no file {quote(name)}.")
    # During an upgrade, an old replica may be asked for a new page's file.
    caching = "max-age=31536000, immutable" if call.query_params.get("v") == asset.digest else "no-cache"
    return Response(asset.content, headers={"Cache-Control": caching}, media_type=asset.media_type)


@_open("/docs")
async def show_docs(call: Call) -> Response:
    return respond(render("docs", _links(call)), policy=SWAGGER_POLICY)


def _links(call: Call) -> Links:
    return Links(call.scope.get("root_path", ""), dict(call.query_params))


async def _drawn(call: Call, draw: Callable[[], str], size: float) -> Response:
    """A page that other requests would have to wait for is drawn in another process."""
    return respond(await call.runtime.compute.draw(size, draw))


def _on(day: date | None, moment: time) -> datetime | None:
    return datetime.combine(day, moment, UTC) if day else None


def _kind_of(connection: Connection, subject: str) -> str | None:
    log = audit_log.c
    query = select(log.kind).where(log.subject == subject, log.kind.in_([ELECTION, REVIEW]))
    kind: str | None = connection.scalar(query)
    return kind
