import asyncio
from contextlib import AsyncExitStack

import pytest

from jurybox.core.voting import InvalidInput
from jurybox.infra.errors import Unavailable
from jurybox.infra.jobs import store
from jurybox.infra.jobs.service import Jobs
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import Settings
from jurybox.infra.storage.schema import migrate
from tests.support.jobs import eventually

pytestmark = pytest.mark.slow

ANY_KIND = ["test"]


@pytest.fixture
async def database(database_url):
    async with Runtime(Settings(database_url=database_url)) as runtime:
        await migrate(runtime.database)
        yield runtime.database


@pytest.fixture
async def start(database, database_url):
    """Starts a process's worth of jobs, which does this work for the kind `test`."""
    async with AsyncExitStack() as stack:

        async def start(work, *, is_worker=False, **settings):
            runtime = await stack.enter_async_context(Runtime(Settings(database_url=database_url, **settings)))
            jobs = runtime.service(Jobs)
            jobs.declare("test", "requested", work)
            if is_worker:
                jobs.become_worker()
            runtime.start_chores()
            jobs.wake("test")
            return runtime

        yield start


async def add(database, job_id="j"):
    await database.write(store.add, job_id, "test", "p")


async def reaches(database, status, job_id="j"):
    async def check():
        job = await database.read(store.find, job_id)
        return job.status == status and job

    return await eventually(check)


async def succeed(_):
    pass


async def test_each_job_runs_once_however_many_processes_look(database, start):
    runs = []

    async def work(attempt):
        runs.append(attempt.job.id)

    names = [f"job-{number:02}" for number in range(20)]
    for name in names:
        await add(database, name)
    for _ in range(3):
        await start(work, is_worker=True)
    for name in names:
        await reaches(database, "done", name)
    assert sorted(runs) == names


async def test_a_job_outlasts_its_lease_while_its_process_lives(database, start):
    async def work(attempt):
        attempt.progress = 0.5
        await asyncio.sleep(1.6)

    await add(database)
    await start(work)
    await reaches(database, "running")
    await asyncio.sleep(1.2)
    assert await database.write(store.claim, ANY_KIND, 1) is None
    assert (await database.read(store.find, "j")).progress >= 0.5
    job = await reaches(database, "done")
    assert (job.attempts, job.progress) == (1, 1)


async def test_a_holder_that_wakes_after_its_lease_stores_nothing(database):
    await add(database)
    stalled = await database.write(store.claim, ANY_KIND, 0)
    successor = await database.write(store.claim, ANY_KIND, 60)
    stored = []
    with pytest.raises(store.LeaseLost):
        await database.write(store.finish, stalled, lambda _: stored.append("stalled"), 0)
    await database.write(store.finish, successor, lambda _: stored.append("successor"), 0)
    with pytest.raises(store.LeaseLost):
        await database.write(store.fail, successor, "A commit in doubt must not undo itself.", 0)
    assert stored == ["successor"]


async def test_work_stops_once_its_job_is_erased(database, start):
    stopped = asyncio.Event()

    async def work(_):
        try:
            await asyncio.sleep(600)
        finally:
            stopped.set()

    await add(database)
    await start(work)
    await reaches(database, "running")
    await database.write(store.erase, ["j"])
    await asyncio.wait_for(stopped.wait(), 30)
    assert await database.read(store.find, "j") is None


@pytest.mark.parametrize(
    ("error", "attempts", "cause"),
    [
        (KeyError("a caller's text"), 3, "jurybox failed with KeyError. The worker's log says where."),
        (Unavailable("Out of memory."), 3, "Out of memory."),
        (InvalidInput.at((), "No \0 outcomes."), 1, r"No \x00 outcomes."),
    ],
)
async def test_a_job_that_keeps_failing_ends_with_its_cause(database, start, error, attempts, cause):
    async def work(_):
        raise error

    await add(database)
    await start(work)
    job = await reaches(database, "failed")
    assert (job.attempts, job.error) == (attempts, cause)


async def test_a_passing_fault_leaves_no_error(database, start):
    async def work(attempt):
        if attempt.job.attempts == 1:
            raise Unavailable("Later.")

    await add(database)
    await start(work)
    job = await reaches(database, "done")
    assert (job.attempts, job.error) == (2, None)


async def test_a_job_that_kills_every_worker_is_not_run_a_fourth_time(database, start):
    await add(database)
    for _ in range(3):
        await database.write(store.claim, ANY_KIND, 0)
    await start(succeed)
    job = await reaches(database, "failed")
    assert job.attempts == 3
    assert "stopped answering" in job.error


async def test_shutting_down_hands_a_job_back_at_no_cost_to_it(database, start):
    began = asyncio.Event()

    async def work(_):
        began.set()
        await asyncio.sleep(600)

    await add(database)
    async with await start(work):
        await began.wait()
    job = await database.read(store.find, "j")
    assert (job.status, job.attempts) == ("queued", 0)


async def test_serve_leaves_jobs_to_a_worker_and_takes_them_once_it_is_silent(database, start):
    await database.write(store.beat)
    await add(database)
    jobs = (await start(succeed)).service(Jobs)
    assert not await jobs.runs_here()
    assert await jobs.why_waiting() is None
    await reaches(database, "done")


async def test_with_redis_serve_first_gives_a_worker_time_to_start(database, start, redis_url):
    await add(database)
    jobs = (await start(succeed, redis_url=redis_url)).service(Jobs)
    assert "No worker is running" in await jobs.why_waiting()
    await reaches(database, "done")


async def test_a_chore_is_queued_once_and_rests_after_it_has_run(database):
    async def queue():
        return await database.write(store.add_chore, "test", "p", 0)

    assert sorted(await asyncio.gather(queue(), queue(), queue())) == [False, False, True]
    await database.write(store.finish, await database.write(store.claim, ANY_KIND, 60), None, 0)
    assert await queue()
    await database.write(store.finish, await database.write(store.claim, ANY_KIND, 60), None, 60)
    assert not await queue()
