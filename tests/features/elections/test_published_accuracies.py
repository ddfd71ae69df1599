"""Real models' votes, posted to a server on PostgreSQL, counted as published, and found again after a crash."""

import json

import pytest

from bench.harness.services import run_jurybox

PUBLISHED = {"plurality": 0.7486, "opinion_pool": 0.8326, "borda": 0.737}


def request_of(row, rule):
    ballots = [
        {"voter": voter, "distribution" if isinstance(vote, dict) else "choice": vote}
        for voter, vote in row["votes"].items()
    ]
    return {"rule": rule, "profile": {"candidates": row["candidates"], "ballots": ballots}}


def test_recorded_votes_are_counted_as_published_and_survive_a_crash(start_server, postgres_url, shared_data):
    rows = [json.loads(line) for line in (shared_data / "votes/lsat_stated_11.jsonl").read_text().splitlines()]
    server, held = start_server(database_url=postgres_url), []
    with server.client() as client:
        for rule, accuracy in PUBLISHED.items():
            batch = {"elections": [request_of(row, rule) for row in rows]}
            items = client.post("/v1/elections/batch", json=batch).json()["items"]
            pairs = zip(rows, (item["winners"] for item in items), strict=True)
            credit = sum(1 / len(winners) for row, winners in pairs if row["gold"] in winners)
            assert credit / len(rows) == pytest.approx(accuracy, abs=5e-4)
            held += items
        server.process.kill()
        server.process.wait()
        server.launch().wait()
        listed = client.get("/v1/elections", params={"limit": 1000}).json()["items"]
        assert listed == [election | {"outcome": None} for election in reversed(held)]
    receipt = "{sequence}:{hash}".format(**held[-1]["receipt"])
    assert run_jurybox("audit", "verify", "--strict", "--receipt", receipt, database_url=postgres_url).returncode == 0
