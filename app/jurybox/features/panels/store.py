"""Queries which panels there are, and whether one has changed.

A panel exists once an election names it.
"""

from collections.abc import Iterator
from itertools import islice

from sqlalchemy import Connection, ScalarSelect, Table, bindparam, func, select

from jurybox.features.elections.store import annotations, elections, outcomes
from jurybox.features.panels.indexes import JUDGE_CHANGES, SAMPLE_ANSWERS, SAMPLES, TASKS, WITHDRAWALS
from jurybox.features.panels.observations.store import observation_epoch
from jurybox.features.panels.withdrawals import WITHDRAWN_AT, withdrawn_at
from jurybox.infra.compute import HEAVY, SMALL_PANEL_ELECTIONS
from jurybox.infra.errors import NotFound
from jurybox.infra.reach import UNLIMITED, Reach
from jurybox.infra.storage.readable import readable_panels
from jurybox.infra.storage.tables import audit_log

Stamp = tuple[object, ...]
"""A cache key for a panel's state. A figure computed under one stamp holds for as long as the stamp is the same."""


def _hash_of_latest(index: Table) -> ScalarSelect[str]:
    """Build a subquery for the hash of a panel's latest record in an index table.

    A log position would not do, since a restored backup would use it again.
    """
    latest = select(index.c.sequence).where(index.c.panel == bindparam("panel")).order_by(index.c.sequence.desc())
    return select(audit_log.c.hash).where(audit_log.c.sequence == latest.limit(1).scalar_subquery()).scalar_subquery()


_OUTCOMES_STAMP = select(
    *map(
        _hash_of_latest, (outcomes, annotations, SAMPLES.table, SAMPLE_ANSWERS.table, JUDGE_CHANGES.table, TASKS.table)
    ),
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
    """Tell whether an election names the panel. After a withdrawal, it takes a new election on the panel's record."""
    return connection.scalar(_ANY_ELECTION, {"panel": panel}) is not None


def require_panel(connection: Connection, panel: str) -> None:
    """Raise NotFound unless the panel exists."""
    if not exists(connection, panel):
        since = " since it was withdrawn" if withdrawn_at(connection, panel) else ""
        raise NotFound(f"No election has named the panel {panel!r}{since}.")


def names(connection: Connection, after: str = "", limit: int | None = None, reach: Reach = UNLIMITED) -> list[str]:
    """Return the names of up to `limit` panels in reach, in order, beginning after the name `after`."""
    withdrawn = set(connection.scalars(select(WITHDRAWALS.table.c.panel).distinct()))
    named = (
        readable_panels(connection, elections.c.panel, reach, after) if reach.is_limited else _named(connection, after)
    )
    return list(islice((name for name in named if name not in withdrawn or exists(connection, name)), limit))


def _named(connection: Connection, after: str) -> Iterator[str]:
    """Yield, in order, each panel that an election names, beginning after the name `after`.

    It takes one step down the index for each name, where DISTINCT would read every election.
    """
    first = select(elections.c.panel).order_by(elections.c.panel).limit(1)
    while (name := connection.scalar(first.where(elections.c.panel > after))) is not None:
        yield name
        after = name


def stamp(connection: Connection, panel: str) -> Stamp:
    """Return a cache key that changes once anything that a panel's figures rest on is logged, erased or withdrawn."""
    return tuple(connection.execute(_STAMP, {"panel": panel}).one())


def outcomes_stamp(connection: Connection, panel: str) -> Stamp:
    """Return a cache key like `stamp`, but one that new elections do not change.

    With no outcomes, it begins with None.
    """
    return tuple(connection.execute(_OUTCOMES_STAMP, {"panel": panel}).one())


def has_outcomes(connection: Connection, panel: str) -> bool:
    """Return whether any outcome has been recorded for a panel."""
    return outcomes_stamp(connection, panel)[0] is not None


def size_of(connection: Connection, panel: str) -> float:
    """Return the bytes that a small panel's elections take in the log, or `HEAVY` for a larger panel."""
    size = select(audit_log.c.size).where(audit_log.c.sequence == elections.c.sequence).scalar_subquery()
    sizes = select(size.label("size")).where(elections.c.panel == panel).limit(SMALL_PANEL_ELECTIONS + 1).subquery()
    held, total = connection.execute(select(func.count(), func.sum(sizes.c.size))).one()
    return HEAVY if held > SMALL_PANEL_ELECTIONS else float(total or 0)
