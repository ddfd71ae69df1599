"""Two real replicas and a worker on one PostgreSQL and one Redis, under load, while something breaks."""

import json
import socket
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import redis

from bench.harness.services import (
    PgBouncer,
    Postgres,
    Redis,
    Server,
    Worker,
    pgbouncer_program,
    postgres_programs,
    wait_until,
)
from tests.features.panels.histories import NDJSON, lines, simulated
from tests.support.elections import election
from tests.support.needs import need, need_program
from tests.support.traffic import Traffic

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["direct", "pgbouncer"])
def cluster(request):
    need(postgres_programs(), "These tests stop PostgreSQL, so they need it installed here.")
    need_program("redis-server")
    with Postgres(durable=True) as postgres, Redis() as cache, ExitStack() as stack:
        door = postgres
        if request.param == "pgbouncer":
            need(pgbouncer_program(), "pgbouncer is not installed.")
            door = stack.enter_context(PgBouncer(postgres.url))
        # A rate limit that is never reached makes every request use Redis.
        settings = {"database_url": door.url, "redis_url": cache.url, "rate_limit_per_minute": 10**6}
        worker, *replicas = [stack.push(kind(**settings).launch()) for kind in (Worker, Server, Server)]
        for process in (worker, *replicas):
            process.wait()
        yield SimpleNamespace(postgres=postgres, door=door, redis=cache, replicas=replicas, worker=worker)


@pytest.fixture
def traffic(cluster):
    """Load from before the fault until every replica serves again, and then the checks that all faults share."""
    with Traffic(*cluster.replicas) as traffic:
        traffic.wait_for_service()
        yield traffic
        traffic.wait_for_service()
    traffic.assert_nothing_was_lost(cluster.door.url)


def test_replicas_that_migrated_an_empty_database_at_once_both_serve(cluster, traffic):
    assert not traffic.setbacks
    assert not any('"level":"error"' in process.log() for process in (*cluster.replicas, cluster.worker))


def test_a_history_is_imported_fitted_and_benchmarked_meanwhile(cluster, traffic):
    """These take the other ways to the database: COPY, snapshots, advisory locks, and the pools' own connections."""
    with cluster.replicas[0].client() as one, cluster.replicas[1].client() as other:
        one.post("/v1/panels/p/history", content=lines(simulated(200)), headers=NDJSON).raise_for_status()
        other.post("/v1/panels/p/calibrations", json={}).raise_for_status()
        assert one.get("/v1/panels/p").json()["elections"] == 200
        benchmark = other.post("/v1/benchmarks", json={"panel": "p"}).headers["location"]
        wait_until(lambda: one.get(benchmark).json()["status"] == "done", "the worker", 180)
    assert not traffic.setbacks


def test_a_replica_is_killed(cluster, traffic):
    survivor, victim = cluster.replicas
    victim.process.kill()
    victim.process.wait()
    traffic.wait_for_service(survivor)
    assert traffic.setbacks["disconnected"]
    victim.launch().wait()


def test_postgres_crashes_and_comes_back(cluster, traffic):
    cluster.postgres.stop()
    traffic.wait_for_setback("unavailable")
    with cluster.replicas[0].client() as client:
        assert [client.get(path).status_code for path in ("/healthz", "/readyz", "/metrics")] == [200, 503, 200]
    cluster.postgres.start()


def test_postgres_crashes_under_a_replica_that_writes_alone(cluster):
    with Traffic(cluster.replicas[0]) as traffic:
        traffic.wait_for_service()
        cluster.postgres.stop()
        traffic.wait_for_setback("unavailable")
        cluster.postgres.start()
        traffic.wait_for_service()
    traffic.assert_nothing_was_lost(cluster.door.url)


def test_postgres_freezes_and_the_probes_still_answer(cluster, traffic):
    with cluster.postgres.frozen(), cluster.replicas[0].client() as client:
        # Far longer than they take, and far shorter than a query's own timeout.
        replies = [client.get(path, timeout=9) for path in ("/healthz", "/readyz", "/metrics")]
    assert [reply.status_code for reply in replies] == [200, 503, 200]
    assert "jurybox_jobs" not in replies[-1].text


def test_redis_is_flushed_and_then_stopped(cluster, traffic):
    with redis.Redis.from_url(cluster.redis.url) as connection:
        connection.flushall()
    traffic.wait_for_service()
    cluster.redis.stop()
    traffic.wait_for_service()
    with cluster.replicas[0].client() as client:
        assert client.get("/readyz").json() == {"status": "ok", "redis": "down"}
        cluster.redis.start()
        assert client.get("/readyz").json() == {"status": "ok", "redis": "ok"}
    assert not traffic.setbacks


def test_a_terminated_replica_finishes_the_request_in_flight(cluster, traffic):
    leaving, body = cluster.replicas[1], json.dumps(election()).encode()
    head = (
        "POST /v1/elections HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nExpect: 100-continue\r\n"
    )

    def has_stopped_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", leaving.port))

    with socket.create_connection(("127.0.0.1", leaving.port), timeout=60) as connection:
        connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode())
        assert b"100 Continue" in connection.recv(1000)
        leaving.process.terminate()
        wait_until(has_stopped_listening, "the shutdown to begin")
        connection.sendall(body)
        assert b"201 Created" in connection.recv(1000)
    leaving.process.wait(60)
    assert not traffic.setbacks["unavailable"]
    leaving.launch().wait()


@pytest.mark.parametrize("cluster", ["pgbouncer"], indirect=True)
def test_the_pooler_is_restarted(cluster, traffic):
    cluster.door.stop()
    traffic.wait_for_setback("unavailable")
    cluster.door.start()
