"""Finds the calibration that an election is counted with."""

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
    """The service that finds a panel's calibration by its version, or the active one.

    Which record a name means is always read from the database, so an activation takes effect at once everywhere.

    Contents are cached by their record's fingerprint: after an older backup is restored, a version may be another
    calibration.
    """

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._cache: LruCache[str, Fitted] = LruCache(_KEPT_IN_MEMORY)
        self._amended: LruCache[str, Calibration] = LruCache(_KEPT_IN_MEMORY)
        self._locate = SingleFlight(self._read_location)
        self._load = SingleFlight(self._read_contents)

    async def fitted(self, panel: str, version: int | None = None) -> Fitted | None:
        """Return a version as it was stored, or by default the active one, or None where there is none."""
        location = await self._locate((panel, version))
        return location and await self._contents_at(location)

    async def find(
        self, panel: str, version: int | None = None, amendments: Amendments | None = None
    ) -> Calibration | None:
        """Return a version, or by default the active one, ready to count with. It is None where there is no such
        calibration.

        It is amended as given, or else by the changes to its judges since it was fitted.
        """
        location = await self._locate((panel, version))
        if location is None:
            return None
        calibration, through, *_ = await self._contents_at(location)
        if amendments is not None:
            return calibration.amended(*amendments)
        if location.latest_change is None:
            return calibration
        if amended := self._amended.get(location.fingerprint, location.latest_change):
            return amended
        amended = calibration.amended(*await self._database.read(judges.amendments, panel, through))
        return self._amended.put(location.fingerprint, amended, location.latest_change)

    async def active(self, panel: str) -> tuple[Calibration, datetime] | None:
        """Return the active calibration as it was stored, and when it was stored, or None where the panel has none."""
        location = await self._locate((panel, None))
        return location and ((await self._contents_at(location)).calibration, location.created_at)

    async def _contents_at(self, location: Location) -> Fitted:
        """Return the calibration in a record of the log, from the cache if it is there."""
        return self._cache.get(location.fingerprint) or await self._load(location.sequence)

    async def _read_location(self, name: tuple[str, int | None]) -> Location | None:
        """Look up which record of the log holds a panel's version, or with None its active one."""
        return await self._database.read(store.locate, *name)

    async def _read_contents(self, sequence: int) -> Fitted:
        """Read the calibration at a place in the log, and cache it by its record's fingerprint."""
        (record,) = await self._database.read(chain.records_at, [sequence])
        return self._cache.put(f"{record.hash}{record.salt}", store.fitted_in(record))
