"""Fitting, activating and looking up calibrations."""

from collections.abc import Awaitable, Callable, Sequence

from jurybox.core.jury.calibration import Calibration
from jurybox.features.elections.replies import receipt_of
from jurybox.features.elections.service import Elections
from jurybox.features.panels import computations
from jurybox.features.panels.calibrations import store
from jurybox.features.panels.computations import Fitted
from jurybox.features.panels.imports.service import Imports
from jurybox.features.panels.schemas import StoredCalibration
from jurybox.features.panels.single_flight import Remembered, SharedQuery
from jurybox.features.panels.store import require_panel
from jurybox.infra.errors import NotFound
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.idempotency import Caller, Repeat
from jurybox.infra.storage.records import AuditFinding, LogRecord, RecordKind
from jurybox.infra.web.parameters import Listing

_KEPT_IN_MEMORY = 256

Study = Callable[..., Awaitable[Fitted]]


class Calibrations:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._imports = runtime.service(Imports)
        self._active: SharedQuery[str, int | None] = SharedQuery(
            lambda panel: self._database.read(store.active_version, panel)
        )
        self._loaded: Remembered[tuple[str, int], Fitted] = Remembered(_KEPT_IN_MEMORY)
        runtime.service(Elections).find_calibration = self.find
        for kind in (store.CALIBRATION, store.ACTIVATION):
            runtime.log.declare(RecordKind(kind, self._check, is_erasable=False))

    async def find(self, panel: str, version: int | None = None) -> Calibration | None:
        """A version, or by default the active one; None where there is no such calibration."""
        version = await self.active_version(panel) if version is None else version
        try:
            return None if version is None else (await self._load(panel, version)).calibration
        except NotFound:
            return None

    async def active_version(self, panel: str) -> int | None:
        """Always read from the database, so that an activation takes effect at once on every replica."""
        return await self._active(panel)

    async def fit(self, panel: str, caller: Caller) -> StoredCalibration:
        """Fit on every outcome, and make the result the active one. A repeat gets the first one's."""
        try:
            await self._runtime.log.refuse_repeat(caller)
            await self._prepare(panel)
            fitted = await self._runtime.study(computations.fit_panel, panel)
            record = await self._database.write(store.add, panel, fitted, caller, activate=True)
        except Repeat as repeat:
            record, _ = await self._database.read(chain.records_at, repeat.memo)
        return _described(record, is_active=True)

    async def refit(self, panel: str, caller: Caller, study: Study | None = None) -> StoredCalibration | None:
        """Fit a new version, and make it the active one only if it is no worse on the outcomes that came since.

        A first version is held against plurality. None, with nothing stored, where someone else fitted or activated a
        version meanwhile. `study` runs the fit elsewhere than in the pool that serves requests.
        """
        study = study or self._runtime.study
        await self._prepare(panel)
        latest, active = await self._database.read(store.latest_version, panel), await self.active_version(panel)
        if active is None:
            fitted = await study(computations.fit_panel, panel)
        else:
            fitted = await study(computations.refit_panel, panel, await self._load(panel, active))
        stored = await self._database.write(store.add_refit, panel, fitted, caller, latest, active)
        return None if stored is None else _described(stored[0], is_active=stored[1])

    async def outcomes_since_fit(self, panel: str) -> int:
        """How many elections have been given an outcome since the latest version was fitted, or ever."""
        latest = await self._database.read(store.latest_version, panel)
        through = (await self._load(panel, latest)).through if latest else 0
        return await self._database.read(store.outcomes_after, panel, through)

    async def activate(self, panel: str, version: int, caller: Caller) -> StoredCalibration:
        return _described(await self._database.write(store.activate, panel, version, caller), is_active=True)

    async def newest(self, panel: str, limit: int, before: int | None = None) -> Listing[StoredCalibration]:
        records, has_more = await self._database.read(store.newest, panel, limit, before)
        if not records:
            await self._database.read(require_panel, panel)
        active = await self.active_version(panel)
        items = [_described(record, is_active=False) for record in records]
        for item in items:
            item["active"] = item["version"] == active
        return Listing(items=items, next_cursor=str(records[-1].sequence) if has_more else None)

    async def _prepare(self, panel: str) -> None:
        await self._imports.settle(panel)
        await self._database.read(require_panel, panel)

    async def _load(self, panel: str, version: int) -> Fitted:
        async def read() -> Fitted:
            record = await self._database.read(store.find, panel, version)
            if record is None:
                raise NotFound(f"The panel {panel!r} has no calibration {version}.")
            contents = record.contents()
            return Fitted(Calibration.from_data(contents["calibration"]), contents["through"])

        return await self._loaded.get((panel, version), read)

    async def _check(self, records: Sequence[LogRecord]) -> list[AuditFinding]:
        return await self._database.read(store.check, records)


def _described(record: LogRecord, *, is_active: bool) -> StoredCalibration:
    contents = record.contents()
    described: StoredCalibration = contents["summary"] | {
        "panel": contents["panel"],
        "active": is_active,
        "created_at": record.created_at,
        "actor": record.actor,
        "fitted_through": contents["through"],
        "comparison": contents["comparison"],
        "receipt": receipt_of(record),
    }
    return described
