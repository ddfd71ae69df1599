"""schemathesis against a real server: no request gets a 500, and no reply breaks the schema."""

import subprocess
import sys

import pytest

from tests.support.model_server import ModelServer, write_ensembles
from tests.support.services import Server, run_jurybox

pytestmark = pytest.mark.slow

DEPTH = ["--phases=examples,coverage,fuzzing", "--max-examples=100"]
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
SCHEMATHESIS = """
import schemathesis.cli
schemathesis.serializer.alias("application/x-ndjson", "text/plain")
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
    """Real ids, since made-up ones would never get past the 404."""
    lines = ['[parameters]\n"path.name" = "judges"\n"path.panel" = "merge-gate"\n"query.wait" = 0']
    for collection in ("/v1/elections", "/v1/polls", "/v1/reviews", "/v1/benchmarks"):
        id = create_from_example(client, collection)
        lines.append(f'[[operations]]\ninclude-path-regex = "^{collection}/"\nparameters = {{ "path.id" = "{id}" }}')
    return "\n".join(lines)


def test_no_request_breaks_the_server_or_its_schema(postgres_url, tmp_path):
    with ModelServer() as models:
        members = [
            models.member(name, {"choice": "A", "winner": "A", "answer": "7", "reason": "Fine."}) for name in "ab"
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
            run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    print(run.stdout, run.stderr)
    assert run.returncode == 0
    assert run_jurybox("audit", "verify", "--strict", database_url=postgres_url).returncode == 0
