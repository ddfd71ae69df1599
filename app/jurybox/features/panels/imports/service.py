"""Runs imports, and finishes or clears away those of a process that died."""

import asyncio
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import chain

from pydantic import PositiveInt

from jurybox.core.errors import InvalidInput
from jurybox.core.record.repeats import repeat_warnings
from jurybox.features.elections.service import report_stored
from jurybox.features.panels.imports import store
from jurybox.features.panels.imports.batches import FileLimits, Reading, describe, read_batches
from jurybox.features.panels.imports.schemas import Imported, Upload
from jurybox.infra import clock
from jurybox.infra.errors import Unavailable
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import EnvironmentSettings
from jurybox.infra.storage.database import Database, DatabaseUnavailable
from jurybox.infra.storage.idempotency import Caller, Repeat
from jurybox.infra.storage.records import RecordKind

_STAGED_AT_ONCE = 10
_LEAST_SHARE_BYTES = 256 * 1024
_RECOVERY_SECONDS = 15
_LONGEST_STAGING = timedelta(minutes=30)


class ImportSettings(EnvironmentSettings):
    max_history_rows: PositiveInt = 1_000_000


class Imports:
    """The service that imports files of recorded votes into panels."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._limits = FileLimits(ImportSettings.load().max_history_rows, runtime.settings.max_history_bytes)
        self._turn = asyncio.Lock()  # However many imports run, an election queues behind one batch at most.
        runtime.log.declare(RecordKind(store.IMPORT, erase=store.erase, may_hold_text=False))
        runtime.every(_RECOVERY_SECONDS, self.recover)

    async def add(self, panel: str, data: bytes, caller: Caller) -> Imported:
        """Import a file that needs no options."""
        return await self.upload(Upload(panel, data), caller)

    async def upload(self, upload: Upload, caller: Caller) -> Imported:
        """Store each row of a recorded-votes file as an election. A repeated request gets the first one's counts."""
        try:
            await self._runtime.log.refuse_repeat(caller)
            reading = await self._read(upload)
            import_id = await self._accept(upload.panel, reading, caller)
        except Repeat as repeat:
            # The names of voters and columns are kept nowhere but in the log, so they are read from the file again.
            reading = await self._runtime.compute.fit(describe, upload, self._limits)
            import_id = repeat.memo
        try:
            progress = await self._finish(import_id, upload.panel)
        except DatabaseUnavailable:
            message = (
                "The database failed after the import was accepted. It will be finished once the database is back."
            )
            raise Unavailable(message) from None
        return _reply(progress, reading)

    async def rehearse(self, upload: Upload, caller: Caller) -> Imported:
        """Return what `upload` would answer now, and store nothing."""
        reading = await self._read(upload)
        await self.settle(upload.panel)
        work = self._runtime.with_database(_rehearse, upload.panel, reading, caller.name)
        return _reply(await self._runtime.compute.fit(work), reading)

    async def settle(self, *panels: str) -> None:
        """Finish every import that these panels have accepted so far."""
        for import_id, panel in (await self._database.read(store.unfinished)).items():
            if panel in panels:
                await self._finish(import_id, panel)

    async def recover(self) -> None:
        """Finish the imports that any process has accepted, and discard those begun long ago and never accepted."""
        for import_id, panel in (await self._database.read(store.unfinished)).items():
            await self._finish(import_id, panel)
        for import_id in await self._database.read(store.left_behind, clock.now() - _LONGEST_STAGING):
            await self._discard(import_id)

    async def _accept(self, panel: str, reading: Reading, caller: Caller) -> str:
        """Stage the batches, accept the import, and return its id."""
        batches = list(enumerate(batch for _, batch in reading.batches))
        import_id = clock.new_id()
        await self._database.write(store.begin, import_id, panel, caller.name, len(batches), reading.file_digest)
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

    async def _read(self, upload: Upload) -> Reading:
        """Validate and count an uploaded file's rows in other processes, and return them in batches.

        A large file is shared out between processes. If it is faulty, one reads it again to find the first fault.
        """
        settings, compute = self._runtime.settings, self._runtime.compute
        read = partial(read_batches, upload, settings.limits, self._limits)
        shares = min(settings.compute_processes, len(upload.data) // _LEAST_SHARE_BYTES)
        if shares > 1:
            tasks = [asyncio.create_task(compute.fit(read, share, shares)) for share in range(shares)]
            try:
                readings = await asyncio.gather(*tasks)
                return readings[0]._replace(batches=sorted(chain.from_iterable(each.batches for each in readings)))
            except InvalidInput:
                pass
            finally:
                for task in tasks:
                    task.cancel()
        return await compute.fit(read)

    async def _finish(self, import_id: str, panel: str) -> store.ImportProgress:
        """Append the panel's waiting batches to the audit log until this import is done, and return its counts."""
        while not (progress := await self._database.read(store.progress_of, import_id)).is_done:
            async with self._turn:
                report_stored(await self._database.write(store.append_next, panel), are_imported=True)
        return progress

    async def _discard(self, import_id: str) -> None:
        """Delete an import that was never accepted, a few batches at a time."""
        while await self._database.write(store.discard_some, import_id):
            pass


async def _rehearse(database: Database, panel: str, reading: Reading, key: str) -> store.ImportProgress:
    """Return the counts that importing these batches would give, and store nothing."""
    return await database.read(store.rehearse, panel, [batch for _, batch in reading.batches], reading.file_digest, key)


def _reply(progress: store.ImportProgress, reading: Reading) -> Imported:
    """Build an import's reply from its counts, and from what was found in reading its file."""
    return Imported(
        reading=reading.notes.reading,
        imported=progress.imported,
        skipped=progress.skipped,
        outcomes=progress.outcomes,
        corrected=progress.fates["corrected"],
        annotations=progress.fates["annotations"],
        conflicts=progress.fates["conflicts"],
        voters=reading.voters,
        read_as=reading.notes.read_as,
        warnings=[*reading.notes.warnings, *repeat_warnings(progress.fates)],
    )
