import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from bench.harness.services import wait_until
from tests.features.labelling.sheets import verdicts
from tests.features.panels.histories import NDJSON, label, lines, report, vote
from tests.support.audit import findings_of


async def feed(api, **params):
    return (await api.get("/v1/outcomes", params=params)).json()


async def test_the_feed_shows_outcomes_corrections_and_withdrawals(api):
    assert await feed(api) == {"items": [], "next_cursor": "0"}
    held = await vote(api, {"j": "A"}, "A", item="q")
    await vote(api, {"j": "A"}, "A", panel="other")
    await label(api, held, "B")
    first, again = [(await api.delete(f"/v1/elections/{held['id']}/outcome")).json() for _ in range(2)]

    start = await feed(api, panel="p", limit=2)
    rest = await feed(api, panel="p", cursor=start["next_cursor"])
    told = [
        (each["election"], each["item"], each["truth"], each["withdrawn"]) for each in start["items"] + rest["items"]
    ]
    assert told == [(held["id"], "q", *outcome) for outcome in (("A", False), ("B", False), ("B", True))]
    assert await feed(api, panel="p", cursor=rest["next_cursor"]) == rest | {"items": []}
    assert first == again
    assert (await report(api))["labelled"] == 0
    assert await findings_of(api) == []


@pytest.mark.slow
async def test_a_reader_waits_for_the_next_outcome_of_its_panel(sqlite_api):
    waiting = asyncio.create_task(feed(sqlite_api, panel="p", wait=30))
    await vote(sqlite_api, {"j": "A"}, "A", panel="other")
    assert (await feed(sqlite_api, panel="p", wait=0.01))["items"] == []
    assert not waiting.done()

    await vote(sqlite_api, {"j": "A"}, "B")

    assert [outcome["truth"] for outcome in (await waiting)["items"]] == ["B"]


def test_a_pipeline_sees_each_outcome_once_across_a_crash(database_url, start_server):
    server, seen, cursor = start_server(database_url=database_url), [], "0"
    with server.client() as client:
        client.post("/v1/panels/p/history", content=lines(verdicts(120)), headers=NDJSON)
        elections = [each["id"] for each in client.get("/v1/elections", params={"limit": 120}).json()["items"]]

    def follow(count):
        nonlocal cursor
        with server.client() as client:
            while len(seen) < count:
                page = client.get("/v1/outcomes", params={"cursor": cursor, "wait": 5, "limit": 7}).json()
                seen.extend(outcome["election"] for outcome in page["items"])
                cursor = page["next_cursor"]

    def answer(share):
        with server.client() as client, suppress(httpx.TransportError):
            for election in share:
                client.put(f"/v1/elections/{election}/outcome", json={"truth": "pass"})

    with ThreadPoolExecutor() as threads:
        for writer in range(4):
            threads.submit(answer, elections[writer:100:4])
        threads.submit(follow, len(elections))
        wait_until(lambda: len(seen) >= 20, "the first outcomes")
        server.process.kill()

    server = start_server(database_url=database_url)
    with server.client() as client, ThreadPoolExecutor() as threads:
        left = client.get("/v1/elections", params={"has_outcome": False, "limit": 120}).json()["items"]
        for writer in range(4):
            threads.submit(answer, [election["id"] for election in left[writer::4]])
        follow(len(elections))
        assert client.get("/v1/outcomes", params={"cursor": cursor}).json()["items"] == []
    assert sorted(seen) == sorted(elections)


async def test_an_empty_cursor_is_the_start_and_one_from_another_database_is_refused(sqlite_api):
    await vote(sqlite_api, {"j": "A"}, "A")
    page = await feed(sqlite_api, cursor="")
    assert len(page["items"]) == 1
    assert "past the end of the log" in (await feed(sqlite_api, cursor=int(page["next_cursor"]) + 1))["detail"]
