"""Finding the calibration that an election is counted with."""

from jurybox.core.jury.calibration import Calibration
from jurybox.features.panels.calibrations import store
from jurybox.features.panels.computations import Fitted
from jurybox.infra.cache import LruCache
from jurybox.infra.runtime import Runtime
from jurybox.infra.single_flight import SingleFlight
from jurybox.infra.storage import chain

_KEPT_IN_MEMORY = 256


class CalibrationFinder:
    """Which record a name means is always read from the database, so an activation takes effect at once everywhere.

    Contents are cached by the record's hash: after an older backup is restored, a version may be another calibration.
    """

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._cache: LruCache[str, Fitted] = LruCache(_KEPT_IN_MEMORY)
        self._find = SingleFlight(self._read)

    async def fitted(self, panel: str, version: int | None = None) -> Fitted | None:
        """A version, or by default the active one; None where there is no such calibration."""
        return await self._find((panel, version))

    async def find(self, panel: str, version: int | None = None) -> Calibration | None:
        """The same, without what is known of its fit."""
        fitted = await self.fitted(panel, version)
        return fitted.calibration if fitted else None

    async def _read(self, name: tuple[str, int | None]) -> Fitted | None:
        receipt = await self._database.read(store.receipt_of, *name)
        if receipt is None:
            return None
        if fitted := self._cache.get(receipt.hash):
            return fitted
        (record,) = await self._database.read(chain.records_at, [receipt.sequence])
        contents = record.contents()
        return self._cache.put(record.hash, Fitted(Calibration.from_data(contents["calibration"]), contents["through"]))
