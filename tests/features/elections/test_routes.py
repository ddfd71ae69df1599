import json
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal

import pytest

from jurybox.features.elections.examples import MERGE_GATE, RANKED_DRAFTS
from jurybox.infra import clock
from jurybox.infra.compute import INLINE_BYTES
from jurybox.infra.storage import chain
from tests.support.audit import findings_of
from tests.support.elections import election, hold, listed

JSON = {"Content-Type": "application/json"}


async def test_an_election_reads_back_as_it_was_answered(api):
    reply = await api.post("/v1/elections", json=MERGE_GATE)
    created = reply.json()
    assert reply.status_code == 201
    assert (created["status"], created["reason"], created["winner"]) == ("no_winner", "no_majority", None)
    assert (created["panel"], created["topic"], created["metadata"]) == ("merge-gate", None, {"pull_request": 412})
    assert created["created_at"].endswith("Z")
    assert created["receipt"]["sequence"] == 1

    read = (await api.get(reply.headers["location"])).json()
    assert read == created | {"request": MERGE_GATE, "outcome": None, "actor": "anonymous", "engine": read["engine"]}


async def test_what_a_database_would_rewrite_or_refuse_is_kept(api):
    body = (
        r'{"rule":"plurality","item":"a\u0000","topic":"\u0000","metadata":{"z":0.30000000000000000001,"a":1},'
        r'"profile":{"ballots":[{"voter":"\u0000","choice":"A\u0000","reason":"x\u0000y"}]}}'
    )
    created = await api.post("/v1/elections", content=body, headers=JSON)
    read = json.loads((await api.get(created.headers["location"])).text, parse_float=Decimal)
    assert read["request"] == json.loads(body, parse_float=Decimal)
    assert list(read["metadata"]) == ["z", "a"]
    assert await listed(api, item="a\0") == [read["id"]]
    assert await findings_of(api) == []


async def test_weights_are_counted_to_their_last_written_digit(sqlite_api):
    ballots = '[{"choice":"A","weight":0.3},{"choice":"B","weight":0.30000000000000000001}]'
    body = f'{{"rule":"plurality","profile":{{"ballots":{ballots}}}}}'
    assert (await sqlite_api.post("/v1/elections", content=body, headers=JSON)).json()["winner"] == "B"
    assert await findings_of(sqlite_api) == []


@pytest.mark.parametrize(
    ("ballot", "field"),
    [
        ('{"choice":"A","weight":NaN}', "weight"),
        ('{"choice":"A","weight":1e999}', "weight"),
        ('{"choice":"A","weight":-1}', "weight"),
        ('{"choice":"A","reason":"\\ud800"}', "reason"),
        ('{"scores":{"A":1,"A":2}}', "scores"),
        ('{"choise":"A"}', "choise"),
    ],
)
async def test_a_bad_ballot_is_named_and_nothing_is_stored(sqlite_api, ballot, field):
    body = f'{{"rule":"plurality","profile":{{"ballots":[{{"choice":"A"}},{ballot}]}}}}'
    reply = await sqlite_api.post("/v1/elections", content=body, headers=JSON)
    assert (reply.status_code, reply.headers["content-type"]) == (422, "application/problem+json")
    assert reply.json()["errors"][0]["loc"] == ["profile", "ballots", 1, field]
    assert await listed(sqlite_api) == []


async def test_a_drawn_seed_is_returned_and_repeats_the_draw(sqlite_api):
    first = await hold(sqlite_api, *"ABCDEFGH", tie_break="random")
    again = await hold(sqlite_api, *"ABCDEFGH", tie_break="random", seed=first["seed"])
    assert again["winner"] == first["winner"] is not None
    assert await findings_of(sqlite_api) == []


async def test_a_body_too_large_for_the_event_loop_gets_the_same_answers(sqlite_api):
    ballots = [{"choice": "AB"[n % 3 == 0], "reason": "x" * 1000} for n in range(INLINE_BYTES // 1000 + 1)]
    request = {"rule": "majority", "profile": {"ballots": ballots}}
    created = await sqlite_api.post("/v1/elections", json=request)
    assert created.json()["winner"] == "A"
    labelled = await sqlite_api.put(f"{created.headers['location']}/outcome", json={"truth": " b"})
    assert labelled.json()["truth"] == "B"

    ballots[7]["weight"] = 0
    refused = await sqlite_api.post("/v1/elections", json=request)
    assert refused.json()["errors"][0]["loc"] == ["profile", "ballots", 7, "weight"]


async def test_a_batch_is_stored_in_order(api):
    reply = await api.post("/v1/elections/batch", json={"elections": [election(name) for name in "CAB"]})
    assert reply.status_code == 201
    assert [item["winner"] for item in reply.json()["items"]] == ["C", "A", "B"]
    assert await listed(api) == [item["id"] for item in reversed(reply.json()["items"])]


async def test_one_bad_election_refuses_its_whole_batch(sqlite_api):
    reply = await sqlite_api.post("/v1/elections/batch", json={"elections": [election(), election(rule="bordaa")]})
    assert reply.json()["errors"][0]["loc"] == ["elections", 1, "rule"]
    assert "Did you mean 'borda'?" in reply.json()["detail"]
    assert await listed(sqlite_api) == []


async def test_short_requests_with_long_results_cannot_swell_a_batch(open_api):
    api = await open_api(max_body_bytes=4000)
    wide = {"rule": "copeland", "profile": {"candidates": list(map(str, range(40))), "ballots": [{"choice": "0"}]}}
    refused = await api.post("/v1/elections/batch", json={"elections": [wide] * 5})
    assert (refused.status_code, "limit of 16,000 bytes" in refused.json()["detail"]) == (422, True)
    assert await listed(api) == []


async def test_a_route_that_parses_on_the_event_loop_refuses_a_costly_body_unread(sqlite_api):
    url = f"/v1/elections/{(await hold(sqlite_api))['id']}/outcome"
    refused = await sqlite_api.put(url, content="[" + "{}," * 200_000 + "never reached", headers=JSON)
    assert (refused.status_code, "over 250,000" in refused.json()["detail"]) == (422, True)


@pytest.mark.parametrize("body", [[], {}, {"elections": []}, {"elections": {}}, {"elections": [election()], "x": 1}])
async def test_what_is_not_a_batch_is_refused(sqlite_api, body):
    assert (await sqlite_api.post("/v1/elections/batch", json=body)).status_code == 422


async def test_lists_are_filtered(api):
    first = await hold(api, "A", "B", panel="p", item="q1")
    second = await hold(api, "A", rule="borda", panel="q", item="q1")
    ids = [second["id"], first["id"]]
    assert await listed(api, item="q1") == ids
    assert await listed(api, panel="p") == await listed(api, status="tie") == ids[1:]
    assert await listed(api, rule="borda") == await listed(api, since=second["created_at"]) == ids[:1]
    assert await listed(api, until=second["created_at"]) == ids[1:]
    an_hour_ahead = datetime.fromisoformat(second["created_at"]).astimezone(timezone(timedelta(hours=1)))
    assert await listed(api, since=an_hour_ahead.isoformat().replace("+", " ")) == ids[:1]
    assert await listed(api, panel="p", rule="borda") == []


@pytest.mark.parametrize(("page_bytes", "sizes"), [(chain.PAGE_BYTES, [2, 2, 1]), (1, [1] * 5)])
async def test_pages_neither_skip_nor_repeat_while_elections_arrive(api, monkeypatch, page_bytes, sizes):
    monkeypatch.setattr(chain, "PAGE_BYTES", page_bytes)
    held = [(await hold(api))["id"] for _ in range(5)]
    pages, cursor = [], {}
    while cursor is not None:
        page = (await api.get("/v1/elections", params={"limit": 2, **cursor})).json()
        pages.append([item["id"] for item in page["items"]])
        cursor = page["next_cursor"] and {"cursor": page["next_cursor"]}
        await hold(api)
    assert [id for page in pages for id in page] == held[::-1]
    assert [len(page) for page in pages] == sizes


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("pannel=x", "Did you mean 'panel'?"),
        ("rule=borda&rule=stv", "only once"),
        ("cursor=abc", "cursor"),
        ("limit=0", "limit"),
        ("panel=%00", "panel"),
        ("since=yesterday", "since"),
        ("since=0001-01-01T00:00:00%2B14:00", "A time with its offset"),
        ("since=2026", "query.since: A time with its offset"),
        ("until=20260131", "query.until: A time with its offset"),
    ],
)
async def test_a_bad_filter_is_refused_rather_than_ignored(sqlite_api, query, cause):
    reply = await sqlite_api.get(f"/v1/elections?{query}")
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]


@pytest.mark.parametrize("id", ["0193b1c2-0000-7000-8000-000000000000", "nonsense", "%00"])
async def test_an_unknown_id_is_not_found(api, id):
    assert (await api.get(f"/v1/elections/{id}")).status_code == 404
    assert (await api.put(f"/v1/elections/{id}/outcome", json={"truth": "A"})).status_code == 404


async def test_a_corrected_outcome_is_appended_and_the_latest_counts(api):
    url = (await api.post("/v1/elections", json=MERGE_GATE)).headers["location"]
    await api.put(f"{url}/outcome", json={"truth": "approve"})
    corrected = (await api.put(f"{url}/outcome", json={"truth": "REJECT"})).json()
    assert (corrected["truth"], corrected["receipt"]["sequence"]) == ("reject", 3)
    assert (await api.get(url)).json()["outcome"] == corrected


@pytest.mark.parametrize("body", [{"truth": "merge"}, {"truth": None}, {"truth": ["reject"]}, {"truth": " "}, {}])
async def test_an_outcome_must_be_a_declared_candidate(sqlite_api, body):
    url = (await sqlite_api.post("/v1/elections", json=MERGE_GATE)).headers["location"]
    assert (await sqlite_api.put(f"{url}/outcome", json=body)).json()["errors"][0]["loc"] == ["truth"]


async def test_a_recount_is_a_new_election_that_names_its_source(api):
    source = (await api.post("/v1/elections", json=RANKED_DRAFTS | {"panel": "drafts"})).json()
    reply = await api.post(f"/v1/elections/{source['id']}/recount", json={"rule": "plurality"})
    recount = reply.json()
    assert reply.status_code == 201
    assert (recount["recount_of"], recount["panel"]) == (source["id"], "drafts")
    assert recount["scores"] == {"short": 2, "formal": 1, "playful": 1}
    assert await listed(api) == [recount["id"], source["id"]]
    assert await findings_of(api) == []


async def test_lowering_a_limit_leaves_stored_elections_usable(open_api):
    held = await hold(await open_api(), *"ABCD")
    stricter = await open_api(max_ballots=2)
    assert (await stricter.put(f"/v1/elections/{held['id']}/outcome", json={"truth": "A"})).status_code == 200
    assert await findings_of(stricter) == []


async def test_every_listed_rule_is_described(sqlite_api):
    rules = (await sqlite_api.get("/v1/rules")).json()["items"]
    assert {"plurality", "borda", "stv"} <= {rule["name"] for rule in rules}
    assert all(rule["weakness"] for rule in rules)


async def test_a_list_by_time_misses_nothing_where_a_replicas_clock_was_behind(api, monkeypatch):
    held = []
    for hour in (3, 1, 3, 2, 5):
        monkeypatch.setattr(clock, "now", lambda hour=hour: datetime(2026, 1, 1, hour, tzinfo=UTC))
        held.append((await hold(api))["id"])
    found, query = [], {"until": "2026-01-01T04:00:00Z", "limit": 1}
    while query.get("cursor", True):
        page = (await api.get("/v1/elections", params=query)).json()
        found += [item["id"] for item in page["items"]]
        query["cursor"] = page["next_cursor"]
    assert found == [held[place] for place in (2, 0, 3, 1)]
