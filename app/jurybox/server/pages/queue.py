"""Builds the page on which a person labels a queue's items, one at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.tasks import Task
from jurybox.features.elections.replies import stored
from jurybox.features.labelling.items import item_of
from jurybox.features.labelling.steps import Step
from jurybox.features.labelling.turns import Queue, QueueView
from jurybox.infra.storage.records import LogRecord
from jurybox.server.pages.answering import AnswerForm, answers_in, usual_answers
from jurybox.server.pages.election import ballots
from jurybox.server.pages.rendering import Links, render
from jurybox.view.paging import Paged

_BALLOTS = 12


class QueuePage(NamedTuple):
    """What a queue's page is drawn from."""

    queue: Queue
    address: str
    task: Task | None
    name: str
    view: QueueView
    peers: Sequence[LogRecord]
    """Other elections of the panel: its first, whose candidates give the answers their order, or where the open item
    declares none its latest, whose votes suggest some."""
    conflicts: int
    """How many of the panel's conflicts this person could settle. It is counted only once the queue is finished."""

    @property
    def size(self) -> int:
        """The number of bytes of JSON that drawing the page reads."""
        records = self.view.election, self.view.last and self.view.last.election, *self.peers
        return sum(record.size for record in records if record)


def queue_page(links: Links, page: QueuePage) -> str:
    """Return a queue's page, as HTML.

    Votes reach the template only where the person may see them: those on an escalation if their key may read, and
    those on an item that they have answered once they ask.
    """
    election, last = page.view.election, page.view.last
    has_votes_in_view = page.queue.kind == "escalations" and links.may_read
    item = criterion = form = votes = None
    if election:
        item = item_of(election, page.task)
        criterion = page.task.criterion(item.criterion) if page.task else None
        usual = criterion.labels if criterion and criterion.labels else _usual_answers(item.candidates, page.peers)
        votes = _votes(election) if has_votes_in_view else None
        in_view = answers_in(election) if votes else sorted({each.truth for each in page.view.annotations})
        form = AnswerForm.of(item, usual or in_view)
    return render(
        "queue",
        links,
        **page._asdict(),
        item=item,
        criterion=criterion,
        form=form,
        votes=votes,
        has_votes_in_view=has_votes_in_view,
        last_item=last and item_of(last.election),
        revealed=_votes(last.election) if last and last.step == Step.REVEALED else None,
    )


def _usual_answers(candidates: Sequence[str], peers: Sequence[LogRecord]) -> list[str]:
    """Return the answers that a panel with no task's labels usually allows, in the order in which to offer them."""
    if not candidates:
        return usual_answers(peers)
    return item_of(peers[0]).labels if peers else []


def _votes(election: LogRecord) -> dict[str, Any]:
    """Return an election's result, its first few ballots, and how many ballots it has."""
    contents = stored(election)
    result = {name: loads_stored(value) for name, value in contents.result.items()}
    window = Paged.of(ballots.split(contents.request)[1], 1, _BALLOTS)
    return {"result": result, "total": window.total, "ballots": ballots.rows(window, None, result["details"])}
