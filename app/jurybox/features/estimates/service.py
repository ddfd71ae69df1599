"""Estimates and leaderboards: each is worked out once for all who ask, and again only once its panel has changed."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from jurybox.core import estimates
from jurybox.core.estimates import Estimate, Leaderboard, Overview, Quantity
from jurybox.features.panels import store
from jurybox.features.panels.imports.service import Imports
from jurybox.features.panels.observations import loading
from jurybox.infra.cache import LruCache
from jurybox.infra.disconnects import unless_disconnected
from jurybox.infra.runtime import Runtime
from jurybox.infra.single_flight import SingleFlight
from jurybox.infra.storage.database import Database

_CACHED_ANSWERS = 256


class _Question(NamedTuple):
    """A statistic of one panel with its arguments, which is the key of a cached answer."""

    panel: str
    statistic: Callable[..., Any]
    """A function that takes the panel's record, and then the arguments."""
    arguments: tuple[object, ...] = ()


class Estimates:
    """The service that gives a panel's estimates and leaderboards.

    Callers share its answers, and must not alter them.
    """

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._imports = runtime.service(Imports)
        self._cache: LruCache[_Question, Any] = LruCache(_CACHED_ANSWERS)
        self._answer = SingleFlight(self._compute_and_cache)

    async def estimate(self, panel: str, quantity: Quantity, versus: str | None) -> Estimate:
        """Estimate a quantity on a panel, overall and by system. With `versus`, add differences from that system."""
        found: Estimate = await self._cached_answer(_Question(panel, estimates.estimate, (quantity, versus)))
        return found

    async def leaderboard(self, panel: str) -> Leaderboard:
        """Return the leaderboard of a panel's pairwise elections."""
        found: Leaderboard = await self._cached_answer(_Question(panel, estimates.leaderboard))
        return found

    async def overview(self, panel: str) -> Overview:
        """Return every estimate that a panel's record calls for, and its leaderboard."""
        found: Overview = await self._cached_answer(_Question(panel, estimates.overview))
        return found

    async def _cached_answer(self, question: _Question) -> Any:
        """Return the cached answer if the panel has not changed since, and otherwise wait for a new one."""
        await self._imports.settle(question.panel)
        await self._database.read(store.require_panel, question.panel)
        stamp = await self._database.read(store.stamp, question.panel)
        return self._cache.get(question, stamp) or await unless_disconnected(self._answer(question))

    async def _compute_and_cache(self, question: _Question) -> Any:
        """Compute an answer in another process, and cache it. An import is waited for here, where that holds no
        process.
        """
        size = await self._database.read(store.size_of, question.panel)
        while True:
            stamp = await self._database.read(store.stamp, question.panel)
            with suppress(loading.ImportUnderWay):
                answer = await self._runtime.compute.report(size, self._runtime.with_database(_answer, question))
                return self._cache.put(question, answer, stamp)
            await self._imports.settle(question.panel)


async def _answer(database: Database, question: _Question) -> Any:
    """Load the panel's record, and compute the question's statistic on it."""
    record, _ = await loading.load_record(database, question.panel, waits=False)
    return question.statistic(record, *question.arguments)
