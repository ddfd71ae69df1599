"""Metrics of jobs. Counts of attempts are each process's own; the rest is read from the database."""

from collections.abc import Collection
from typing import Literal, get_args

from prometheus_client import Counter, Histogram, Metric
from prometheus_client.core import GaugeMetricFamily
from sqlalchemy import Connection

from jurybox.infra import clock
from jurybox.infra.jobs import store

Outcome = Literal["done", "retried", "failed", "lost"]

_ATTEMPTS = Counter("jurybox_job_attempts", "Attempts at jobs, by how they ended.", ["kind", "outcome"])
_DURATION = Histogram(
    "jurybox_job_duration_seconds",
    "Time that one attempt at a job took.",
    ["kind"],
    buckets=(0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3600),
)


def announce(kind: str) -> None:
    """Starts a kind's series at zero, so that a rate shows its first failure."""
    _DURATION.labels(kind)
    for outcome in get_args(Outcome):
        _ATTEMPTS.labels(kind, outcome)


def attempt_ended(kind: str, outcome: Outcome, seconds: float) -> None:
    _ATTEMPTS.labels(kind, outcome).inc()
    _DURATION.labels(kind).observe(seconds)


def stored(connection: Connection, kinds: Collection[str]) -> list[Metric]:
    counts = GaugeMetricFamily("jurybox_jobs", "Jobs in the database.", labels=["kind", "status"])
    waits = GaugeMetricFamily(
        "jurybox_job_wait_seconds", "How long the first queued job has been due; 0 with none.", labels=["kind"]
    )
    census, now = store.census(connection), clock.now()
    for kind in kinds:
        for status in get_args(store.Status):
            count, first_due = census.get((kind, status), (0, now))
            counts.add_metric([kind, status], count)
            if status == "queued":
                waits.add_metric([kind], max(0, (now - first_due).total_seconds()))
    families: list[Metric] = [counts, waits]
    if seen_at := store.last_beat(connection):
        meaning = "When any separate worker was last alive."
        families.append(GaugeMetricFamily("jurybox_worker_heartbeat_timestamp_seconds", meaning, seen_at.timestamp()))
    return families
