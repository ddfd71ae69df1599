"""Nothing quick waits behind slow work, and slow work ends with its caller. Here the slow work never ends at all."""

import asyncio
import contextlib

import pytest
import uvicorn

from bench.harness.model_server import ModelServer, completion, write_ensembles
from bench.harness.services import free_port
from jurybox.features.panels.service import Panels
from jurybox.infra.process_pool import ProcessPool
from tests.features.panels.histories import imported, report, simulated, vote
from tests.support.elections import hold, listed
from tests.support.jobs import eventually


@pytest.fixture
def endless(monkeypatch):
    """Work in the pools that are put in `pools` never ends. `begun` and `dropped` count it."""

    class Endless:
        pools, begun, dropped = set(), 0, 0

    async def run(pool, work):
        if pool not in Endless.pools:
            return await asyncio.to_thread(work)
        Endless.begun += 1
        try:
            await asyncio.Event().wait()
        finally:
            Endless.dropped += 1

    monkeypatch.setattr(ProcessPool, "_run", run)
    return Endless


@contextlib.asynccontextmanager
async def listening(api):
    """The same app on a real socket, whose callers can hang up."""
    config = uvicorn.Config(api._transport.app, port=free_port(), lifespan="off", log_config=None)
    server = uvicorn.Server(config)
    config.load()
    server.lifespan = config.lifespan_class(config)
    await server.startup()
    yield config.port
    await server.shutdown()


async def send(port, line, body="", more_headers=""):
    _, writer = await asyncio.open_connection("127.0.0.1", port)
    headers = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}{more_headers}"
    writer.write(f"{line} HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode())
    return writer


async def until(condition):
    async def check():
        return condition()

    await eventually(check)


async def test_counts_pages_and_reviews_do_not_wait_behind_reports_and_fits(open_api, endless, monkeypatch):
    monkeypatch.setattr("jurybox.features.panels.store.SMALL_PANEL_ELECTIONS", 10)
    api = await open_api(compute_processes=1, max_compute_queue=1)
    await imported(api, simulated(20), panel="large")
    small = await vote(api, {"j": "A"}, truth="A")
    endless.pools = {api.runtime.compute._reports, api.runtime.compute._fits}

    async with listening(api) as port:
        callers = [await send(port, "POST /v1/panels/large/calibrations", "{}") for _ in range(2)]
        callers += [await send(port, f"GET /ui/panels/large?topic={number % 3}") for number in range(40)]
        await until(lambda: endless.begun == 3)

        assert (await hold(api, *"ABCDEFA", rule="stv"))["winner"] == "A"
        assert (await api.get(f"/ui/elections/{small['id']}")).status_code == 200
        assert (await report(api))["elections"] == 1
        assert (await api.runtime.service(Panels).effective_size("large"))["labelled"] == 20
        assert endless.begun == 3, "One report of a panel at a time."

        for caller in callers:
            caller.close()
        await until(lambda: endless.dropped == endless.begun)
    assert (await api.get("/v1/panels/large/calibrations")).json()["items"] == []


async def test_a_light_poll_closes_while_a_heavy_one_is_still_counted(sqlite_api, endless):
    async def opened(seats):
        terms = {"rule": "plurality", "seats": seats, "deadline_seconds": 0.2}
        return (await sqlite_api.post("/v1/polls", json=terms)).json()["id"]

    async def is_stored():
        return (await sqlite_api.get(f"/v1/elections/{light}")).status_code == 200

    heavy = await opened(3_000)
    endless.pools = {sqlite_api.runtime.compute._counts}
    light = await opened(3)

    assert await eventually(is_stored)
    assert ((await sqlite_api.get(f"/v1/elections/{heavy}")).status_code, endless.begun) == (404, 1)


@pytest.mark.slow
@pytest.mark.parametrize(("key", "calls", "elections"), [("", 2, 1), ("\r\nIdempotency-Key: k", 6, 2)])
async def test_models_are_asked_no_more_once_nobody_can_come_for_the_answer(
    open_api, tmp_path, monkeypatch, key, calls, elections
):
    async def all_are_stored():
        return len(await listed(api)) == elections

    with ModelServer() as models:
        member = models.member("judge", completion("Paris", delay=0.5), max_in_flight=1)
        monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, p=[member])))
        api = await open_api()
        async with listening(api) as port:
            caller = await send(port, "POST /v1/ensembles/p/ask", '{"question": "Where?", "samples": 5}', key)
            await until(lambda: models.requests)
            caller.close()
            await api.post("/v1/ensembles/p/ask", json={"question": "Who is last in the queue?"})
            await eventually(all_are_stored)
    assert len(models.requests) == calls
