"""Helpers for tests that run background jobs in their own process, and read the metrics."""

import asyncio
import time

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.compute import compute_in_threads


@pytest.fixture(autouse=True)
def quick_jobs(monkeypatch):
    """Shorten jobs' leases to a second, and run their work in threads instead of processes."""
    compute_in_threads(monkeypatch)
    monkeypatch.setenv("JURYBOX_JOB_LEASE_SECONDS", "1")


async def eventually(condition, seconds=60):
    """Poll until the awaited condition gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := await condition()):
        assert time.monotonic() < deadline, f"Gave up after {seconds} s."
        await asyncio.sleep(0.03)
    return result


class Scrape:
    """One reading of /metrics, as its text and its samples."""

    def __init__(self, text):
        self.text = text
        self.samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]

    @classmethod
    async def of(cls, api):
        """Read the app's metrics now."""
        return cls((await api.get("/metrics")).text)

    def where(self, name, **labels):
        """Return the samples of the metric `jurybox_NAME` that have these labels."""
        named = (sample for sample in self.samples if sample.name == f"jurybox_{name}")
        return [sample for sample in named if labels.items() <= sample.labels.items()]

    def value(self, name, **labels):
        """Return the value of the one sample with this name and these labels, or None if there is none."""
        (sample,) = self.where(name, **labels) or [None]
        return sample and sample.value
