"""Finding the calibration that an election is counted with."""

from datetime import datetime

from jurybox.core.jury.calibration import Calibration
from jurybox.features.elections.entries import Amendments
from jurybox.features.panels.calibrations import store
from jurybox.features.panels.calibrations.store import Location
from jurybox.features.panels.computations import Fitted
from jurybox.features.panels.judges import store as judges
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
        self._amended: LruCache[str, Calibration] = LruCache(_KEPT_IN_MEMORY)
        self._locate = SingleFlight(self._read_location)
        self._load = SingleFlight(self._read_contents)

    async def fitted(self, panel: str, version: int | None = None) -> Fitted | None:
        """A version as it was stored, or by default the active one; None where there is no such calibration."""
        location = await self._locate((panel, version))
        return location and await self._at(location)

    async def find(
        self, panel: str, version: int | None = None, amendments: Amendments | None = None
    ) -> Calibration | None:
        """The same, ready to count with: amended as given, or else by what has been said of its judges since."""
        location = await self._locate((panel, version))
        if location is None:
            return None
        calibration, through, *_ = await self._at(location)
        if amendments is not None:
            return calibration.amended(*amendments)
        if location.latest_change is None:
            return calibration
        if amended := self._amended.get(location.hash, location.latest_change):
            return amended
        amended = calibration.amended(*await self._database.read(judges.amendments, panel, through))
        return self._amended.put(location.hash, amended, location.latest_change)

    async def active(self, panel: str) -> tuple[Calibration, datetime] | None:
        """The active version as it was stored, and when."""
        location = await self._locate((panel, None))
        return location and ((await self._at(location)).calibration, location.created_at)

    async def _at(self, location: Location) -> Fitted:
        return self._cache.get(location.hash) or await self._load(location.sequence)

    async def _read_location(self, name: tuple[str, int | None]) -> Location | None:
        return await self._database.read(store.locate, *name)

    async def _read_contents(self, sequence: int) -> Fitted:
        (record,) = await self._database.read(chain.records_at, [sequence])
        return self._cache.put(record.hash, store.fitted_in(record))
