"""Fits, activates and looks up calibrations."""

from collections.abc import Sequence

from jurybox.core.jury.jury_file import write_jury_file
from jurybox.features.elections.replies import receipt_of
from jurybox.features.panels import computations
from jurybox.features.panels.calibrations import store
from jurybox.features.panels.calibrations.lookup import CalibrationFinder
from jurybox.features.panels.imports.service import Imports
from jurybox.features.panels.observations.store import count_outcomes_after
from jurybox.features.panels.schemas import StoredCalibration
from jurybox.features.panels.store import require_panel
from jurybox.infra.errors import NotFound
from jurybox.infra.process_pool import ProcessPool
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.idempotency import Caller, Repeat
from jurybox.infra.storage.records import AuditFinding, LogRecord, RecordKind
from jurybox.infra.web.parameters import Listing


class Calibrations:
    """The service that fits, activates and lists a panel's calibrations."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._imports = runtime.service(Imports)
        self._finder = runtime.service(CalibrationFinder)
        for kind in (store.CALIBRATION, store.ACTIVATION):
            runtime.log.declare(RecordKind(kind, self._check_indexes, is_erasable=False, may_hold_text=False))

    async def active_version(self, panel: str) -> int | None:
        """Return the number of a panel's active calibration, or None where it has none."""
        return await self._database.read(store.active_version, panel)

    async def jury_file(self, panel: str, version: int) -> bytes:
        """Return a version as the file that `Jury.load` reads, or raise NotFound."""
        fitted = await self._finder.fitted(panel, version)
        if fitted is None:
            raise NotFound(f"The panel {panel!r} has no calibration {version}.")
        return write_jury_file(fitted.calibration)

    async def fit(self, panel: str, caller: Caller) -> StoredCalibration:
        """Fit a calibration on every outcome, store it and make it active. A repeated request gets the first one's
        result.
        """
        try:
            await self._runtime.log.refuse_repeat(caller)
            await self._wait_for_panel(panel)
            fitted = await self._runtime.compute.fit(self._runtime.with_database(computations.fit_panel, panel))
            record = await self._database.write(store.add, panel, fitted, caller, activate=True)
        except Repeat as repeat:
            record, _ = await self._database.read(chain.records_at, repeat.memo)
        return _describe(record, is_active=True)

    async def refit(self, panel: str, caller: Caller, pool: ProcessPool | None = None) -> StoredCalibration | None:
        """Fit a new version, and make it the active one only if it is no worse on the outcomes that came since.

        A version that certifies much less is worse, and a first one is held against plurality. None, with nothing
        stored, where someone else fitted or activated a version meanwhile. `pool` runs the fit elsewhere than beside
        those of requests.
        """
        await self._wait_for_panel(panel)
        latest, active = await self._database.read(store.latest_version, panel), await self.active_version(panel)
        current = None if active is None else await self._finder.fitted(panel, active)
        if current and (amended := await self._finder.find(panel, active)):
            current = current._replace(calibration=amended)
        work = self._runtime.with_database(computations.refit_panel, panel, current)
        fitted = await (pool.run(work) if pool else self._runtime.compute.fit(work))
        stored = await self._database.write(store.add_refit, panel, fitted, caller, latest, active)
        return None if stored is None else _describe(stored[0], is_active=stored[1])

    async def outcomes_since_fit(self, panel: str) -> int:
        """Count the outcomes on the record that the latest version never saw, up to the size of a refit's window."""
        latest = await self._database.read(store.latest_version, panel)
        fitted = await self._finder.fitted(panel, latest) if latest else None
        through = fitted.through if fitted else 0
        return await self._database.read(count_outcomes_after, panel, through, computations.REFIT_WINDOW)

    async def activate(self, panel: str, version: int, caller: Caller) -> StoredCalibration:
        """Make a stored version the panel's active calibration, and describe it."""
        return _describe(await self._database.write(store.activate, panel, version, caller), is_active=True)

    async def newest(self, panel: str, limit: int, before: int | None = None) -> Listing[StoredCalibration]:
        """Return a page of a panel's calibrations, the newest first, from before a place in the log."""
        records, has_more = await self._database.read(store.newest, panel, limit, before)
        if not records:
            await self._database.read(require_panel, panel)
        active = await self.active_version(panel)
        items = [_describe(record, is_active=False) for record in records]
        for item in items:
            item["active"] = item["version"] == active
        return Listing(items=items, next_cursor=str(records[-1].sequence) if has_more else None)

    async def _wait_for_panel(self, panel: str) -> None:
        """Wait for the panel's imports to finish, and refuse a panel that does not exist."""
        await self._imports.settle(panel)
        await self._database.read(require_panel, panel)

    async def _check_indexes(self, records: Sequence[LogRecord]) -> list[AuditFinding]:
        """Check, for an audit, that the index tables agree with these records of the log."""
        return await self._database.read(store.check, records)


def _describe(record: LogRecord, *, is_active: bool) -> StoredCalibration:
    """Turn a calibration's record in the log into the API's reply."""
    contents = record.contents()
    described: StoredCalibration = contents["summary"] | {
        "panel": contents["panel"],
        "active": is_active,
        "created_at": record.created_at,
        "actor": record.actor,
        "fitted_through": contents["through"],
        "window": contents.get("window"),
        "comparison": contents["comparison"],
        "receipt": receipt_of(record),
    }
    return described
