"""Metrics of jobs. Counts of attempts are each process's own; the rest is read from the database."""

from collections.abc import Collection
from typing import Literal, get_args

from prometheus_client import Counter, Histogram, Metric
from prometheus_client.core import GaugeMetricFamily
from sqlalchemy import Connection

from jurybox.infra import clock
from jurybox.infra.jobs import store

Ending = Literal["done", "retried", "failed", "lost"]
"""How an attempt at a job ended. `lost` means that it lost the job's lease."""

_ATTEMPTS = Counter("jurybox_job_attempts", "Attempts at jobs, by how they ended.", ["kind", "outcome"])
_DURATION = Histogram(
    "jurybox_job_duration_seconds",
    "Time that one attempt at a job took.",
    ["kind"],
    buckets=(0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3600),
)


def start_series(kind: str) -> None:
    """Start the metrics of a kind of job at zero, so that a rate over them shows the first failure."""
    _DURATION.labels(kind)
    for ending in get_args(Ending):
        _ATTEMPTS.labels(kind, ending)


def count_attempt(kind: str, ending: Ending, seconds: float) -> None:
    """Add a finished attempt to this process's metrics, with how it ended and how long it took."""
    _ATTEMPTS.labels(kind, ending).inc()
    _DURATION.labels(kind).observe(seconds)


def read_stored(connection: Connection, kinds: Collection[str]) -> list[Metric]:
    """Read the jobs' gauges from the database: counts by kind and status, time in the queue, and the last heartbeat."""
    counts = GaugeMetricFamily("jurybox_jobs", "Jobs in the database.", labels=["kind", "status"])
    waits = GaugeMetricFamily(
        "jurybox_job_wait_seconds", "How long the first queued job has been due, or 0.", labels=["kind"]
    )
    summary, now = store.census(connection), clock.now()
    for kind in kinds:
        for status in get_args(store.Status):
            count, first_due = summary.get((kind, status), (0, now))
            counts.add_metric([kind, status], count)
            if status == "queued":
                waits.add_metric([kind], max(0, (now - first_due).total_seconds()))
    families: list[Metric] = [counts, waits]
    if seen_at := store.last_beat(connection):
        meaning = "When a `jurybox worker` process was last known to be alive."
        families.append(GaugeMetricFamily("jurybox_worker_heartbeat_timestamp_seconds", meaning, seen_at.timestamp()))
    return families
