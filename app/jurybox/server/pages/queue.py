"""The page on which a person labels a sample, or a panel's escalations, one item at a time."""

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
from jurybox.view.paging import Window

_BALLOTS = 12


class Desk(NamedTuple):
    """What one person has before them."""

    panel: str
    sample: Sample | None
    """None for the escalations."""
    progress: QueueProgress
    election: LogRecord | None
    """None once nothing is left for them."""
    recent: Sequence[LogRecord]
    """Some of the panel's elections, where this one declares no candidates."""
    answered: tuple[LogRecord, LogRecord] | None
    """The election that they have just answered, and its outcome."""


class Notice(NamedTuple):
    """What came of the form that was just sent."""

    refusal: str | None = None
    typed: str | None = None
    """The refused answer, to correct."""
    recorded: Recorded | None = None


def queue_page(links: Links, address: str, desk: Desk, notice: Notice) -> str:
    """In a sample, nothing of the judges' votes on the open item reaches the template."""
    item = form = votes = answered = None
    if desk.election:
        item, suggested = item_of(desk.election), usual_answers(desk.recent)
        if desk.sample is None:
            votes, suggested = _votes(desk.election), suggested or answers_in(desk.election)
        form = AnswerForm.of(item, suggested)
    if desk.answered:
        election, outcome = desk.answered
        answered = _votes(election) | {"item": item_of(election), "truth": outcome_reply(outcome)["truth"]}
    return render(
        "queue",
        links,
        address=address,
        panel=desk.panel,
        sample=desk.sample,
        progress=desk.progress,
        item=item,
        form=form,
        votes=votes,
        answered=answered,
        **notice._asdict(),
    )


def _votes(election: LogRecord) -> dict[str, Any]:
    contents = stored(election)
    result = {name: loads_stored(value) for name, value in contents.result.items()}
    window = Window.of(ballots.split(contents.request)[1], 1, _BALLOTS)
    return {"result": result, "total": window.total, "ballots": ballots.rows(window, None, result["details"])}
