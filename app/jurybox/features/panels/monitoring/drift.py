"""Which of a panel's judges have drifted, cheaply enough to ask on every election."""

from time import monotonic

from jurybox.features.panels.monitoring import store
from jurybox.infra.cache import LruCache
from jurybox.infra.runtime import Runtime
from jurybox.infra.single_flight import SingleFlight

_CACHED_PANELS = 1_024
_CACHED_SECONDS = 1.0


class DriftWatch:
    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._cache: LruCache[str, tuple[float, list[str]]] = LruCache(_CACHED_PANELS)
        self._read = SingleFlight(self._refresh)

    async def voters(self, panel: str) -> list[str]:
        """By name, as of the latest snapshot. A panel has those once it has a calibration."""
        expires, voters = self._cache.get(panel) or (0.0, [])
        return voters if monotonic() < expires else await self._read(panel)

    async def _refresh(self, panel: str) -> list[str]:
        voters = await self._database.read(store.drifting_voters, panel)
        return self._cache.put(panel, (monotonic() + _CACHED_SECONDS, voters))[1]
