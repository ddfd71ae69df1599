"""Which panels there are, and whether one has changed. A panel exists once an election names it."""

from sqlalchemy import Connection, ScalarSelect, Table, bindparam, func, select

from jurybox.features.elections.store import elections, outcomes
from jurybox.features.panels.indexes import JUDGE_CHANGES, SAMPLE_ANSWERS, SAMPLES, TASKS, WITHDRAWALS
from jurybox.features.panels.observations.store import observation_epoch
from jurybox.features.panels.withdrawals import WITHDRAWN_AT, withdrawn_at
from jurybox.infra.compute import HEAVY, SMALL_PANEL_ELECTIONS
from jurybox.infra.errors import NotFound
from jurybox.infra.storage.tables import audit_log

Stamp = tuple[object, ...]
"""What was worked out under one stamp is still true while the stamp stays the same."""


def _hash_of_latest(index: Table) -> ScalarSelect[str]:
    """A hash and not a place, which a restored backup would use again."""
    latest = select(index.c.sequence).where(index.c.panel == bindparam("panel")).order_by(index.c.sequence.desc())
    return select(audit_log.c.hash).where(audit_log.c.sequence == latest.limit(1).scalar_subquery()).scalar_subquery()


_OUTCOMES_STAMP = select(
    *map(_hash_of_latest, (outcomes, SAMPLES.table, SAMPLE_ANSWERS.table, JUDGE_CHANGES.table, TASKS.table)),
    observation_epoch.c.epoch,
)
_STAMP = _OUTCOMES_STAMP.add_columns(_hash_of_latest(elections))
_ANY_ELECTION = (
    select(elections.c.sequence)
    .where(
        elections.c.panel == bindparam("panel"),
        elections.c.sequence > WITHDRAWN_AT,
        elections.c.on_record | (WITHDRAWN_AT == 0),
    )
    .limit(1)
)


def exists(connection: Connection, panel: str) -> bool:
    """A withdrawn panel comes back with the next election that joins its record."""
    return connection.scalar(_ANY_ELECTION, {"panel": panel}) is not None


def require_panel(connection: Connection, panel: str) -> None:
    if not exists(connection, panel):
        since = " since it was withdrawn" if withdrawn_at(connection, panel) else ""
        raise NotFound(f"No election has named the panel {panel!r}{since}.")


def names(connection: Connection, after: str = "", limit: int | None = None) -> list[str]:
    """One step down the index for each name, where DISTINCT would read every election."""
    found: list[str] = []
    withdrawn = set(connection.scalars(select(WITHDRAWALS.table.c.panel).distinct()))
    while len(found) != limit:
        later = select(elections.c.panel).where(elections.c.panel > after)
        name = connection.scalar(later.order_by(elections.c.panel).limit(1))
        if name is None:
            break
        if name not in withdrawn or exists(connection, name):
            found.append(name)
        after = name
    return found


def stamp(connection: Connection, panel: str) -> Stamp:
    """It differs once anything that its figures rest on has been logged, erased or withdrawn."""
    return tuple(connection.execute(_STAMP, {"panel": panel}).one())


def outcomes_stamp(connection: Connection, panel: str) -> Stamp:
    """The same, but for new elections. It begins with None where there are no outcomes."""
    return tuple(connection.execute(_OUTCOMES_STAMP, {"panel": panel}).one())


def has_outcomes(connection: Connection, panel: str) -> bool:
    return outcomes_stamp(connection, panel)[0] is not None


def size_of(connection: Connection, panel: str) -> float:
    """The bytes that a small panel's elections take in the log. A larger one is not measured."""
    size = select(audit_log.c.size).where(audit_log.c.sequence == elections.c.sequence).scalar_subquery()
    sizes = select(size.label("size")).where(elections.c.panel == panel).limit(SMALL_PANEL_ELECTIONS + 1).subquery()
    held, total = connection.execute(select(func.count(), func.sum(sizes.c.size))).one()
    return HEAVY if held > SMALL_PANEL_ELECTIONS else float(total or 0)
