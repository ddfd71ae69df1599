"""Sets a panel's task, and looks it up for the elections that need it."""

from functools import lru_cache

from sqlalchemy import Connection

from jurybox.core.tasks import Task
from jurybox.features.panels.indexes import TASKS
from jurybox.features.panels.locks import lock_panel
from jurybox.features.panels.tasks import store
from jurybox.infra import clock
from jurybox.infra.runtime import Runtime
from jurybox.infra.single_flight import SingleFlight
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller

_KEPT_IN_MEMORY = 256


class Tasks:
    """The service that sets and looks up each panel's task.

    A task is always read from the database, so a change takes effect at once on every replica.
    """

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._payload_of = SingleFlight(self._read_payload)
        self._parse = lru_cache(_KEPT_IN_MEMORY)(store.task_in)
        runtime.log.declare(TASKS.record_kind(runtime.database))

    async def get(self, panel: str) -> Task | None:
        """Return the panel's task, or None where it has none. The result is shared, and must not be altered."""
        return self._parse(await self._payload_of(panel))

    async def put(self, panel: str, task: Task, caller: Caller) -> None:
        """Make this the panel's task, and log that unless it already is. The panel need not have an election yet."""
        await self._database.write(_put, panel, task, caller)

    async def _read_payload(self, panel: str) -> bytes | None:
        """Read the stored bytes of the panel's latest task, or None where it has never had one."""
        return await self._database.read(store.task_payload, panel)


def _put(connection: Connection, panel: str, task: Task, caller: Caller) -> None:
    """Append the task to the audit log, unless it equals the panel's present task."""
    lock_panel(connection, panel)
    if (store.task_of(connection, panel) or Task()).as_data() != task.as_data():
        chain.extend(connection, Write(caller, [TASKS.entry(clock.new_id(), panel, {"task": task.as_data()})]))
