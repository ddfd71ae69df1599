"""Looks up which of a panel's judges have drifted, cheaply enough to do so for every election."""

from time import monotonic

from jurybox.features.panels.monitoring import store
from jurybox.infra.cache import LruCache
from jurybox.infra.runtime import Runtime
from jurybox.infra.single_flight import SingleFlight

_CACHED_PANELS = 1_024
_CACHED_SECONDS = 1.0


class DriftWatch:
    """Reads the names of drifting judges from panels' snapshots, and caches them for a second."""

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._cache: LruCache[str, tuple[float, list[str]]] = LruCache(_CACHED_PANELS)
        self._read = SingleFlight(self._refresh)

    async def voters(self, panel: str) -> list[str]:
        """Return the judges that the panel's latest drift snapshot names. Only a calibrated panel has that snapshot."""
        expires, voters = self._cache.get(panel) or (0.0, [])
        return voters if monotonic() < expires else await self._read(panel)

    async def _refresh(self, panel: str) -> list[str]:
        """Read the panel's drifting judges from the database, and cache them."""
        voters = await self._database.read(store.drifting_voters, panel)
        return self._cache.put(panel, (monotonic() + _CACHED_SECONDS, voters))[1]
