"""Reads a panel's roster from the judge changes in the audit log."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from sqlalchemy import Connection, bindparam, select

from jurybox.core.record.roster import JudgeStatus, KnownChange, Roster
from jurybox.features.elections.entries import Amendments
from jurybox.features.panels.indexes import JUDGE_CHANGES
from jurybox.features.panels.judges.rubrics import rubric_changes
from jurybox.features.panels.tasks.store import task_history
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
"""A subquery for the hash of a panel's latest judge change, or null. The query around it must bind `panel`."""
_LATEST_HASH = select(LATEST_CHANGE_HASH)


def latest_change_hash(connection: Connection, panel: str) -> str | None:
    """Return the hash of the panel's latest judge change, or None if it has had none since it was last withdrawn."""
    latest: str | None = connection.scalar(_LATEST_HASH, {"panel": panel})
    return latest


def latest_change(connection: Connection, panel: str) -> int:
    """Return the place in the log of the panel's latest judge change, or 0 if it has had none since its withdrawal."""
    return connection.scalar(_LATEST, {"panel": panel}) or 0


def changes_of(connection: Connection, panel: str) -> list[LogRecord]:
    """Return the panel's judge changes since it was last withdrawn, oldest first. With none, this costs one query."""
    if not latest_change(connection, panel):
        return []
    return JUDGE_CHANGES.records(connection, panel, withdrawn_at(connection, panel))


def roster_of(connection: Connection, panel: str) -> Roster:
    """Return the panel's roster as it stands now, with the changes of model, prompt and rubric that the log records."""
    changes = changes_of(connection, panel)
    roster = _roster(changes)
    return Roster(
        roster.statuses, (*_changed_setups(roster, changes), *rubric_changes(task_history(connection, panel)))
    )


def latest_by_voter(changes: Iterable[LogRecord]) -> dict[str, LogRecord]:
    """Return the record that set each judge's present status. One that only notes a member's setup sets none."""
    latest = {}
    for change in changes:
        contents = change.contents()
        if "setup" not in contents or "earlier_setup" in contents:
            latest[contents["voter"]] = change
    return latest


def amendments(connection: Connection, panel: str, through: int) -> Amendments:
    """Return what a calibration fitted on the log up to `through` must be told about its judges.

    That is each renamed judge's other names, and the judges that have been restarted or retired since.
    """
    changes = changes_of(connection, panel)
    roster = _roster(changes)
    return Amendments(
        roster.aliases(), roster.stale_since(_roster(each for each in changes if each.sequence <= through))
    )


def _roster(changes: Iterable[LogRecord]) -> Roster:
    """Replay judge changes, oldest first, into a roster of the judges that are renamed, restarted or retired."""
    statuses, restart_keys = {}, {}
    for record in changes:
        change = record.contents()
        voter, since = change["voter"], change["since"] and datetime.fromisoformat(change["since"]).timestamp()
        if "earlier_setup" in change:
            restart_keys[voter, since] = record.sequence
        statuses[voter] = JudgeStatus(change["same_as"], since, change["retired"], restart_keys.get((voter, since)))
    return Roster({voter: status for voter, status in statuses.items() if status != JudgeStatus()})


def _changed_setups(roster: Roster, changes: Sequence[LogRecord]) -> Iterator[KnownChange]:
    """Yield the cause of each restart by an ensemble that is still in force, unless its judge is retired."""
    by_key = {change.sequence: change for change in changes}
    for voter, status in roster.statuses.items():
        if status.restart_key and status.since and not status.retired:
            change, name = by_key[status.restart_key].contents(), roster.names_of(voter)[0]
            for setting, before in change["earlier_setup"].items():
                if before != (after := change["setup"][setting]):
                    yield KnownChange(
                        setting, before or "none", after or "none", status.restart_key, status.since, name
                    )
