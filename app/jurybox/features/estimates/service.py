"""Estimates and leaderboards: each is worked out once for all who ask, and again only once its panel has changed."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

from sqlalchemy import Connection

from jurybox.core.comparison.findings import SystemFindings, find_about_systems
from jurybox.core.estimates import Estimate, Leaderboard, Quantity, leaderboard
from jurybox.core.estimates.slices import Slicing, sliced_estimate
from jurybox.core.items import ItemFilter
from jurybox.core.record.panel_record import PanelRecord
from jurybox.features.items.reading import metadata_values
from jurybox.features.panels import store
from jurybox.features.panels.imports.service import Imports
from jurybox.features.panels.observations import loading
from jurybox.features.panels.tasks.store import task_of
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
    """A function that takes a connection, the panel's name and its record, and then the arguments."""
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

    async def estimate(self, panel: str, quantity: Quantity, versus: str | None, slicing: Slicing) -> Estimate:
        """Estimate a quantity on a panel: overall, by system and by slice. `versus` adds differences from a system."""
        found: Estimate = await self._cached_answer(_Question(panel, _estimate, (quantity, versus, slicing)))
        return found

    async def leaderboard(self, panel: str, criterion: str | None) -> Leaderboard:
        """Return the leaderboard of a panel's pairwise elections, on one criterion or on all."""
        found: Leaderboard = await self._cached_answer(_Question(panel, _leaderboard, (criterion,)))
        return found

    async def findings(self, panel: str, part: ItemFilter, versus: str | None) -> SystemFindings:
        """Return all that a part of a panel's record shows about its systems."""
        found: SystemFindings = await self._cached_answer(_Question(panel, _findings, (part, versus)))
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
    panel, statistic, arguments = question

    def compute(connection: Connection, _: object) -> Any:
        return statistic(connection, panel, loading.record_in(connection, panel, loading.WHOLE), *arguments)

    return await loading.read_current(database, panel, compute, waits=False)


def _estimate(
    connection: Connection, _: str, record: PanelRecord, quantity: Quantity, versus: str | None, slicing: Slicing
) -> Estimate:
    """Estimate a quantity on a record, reading from the log any metadata that it is sliced by."""
    return sliced_estimate(record, quantity, versus, slicing, partial(metadata_values, connection))


def _leaderboard(_connection: Connection, _: str, record: PanelRecord, criterion: str | None) -> Leaderboard:
    """Return a record's leaderboard on a criterion, ignoring the connection and panel that every statistic is given."""
    return leaderboard(record, criterion)


def _findings(
    connection: Connection, panel: str, record: PanelRecord, part: ItemFilter, versus: str | None
) -> SystemFindings:
    """Work out the findings on a part of a record. The items' ids are read only if systems are compared."""
    record = part.apply(record)
    read = cache(partial(loading.items_in, connection, record))
    return find_about_systems(record, versus, task_of(connection, panel), lambda key: read()[key])
