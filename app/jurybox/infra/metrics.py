"""The response to a Prometheus scrape. Each feature declares its own counters with `prometheus_client`."""

import asyncio
import logging
import os
import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from prometheus_client import REGISTRY, CollectorRegistry, Metric, disable_created_metrics, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from jurybox.infra.deadline import within
from jurybox.infra.errors import Unavailable

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_STORED_WITHIN_SECONDS = 2
_CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")

StoredMetrics = Callable[[], Awaitable[Iterable[Metric]]]
"""A function that reads metrics from the database at each scrape, so that every process reports the same ones."""

logger = logging.getLogger(__name__)

disable_created_metrics()  # type: ignore[no-untyped-call]


async def exposition(sources: Iterable[StoredMetrics]) -> bytes:
    """Render the metrics in Prometheus's text format.

    They are this server's counters, summed over its processes, and those stored metrics that can be read in time.
    """
    registry = CollectorRegistry()
    if SHARED_FOLDER_VARIABLE in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REGISTRY)
    for families in await asyncio.gather(*map(_read_in_time, sources)):
        registry.register(_Collected(families))
    # The format escapes only line feeds, and a terminal would obey any other control character in a name.
    return _CONTROL_CHARACTER.sub(lambda found: rf"\\x{ord(found[0]):02x}", generate_latest(registry).decode()).encode()


async def _read_in_time(source: StoredMetrics) -> tuple[Metric, ...]:
    """Read one source of stored metrics. If the database is slow or unavailable, log a warning and return none."""
    try:
        return tuple(await within(_STORED_WITHIN_SECONDS, source()))
    except (Unavailable, TimeoutError):
        logger.warning("Stored metrics were left out of a scrape: the database is unavailable or slow.")
        return ()


@dataclass(frozen=True, eq=False)
class _Collected(Collector):
    """A Prometheus collector for metrics that have already been read."""

    families: tuple[Metric, ...]

    def collect(self) -> Iterable[Metric]:
        """Return the metric families that were already read."""
        return self.families
