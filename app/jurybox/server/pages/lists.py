"""The list of elections, and that of panels."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple, get_args

from sqlalchemy import Connection, func, select

from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.voting import RULES, Status
from jurybox.features.elections.replies import election_reply
from jurybox.features.elections.store import elections, outcomes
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


def elections_page(links: Links, found: Page, origin: str, has_keys: bool) -> str:
    return render(
        "elections",
        links,
        elections=[_row(record) for record in found.records if record.payload],
        older=found.records[-1].sequence if found.has_more else None,
        rules=sorted(RULES),
        statuses=get_args(Status),
        origin=origin,
        has_keys=has_keys,
    )


def activity_of(connection: Connection, panels: Sequence[str]) -> list[Activity]:
    held, told = elections.c, outcomes.c
    labelled = select(func.count(told.election_id.distinct())).where(told.panel == held.panel).scalar_subquery()
    query = select(held.panel, func.count(), func.max(held.created_at), labelled).where(held.panel.in_(panels))
    return [Activity._make(row) for row in connection.execute(query.group_by(held.panel).order_by(held.panel))]


def _row(record: LogRecord) -> dict[str, Any]:
    reply = election_reply(record)
    shown = ("rule", "status", "reason", "winners", "winner", "turnout", "metadata")
    return reply | {name: loads_stored(reply[name]) for name in shown}
