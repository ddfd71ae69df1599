"""The cache, single flight and the limits, between replicas, wherever their state is kept."""

import asyncio
import time

import pytest
import redis

from bench.harness.model_server import Response, picks, write_ensembles
from bench.harness.services import Redis, free_port
from jurybox.features.ensembles import limits, shared_state
from jurybox.features.ensembles.shared_state import FailoverStore, RedisStore, SharedState
from jurybox.features.ensembles.store import DatabaseStore

pytestmark = pytest.mark.slow


@pytest.fixture(params=["redis", "sqlite", "postgres"])
def backend(request):
    setting = "redis_url" if request.param == "redis" else "database_url"
    return {setting: request.getfixturevalue(f"{request.param}_url")}


@pytest.fixture
def replicas(open_panel, backend):
    async def start(*members):
        return [await open_panel(*members, **backend) for _ in range(2)]

    return start


@pytest.fixture
async def state(open_api, backend):
    runtime = (await open_api(**backend)).runtime
    return SharedState(RedisStore(runtime.redis) if runtime.redis else DatabaseStore(runtime.database))


async def test_a_repeat_makes_no_call_unless_it_bypasses_the_cache(models, replicas):
    one, other = await replicas(models.member("judge", picks("safe"), picks("unsafe")))
    await one.ask()
    repeat = await other.ask(rule="majority")
    assert repeat["usage"] == {"calls": 0, "cached": 1, "input_tokens": 0, "output_tokens": 0, "cost": 0, "saved": 0}
    assert [repeat["winner"], (await one.ask(cache=False))["winner"]] == ["A", "B"]
    # A reply does not wait for the cache to be written, but its replica's next read does.
    assert [(await replica.ask())["winner"] for replica in (one, other)] == ["B", "B"]
    assert len(models.requests) == 2


async def test_concurrent_identical_requests_make_one_call(models, replicas):
    panels = await replicas(models.member("judge", picks("safe", delay=0.2)))
    elections = await asyncio.gather(*(panel.ask() for panel in panels * 4))
    assert [election["winner"] for election in elections] == ["A"] * 8
    assert sum(election["usage"]["calls"] for election in elections) == len(models.requests) == 1
    assert sum(election["usage"]["cached"] for election in elections) == 7


async def test_concurrent_repeats_of_an_idempotency_key_spend_once(models, replicas):
    panels = await replicas(
        models.member("judge", picks("safe", delay=0.1)), models.member("down", Response(status=401))
    )
    key = {"Idempotency-Key": "once"}
    first, *repeats = await asyncio.gather(*(panel.ask(cache=False, headers=key) for panel in panels * 2))
    assert repeats == [first] * 3
    assert (await panels[0].post(question="Another?", headers=key)).status_code == 422
    assert len(models.requests) == 2


async def test_the_limit_in_flight_holds_across_replicas(models, replicas):
    panels = await replicas(models.member("judge", picks("safe", delay=0.1), max_in_flight=2))
    await asyncio.gather(*(panel.ask(question=f"Q{number}", samples=3) for number, panel in enumerate(panels)))
    assert (len(models.requests), models.most_in_flight) == (6, 2)


async def test_fifteen_a_minute_hold_across_replicas(models, replicas):
    panels = await replicas(models.member("judge", picks("safe"), requests_per_minute=15, max_wait_seconds=30))
    asked = await asyncio.gather(*(panel.ask(question=f"Q{number}", samples=9) for number, panel in enumerate(panels)))
    assert len(models.requests) == 15
    assert [reply["failed"] for election in asked for reply in election["replies"]].count("rate limited") == 3


async def test_a_request_past_the_limit_waits_for_the_next_minute(models, panel_of, monkeypatch):
    monkeypatch.setattr(limits, "MINUTE", 0.6)
    panel = await panel_of(models.member("judge", picks("safe"), requests_per_minute=2))
    began = time.monotonic()
    assert (await panel.ask(samples=3))["turnout"]["counted"] == 3
    assert models.requests[2].arrived - began >= 0.6


def test_the_limits_hold_across_real_processes(models, start_server, redis_url, tmp_path):
    judge = models.member("judge", picks("safe"), requests_per_minute=15, max_wait_seconds=30)
    path = write_ensembles(tmp_path, panel=[judge])
    counted = []
    for question in ("One?", "Two?"):
        with start_server(ensembles=path, redis_url=redis_url).client() as client:
            body = {"question": question, "choices": ["safe", "unsafe"], "samples": 10}
            counted.append(client.post("/v1/ensembles/panel/ask", json=body).json()["turnout"]["counted"])
    assert (counted, len(models.requests)) == ([10, 5], 15)


async def test_values_and_abandoned_leases_expire(state):
    state.put("brief", b"\0", 0.05)
    state.put("lasting", b"\0", 60)
    assert await state.lease("pool", "killed", 1, 0.05) == 0
    await asyncio.sleep(0.1)
    assert [await state.get("brief"), await state.get("lasting")] == [None, b"\0"]
    assert await state.lease("pool", "heir", 1, 60) == await state.lease("pool", "heir", 1, 60) == 0
    assert 50 < await state.lease("pool", "another", 1, 60) <= 60


async def test_operations_that_share_a_round_trip_see_those_before_them(state):
    assert await state.lease("pool", "old", 2, 30) == 0
    asks = [state.lease("pool", holder, 2, 60) for holder in ("first", "second", "old", "first")]
    first, second, renewed, again, elsewhere = await asyncio.gather(*asks, state.lease("other", "second", 1, 60))
    assert (first, renewed, again, elsewhere) == (0, 0, 0, 0)
    assert 20 < second <= 30
    state.put("key", b"earlier", 60)
    state.release("pool", "first")
    state.put("key", b"later", 60)
    assert await asyncio.gather(state.get("key"), state.lease("pool", "second", 2, 60)) == [b"later", 0]
    assert 50 < await state.lease("pool", "first", 2, 60) <= 60


async def test_a_place_is_kept_for_longer_than_one_lease(state, monkeypatch):
    monkeypatch.setattr(limits, "LEASE_SECONDS", 0.6)
    async with limits.place(state, "pool"):
        await asyncio.sleep(0.7)
        assert await state.lease("pool", "rival", 1, 60) > 0
    assert await state.lease("pool", "rival", 1, 60) == 0


async def test_each_sample_has_a_cache_entry_of_its_own(models, panel_of, redis_url, monkeypatch):
    monkeypatch.setenv("JURYBOX_CACHE_TTL_SECONDS", "90")
    panel = await panel_of(models.member("judge", "1", "2", "3", "4", "5", temperature=0.8))
    first, repeat = await panel.ask(choices=None, samples=5), await panel.ask(choices=None, samples=5)
    assert first["winners"] == repeat["winners"] == ["1", "2", "3", "4", "5"]
    assert len(models.requests) == repeat["usage"]["cached"] == 5
    with redis.Redis.from_url(redis_url) as client:
        assert [0 < client.ttl(key) <= 90 for key in client.scan_iter("*reply*")] == [True] * 5


@pytest.mark.parametrize(
    "change", [{"name": "twin"}, {"temperature": 1}, {"prompt": "Be harsh."}, {"max_tokens": 9}, {"model_id": "other"}]
)
async def test_whatever_shapes_a_reply_is_in_its_key(models, panel_of, change):
    models.script("*", picks("safe"))
    await (await panel_of(models.member("judge"))).ask()
    assert (await (await panel_of(models.member("judge") | change)).ask())["usage"]["calls"] == 1


async def test_a_ttl_of_zero_turns_the_cache_off(models, panel_of, monkeypatch):
    monkeypatch.setenv("JURYBOX_CACHE_TTL_SECONDS", "0")
    panel = await panel_of(models.member("judge", picks("safe")))
    assert [(await panel.ask())["usage"]["calls"] for _ in range(2)] == [1, 1]


async def test_the_database_stands_in_when_redis_goes_down(models, open_panel):
    with Redis() as server:
        panel = await open_panel(models.member("judge", picks("safe")), redis_url=server.url)
        await panel.ask()
    elections = [await panel.ask() for _ in range(2)]
    assert [(election["winner"], election["usage"]["cached"]) for election in elections] == [("A", 0), ("A", 1)]


async def test_a_full_redis_that_evicts_nothing_costs_no_second_call(models, open_panel, monkeypatch):
    monkeypatch.setattr(shared_state, "_REST_SECONDS", 0)
    with Redis() as server, redis.Redis.from_url(server.url) as client:
        client.config_set("maxmemory", 1)
        panel = await open_panel(models.member("judge", picks("safe")), redis_url=server.url)
        assert [(await panel.ask())["usage"]["calls"] for _ in range(2)] == [1, 0]


async def test_a_redis_that_evicts_everything_costs_only_calls(models, open_panel):
    with Redis() as server, redis.Redis.from_url(server.url) as client:
        panel = await open_panel(models.member("judge", picks("safe")), redis_url=server.url)
        await panel.ask()
        client.config_set("maxmemory-policy", "allkeys-lru", "maxmemory", 1)
        election = await panel.ask()
        assert (election["winner"], election["usage"]["calls"]) == ("A", 1)
        assert client.info("stats")["evicted_keys"] > 0


async def test_a_cache_entry_in_another_form_is_a_miss(models, panel_of, redis_url):
    panel = await panel_of(models.member("judge", "A"))
    await panel.ask(shuffle=False)
    with redis.Redis.from_url(redis_url) as client:
        client.set(*client.keys("*reply*"), '{"choice": "B"}')
    assert ((await panel.ask(shuffle=False))["winner"], len(models.requests)) == ("A", 2)


async def test_a_lease_taken_while_the_clock_ran_ahead_has_expired(sqlite_api):
    state = SharedState(DatabaseStore(sqlite_api.runtime.database))
    await state.lease("pool", "from the future", 1, 86_400)
    assert await state.lease("pool", "heir", 1, 15) == 0


async def test_a_burst_is_not_mistaken_for_an_outage(open_api, redis_url):
    runtime = (await open_api(redis_url=redis_url)).runtime
    state = SharedState(FailoverStore(RedisStore(runtime.redis), DatabaseStore(runtime.database)))
    state.put("key", b"in Redis alone", 60)
    assert set(await asyncio.gather(*(state.get("key") for _ in range(300)))) == {b"in Redis alone"}


async def test_a_redis_that_hangs_is_not_waited_for_again(models, open_panel):
    connections = []
    port = free_port()
    async with await asyncio.start_server(lambda _, writer: connections.append(writer), "127.0.0.1", port):
        panel = await open_panel(models.member("judge", picks("safe")), redis_url=f"redis://127.0.0.1:{port}")
        assert (await panel.ask())["winner"] == "A"
        tried = len(connections)
        assert (await panel.ask(question="Another?"))["winner"] == "A"
        assert len(connections) == tried > 0
        for connection in connections:
            connection.close()
