"""Reading a panel's roster from the changes in the log."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Connection, bindparam, select

from jurybox.core.record.roster import Roster, Standing
from jurybox.features.elections.entries import Amendments
from jurybox.features.panels.indexes import JUDGE_CHANGES
from jurybox.features.panels.withdrawals import WITHDRAWN_AT, withdrawn_at
from jurybox.infra.storage.records import LogRecord
from jurybox.infra.storage.tables import audit_log

_ROW = JUDGE_CHANGES.table.c
_LATEST = (
    select(_ROW.sequence)
    .where(_ROW.panel == bindparam("panel"), _ROW.sequence > WITHDRAWN_AT)
    .order_by(_ROW.sequence.desc())
    .limit(1)
)
_LOG = audit_log.alias("change").c
LATEST_CHANGE_HASH = select(_LOG.hash).where(_LOG.sequence == _LATEST.scalar_subquery()).scalar_subquery()
"""For a query that binds `panel`. Null where there is none."""


def latest_change(connection: Connection, panel: str) -> int:
    """Its place in the log; 0 where none has come since the panel was last withdrawn."""
    return connection.scalar(_LATEST, {"panel": panel}) or 0


def changes_of(connection: Connection, panel: str) -> list[LogRecord]:
    """Oldest first. Most panels have none, and cost one query."""
    if not latest_change(connection, panel):
        return []
    return JUDGE_CHANGES.records(connection, panel, withdrawn_at(connection, panel))


def roster_of(connection: Connection, panel: str) -> Roster:
    return _roster(changes_of(connection, panel))


def amendments(connection: Connection, panel: str, through: int) -> Amendments:
    """For a calibration that knows the log up to a place: its judges' other names, and who has changed since."""
    changes = changes_of(connection, panel)
    roster = _roster(changes)
    return Amendments(
        roster.aliases(), roster.stale_since(_roster(each for each in changes if each.sequence <= through))
    )


def _roster(changes: Iterable[LogRecord]) -> Roster:
    standings = {}
    for change in map(LogRecord.contents, changes):
        since = change["since"] and datetime.fromisoformat(change["since"]).timestamp()
        standings[change["voter"]] = Standing(change["same_as"], since, change["retired"])
    return Roster({voter: standing for voter, standing in standings.items() if standing != Standing()})
