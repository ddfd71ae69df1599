"""Running imports, and finishing or clearing away those of a process that died."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import chain

from pydantic import PositiveInt

from jurybox.core.errors import InvalidInput
from jurybox.features.elections.service import report_stored
from jurybox.features.panels.imports import store
from jurybox.features.panels.imports.batches import read_batches
from jurybox.features.panels.schemas import Imported
from jurybox.infra import clock
from jurybox.infra.errors import Unavailable
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import EnvironmentSettings
from jurybox.infra.storage.database import DatabaseUnavailable
from jurybox.infra.storage.idempotency import Caller, Repeat
from jurybox.infra.storage.records import RecordKind

_STAGED_AT_ONCE = 10
_LEAST_SHARE_BYTES = 256 * 1024
_RECOVERY_SECONDS = 15
_LONGEST_STAGING = timedelta(minutes=30)


class ImportSettings(EnvironmentSettings):
    max_history_rows: PositiveInt = 1_000_000


class Imports:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._settings = ImportSettings.load()
        self._turn = asyncio.Lock()  # However many imports run, an election queues behind one batch at most.
        runtime.log.declare(RecordKind(store.IMPORT, erase=store.erase))
        runtime.every(_RECOVERY_SECONDS, self.recover)

    async def add(self, panel: str, data: bytes, caller: Caller) -> Imported:
        """Store each row of a recorded-votes file as an election. A repeat gets the first one's counts."""
        try:
            await self._runtime.log.refuse_repeat(caller)
            import_id = await self._accept(panel, data, caller)
        except Repeat as repeat:
            import_id = repeat.memo
        try:
            progress = await self._finish(import_id, panel)
        except DatabaseUnavailable:
            message = (
                "The database failed after the import was accepted. It will be finished once the database is back."
            )
            raise Unavailable(message) from None
        return Imported(imported=progress.imported, skipped=progress.skipped)

    async def settle(self, *panels: str) -> None:
        """Return once every import that these panels have accepted so far is done."""
        for import_id, panel in (await self._database.read(store.unfinished)).items():
            if panel in panels:
                await self._finish(import_id, panel)

    async def recover(self) -> None:
        """Finish what any process has accepted, and discard what one began long ago and never accepted."""
        for import_id, panel in (await self._database.read(store.unfinished)).items():
            await self._finish(import_id, panel)
        for import_id in await self._database.read(store.left_behind, clock.now() - _LONGEST_STAGING):
            await self._discard(import_id)

    async def _accept(self, panel: str, data: bytes, caller: Caller) -> str:
        batches = list(enumerate(await self._read(panel, data)))
        import_id = clock.new_id()
        await self._database.write(store.begin, import_id, panel, caller.name, len(batches))
        try:
            for start in range(0, len(batches), _STAGED_AT_ONCE):
                async with self._turn:
                    await self._database.write(store.stage, import_id, batches[start : start + _STAGED_AT_ONCE])
            await self._database.write(store.accept, import_id, panel, caller)
        except Exception:
            with suppress(DatabaseUnavailable):  # Then `recover` will.
                await self._discard(import_id)
            raise
        return import_id

    async def _read(self, panel: str, data: bytes) -> list[bytes]:
        """A large file is shared out between processes. If it is faulty, one reads it again to find the first fault."""
        settings, compute = self._runtime.settings, self._runtime.compute
        read = partial(read_batches, panel, data, settings.limits, self._settings.max_history_rows)
        shares = min(settings.compute_processes, len(data) // _LEAST_SHARE_BYTES)
        if shares > 1:
            tasks = [asyncio.create_task(compute.fit(read, share, shares)) for share in range(shares)]
            try:
                return [batch for _, batch in sorted(chain.from_iterable(await asyncio.gather(*tasks)))]
            except InvalidInput:
                pass
            finally:
                for task in tasks:
                    task.cancel()
        return [batch for _, batch in await compute.fit(read)]

    async def _finish(self, import_id: str, panel: str) -> store.Progress:
        while not (progress := await self._database.read(store.progress_of, import_id)).is_done:
            async with self._turn:
                report_stored(await self._database.write(store.append_next, panel))
        return progress

    async def _discard(self, import_id: str) -> None:
        while await self._database.write(store.discard_some, import_id):
            pass
