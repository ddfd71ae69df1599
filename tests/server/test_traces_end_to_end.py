"""Traces of real processes, as an OTLP receiver on loopback gets them."""

import subprocess
import sys

import pytest

from bench.harness.model_server import ModelServer, calls_tools, write_ensembles
from bench.harness.processes import JURYBOX
from bench.harness.services import Server, Worker, environment, run_jurybox, wait_until
from tests.support.collector import collecting

pytestmark = pytest.mark.slow

AGENT = """
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.{package}.trace_exporter import OTLPSpanExporter
from opentelemetry.instrumentation.httpx import HTTPX2ClientInstrumentor, HTTPXClientInstrumentor
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic_ai import Agent
from pydantic_ai.models.instrumented import InstrumentationSettings

provider = TracerProvider(resource=Resource.create({{"service.name": "agent"}}))
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
HTTPXClientInstrumentor().instrument()
HTTPX2ClientInstrumentor().instrument()
Agent.instrument_all(InstrumentationSettings(include_content=False))

def temperature(city: str) -> str:
    return "19"

print(Agent("openai:jury", tools=[temperature]).run_sync("How warm is Atlantis?").output)
"""
SERVED_ONCE = """
import asyncio, sys, fastapi, httpx, redis.asyncio
before = set(sys.modules)
from jurybox.server.app import create_served_app

async def serve():
    app = create_served_app()
    async with app.router.lifespan_context(app), httpx.AsyncClient(transport=httpx.ASGITransport(app)) as api:
        reply = await api.post("http://127.0.0.1/v1/ensembles/jury/ask", json={"question": "How warm?"})
    print(reply.status_code, any(name.startswith(("opentelemetry", "grpc")) for name in set(sys.modules) - before))

asyncio.run(serve())
"""


@pytest.fixture
def models():
    def forecaster(request):
        has_looked = request.body["messages"][-1]["role"] == "tool" or "tools" not in request.body
        return "A" if has_looked else calls_tools(("temperature", {"city": "Atlantis"}))

    with ModelServer() as server:
        server.script("*", forecaster)
        yield server


@pytest.fixture
def settings(models, sqlite_url, tmp_path):
    members = [models.member(name, input_price=1, output_price=1) for name in "abc"]
    return {"database_url": sqlite_url, "ensembles": write_ensembles(tmp_path, jury=members)}


@pytest.fixture
def collector(request, monkeypatch):
    """A receiver that the environment points to. No batch is due during a test, so spans arrive only at shutdown."""
    protocol = getattr(request, "param", "http/protobuf")
    with collecting(protocol) as receiver:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", receiver.url)
        monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "600000")
        if protocol != "grpc":  # That is the default.
            monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
        yield receiver


def run_python(program, variables):
    return subprocess.run(
        [sys.executable, "-c", program], env=variables, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


@pytest.mark.parametrize(
    ("collector", "package", "workers"), [("grpc", "grpc", 1), ("http/protobuf", "http", 2)], indirect=["collector"]
)
def test_one_trace_leads_from_an_agent_through_jurybox_to_each_member(collector, models, settings, package, workers):
    with Server(f"--workers={workers}", command=JURYBOX, **settings) as server:
        to_jurybox = {"OPENAI_BASE_URL": f"{server.url}/v1", "OPENAI_API_KEY": "unused"}
        assert run_python(AGENT.format(package=package), environment() | to_jurybox) == "A\n"

    assert sorted(request.model for request in models.requests) == list("aabbcc")
    paths = [collector.ancestry(request.headers["traceparent"].split("-")[2]) for request in models.requests]
    for request, path in zip(models.requests, paths, strict=True):
        assert [(span.service, span.name) for span in path[-6:]] == [
            ("agent", "chat jury"),
            ("agent", "POST"),
            ("jurybox", "POST /v1/responses"),
            ("jurybox", "election"),
            ("jurybox", "seat"),
            ("jurybox", f"chat {request.model}"),
        ]
    (root,) = {path[0].id for path in paths}
    assert collector.ancestry(root)[0].attributes["gen_ai.operation.name"] == "invoke_agent"
    assert len({span.trace for path in paths for span in path}) == 1
    assert b"Atlantis" not in collector.received


def test_a_worker_traces_a_benchmark(collector, models, settings, monkeypatch):
    question = {"id": "q", "question": "Is Atlantis warm?", "options": ["no", "yes"], "answer": "A"}
    monkeypatch.setenv("OTEL_SERVICE_NAME", "the-worker")
    worker = Worker(job_lease_seconds=3, **settings)
    monkeypatch.delenv("OTEL_SERVICE_NAME")
    with worker, Server(**settings) as server, server.client() as client:
        accepted = client.post("/v1/benchmarks", json={"ensemble": "jury", "questions": [question], "max_cost": 1})
        wait_until(lambda: client.get(accepted.headers["location"]).json()["status"] == "done", "the benchmark")
    path = collector.ancestry(models.requests_to("a")[0].headers["traceparent"].split("-")[2])
    assert [span.name for span in path] == ["job live_benchmark", "question", "seat", "chat a"]
    assert (path[0].service, path[0].attributes["jurybox.job.id"]) == ("the-worker", accepted.json()["id"])


def test_opentelemetry_is_imported_only_where_tracing_is_on(collector, settings):
    """FastAPI and the Redis client import parts of OpenTelemetry for themselves, so those are left out of account."""
    assert run_python(SERVED_ONCE, environment(**settings) | {"OTEL_SDK_DISABLED": "true"}) == "201 False\n"
    assert run_python(SERVED_ONCE, environment(**settings)) == "201 True\n"


def test_the_doctor_checks_the_variables(collector, monkeypatch):
    assert "Spans will be exported by otlp." in run_jurybox("doctor").stdout
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "udp")
    run = run_jurybox("doctor")
    assert (run.returncode, "must be grpc or http/protobuf" in run.stdout) == (1, True)
