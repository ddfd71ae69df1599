"""The routes that take a person through a queue: a sample, or a panel's escalations or conflicts."""

from functools import partial
from typing import Literal
from urllib.parse import unquote, urlencode

from starlette.responses import Response

from jurybox.core.errors import Fault, InvalidInput, quote
from jurybox.core.voting.names import counted, fold
from jurybox.features.elections.annotations import Person, checked_name
from jurybox.features.elections.service import Elections
from jurybox.features.elections.store import Filters
from jurybox.features.labelling.items import first_of_criterion, item_of
from jurybox.features.labelling.queues import Queues
from jurybox.features.labelling.schemas import Recorded
from jurybox.features.labelling.service import Samples
from jurybox.features.labelling.turns import Queue
from jurybox.features.labelling.uploads import Sheet
from jurybox.features.panels.tasks.service import Tasks
from jurybox.infra.auth import Scope
from jurybox.infra.errors import Conflict, Forbidden, Gone
from jurybox.infra.storage.records import LogRecord
from jurybox.infra.web.call import Call
from jurybox.server.pages.answering import GivenAnswer
from jurybox.server.pages.names import remember_name, remembered_name
from jurybox.server.pages.notices import Notice
from jurybox.server.pages.queue import QueuePage, queue_page
from jurybox.server.pages.rendering import render
from jurybox.server.pages.web import (
    SHORTCUTS_POLICY,
    PageRoutes,
    PanelInPath,
    draw_page,
    file_in,
    links_of,
    read_form,
    redirect,
    redirect_with,
)

routes = PageRoutes()

_TO_OPEN: tuple[Scope, ...] = ("read", "annotate")
_TO_ANSWER: tuple[Scope, ...] = ("label", "annotate")
_RECENT = 100


class _StepForm(GivenAnswer):
    """The form that a person sends from a queue: their name, an answer, or another step on an item."""

    action: Literal["start", "answer", "skip", "unskip", "undo", "reveal"] = "answer"
    item: str = ""
    """The id of the election that the step is about."""
    person: str = ""
    """The name that the page showed, percent-encoded. Another tab may have changed the browser's name since."""


@routes.page("/ui/samples/{id}", scope=_TO_OPEN)
async def show_sample(call: Call, id: str, intro: bool = False, item: str | None = None) -> Response:
    """Show this person's next item in a sample."""
    return await _QueueRequest(call, await call.service(Queues).of_sample(id)).show(intro, item)


@routes.form("/ui/samples/{id}", scope=_TO_ANSWER)
async def label_sample(call: Call, id: str) -> Response:
    """Take a person's step in a sample's queue."""
    return await _QueueRequest(call, await call.service(Queues).of_sample(id)).take_step()


@routes.upload("/ui/samples/{id}/sheet", scope=_TO_ANSWER)
async def upload_sheet(call: Call, id: str) -> Response:
    """Record the answers in a sheet that was uploaded on a sample's page."""
    return await _QueueRequest(call, await call.service(Queues).of_sample(id)).record_sheet()


@routes.page("/ui/panels/{panel}/escalations", scope=_TO_OPEN)
async def show_escalations(call: Call, panel: PanelInPath, intro: bool = False, item: str | None = None) -> Response:
    """Show this person's next escalation."""
    return await _QueueRequest(call, Queue(panel, "escalations")).show(intro, item)


@routes.form("/ui/panels/{panel}/escalations", scope=_TO_ANSWER)
async def settle_escalation(call: Call, panel: PanelInPath) -> Response:
    """Take a person's step in a panel's queue of escalations."""
    return await _QueueRequest(call, Queue(panel, "escalations")).take_step()


@routes.page("/ui/panels/{panel}/conflicts", scope=_TO_OPEN)
async def show_conflicts(call: Call, panel: PanelInPath, intro: bool = False, item: str | None = None) -> Response:
    """Show this person the next item on which other people disagree."""
    return await _QueueRequest(call, Queue(panel, "conflicts")).show(intro, item)


@routes.form("/ui/panels/{panel}/conflicts", scope=_TO_ANSWER)
async def settle_conflict(call: Call, panel: PanelInPath) -> Response:
    """Take a person's step in a panel's queue of conflicts."""
    return await _QueueRequest(call, Queue(panel, "conflicts")).take_step()


class _QueueRequest:
    """Handles one person's request to a queue. Every form ends in a redirect, so a reload never sends it again."""

    def __init__(self, call: Call, queue: Queue) -> None:
        # Viewing a queue reserves an item, and answering leads to the next, so neither scope is enough by itself.
        if not call.key.may_use_queues:
            lacking = min({"read", "label"} - call.key.scopes)
            raise Forbidden(f"The key {quote(call.key.name)} lacks the scope {quote(lacking)}.")
        self._call, self._queue, self._queues, self._links = call, queue, call.service(Queues), links_of(call)
        links = self._links
        self._address = (
            links.to(f"/ui/samples/{queue.sample}") if queue.sample else links.panel(queue.panel, f"/{queue.kind}")
        )

    async def show(self, intro: bool, again: str | None) -> Response:
        """Lease this person an item and show it. `again` is the id of an election to go back to.

        With `intro`, or until they have given their name, show the queue's first page, which leases nothing.
        """
        call, queue, name = self._call, self._queue, remembered_name(self._call)
        task = await call.service(Tasks).get(queue.panel)
        if intro or name is None:
            contents = await self._queues.contents(queue)
            context = {"queue": queue, "address": self._address, "task": task, "name": name}
            draw = partial(render, "queue/intro", self._links, waiting=contents.left, **context)
            return await draw_page(call, draw, 0)
        person = Person(name, call.key.name)
        view = await self._queues.view(queue, person, again)
        peers = await self._peers_of(view.election) if view.election else []
        conflicts = 0 if view.election or queue.kind == "conflicts" else await self._count_conflicts_for(person)
        page = QueuePage(queue, self._address, task, name, view, peers, conflicts)
        return await draw_page(call, partial(queue_page, self._links, page), page.size, SHORTCUTS_POLICY)

    async def take_step(self) -> Response:
        """Carry out the step in the request's form, and redirect to the queue, with the cause if it was refused."""
        call, form = self._call, read_form(self._call, _StepForm)
        try:
            if form.action == "start":
                return remember_name(call, redirect(self._address), self._person_named(form.by).by)
            form.refuse_if_too_soon()
            return await self._apply(form, self._person_named(unquote(form.person)))
        except (InvalidInput, Conflict, Gone) as error:
            if form.action == "start":
                return redirect_with(f"{self._address}?intro=true", form.refusal(error))
            return redirect_with(self._address_of(form.item), form.refusal(error))

    async def record_sheet(self) -> Response:
        """Record the uploaded sheet's rows as this person's annotations, and redirect to the queue with the result."""
        call, queue = self._call, self._queue
        try:
            data = file_in(call.headers["content-type"], call.content)
            sheet = Sheet(queue.panel, data, sample=queue.sample, by=self._person_named(remembered_name(call)).by)
            notice = _sheet_notice(await call.service(Samples).record_outcomes(sheet, call.caller))
        except InvalidInput as error:
            notice = Notice("bad", ["Nothing in the sheet was saved.", *map(_sheet_fault, error.faults)])
        except (Conflict, Gone) as error:
            notice = Notice.refusal(str(error))
        return redirect_with(self._address, notice)

    async def _apply(self, form: _StepForm, person: Person) -> Response:
        """Carry out a step on an item, and return the redirect that follows it."""
        call, queues, queue = self._call, self._queues, self._queue
        match form.action:
            case "answer":
                if earlier := await queues.answer(queue, person, form.item, form.truth, form.comment, call.caller):
                    told = f"You had already answered that item with {quote(earlier)}. Your new answer replaces it."
                    return redirect_with(self._address, Notice("warn", [told]))
            case "undo":
                withdrawn = await queues.undo(queue, person, form.item, call.caller)
                comment = withdrawn and withdrawn.comment
                notice = Notice("good", ["Undone. Here is that item again."], comment=comment or "")
                return redirect_with(self._address_of(form.item), notice)
            case "skip":
                await queues.skip(queue, person, form.item)
            case "unskip":
                await queues.unskip(queue, person)
            case "reveal":
                await queues.reveal(queue, person, form.item, call.caller)
        return redirect(self._address)

    def _person_named(self, name: str | None) -> Person:
        """Return the person who has this name and the request's key. InvalidInput means that the name is unfit."""
        if (checked := checked_name(name)) is None:
            raise InvalidInput.at((), "Please give your name.")
        return Person(checked, self._call.key.name)

    def _address_of(self, election_id: str) -> str:
        """Return the queue's address that goes back to an election, if the person can still answer it."""
        return f"{self._address}?{urlencode({'item': election_id})}"

    async def _peers_of(self, election: LogRecord) -> list[LogRecord]:
        """Return the other elections from which an election's page takes its answers or their order."""
        call, panel = self._call, self._queue.panel
        item = await call.runtime.compute.draw(election.size, item_of, election)
        if item.scale:
            return []
        if item.candidates:
            return await call.runtime.database.read(first_of_criterion, panel, item.criterion)
        return (await call.service(Elections).newest(Filters(panel=panel), _RECENT)).records

    async def _count_conflicts_for(self, person: Person) -> int:
        """Count the panel's conflicts that a person could settle, having given none of their answers."""
        conflicts = await self._queues.contents(Queue(self._queue.panel, "conflicts"))
        return sum(fold(person.by or "") not in each.answered_by for each in conflicts.waiting)


def _sheet_fault(fault: Fault) -> str:
    """Return one of a sheet's mistakes with its place, and without the options that only the API takes."""
    match fault.loc:
        case ("line" | "row" as unit, int(number), *_):
            return f"{unit.capitalize()} {number}: {fault.msg}"
    return fault.msg


def _sheet_notice(recorded: Recorded) -> Notice:
    """Return the notice that says what an uploaded sheet recorded."""
    saved = f"Saved {counted(recorded['recorded'], 'answer')} from the sheet"
    saved += f", and had {recorded['unchanged']:,} already." if recorded["unchanged"] else "."
    if recorded["corrected"]:
        saved += f" That changed {counted(recorded['corrected'], 'earlier answer')}."
    if recorded["conflicts"]:
        saved += f" People now disagree on {counted(recorded['conflicts'], 'item')}."
    if not recorded["recorded"] + recorded["unchanged"]:
        saved += " The sheet's column gold is empty."
    lines = [saved, *recorded["warnings"]]
    return Notice("good" if recorded["recorded"] and not recorded["warnings"] else "warn", lines)
