"""schemathesis against a real server: no request gets a 500, and no reply breaks the schema."""

import json
import subprocess
import sys
from collections import Counter

import pytest
from prometheus_client.parser import text_string_to_metric_families

from bench.harness.model_server import ModelServer, write_ensembles
from bench.harness.services import Server, run_jurybox
from tests.features.panels.histories import NDJSON, lines, simulated

pytestmark = pytest.mark.slow

DEPTH = ["--phases=examples,coverage,fuzzing", "--max-examples=100"]
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
SCHEMATHESIS = """
import schemathesis.cli
schemathesis.serializer.alias("application/x-ndjson", "text/plain")

@schemathesis.hook
def before_call(context, case, kwargs):
    is_chat = case.path in ("/v1/chat/completions", "/v1/responses", "/v1/messages")
    if is_chat and isinstance(case.body, dict) and isinstance(case.body.get("model"), str):
        case.body["model"] = "judges"

schemathesis.cli.schemathesis()
"""


def create_from_example(client, collection):
    content = client.get("/openapi.json").json()["paths"][collection]["post"]["requestBody"]["content"]
    example = next(iter(content["application/json"]["examples"].values()))["value"]
    id = client.post(collection, json=example).raise_for_status().json()["id"]
    if collection == "/v1/elections":  # A benchmark needs an outcome.
        client.put(f"{collection}/{id}/outcome", json={"truth": "reject"}).raise_for_status()
    return id


def configuration(client):
    """Real ids and names, since made-up ones would never get past the 404."""
    for panel in ("learned", "doomed"):
        client.post(f"/v1/panels/{panel}/history", content=lines(simulated(40)), headers=NDJSON).raise_for_status()
    client.post("/v1/panels/learned/calibrations", json={}).raise_for_status()
    client.put("/v1/panels/merge-gate/task", json={"labels": ["approve", "reject"]}).raise_for_status()
    sample = client.post("/v1/panels/learned/samples", json={"size": 5, "purpose": "measure"}).raise_for_status().json()
    by_path = {
        f"^{collection}/": {"path.id": create_from_example(client, collection)}
        for collection in ("/v1/elections", "/v1/polls", "/v1/reviews", "/v1/benchmarks")
    }
    by_path["^/v1/samples/"] = {"path.id": sample["id"]}
    by_path["/judges/"] = {"path.voter": next(iter(simulated(1)[0]["votes"]))}
    everywhere = {"path.name": "judges", "path.panel": "learned", "path.version": 1, "query.wait": 0}
    sections = [f"[parameters]\n{as_toml(everywhere)}"]
    selected = [({"include-name": "DELETE /v1/panels/{panel}"}, {"path.panel": "doomed"})]
    for selector, parameters in selected + [({"include-path-regex": path}, each) for path, each in by_path.items()]:
        sections.append(f"[[operations]]\n{as_toml(selector)}\n[operations.parameters]\n{as_toml(parameters)}")
    return "\n".join(sections)


def as_toml(table):
    return "\n".join(f"{json.dumps(name)} = {json.dumps(value)}" for name, value in table.items())


def successes(client):
    """How many requests each operation has served."""
    counts = Counter()
    for family in text_string_to_metric_families(client.get("/metrics").text):
        for name, labels, value, *_ in family.samples:
            if name == "jurybox_http_requests_total" and labels["status"].startswith("2"):
                counts[labels["method"], labels["route"]] += value
    return counts


def test_no_request_breaks_the_server_or_its_schema(postgres_url, tmp_path):
    with ModelServer() as models:
        members = [
            models.member(name, {"choice": "A", "winner": "A", "answer": "7", "grade": 3, "reason": "Fine."})
            for name in "ab"
        ]
        ensembles = write_ensembles(tmp_path, judges=members)
        with Server(database_url=postgres_url, ensembles=ensembles) as server, server.client() as client:
            (tmp_path / "schemathesis.toml").write_text(configuration(client))
            command = [sys.executable, "-c", SCHEMATHESIS, "run", f"{server.url}/openapi.json", "--checks", CHECKS]
            command += [
                *DEPTH,
                "--seed=0",
                "--suppress-health-check=all",
            ]
            command += ["--request-timeout=120", "--no-shrink"]
            before = successes(client)
            run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            served = successes(client) - before
            paths = client.get("/openapi.json").json()["paths"]
    print(run.stdout, run.stderr)
    assert run.returncode == 0
    operations = {(method.upper(), path) for path, methods in paths.items() for method in methods}
    assert operations - served.keys() == set(), "These only ever refused, so little of them was tested."
    assert run_jurybox("audit", "verify", "--strict", database_url=postgres_url).returncode == 0
