"""Takes free-text answers out of the observations when their elections lose their text. They hold no other text."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, select, update

from jurybox.features.elections.kept_labels import HAS_STAND_INS
from jurybox.features.panels.observations import store
from jurybox.features.panels.observations.log_page import Logged
from jurybox.features.panels.observations.reducing import LoggedElection
from jurybox.features.panels.observations.store import observations
from jurybox.infra.storage.tables import audit_log

_LOG, _ROW = audit_log.c, observations.c


def erase_text(connection: Connection, subjects: Sequence[str]) -> None:
    """Make these elections' rows again from what will stay of their records, where that has stand-ins.

    Their outcomes and annotations are read again when the log is next followed.
    """
    holding_text = select(_LOG.subject).where(_LOG.subject.in_(subjects), _LOG.textless.is_not(None))
    if connection.scalar(holding_text.limit(1)) is None:
        return
    store.next_epoch(connection)
    if not (answered := set(connection.scalars(holding_text.where(HAS_STAND_INS)))):
        return
    store.unsettle(connection, select(_LOG.sequence).where(_LOG.subject.in_(answered)))
    columns = (_LOG.textless if name == "payload" else _LOG[name] for name in Logged._fields)
    query = select(_ROW.panel, *columns).join_from(observations, audit_log, _LOG.sequence == _ROW.sequence)
    found = connection.execute(query.where(_LOG.subject.in_(answered), HAS_STAND_INS)).all()
    if rows := [LoggedElection(Logged(*logged)).row(panel) for panel, *logged in found]:
        changes = [{"at": row["sequence"], "packed": row["packed"]} for row in rows]
        connection.execute(update(observations).where(_ROW.sequence == bindparam("at")), changes)
