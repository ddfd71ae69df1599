"""Reads a panel's task from the audit log. A task outlives a withdrawal of the panel's record."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.tasks import Task, read_task
from jurybox.features.panels.indexes import TASKS
from jurybox.infra.storage.records import LogRecord
from jurybox.infra.storage.tables import audit_log

_ROW = TASKS.table.c
_LATEST = select(_ROW.sequence).where(_ROW.panel == bindparam("panel")).order_by(_ROW.sequence.desc()).limit(1)
_LATEST_PAYLOAD = select(audit_log.c.payload).where(audit_log.c.sequence == _LATEST.scalar_subquery())


class StoredTask(NamedTuple):
    """A task, and the record of the log that set it."""

    task: Task
    record: LogRecord


def task_payload(connection: Connection, panel: str) -> bytes | None:
    """Return the stored bytes of the panel's latest task, or None where it has never had one."""
    payload: bytes | None = connection.scalar(_LATEST_PAYLOAD, {"panel": panel})
    return payload


def task_in(payload: bytes | None) -> Task | None:
    """Return the task that a record's payload holds. An empty task is the same as none."""
    data = loads_stored(payload)["task"] if payload else None
    return read_task(data) if data else None


def task_of(connection: Connection, panel: str) -> Task | None:
    """Return the panel's present task, if it has one."""
    return task_in(task_payload(connection, panel))


def task_history(connection: Connection, panel: str) -> list[StoredTask]:
    """Return every task that the panel has been given, oldest first."""
    return [StoredTask(task_in(record.payload) or Task(), record) for record in TASKS.records(connection, panel, 0)]
