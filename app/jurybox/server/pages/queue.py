"""Builds the page on which a person labels a sample, or a panel's escalations, one item at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jurybox.core.formats.strict_json import loads_stored
from jurybox.features.elections.replies import outcome_reply, stored
from jurybox.features.labelling.items import item_of
from jurybox.features.labelling.queues import QueueProgress
from jurybox.features.labelling.schemas import Recorded, Sample
from jurybox.infra.storage.records import LogRecord
from jurybox.server.pages.answering import AnswerForm, answers_in, usual_answers
from jurybox.server.pages.election import ballots
from jurybox.server.pages.rendering import Links, render
from jurybox.view.paging import Paged

_BALLOTS = 12


class QueueState(NamedTuple):
    """Where one person stands in a queue: their progress, their next item, and the one that they just answered."""

    panel: str
    sample: Sample | None
    """The sample being labelled, or None in the queue of escalations."""
    progress: QueueProgress
    election: LogRecord | None
    """The election to answer next, or None once nothing is left for this person."""
    recent: Sequence[LogRecord]
    """The panel's latest elections, to suggest answers from where the next one declares no candidates."""
    answered: tuple[LogRecord, LogRecord] | None
    """The election that the person has just answered, and its outcome."""


class Notice(NamedTuple):
    """The result of the form that was just sent: a refusal, or what an uploaded sheet recorded."""

    refusal: str | None = None
    typed: str | None = None
    """The answer that was refused, which the form shows again for the person to correct."""
    recorded: Recorded | None = None


def queue_page(links: Links, address: str, state: QueueState, notice: Notice) -> str:
    """Return a queue's page, as HTML. In a sample, the judges' votes on the open item never reach the template."""
    item = form = votes = answered = None
    if state.election:
        item, suggested = item_of(state.election), usual_answers(state.recent)
        if state.sample is None:
            votes, suggested = _votes(state.election), suggested or answers_in(state.election)
        form = AnswerForm.of(item, suggested)
    if state.answered:
        election, outcome = state.answered
        answered = _votes(election) | {"item": item_of(election), "truth": outcome_reply(outcome)["truth"]}
    return render(
        "queue",
        links,
        address=address,
        panel=state.panel,
        sample=state.sample,
        progress=state.progress,
        item=item,
        form=form,
        votes=votes,
        answered=answered,
        **notice._asdict(),
    )


def _votes(election: LogRecord) -> dict[str, Any]:
    """Return an election's result, its first few ballots, and how many ballots it has."""
    contents = stored(election)
    result = {name: loads_stored(value) for name, value in contents.result.items()}
    window = Paged.of(ballots.split(contents.request)[1], 1, _BALLOTS)
    return {"result": result, "total": window.total, "ballots": ballots.rows(window, None, result["details"])}
