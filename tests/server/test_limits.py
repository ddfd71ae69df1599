"""Each default limit, at its value and just past it, on a real server whose memory is capped."""

import json
import sys

import pytest

from bench.harness.services import Server
from jurybox.features.reviews.settings import ReviewSettings
from jurybox.infra.settings import MIB, Settings
from tests.support.elections import election
from tests.support.reviews import claim, request

pytestmark = pytest.mark.slow

MEMORY_CAP = 2048 * MIB
CAPPED = f"""
import os, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_CAP}, {MEMORY_CAP}))
os.execv(sys.executable, [sys.executable, "-m", "jurybox", *sys.argv[1:]])
"""


def with_ballots(ballots, candidates=None):
    names = candidates and [str(number) for number in range(candidates)]
    return {"rule": "plurality", "profile": {"candidates": names, "ballots": ballots}}


def nested(levels):
    return {"inner": nested(levels - 1)} if levels > 1 else {}


def padded(text, size):
    return text + " " * (size - len(text))


# Each setting, the path that enforces it, and a body of any given size by that measure.
LIMITS = {
    "max_body_bytes": ("", lambda n: padded(json.dumps(election()), n)),
    "max_json_depth": ("", lambda n: election(metadata=nested(n - 1))),
    "max_ballots": ("", lambda n: with_ballots([{"choice": "A"}] * n)),
    "max_candidates": ("", lambda n: with_ballots([{"choice": "0"}], n)),
    "max_cells": ("", lambda n: with_ballots([{"choice": "0"}] * -(-n // 1000), 1000)),
    "max_batch": ("/batch", lambda n: {"elections": [election()] * n}),
    "max_name_length": ("", lambda n: election("é" * n)),
    "max_text_length": ("", lambda n: with_ballots([{"answer": "x" * n, "reason": "y" * n}])),
    "max_metadata_bytes": ("", lambda n: election(metadata={"k": "v" * (n - len('{"k":""}'))})),
}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    command = (sys.executable, "-c", CAPPED) if sys.platform == "linux" else None
    with Server(command=command, data_dir=tmp_path_factory.mktemp("limits")) as server, server.client() as client:
        yield client


def post(client, path, body, media_type="application/json"):
    content = body if isinstance(body, str) else json.dumps(body)
    return client.post(path, content=content, headers={"Content-Type": media_type})


@pytest.mark.parametrize("setting", LIMITS)
def test_a_limit_admits_its_value_and_names_itself_past_it(client, setting):
    (suffix, body_of), limit = LIMITS[setting], getattr(Settings(), setting)
    assert post(client, f"/v1/elections{suffix}", body_of(limit)).status_code == 201
    refused = post(client, f"/v1/elections{suffix}", body_of(limit + 1))
    assert refused.status_code == (413 if setting == "max_body_bytes" else 422)
    assert f"{limit:,}" in refused.json()["detail"]


@pytest.mark.parametrize(
    ("setting", "request_of"),
    [
        ("max_claims", lambda n: request(*(claim(f"C{number}") for number in range(n)))),
        ("max_claims", lambda n: request(findings=[{"id": number, "severity": "NOTE"} for number in range(n)])),
        ("max_sources", lambda n: request(claim(sources=[{"id": f"S{number}"} for number in range(n)]))),
    ],
    ids=["claims", "findings", "sources"],
)
def test_a_report_may_reach_its_limits_but_not_pass_them(client, setting, request_of):
    limit = getattr(ReviewSettings(), setting)
    assert post(client, "/v1/reviews", request_of(limit)).status_code == 201
    refused = post(client, "/v1/reviews", request_of(limit + 1))
    assert refused.status_code == 422
    assert f"the limit is {limit:,}" in refused.json()["detail"]


def test_a_history_may_be_larger_than_any_other_body(client):
    limit, row = Settings().max_history_bytes, json.dumps({"votes": {"judge": "A"}})
    statuses = [
        post(client, "/v1/panels/large/history", padded(row, size), "application/x-ndjson").status_code
        for size in (limit, limit + 1)
    ]
    assert statuses == [201, 413]


@pytest.mark.parametrize(
    "body",
    [
        lambda: "[" * (32 * MIB),
        lambda: "[" + "{}," * (10 * MIB) + "{}]",
        lambda: '"' + '\\"' * (15 * MIB),
        lambda: "9" * (32 * MIB),
    ],
    ids=["open brackets", "empty objects", "escaped quotes", "one number"],
)
def test_a_body_built_to_be_costly_is_refused(client, body):
    assert post(client, "/v1/elections", body()).status_code == 422
    assert post(client, "/v1/elections", election()).status_code == 201
