import json

import pytest

from tests.features.panels.histories import label, report
from tests.support.audit import findings_of

TASK = {"rubric": "Is it right?", "labels": ["pass", "fail"], "aliases": {"pass": ["ok", "yes"], "fail": ["no"]}}
CSV = {"Content-Type": "text/csv"}


def request(*words, **fields):
    ballots = [{"voter": f"j{at}", "answer": word} for at, word in enumerate(words)]
    return {"rule": "plurality", "panel": "p", "profile": {"ballots": ballots}, **fields}


async def test_a_task_is_logged_once_and_reaches_every_replica_at_once(open_api, database_url):
    here, there = await open_api(database_url), await open_api(database_url)
    assert (await there.get("/v1/panels/p/task")).status_code == 404
    before = (await there.post("/v1/elections", json=request("ok", "pass"))).json()
    for _ in range(2):
        assert (await here.put("/v1/panels/p/task", json=TASK)).json() == TASK
    assert (await there.get("/v1/panels/p/task")).json() == TASK

    after = (await there.post("/v1/elections", json=request("ok", "pass"))).json()
    assert (before["status"], after["scores"], after["receipt"]["sequence"]) == ("tie", {"pass": 2, "fail": 0}, 3)
    assert (await there.get(f"/v1/elections/{after['id']}")).json()["profile_as_sent"] == request("ok", "pass")[
        "profile"
    ]
    recount = await there.post(f"/v1/elections/{before['id']}/recount", json={"rule": "plurality"})
    assert recount.json()["status"] == "tie"

    await here.put("/v1/panels/p/task", json={})
    assert ((await there.get("/v1/panels/p/task")).status_code, await findings_of(here)) == (404, [])


@pytest.mark.parametrize("padding", [0, 300_000])
async def test_a_batch_takes_the_task_of_each_of_its_panels(sqlite_api, padding):
    await sqlite_api.put("/v1/panels/p/task", json=TASK)
    body = {"elections": [request("yes", panel="other"), request("yes")]}
    content = json.dumps(body) + " " * padding
    reply = await sqlite_api.post("/v1/elections/batch", content=content, headers={"Content-Type": "application/json"})
    assert [each["winner"] for each in reply.json()["items"]] == ["yes", "pass"]


async def test_every_way_in_uses_the_tasks_words(api):
    await api.put("/v1/panels/p/task", json=TASK)
    assert (await api.post("/v1/panels/p/history", content="item,gold,j0\nq1,ok,YES\nq2,,no\n", headers=CSV)).is_success
    await label(api, (await api.post("/v1/elections", json=request("ok"))).json(), "Yes")
    poll = (await api.post("/v1/polls", json={"rule": "plurality", "panel": "p", "seats": 1, "item": "q3"})).json()
    assert (await api.put(f"/v1/polls/{poll['id']}/ballots/j0", json={"choice": "maybe"})).status_code == 422
    await api.put(f"/v1/polls/{poll['id']}/ballots/j0", json={"choice": "ok"})
    assert (await api.post("/v1/panels/p/outcomes", content="item,gold\nq2,NO\nq3,ok\n", headers=CSV)).is_success
    found = await report(api)
    assert (found["labelled"], found["judges"][0]["accuracy"], await findings_of(api)) == (4, 1, [])


async def test_a_word_that_the_task_lacks_refuses_a_file_with_the_ways_to_settle_it(sqlite_api):
    await sqlite_api.put("/v1/panels/p/task", json=TASK)
    rows = '{"id": "q1", "gold": "pass", "votes": {"a": "good", "b": "pass"}}'
    refusal = await sqlite_api.post("/v1/panels/p/history", content=rows, headers=CSV)
    assert (refusal.status_code, "aliases" in refusal.text, "missing=good" in refusal.text) == (422, True, True)
    assert (await sqlite_api.post("/v1/panels/p/history?missing=good", content=rows, headers=CSV)).is_success
