"""The list of elections, and that of panels."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, get_args

from sqlalchemy import Connection, Text, bindparam, func, select

from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.voting import RULES, Status
from jurybox.features.elections.replies import listed_reply, stored
from jurybox.features.elections.store import elections, outcomes
from jurybox.features.labelling.items import item_of
from jurybox.features.panels.observations.store import SUPERSEDED, observations
from jurybox.features.panels.withdrawals import WITHDRAWN_AT
from jurybox.infra.storage.chain import Page
from jurybox.infra.storage.records import LogRecord
from jurybox.server.pages.rendering import Links, render

ROWS = 50


class Activity(NamedTuple):
    """What the indexes say of a panel. Its report would cost a reading of every election."""

    panel: str
    elections: int
    latest: datetime
    labelled: int


def elections_page(
    links: Links, found: Page, told: Mapping[str, LogRecord], marks: Mapping[int, str], origin: str
) -> str:
    return render(
        "elections",
        links,
        elections=[
            _row(record, told.get(record.subject), marks.get(record.sequence))
            for record in found.records
            if record.payload
        ],
        older=found.records[-1].sequence if found.has_more else None,
        rules=sorted(RULES),
        statuses=get_args(Status),
        origin=origin,
    )


def marks_of(connection: Connection, sequences: Sequence[int]) -> dict[int, str]:
    """Why some of these elections do not count in their panels' figures."""
    held, seen = elections.c, observations.c
    aside = select(held.sequence).where(held.sequence.in_(sequences), held.panel.is_not(None), ~held.on_record)
    superseded = select(seen.sequence).where(seen.sequence.in_(sequences), seen.state == SUPERSEDED)
    marks = dict.fromkeys(connection.scalars(aside), "Off the record")
    return marks | dict.fromkeys(connection.scalars(superseded), "Superseded")


def activity_of(connection: Connection, panels: Sequence[str]) -> list[Activity]:
    """Since each was last withdrawn."""
    held, told = elections.c, outcomes.c
    panel = bindparam("panel", type_=Text)
    latest = select(func.max(told.sequence)).where(told.panel == panel, told.sequence > WITHDRAWN_AT)
    stands = told.sequence.in_(latest.group_by(told.election_id).correlate(None)), told.withdrawn.is_(None)
    labelled = select(func.count()).select_from(outcomes).where(*stands).scalar_subquery()
    query = select(func.count(), func.max(held.created_at), labelled)
    query = query.where(held.panel == panel, held.sequence > WITHDRAWN_AT)
    found = (Activity(name, *connection.execute(query, {"panel": name}).one()) for name in panels)
    return [activity for activity in found if activity.elections]


def _row(record: LogRecord, outcome: LogRecord | None, mark: str | None) -> dict[str, Any]:
    reply = listed_reply(record, outcome)
    shown = ("rule", "status", "reason", "winners", "winner", "turnout", "metadata")
    # An ensemble names its item by a hash.
    question = next(iter(item_of(record).text.values()), None) if "asked" in stored(record).kept else None
    return reply | {name: loads_stored(reply[name]) for name in shown} | {"question": question, "mark": mark}
