"""Starting a sample, and working through it or through a panel's escalations."""

import re
from functools import partial
from typing import Literal

from pydantic import BaseModel
from starlette.responses import Response

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.voting.validation import validate
from jurybox.features.elections.service import Elections
from jurybox.features.elections.store import Filters
from jurybox.features.labelling.items import item_of
from jurybox.features.labelling.queues import Queue, Queues
from jurybox.features.labelling.schemas import Sample, SampleRequest
from jurybox.features.labelling.service import Samples
from jurybox.features.labelling.uploads import Upload
from jurybox.features.panels.service import Panels
from jurybox.infra.entropy import random_hex
from jurybox.infra.errors import Conflict, Forbidden, Gone
from jurybox.infra.storage.records import LogRecord
from jurybox.infra.web.call import Call
from jurybox.server.pages.answering import GivenAnswer
from jurybox.server.pages.queue import Desk, Notice, queue_page
from jurybox.server.pages.web import (
    SHORTCUTS_POLICY,
    PageRoutes,
    PanelInPath,
    drawn,
    file_in,
    go_to,
    links_of,
    read_form,
)

routes = PageRoutes()

_BROWSER_COOKIE = "jurybox_browser"
"""Tells apart two people who share a key, or have none. It grants nothing."""
_COOKIE_SECONDS = 90 * 86_400
_RECENT = 100


class _NewSample(BaseModel):
    size: int
    purpose: str


class _Step(GivenAnswer):
    action: Literal["answer", "skip", "undo", "unskip"] = "answer"
    election: str = ""


@routes.form("/ui/panels/{panel}/samples")
async def start_sample(
    call: Call, panel: PanelInPath, system: str | None = None, criterion: str | None = None
) -> Response:
    narrowed = {"system": system, "criterion": criterion}
    request = validate(SampleRequest, read_form(call, _NewSample).model_dump() | narrowed)
    sample = await call.service(Samples).draw(panel, request, call.caller)
    return go_to(links_of(call).to(f"/ui/samples/{sample['id']}"))


@routes.page("/ui/samples/{id}")
async def show_sample(call: Call, id: str, after: str | None = None) -> Response:
    sample = await call.service(Samples).get(id)
    return await _Visit(call, sample["panel"], sample).show(after)


@routes.form("/ui/samples/{id}")
async def label_sample(call: Call, id: str) -> Response:
    sample = await call.service(Samples).get(id)
    return await _Visit(call, sample["panel"], sample).take(read_form(call, _Step))


@routes.upload("/ui/samples/{id}/sheet")
async def upload_sheet(call: Call, id: str) -> Response:
    sample = await call.service(Samples).get(id)
    return await _Visit(call, sample["panel"], sample).take_sheet()


@routes.page("/ui/panels/{panel}/escalations")
async def show_escalations(call: Call, panel: PanelInPath, after: str | None = None) -> Response:
    await call.service(Panels).require(panel)
    return await _Visit(call, panel).show(after)


@routes.form("/ui/panels/{panel}/escalations")
async def settle_escalation(call: Call, panel: PanelInPath) -> Response:
    return await _Visit(call, panel).take(read_form(call, _Step))


class _Visit:
    """One request by one person to one queue."""

    def __init__(self, call: Call, panel: str, sample: Sample | None = None) -> None:
        # Looking reserves an item, and a refused answer shows it again.
        if lacking := {"read", "label"} - call.key.scopes:
            raise Forbidden(f"The key {quote(call.key.name)} lacks the scope {quote(min(lacking))}.")
        self._call, self._panel, self._sample, self._links = call, panel, sample, links_of(call)
        self._queues, self._elections = call.service(Queues), call.service(Elections)
        self._queue = Queue(panel, sample["id"]) if sample else Queue(panel)
        self._address = (
            self._links.to(f"/ui/samples/{sample['id']}") if sample else self._links.panel(panel, "/escalations")
        )
        browser = call.cookies.get(_BROWSER_COOKIE, "")
        self._browser = browser if re.fullmatch("[0-9a-f]{32}", browser) else random_hex()
        self._holder = f"{call.key.name}/{self._browser}"

    async def take(self, step: _Step) -> Response:
        queues, queue, holder, caller = self._queues, self._queue, self._holder, self._call.caller
        try:
            match step.action:
                case "answer":
                    outcome = await queues.answer(queue, holder, step.election, step.truth, caller)
                    return go_to(f"{self._address}?after={outcome.subject}")
                case "skip":
                    await queues.skip(queue, holder, step.election)
                case "undo":
                    if await queues.undo(queue, holder, caller) is None:
                        raise Conflict("There is nothing to undo, or someone has changed that outcome since.")
                case "unskip":
                    await queues.unskip(queue, holder)
        except InvalidInput as error:
            return await self.show(notice=Notice(error.faults[0].msg, step.typed), status=422)
        except (Conflict, Gone) as error:
            return await self.show(notice=Notice(str(error)), status=error.status)
        return go_to(self._address)

    async def take_sheet(self) -> Response:
        """Sending it twice changes nothing, so the reply is a page and not a redirect."""
        call = self._call
        try:
            upload = Upload(self._panel, file_in(call.headers["content-type"], call.content))
            recorded = await call.service(Samples).record_outcomes(upload, call.caller)
        except InvalidInput as error:
            place, message, _ = error.faults[0]
            where = f"Line {place[1]} of the sheet: " if place[:1] == ("line",) else ""
            return await self.show(notice=Notice(where + message), status=422)
        return await self.show(notice=Notice(recorded=recorded))

    async def show(self, after: str | None = None, notice: Notice | None = None, status: int = 200) -> Response:
        election = await self._queues.next(self._queue, self._holder)
        progress = await self._queues.progress(self._queue, self._holder)
        desk = Desk(
            self._panel, self._sample, progress, election, await self._recent(election), await self._seen(after)
        )
        size = sum(record.size for record in (election, *desk.recent, *(desk.answered or ())) if record)
        draw = partial(queue_page, self._links, self._address, desk, notice or Notice())
        response = await drawn(self._call, draw, size, SHORTCUTS_POLICY)
        response.status_code = status
        response.set_cookie(_BROWSER_COOKIE, self._browser, _COOKIE_SECONDS, path=self._links.to("/ui"), httponly=True)
        return response

    async def _recent(self, election: LogRecord | None) -> list[LogRecord]:
        if election is None:
            return []
        item = await self._call.runtime.compute.draw(election.size, item_of, election)
        if item.candidates or item.scale:
            return []
        return (await self._elections.newest(Filters(panel=self._panel), _RECENT)).records

    async def _seen(self, election_id: str | None) -> tuple[LogRecord, LogRecord] | None:
        """Votes are shown only while the answer stands."""
        if election_id is None:
            return None
        election, outcome = await self._elections.get(election_id)
        return (election, outcome) if outcome and outcome.payload else None
