import asyncio

import pytest

from jurybox.features.panels.single_flight import Remembered, SharedQuery


async def test_callers_share_a_query_but_never_one_that_began_before_they_asked():
    started, may_end = [], asyncio.Event()

    async def query(key):
        started.append(key)
        number = len(started)
        await may_end.wait()
        return number

    shared = SharedQuery(query)
    early = asyncio.gather(shared("p"), shared("p"))
    await asyncio.sleep(0.01)
    impatient, late = asyncio.ensure_future(shared("p")), asyncio.gather(shared("p"), shared("p"))
    await asyncio.sleep(0.01)
    impatient.cancel()
    may_end.set()
    assert (await early, await late, await shared("p")) == ([1, 1], [2, 2], 3)


async def test_a_result_is_kept_until_its_stamp_changes_or_it_is_crowded_out_and_a_failure_never():
    answers = iter([0, 1, 2, 4, 5])

    async def work():
        return 20 // next(answers)

    remembered = Remembered(size=1)
    with pytest.raises(ZeroDivisionError):
        await remembered.get("a", work)
    asked = [("a", None), ("a", None), ("a", "changed"), ("b", None), ("a", "changed")]
    assert [await remembered.get(key, work, stamp) for key, stamp in asked] == [20, 20, 10, 5, 4]
