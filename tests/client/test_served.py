"""The clients and the examples against a real server."""

import asyncio
import json
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import httpx
import pytest

import jurybox
from bench.harness.services import environment
from jurybox.client import types

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
ELECTION = {"rule": "plurality", "profile": {"ballots": [{"choice": "A"}]}}


class LosesTheFirstReply(httpx.HTTPTransport):
    has_lost_one = False

    def handle_request(self, request):
        response = super().handle_request(request)
        if self.has_lost_one:
            return response
        self.has_lost_one = True
        response.close()
        raise httpx.ReadError("The connection was reset.")


def test_a_retry_after_a_lost_reply_stores_one_election(server, pauses):
    with jurybox.Client(server.url, api_key="secret", transport=LosesTheFirstReply()) as client:
        election = client.create_election(**ELECTION, panel="lost-reply")
        assert client.list_elections(panel="lost-reply")["items"] == [election | {"outcome": None}]
    assert len(pauses) == 1


def test_a_key_of_your_own_makes_a_repeat_harmless(client):
    first, second = (client.create_election(**ELECTION, idempotency_key="révision 412") for _ in range(2))
    assert first == second


def test_a_refusal_says_where_and_why(client):
    with pytest.raises(jurybox.ApiError, match=r"^422: .*quorum") as caught:
        client.create_election(**ELECTION, quorom=2)
    assert caught.value.errors[0]["loc"] == ["quorom"]
    assert caught.value.request_id


def test_names_in_paths_and_queries_stay_text(client):
    voters = ["openai/gpt-4o", ".", "..", "../../x", "a//b/", "?wait=1#top", "%2F", "a b+c", "é\n", "{}"]
    poll = client.open_poll(rule="plurality", electorate=voters, item="a&rule=borda#+")
    for voter in voters:
        client.cast_ballot(poll["id"], voter, choice="A")
    assert [ballot["voter"] for ballot in client.get_election(poll["id"])["request"]["profile"]["ballots"]] == voters
    assert [election["id"] for election in client.list_elections(item="a&rule=borda#+")["items"]] == [poll["id"]]
    for name in ("..", "?limit=1", "#"):
        with pytest.raises(jurybox.ApiError, match=r"^404: There is no election"):
            client.get_election(name)


async def test_iterate_reads_every_page(server, client):
    an_hour_ago = datetime.now(UTC).astimezone(timezone(timedelta(hours=2))) - timedelta(hours=1)
    created = client.create_elections(elections=[ELECTION | {"panel": "paged"}] * 5)["items"]
    stored = [election | {"outcome": None} for election in reversed(created)]
    assert list(client.iterate(client.list_elections, panel="paged", since=an_hour_ago, limit=2)) == stored
    async with jurybox.AsyncClient(server.url, api_key="secret") as other:
        assert [each async for each in other.iterate(other.list_elections, panel="paged", limit=2)] == stored


async def test_waiters_do_not_hold_up_the_ballot_that_they_wait_for(server):
    async with jurybox.AsyncClient(server.url, api_key="secret") as client:
        poll = await client.open_poll(rule="plurality", seats=1)
        waiters = [client.get_poll(poll["id"], wait=100) for _ in range(105)]
        polls = await asyncio.gather(*waiters, client.cast_ballot(poll["id"], "only", choice="A"))
    assert {each["status"] for each in polls} == {"closed"}


def test_a_history_is_rows_or_a_files_bytes(client):
    row = {"id": "q1", "gold": "A", "candidates": ["A", "B"], "votes": {"one": "A", "two": "B"}}
    assert client.import_history("imported", iter([row])).items() >= {"imported": 1, "skipped": 0}.items()
    assert (
        client.import_history("imported", json.dumps(row).encode("utf-8-sig")).items()
        >= {"imported": 0, "skipped": 1}.items()
    )
    assert (
        client.import_history("imported", b"id,gold,one,two\nq2,A,A,B\n").items()
        >= {"imported": 1, "skipped": 0}.items()
    )


def test_an_ensembles_election_has_every_field_in_its_type(client):
    asked = client.ask_ensemble("capitals", question="The capital of Australia?", choices=["Sydney", "Canberra"])
    compared = client.compare_responses("judges", question="Why?", responses={"a": "So.", "b": "Thus."})
    assert (asked["winner"], compared["status"]) == ("B", "tie")
    assert asked.keys() <= types.EnsembleElection.__annotations__.keys()
    assert client.get_election(asked["id"]).keys() <= types.ElectionInFull.__annotations__.keys()


def run(server, *arguments, stdin=""):
    settings = environment(url=server.url, api_key="secret")
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=settings, cwd=ROOT, input=stdin, capture_output=True, text=True, timeout=300)
    assert not done.stderr
    return done


@pytest.mark.parametrize(
    ("diff", "status", "verdict"), [("+total += 1\n-print(x)", 0, "approve"), ("+print(eval(text))", 1, "reject")]
)
def test_the_merge_gate(server, diff, status, verdict):
    done = run(server, "examples/merge_gate.py", stdin=diff)
    assert done.returncode == status
    assert f"Verdict: {verdict}" in done.stdout


def test_the_merge_gate_does_not_merge_what_a_person_has_rejected(server, client):
    approved = run(server, "examples/merge_gate.py", stdin="+limit = 0")
    assert approved.returncode == 0
    client.record_outcome(re.search(r"\(election (.+)\)", approved.stdout)[1], truth="reject")
    rerun = run(server, "examples/merge_gate.py", stdin="+limit = 0")
    assert (rerun.returncode, "A person has answered reject" in rerun.stdout) == (1, True)


def test_self_consistency_finds_the_answers_and_stops_early(server):
    found = re.findall(r"\? (.+), after (\d+) of 40", run(server, "examples/self_consistency.py").stdout)
    assert [float(answer) for answer, _ in found] == [391, 0.375, 25]
    assert all(4 <= int(samples) < 40 for _, samples in found)


def test_the_learning_panel_beats_its_own_plurality(server):
    before, after = map(int, re.findall(r"(\d+)% right", run(server, "examples/learning_panel.py").stdout))
    assert after > before + 20
