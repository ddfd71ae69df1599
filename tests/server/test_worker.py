import socket

import httpx
import pytest
from typer.testing import CliRunner

from jurybox.cli.main import app
from jurybox.infra.errors import Misconfigured
from jurybox.infra.jobs import store
from jurybox.infra.settings import Settings
from jurybox.server.worker import create_worker, listen
from tests.features.panels.histories import imported, simulated
from tests.support.jobs import eventually, quick_jobs  # noqa: F401

pytestmark = pytest.mark.slow


def client_of(worker):
    return httpx.AsyncClient(transport=httpx.ASGITransport(worker), base_url="http://127.0.0.1")


async def test_the_metrics_port_checks_keys_and_hosts_as_the_api_does(sqlite_api, sqlite_url):
    async with client_of(create_worker(Settings(database_url=sqlite_url))) as keyless:
        assert (await keyless.get("/metrics", headers={"Host": "rebound.example"})).status_code == 400
    worker = create_worker(Settings(database_url=sqlite_url, api_keys="r:reader:read,v:voter:vote"))
    async with worker.router.lifespan_context(worker), client_of(worker) as client:
        for key, status in {"wrong": 401, "voter": 403, "reader": 200}.items():
            assert (await client.get("/metrics", headers={"Authorization": f"Bearer {key}"})).status_code == status
        assert (await client.get("/readyz")).status_code == 200
        assert (await client.get("/v1/rules", headers={"Authorization": "Bearer reader"})).status_code == 404


def test_with_no_keys_the_port_stays_on_loopback():
    refusal = CliRunner().invoke(app, ["worker", "--metrics-port", "9100", "--metrics-host", "0.0.0.0"]).exception
    assert isinstance(refusal, Misconfigured)
    assert "JURYBOX_API_KEYS" in str(refusal)


def test_a_port_in_use_is_a_plain_message():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(Misconfigured, match="already in use"):
        listen(*taken.getsockname())


async def test_a_message_starts_a_job_long_before_a_worker_would_look(open_api, sqlite_url, redis_url, monkeypatch):
    monkeypatch.setenv("JURYBOX_JOB_LEASE_SECONDS", "3600")
    api = await open_api(redis_url=redis_url)
    worker = create_worker(Settings(database_url=sqlite_url, redis_url=redis_url))
    async with worker.router.lifespan_context(worker):
        await eventually(lambda: api.runtime.database.read(store.last_beat))
        await imported(api, simulated(5))
        path = (await api.post("/v1/benchmarks", json={"panel": "p"})).headers["location"]

        async def is_done():
            return (await api.get(path)).json()["status"] == "done"

        await eventually(is_done)
        assert (await api.get(path)).json()["attempts"] == 1
