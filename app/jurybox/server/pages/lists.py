"""Builds the list of elections, and reads what the list of panels shows."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, get_args

from sqlalchemy import Connection, Text, bindparam, func, select

from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.voting import RULES, Status
from jurybox.features.elections.replies import listed_reply, stored
from jurybox.features.elections.store import elections, outcomes
from jurybox.features.labelling.items import item_of
from jurybox.features.panels.observations.store import DORMANT, SUPERSEDED, observations
from jurybox.features.panels.withdrawals import WITHDRAWN_AT
from jurybox.infra.storage.chain import Page
from jurybox.infra.storage.records import LogRecord
from jurybox.server.pages.rendering import Links, render

ROWS = 50


class Activity(NamedTuple):
    """A panel's row in the list of panels. It comes from the indexes, since a report would read every election."""

    panel: str
    elections: int
    latest: datetime
    labelled: int


def elections_page(
    links: Links, found: Page, outcomes_by_id: Mapping[str, LogRecord], marks: Mapping[int, str], origin: str
) -> str:
    """Return one page of the list of elections, as HTML.

    `outcomes_by_id` holds each election's outcome, and `marks` comes from `marks_of`. `origin` is the server's address,
    for the example that an empty list shows.
    """
    return render(
        "elections",
        links,
        elections=[
            _row(record, outcomes_by_id.get(record.subject), marks.get(record.sequence))
            for record in found.records
            if record.payload
        ],
        older=found.records[-1].sequence if found.has_more else None,
        rules=sorted(RULES),
        statuses=get_args(Status),
        origin=origin,
    )


def marks_of(connection: Connection, sequences: Sequence[int]) -> dict[int, str]:
    """Return, by sequence number, a badge for each of these elections that does not count in its panel's figures."""
    election, observation = elections.c, observations.c
    off_record = select(election.sequence).where(
        election.sequence.in_(sequences), election.panel.is_not(None), ~election.on_record
    )
    superseded = select(observation.sequence).where(
        observation.sequence.in_(sequences), observation.state.in_([SUPERSEDED, DORMANT])
    )
    marks = dict.fromkeys(connection.scalars(off_record), "Off the record")
    return marks | dict.fromkeys(connection.scalars(superseded), "Superseded")


def activity_of(connection: Connection, panels: Sequence[str]) -> list[Activity]:
    """Count each panel's elections and outcomes since it was last withdrawn. A panel with no election is left out."""
    election, outcome = elections.c, outcomes.c
    panel = bindparam("panel", type_=Text)
    latest = select(func.max(outcome.sequence)).where(outcome.panel == panel, outcome.sequence > WITHDRAWN_AT)
    stands = outcome.sequence.in_(latest.group_by(outcome.election_id).correlate(None)), outcome.withdrawn.is_(None)
    labelled = select(func.count()).select_from(outcomes).where(*stands).scalar_subquery()
    query = select(func.count(), func.max(election.created_at), labelled)
    query = query.where(election.panel == panel, election.sequence > WITHDRAWN_AT)
    found = (Activity(name, *connection.execute(query, {"panel": name}).one()) for name in panels)
    return [activity for activity in found if activity.elections]


def _row(record: LogRecord, outcome: LogRecord | None, mark: str | None) -> dict[str, Any]:
    """Return the fields that the list shows of one election."""
    reply = listed_reply(record, outcome)
    shown = ("rule", "status", "reason", "winners", "winner", "turnout", "metadata")
    # An ensemble names its item by a hash.
    question = next(iter(item_of(record).text.values()), None) if "asked" in stored(record).kept else None
    return reply | {name: loads_stored(reply[name]) for name in shown} | {"question": question, "mark": mark}
