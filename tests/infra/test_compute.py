import asyncio
import os

import pytest

from jurybox.infra.compute import ComputePool
from jurybox.infra.errors import Unavailable


@pytest.fixture
async def pool():
    pool = ComputePool(processes=1, max_queue=1)
    yield pool
    await pool.close()


async def test_work_past_the_queue_is_refused(pool):
    first, second, third = await asyncio.gather(*(pool.run(os.getpid) for _ in range(3)), return_exceptions=True)
    assert first == second != os.getpid()
    assert isinstance(third, Unavailable)


async def test_the_pool_recovers_from_a_killed_process(pool):
    with pytest.raises(Unavailable, match="killed"):
        await pool.run(os._exit, 1)
    assert await pool.run(sum, [1, 2]) == 3
