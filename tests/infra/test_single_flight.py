import asyncio

from jurybox.infra.single_flight import SingleFlight


async def test_callers_share_a_query_but_never_one_that_began_before_they_asked():
    started, may_end = [], asyncio.Event()

    async def query(key):
        started.append(key)
        number = len(started)
        await may_end.wait()
        return number

    shared = SingleFlight(query)
    early = asyncio.gather(shared("p"), shared("p"))
    await asyncio.sleep(0.01)
    impatient, late = asyncio.ensure_future(shared("p")), asyncio.gather(shared("p"), shared("p"))
    await asyncio.sleep(0.01)
    impatient.cancel()
    may_end.set()
    assert (await early, await late, await shared("p")) == ([1, 1], [2, 2], 3)


async def test_a_run_is_dropped_once_all_of_its_callers_have_left():
    fates = []

    async def endless(_):
        try:
            await asyncio.Event().wait()
        finally:
            fates.append("dropped")

    shared = SingleFlight(endless)
    first, second = (asyncio.create_task(shared("p")) for _ in range(2))
    await asyncio.sleep(0.01)
    queued = asyncio.create_task(shared("p"))
    first.cancel()
    await asyncio.sleep(0.01)
    assert fates == []

    queued.cancel()
    second.cancel()
    await asyncio.sleep(0.01)
    assert fates == ["dropped"]
