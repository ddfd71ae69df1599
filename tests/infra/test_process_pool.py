import asyncio
import multiprocessing
import os
import time

import pytest

from jurybox.infra.errors import Unavailable
from jurybox.infra.process_pool import ProcessPool


@pytest.fixture
async def pool():
    pool = ProcessPool(processes=1, max_queue=1)
    yield pool
    await pool.close()


async def test_work_past_the_queue_is_refused(pool):
    first, second, third = await asyncio.gather(*(pool.run(os.getpid) for _ in range(3)), return_exceptions=True)
    assert first == second != os.getpid()
    assert isinstance(third, Unavailable)


async def test_an_idle_process_ends_and_is_replaced_when_work_comes(pool, monkeypatch):
    monkeypatch.setattr("jurybox.infra.process_pool.IDLE_SECONDS", 0.01)
    first = await pool.run(os.getpid)
    async with asyncio.timeout(30):
        while first in [each.pid for each in multiprocessing.active_children()]:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert await pool.run(os.getpid) != first


async def test_the_pool_recovers_from_a_killed_process(pool):
    with pytest.raises(Unavailable, match="killed"):
        await pool.run(os._exit, 1)
    assert await pool.run(sum, [1, 2]) == 3


async def test_abandoned_work_leaves_the_queue_and_its_process_is_replaced(pool, tmp_path):
    first = await pool.run(os.getpid)
    endless, queued = (
        asyncio.create_task(pool.run(*work)) for work in [(time.sleep, 3600), (os.mkdir, tmp_path / "ran")]
    )
    await asyncio.sleep(0.05)
    queued.cancel()
    endless.cancel()
    await asyncio.wait([endless, queued])

    assert await pool.run(os.getpid) != first
    assert not (tmp_path / "ran").exists()


async def test_abandoned_work_that_ends_soon_keeps_its_process(pool):
    first = await pool.run(os.getpid)
    brief = asyncio.create_task(pool.run(time.sleep, 0.02))
    await asyncio.sleep(0.005)
    brief.cancel()
    assert await pool.run(os.getpid) == first
