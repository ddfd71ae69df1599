"""Finds where a panel's record begins, which is after its latest withdrawal."""

from sqlalchemy import Connection, ScalarSelect, bindparam, func, select

from jurybox.features.panels.indexes import WITHDRAWALS

_ROW = WITHDRAWALS.table.c

WITHDRAWN_AT: ScalarSelect[int] = (
    select(func.coalesce(func.max(_ROW.sequence), 0)).where(_ROW.panel == bindparam("panel")).scalar_subquery()
)
"""A subquery for the log position of a panel's latest withdrawal, or 0. The query must bind `panel`."""

_WITHDRAWN_AT = select(WITHDRAWN_AT)


def withdrawn_at(connection: Connection, panel: str) -> int:
    """Return the log position of the panel's latest withdrawal, or 0 where there is none."""
    return connection.execute(_WITHDRAWN_AT, {"panel": panel}).scalar_one()
