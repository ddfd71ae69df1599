import asyncio
import json
from datetime import timedelta

import pytest
from sqlalchemy import Connection

from jurybox.infra import clock
from jurybox.infra.compute import INLINE_BYTES
from jurybox.infra.storage import idempotency
from tests.support.audit import findings_of
from tests.support.elections import election, listed


def post(api, key, body=None, path="/v1/elections", **headers):
    return api.post(path, json=body or election(), headers={"Idempotency-Key": key, **headers})


async def test_concurrent_repeats_on_two_replicas_get_the_first_reply(database_url, open_api):
    replicas = [await open_api(database_url), await open_api(database_url)]
    body = election(*"ABCDEF", tie_break="random")
    replies = await asyncio.gather(*(post(replica, "k", body) for replica in replicas * 8))
    assert len({(reply.status_code, reply.content, reply.headers["location"]) for reply in replies}) == 1
    assert len(await listed(replicas[0])) == 1


async def test_a_reused_key_fails_alone_among_those_committed_with_it(api):
    await post(api, "0", election("Z"))
    replies = await asyncio.gather(*(post(api, str(n)) for n in range(32)))
    assert [reply.status_code for reply in replies] == [422] + [201] * 31
    assert "different body" in replies[0].json()["detail"]
    assert await findings_of(api) == []


def post_text(api, text):
    return api.post("/v1/elections", content=text, headers={"Idempotency-Key": "k", "Content-Type": "application/json"})


@pytest.mark.parametrize(
    "indent",
    [2, pytest.param(INLINE_BYTES // 10, marks=pytest.mark.slow)],
    ids=["small", "too large for the event loop"],
)
async def test_a_retry_that_was_serialised_afresh_is_a_repeat(sqlite_api, indent):
    body = election("é", metadata={"b": 0.5, "a": 1})
    first = await post_text(sqlite_api, json.dumps(body, ensure_ascii=False).replace("0.5", "0.50"))
    again = await post_text(sqlite_api, json.dumps(body, sort_keys=True, indent=indent))
    assert (again.status_code, again.content) == (201, first.content)


@pytest.mark.parametrize("other", ['[0.30000000000000000001,"A"]', '["A",0.3]', '["0.3","A"]', '[0.3,"a"]'])
async def test_any_change_of_a_value_makes_another_body(sqlite_api, other):
    template = json.dumps(election(metadata={"x": "VALUE"}))
    await post_text(sqlite_api, template.replace('"VALUE"', '[0.3,"A"]'))
    assert "different body" in (await post_text(sqlite_api, template.replace('"VALUE"', other))).json()["detail"]


@pytest.mark.parametrize(
    "text", [b"{", b"\xff", b"[" * 100_000, b"1e999", b"1e-" + b"9" * 30, b'"\\ud800"', b"9" * 5000], ids=range(7)
)
async def test_a_key_does_not_hide_what_is_wrong_with_the_json(sqlite_api, text):
    with_key = await post_text(sqlite_api, text)
    without = await sqlite_api.post("/v1/elections", content=text, headers={"Content-Type": "application/json"})
    assert (with_key.status_code, with_key.content) == (422, without.content)


async def test_a_repeat_gets_the_first_reply_though_it_would_now_be_refused(open_api):
    first = await post(await open_api(), "k")
    assert (await post(await open_api(max_ballots=1), "k")).content == first.content


async def test_a_heavy_count_is_not_done_again_for_a_repeat(sqlite_api, monkeypatch):
    heavy = election(*"ABCDEF", rule="kemeny")
    first = await post(sqlite_api, "k", heavy)
    monkeypatch.setattr(sqlite_api.runtime.compute._counts, "run", None)
    assert (await post(sqlite_api, "k", heavy)).content == first.content


async def test_a_repeated_batch_is_stored_once(api):
    batch = {"elections": [election("A"), election("B")]}
    first, again = [await post(api, "k", batch, "/v1/elections/batch") for _ in range(2)]
    assert first.content == again.content
    assert len(await listed(api)) == 2


async def test_a_key_is_scoped_to_its_api_key_and_its_route(open_api):
    api = await open_api(api_keys="one,two")
    first = await post(api, "k", Authorization="Bearer one")
    second = await post(api, "k", Authorization="Bearer two")
    recount = await post(
        api, "k", {"rule": "borda"}, f"{first.headers['location']}/recount", Authorization="Bearer one"
    )
    assert len({reply.json()["id"] for reply in (first, second, recount)}) == 3


async def test_a_refused_request_does_not_use_up_its_key(sqlite_api):
    assert (await post(sqlite_api, "k", election(rule="nonsense"))).status_code == 422
    assert (await post(sqlite_api, "k")).status_code == 201


async def test_a_commit_whose_acknowledgement_is_lost_is_not_repeated(api, monkeypatch):
    commit = Connection.commit

    def commit_then_lose_the_connection(connection):
        commit(connection)
        raise ConnectionResetError

    with monkeypatch.context() as patch:
        patch.setattr(Connection, "commit", commit_then_lose_the_connection)
        lost = await post(api, "k")
    assert lost.status_code == 503
    assert "same Idempotency-Key" in lost.json()["detail"]
    assert [(await post(api, "k")).json()["id"]] == await listed(api)


async def test_only_keys_from_before_the_cutoff_are_forgotten(api):
    first = await post(api, "k")
    await api.runtime.database.write(idempotency.forget_some, clock.now() - timedelta(hours=1))
    assert (await post(api, "k")).content == first.content
    await api.runtime.database.write(idempotency.forget_some, clock.now())
    assert (await post(api, "k")).json()["id"] != first.json()["id"]
