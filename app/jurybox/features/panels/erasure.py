"""Extends a redaction to a withdrawn panel, whose calibrations and changes of judge still hold people's names."""

from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import Connection, func, select

from jurybox.features.elections.store import elections
from jurybox.features.panels.calibrations.store import calibrations
from jurybox.features.panels.indexes import JUDGE_CHANGES, WITHDRAWALS
from jurybox.infra.storage.tables import audit_log


def left_by_withdrawals(connection: Connection, cutoff: datetime) -> Iterator[str]:
    """Yield the ids of the calibrations and changes of judge that withdrawals before the cutoff left unused.

    Call it once everything else that was logged before the cutoff has been erased.
    """
    withdrawal = WITHDRAWALS.table.c
    latest = select(withdrawal.panel, func.max(withdrawal.sequence)).where(withdrawal.created_at < cutoff)
    for panel, withdrawn_at in connection.execute(latest.group_by(withdrawal.panel)).all():
        # A later election may have asked for a withdrawn version by its number.
        may_need_one = select(elections.c.sequence).where(elections.c.panel == panel, elections.c.rule == "jury")
        indexes = (
            [JUDGE_CHANGES.table] if connection.scalar(may_need_one.limit(1)) else [JUDGE_CHANGES.table, calibrations]
        )
        for index in indexes:
            earlier = select(index.c.sequence).where(index.c.panel == panel, index.c.sequence < withdrawn_at)
            unerased = audit_log.c.sequence.in_(earlier), audit_log.c.payload.is_not(None)
            yield from connection.scalars(select(audit_log.c.subject).where(*unerased)).all()
