"""The routes that draw a sample, and that take a person through a sample or a panel's escalations."""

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
from jurybox.features.labelling.uploads import Sheet
from jurybox.features.panels.service import Panels
from jurybox.infra.entropy import random_hex
from jurybox.infra.errors import Conflict, Forbidden, Gone
from jurybox.infra.storage.records import LogRecord
from jurybox.infra.web.call import Call
from jurybox.server.pages.answering import GivenAnswer
from jurybox.server.pages.queue import Notice, QueueState, queue_page
from jurybox.server.pages.web import (
    SHORTCUTS_POLICY,
    PageRoutes,
    PanelInPath,
    draw_page,
    file_in,
    links_of,
    read_form,
    redirect,
)

routes = PageRoutes()

_BROWSER_COOKIE = "jurybox_browser"
"""The cookie that tells apart two people who share a key, or have none. It grants nothing."""
_COOKIE_SECONDS = 90 * 86_400
_RECENT = 100


class _NewSample(BaseModel):
    """The form that draws a sample."""

    size: int
    purpose: str
    error_percent: float | None = None
    first: str | None = None
    second: str | None = None

    def as_request(self) -> dict[str, object]:
        """Return the form's fields as those of a `SampleRequest`."""
        return {
            "size": self.size,
            "purpose": self.purpose,
            "max_error": None if self.error_percent is None else self.error_percent / 100,
            "systems": None if self.first is None else [self.first, self.second],
        }


class _Step(GivenAnswer):
    """The form that a person sends from a queue: an answer to an election, a skip, or the undoing of either."""

    action: Literal["answer", "skip", "undo", "unskip"] = "answer"
    election: str = ""


@routes.form("/ui/panels/{panel}/samples")
async def start_sample(
    call: Call, panel: PanelInPath, system: str | None = None, criterion: str | None = None
) -> Response:
    """Draw a sample of the panel's items, and redirect to its queue."""
    narrowed = {"system": system, "criterion": criterion}
    request = validate(SampleRequest, read_form(call, _NewSample).as_request() | narrowed)
    sample = await call.service(Samples).draw(panel, request, call.caller)
    return redirect(links_of(call).to(f"/ui/samples/{sample['id']}"))


@routes.page("/ui/samples/{id}")
async def show_sample(call: Call, id: str, after: str | None = None) -> Response:
    """Show this person's next item in a sample. `after` is the id of the election that they have just answered."""
    sample = await call.service(Samples).get(id)
    return await _QueueRequest(call, sample["panel"], sample).show(after)


@routes.form("/ui/samples/{id}")
async def label_sample(call: Call, id: str) -> Response:
    """Take a person's answer, skip or undo in a sample's queue."""
    sample = await call.service(Samples).get(id)
    return await _QueueRequest(call, sample["panel"], sample).apply_step(read_form(call, _Step))


@routes.upload("/ui/samples/{id}/sheet")
async def upload_sheet(call: Call, id: str) -> Response:
    """Record the outcomes in a sheet that was uploaded on a sample's page."""
    sample = await call.service(Samples).get(id)
    return await _QueueRequest(call, sample["panel"], sample).record_sheet()


@routes.page("/ui/panels/{panel}/escalations")
async def show_escalations(call: Call, panel: PanelInPath, after: str | None = None) -> Response:
    """Show this person's next escalation. `after` is the id of the election that they have just answered."""
    await call.service(Panels).require(panel)
    return await _QueueRequest(call, panel).show(after)


@routes.form("/ui/panels/{panel}/escalations")
async def settle_escalation(call: Call, panel: PanelInPath) -> Response:
    """Take a person's answer, skip or undo in a panel's queue of escalations."""
    return await _QueueRequest(call, panel).apply_step(read_form(call, _Step))


class _QueueRequest:
    """Handles one person's request to a queue: a sample's, or with no sample the panel's escalations."""

    def __init__(self, call: Call, panel: str, sample: Sample | None = None) -> None:
        # Both scopes are needed, since viewing a queue reserves an item, and a refused answer shows the item again.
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

    async def apply_step(self, step: _Step) -> Response:
        """Carry out an answer, a skip or an undo, and redirect to the queue. If it is refused, show why."""
        queues, queue, holder, caller = self._queues, self._queue, self._holder, self._call.caller
        try:
            match step.action:
                case "answer":
                    outcome = await queues.answer(queue, holder, step.election, step.truth, caller)
                    return redirect(f"{self._address}?after={outcome.subject}")
                case "skip":
                    await queues.skip(queue, holder, step.election)
                case "undo":
                    if await queues.undo(queue, holder, caller) is None:
                        raise Conflict("There is nothing to undo, or someone has changed that outcome since.")
                case "unskip":
                    await queues.unskip(queue, holder)
        except InvalidInput as error:
            return await self.show(notice=Notice(error.faults[0].explanation(), step.typed), status=422)
        except (Conflict, Gone) as error:
            return await self.show(notice=Notice(str(error)), status=error.status)
        return redirect(self._address)

    async def record_sheet(self) -> Response:
        """Record the outcomes in the uploaded sheet, and show the queue with what was recorded or refused."""
        call = self._call
        try:
            data = file_in(call.headers["content-type"], call.content)
            upload = Sheet(self._panel, data, sample=self._queue.sample)
            recorded = await call.service(Samples).record_outcomes(upload, call.caller)
        except InvalidInput as error:
            place, message, _ = error.faults[0]
            where = f"Line {place[1]} of the sheet: " if place[:1] == ("line",) else ""
            return await self.show(notice=Notice(where + message), status=422)
        return await self.show(notice=Notice(recorded=recorded))

    async def show(self, after: str | None = None, notice: Notice | None = None, status: int = 200) -> Response:
        """Reserve this person's next item and show it, with the votes on the election `after`, which they answered."""
        election = await self._queues.next(self._queue, self._holder)
        progress = await self._queues.progress(self._queue, self._holder)
        state = QueueState(
            self._panel,
            self._sample,
            progress,
            election,
            await self._recent_elections(election),
            await self._answered_election(after),
        )
        size = sum(record.size for record in (election, *state.recent, *(state.answered or ())) if record)
        draw = partial(queue_page, self._links, self._address, state, notice or Notice())
        response = await draw_page(self._call, draw, size, SHORTCUTS_POLICY)
        response.status_code = status
        response.set_cookie(_BROWSER_COOKIE, self._browser, _COOKIE_SECONDS, path=self._links.to("/ui"), httponly=True)
        return response

    async def _recent_elections(self, election: LogRecord | None) -> list[LogRecord]:
        """Return the panel's latest elections to suggest answers from, if this one has no candidates and no scale."""
        if election is None:
            return []
        item = await self._call.runtime.compute.draw(election.size, item_of, election)
        if item.candidates or item.scale:
            return []
        return (await self._elections.newest(Filters(panel=self._panel), _RECENT)).records

    async def _answered_election(self, election_id: str | None) -> tuple[LogRecord, LogRecord] | None:
        """Return an election and its outcome, or None if it has none: votes are shown only while an answer stands."""
        if election_id is None:
            return None
        election, outcome = await self._elections.get(election_id)
        return (election, outcome) if outcome and outcome.payload else None
