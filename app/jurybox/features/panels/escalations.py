"""Finds the elections of a panel that were left to a person, whether or not their votes are on its record."""

from sqlalchemy import Connection, Subquery, select, union_all

from jurybox.features.elections.store import HAS_OUTCOME, elections
from jurybox.features.panels.observations.store import COUNTED, observations
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra.storage.tables import audit_log


def escalations_of(connection: Connection, panel: str) -> Subquery:
    """Return a subquery of a panel's escalations, with their `sequence`, `created_at`, `is_settled` and `has_outcome`.

    A conflict on the record is settled as an escalation, since it waits among the conflicts, but it has no outcome.

    On the record, an item's elections share an outcome, so only the one that counts is listed. An election off the
    record, such as a poll that could close early, inherits no outcome, so each is listed. A recount, which has a
    parent, is left out: it only shows what another rule would have done. So is an election whose text has been
    erased, since nobody could judge it.
    """
    index, row, log = elections.c, observations.c, audit_log.c
    escalated = (
        select(index.sequence, index.created_at)
        .join(audit_log, log.sequence == index.sequence)
        .where(index.panel == panel, index.status == "escalate", log.text_erased_by.is_(None))
    )
    is_answered = row.outcome.is_not(None)
    on_record = (
        escalated.add_columns(is_answered.label("is_settled"), (is_answered & ~row.is_conflict).label("has_outcome"))
        .join(observations, row.sequence == index.sequence)
        .where(row.state == COUNTED)
    )
    off_record = escalated.add_columns(HAS_OUTCOME.label("is_settled"), HAS_OUTCOME.label("has_outcome")).where(
        ~index.on_record, log.parent.is_(None), index.sequence > withdrawn_at(connection, panel)
    )
    return union_all(on_record, off_record).subquery()
