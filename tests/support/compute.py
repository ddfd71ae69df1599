"""A quicker stand-in for the app's pool of processes."""

import asyncio

from jurybox.infra.process_pool import ProcessPool


def compute_in_threads(monkeypatch):
    """Run the app's heavy work in threads, since a pool of processes takes a second to start.

    The tests that start a real server use a real pool.
    """

    async def run(_, work, /, *args, **kwargs):
        return await asyncio.to_thread(work, *args, **kwargs)

    monkeypatch.setattr(ProcessPool, "run", run)
