import asyncio

from jurybox.infra.process_pool import ProcessPool


def compute_in_threads(monkeypatch):
    """A pool of processes takes a second to start. The tests that start a real server use a real one."""

    async def run(_, work, /, *args, **kwargs):
        return await asyncio.to_thread(work, *args, **kwargs)

    monkeypatch.setattr(ProcessPool, "run", run)
