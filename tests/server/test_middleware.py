import asyncio
import json
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest
from prometheus_client.parser import text_string_to_metric_families

from bench.harness.processes import JURYBOX
from bench.harness.services import Server
from jurybox.features.elections.service import Elections
from tests.support.elections import election, hold


def samples(text):
    families = text_string_to_metric_families(text)
    return {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}


async def test_requests_and_elections_are_counted(sqlite_api):
    before = samples((await sqlite_api.get("/metrics")).text)
    await hold(sqlite_api, "A", "B", rule="borda")
    after = samples((await sqlite_api.get("/metrics")).text)
    for series in (
        ("jurybox_elections_total", "borda", "tie"),
        ("jurybox_http_requests_total", "POST", "/v1/elections", "201"),
        ("jurybox_http_request_duration_seconds_count", "POST", "/v1/elections"),
    ):
        assert after[series] == before.get(series, 0) + 1


async def test_callers_cannot_choose_labels(sqlite_api):
    await hold(sqlite_api, "CHOSEN", topic="CHOSEN")
    await sqlite_api.get("/CHOSEN")
    await sqlite_api.get("/v1/elections/CHOSEN")
    await sqlite_api.request("CHOSEN", "/v1/elections")
    assert "CHOSEN" not in (await sqlite_api.get("/metrics")).text


async def test_overload_is_refused_rather_than_queued(open_api):
    api = await open_api(max_requests_in_flight=3)
    first, later = ([api.post("/v1/elections", json=election()) for _ in range(count)] for count in (3, 2))
    replies = await asyncio.gather(*first, api.get("/metrics"), api.get("/healthz"), *later)
    assert [reply.status_code for reply in replies] == [201, 201, 201, 200, 200, 503, 503]
    assert replies[-1].headers["retry-after"] == "1"
    await hold(api)


async def test_a_crash_is_a_problem_that_names_its_request_id(sqlite_api, monkeypatch):
    monkeypatch.setattr(Elections, "create", None)
    reply = await sqlite_api.post("/v1/elections", json=election(), headers={"X-Request-ID": "trace-7"})
    assert (reply.status_code, reply.headers["x-request-id"]) == (500, "trace-7")
    assert "trace-7" in reply.json()["detail"]


async def test_routing_errors_are_problems_too(sqlite_api):
    missing, wrong = await sqlite_api.get("/v2"), await sqlite_api.delete("/v1/elections")
    assert (missing.json()["status"], wrong.json()["status"], wrong.headers["allow"]) == (404, 405, "GET, HEAD, POST")


async def test_head_is_answered_as_get_is(open_api):
    api = await open_api(api_keys="hunter2")
    assert [(await api.head(path)).status_code for path in ("/healthz", "/readyz", "/v1/rules")] == [200, 200, 401]


@pytest.mark.slow
def test_after_sigterm_a_wait_ends_and_a_request_that_outlasts_the_grace_can_be_retried(tmp_path):
    hasty = "from jurybox.cli import main, serve; serve._GRACE_SECONDS = 4; main.main()"
    with Server(command=(sys.executable, "-c", hasty), data_dir=tmp_path) as server, server.client() as client:
        poll = client.post("/v1/polls", json={"rule": "plurality", "seats": 1}).headers["location"]
        waiting, stalled = (HTTPConnection("127.0.0.1", server.port, timeout=60) for _ in range(2))
        with closing(waiting), closing(stalled):
            waiting.request("GET", f"{poll}?wait=60")
            stalled.request("POST", "/v1/elections", b"{", {"Content-Type": "application/json", "Content-Length": "2"})
            client.get(poll)  # Once this is answered, the server has also read the requests before it.
            server.process.terminate()
            assert json.load(waiting.getresponse())["status"] == "open"
            reply = stalled.getresponse()
    assert (reply.status, reply.headers["retry-after"]) == (503, "1")


def test_logs_are_json_with_a_request_id_and_no_keys_or_ballots(start_server):
    server = start_server(api_keys="ci:hunter2:vote+read")
    with server.client(headers={"Authorization": "Bearer hunter2"}) as client:
        reply = client.post("/v1/elections", json=election("private"))
        client.post("/v1/elections", json=election("private", rule="private"))
        client.get("/v1/elections/private", params={"item": "private"})
    server.stop()
    _banner, *lines = server.log().splitlines()
    (line,) = [line for line in map(json.loads, lines) if line["request_id"] == reply.headers["x-request-id"]]
    assert (line["route"], line["status"], line["key"]) == ("/v1/elections", 201, "ci")
    assert "hunter2" not in server.log()
    assert "private" not in server.log()


def test_several_workers_report_one_total(start_server):
    server = start_server("--workers", "2", command=JURYBOX)
    with server.client(headers={"Connection": "close"}) as client:
        for _ in range(20):
            client.post("/v1/elections", json=election())
        totals = {
            samples(client.get("/metrics").text)["jurybox_elections_total", "plurality", "decided"] for _ in "123"
        }
    assert totals == {20}
