"""The spans of an app in this process, as an OTLP receiver gets them."""

import sys
from contextlib import asynccontextmanager

import httpx
import pytest

from bench.harness.model_server import Response, completion, write_ensembles
from jurybox.infra import tracing
from jurybox.infra.errors import Misconfigured
from jurybox.infra.settings import Settings
from jurybox.server.app import create_app
from jurybox.server.request_spans import RequestSpans
from tests.features.ensembles.conftest import _no_backoff, models  # noqa: F401
from tests.features.panels.histories import NDJSON, lines, simulated
from tests.support.collector import collecting
from tests.support.compute import compute_in_threads
from tests.support.elections import election
from tests.support.reviews import request, unproven

TRACE, CALLER = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
PRIVATE = "hunter2hunter2"
QUESTION = {"question": f"Is {PRIVATE} safe?", "choices": [f"{PRIVATE} is", "no"]}


@pytest.fixture
def collector(monkeypatch):
    with collecting() as receiver:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", receiver.url)
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf")
        yield receiver
    assert PRIVATE.encode() not in receiver.received


@pytest.fixture
def serving(sqlite_url, tmp_path, monkeypatch):
    """Serves the app, with any members as the ensemble `panel`. Its spans are exported as it stops."""
    compute_in_threads(monkeypatch)

    @asynccontextmanager
    async def serve(*members):
        if members:
            monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, panel=list(members))))
        app = create_app(Settings(database_url=sqlite_url, api_keys=f"agent:{PRIVATE}:read+vote+label+spend"))
        headers = {"Authorization": f"Bearer {PRIVATE}", "traceparent": f"00-{TRACE}-{CALLER}-01"}
        async with (
            app.router.lifespan_context(app),
            httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1", headers=headers) as api,
        ):
            api.app = app
            yield api

    return serve


async def test_a_vote_is_traced_from_the_caller_to_each_member(collector, serving, models, monkeypatch):  # noqa: F811
    monkeypatch.setenv("MEMBER_KEY", f"sk-{PRIVATE}")
    answer = completion({"reason": PRIVATE, "choice": "A"}, prompt_tokens_details={"cached_tokens": 64})
    members = [
        models.member("a", Response(status=503), answer, api_key_env="MEMBER_KEY", input_price=1, output_price=5),
        models.member("b", Response({"error": {"message": PRIVATE, "code": PRIVATE}}, 400)),
        models.member("c", f"I like {PRIVATE}."),
    ]
    async with serving(*members) as api:
        reply = await api.post("/v1/ensembles/panel/ask", json=QUESTION, headers={"baggage": f"user={PRIVATE}"})

    (served,) = collector.named("POST /v1/ensembles/{name}/ask")
    assert (served.service, served.kind, served.trace, served.parent) == ("jurybox", "SERVER", TRACE, CALLER)
    assert served.attributes == {
        "http.request.method": "POST",
        "http.route": "/v1/ensembles/{name}/ask",
        "http.response.status_code": 201,
        "url.scheme": "http",
        "url.path": "/v1/ensembles/REDACTED/ask",
        "network.protocol.version": "1.1",
        "jurybox.request.id": reply.headers["x-request-id"],
        "jurybox.key.name": "agent",
    }
    (vote,) = collector.children_of(served)
    assert vote.attributes == {
        f"jurybox.election.{name}": reply.json()[name] for name in ("id", "panel", "rule", "status")
    }
    seats = {seat.attributes["jurybox.seat.voter"]: seat for seat in collector.children_of(vote)}
    errors = {voter: seat.attributes.get("error.type") for voter, seat in seats.items()}
    assert errors == {"a": None, "b": "400", "c": "unusable reply"}
    (call,), (refused,) = collector.children_of(seats["a"]), collector.children_of(seats["b"])
    assert (call.name, call.kind, call.has_failed, refused.has_failed) == ("chat a", "CLIENT", False, True)
    assert call.attributes == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": "a",
        "gen_ai.request.max_tokens": 1024,
        "gen_ai.request.temperature": 0,
        "gen_ai.response.id": answer.body["id"],
        "gen_ai.response.model": "a",
        "gen_ai.response.finish_reasons": ["stop"],
        "gen_ai.usage.input_tokens": 100,
        "gen_ai.usage.output_tokens": 20,
        "gen_ai.usage.cache_read.input_tokens": 64,
        "server.address": "127.0.0.1",
        "server.port": httpx.URL(models.base_url).port,
        "jurybox.model.requests": 2,
        "jurybox.model.cost": 0.0002,
    }
    assert [sent.headers["traceparent"] for sent in models.requests_to("a")] == [f"00-{TRACE}-{call.id}-01"] * 2
    assert not any("baggage" in sent.headers for sent in models.requests)


async def test_each_criterions_election_holds_its_own_seats(collector, serving, models):  # noqa: F811
    def grader(sent):
        return completion({"grade": 3}, prompt_tokens=1, delay=0.05) if "slow" in sent.system else {"grade": 3}

    body = {"question": PRIVATE, "response": PRIVATE, "criteria": {"slow": PRIVATE, PRIVATE: "?"}, "scale": [1, 5]}
    async with serving(models.member("a", grader)) as api:
        first, again = [(await api.post("/v1/ensembles/panel/grade", json=body)).json()["items"] for _ in range(2)]
    seats = {
        span.attributes["jurybox.election.id"]: collector.children_of(span) for span in collector.named("election")
    }
    calls = [call for each in first for seat in seats[each["id"]] for call in collector.children_of(seat)]
    assert [call.attributes["gen_ai.usage.input_tokens"] for call in calls] == [1, 100]
    cached = [seat for each in again for seat in seats[each["id"]]]
    assert [(seat.attributes["jurybox.seat.cached"], collector.children_of(seat)) for seat in cached] == [(1, [])] * 2


async def test_every_election_but_an_imported_one_has_one_span(collector, serving, models):  # noqa: F811
    chat = {"messages": [{"role": "user", "content": PRIVATE}], "stop": [PRIVATE], "top_p": PRIVATE, "seed": 10**30}
    async with serving(models.member("a", {"reason": PRIVATE, "choice": "BLOCK"})) as api:
        for path, body in {
            "/v1/elections": election(PRIVATE),
            "/v1/elections/batch": {"elections": [election("A"), election("B")]},
            "/v1/reviews": request(unproven(text=PRIVATE), ensemble="panel"),
            "/v1/chat/completions": {"model": "panel", **chat},
        }.items():
            (await api.post(path, json=body)).raise_for_status()
        stored = [each["id"] for each in (await api.get("/v1/elections")).json()["items"]]
        (await api.post("/v1/panels/p/history", content=lines(simulated(3)), headers=NDJSON)).raise_for_status()
    spans = collector.named("election")
    assert [span.attributes["jurybox.election.id"] for span in spans] == stored[::-1]
    assert [len(collector.children_of(span)) for span in spans] == [0, 0, 0, 1, 1]
    assert {span.trace for span in spans} == {TRACE}


async def test_a_failed_request_gives_away_no_path_query_or_message(collector, serving, monkeypatch, models):  # noqa: F811
    async def crash(*_):
        raise RuntimeError(PRIVATE)

    async with serving(models.member("a", "A")) as api:
        for path in f"/{PRIVATE}", f"/v1/elections/{PRIVATE}", f"/v1/elections?item={PRIVATE}", "/healthz":
            await api.get(path)
        await api.request(PRIVATE.upper(), "/")
        monkeypatch.setattr("jurybox.features.ensembles.upstream.send", crash)
        assert (await api.post("/v1/ensembles/panel/ask", json=QUESTION)).status_code == 500
    assert PRIVATE.upper().encode() not in collector.received
    assert [(span.name, span.attributes.get("error.type")) for span in collector.spans if span.trace == TRACE] == [
        ("GET", None),
        ("GET /v1/elections/{id}", None),
        ("GET /v1/elections", None),
        ("HTTP /", None),
        ("chat a", "RuntimeError"),
        ("seat", "RuntimeError"),
        ("election", "RuntimeError"),
        ("POST /v1/ensembles/{name}/ask", "500"),
    ]


@pytest.mark.parametrize(
    "switch", ["OTEL_SDK_DISABLED=TRUE", "OTEL_TRACES_EXPORTER=none", "OTEL_EXPORTER_OTLP_ENDPOINT="]
)
async def test_with_tracing_off_there_is_no_middleware_and_no_header(collector, serving, monkeypatch, models, switch):  # noqa: F811
    monkeypatch.setenv(*switch.split("="))
    async with serving(models.member("a", "A")) as api:
        await api.post("/v1/ensembles/panel/ask", json=QUESTION)
        assert tracing.tracer is None
        assert RequestSpans not in [middleware.cls for middleware in api.app.user_middleware]
    assert (collector.spans, "traceparent" in models.requests[0].headers) == ([], False)


async def test_a_callers_malformed_headers_stay_out_of_the_log(collector, serving, caplog):
    async with serving() as api:
        malformed = dict.fromkeys(("tracestate", "baggage"), PRIVATE)
        assert (await api.post("/v1/elections", json=election("A"), headers=malformed)).status_code == 201
    assert (len(collector.spans), PRIVATE in caplog.text) == (2, False)


async def test_without_the_extra_the_server_says_so_and_serves(collector, serving, monkeypatch, caplog):
    monkeypatch.delitem(sys.modules, "jurybox.infra.tracing.sdk", raising=False)
    monkeypatch.setitem(sys.modules, "opentelemetry.sdk.resources", None)
    async with serving() as api:
        assert (await api.post("/v1/elections", json=election("A"))).status_code == 201
    assert "Tracing is off. The OTEL_ variables ask for traces" in caplog.text
    assert "pip install '.[tracing]'" in caplog.text


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "http/json", "TRACES_PROTOCOL must be grpc or http/protobuf"),
        ("OTEL_TRACES_EXPORTER", "jaeger", "names 'jaeger', which is not installed"),
        ("OTEL_BSP_MAX_QUEUE_SIZE", "-1", "refused an OTEL_ variable"),
    ],
)
def test_a_faulty_variable_is_named(collector, monkeypatch, variable, value, message):
    monkeypatch.setenv(variable, value)
    with pytest.raises(Misconfigured, match=message):
        tracing.open_tracer("1.0")
