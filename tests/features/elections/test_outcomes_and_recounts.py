import pytest

from jurybox.core.voting.reading import grouping
from tests.features.panels.histories import label, report, vote
from tests.support.compute import compute_in_threads

RANKED = {
    "ballots": [
        {"voter": "security", "ranking": ["B", "A"]},
        *[{"voter": name, "ranking": ["A", "B"]} for name in "xy"],
    ]
}


async def recount(api, election, rule, **headers):
    return await api.post(f"/v1/elections/{election['id']}/recount", json={"rule": rule}, headers=headers)


async def test_lists_filter_by_outcome_and_system(api):
    labelled, withdrawn = await vote(api, {"j": "A"}, "B", system="v1"), await vote(api, {"j": "A"}, "A")
    bare = await vote(api, {"j": "A"}, system="v2")
    await api.delete(f"/v1/elections/{withdrawn['id']}/outcome")

    async def listed(**filters):
        items = (await api.get("/v1/elections", params=filters)).json()["items"]
        return [(each["id"], each["outcome"] and each["outcome"]["truth"]) for each in items]

    assert await listed(has_outcome=True) == await listed(system="v1") == [(labelled["id"], "B")]
    assert await listed(has_outcome=False) == [(bare["id"], None), (withdrawn["id"], None)]
    assert (await api.delete(f"/v1/elections/{bare['id']}/outcome")).status_code == 404
    await label(api, withdrawn, "C")
    assert (withdrawn["id"], "C") in await listed(has_outcome=True)


async def test_a_recount_keeps_the_terms_and_drops_top_only_if_it_must(sqlite_api):
    terms = {"system": "v1", "group": "g", "criterion": "tone"}
    request = {"rule": "borda", "profile": RANKED, "top": 1, "veto": {"voters": ["security"], "against": "A"}}
    source = (await sqlite_api.post("/v1/elections", json=request | terms)).json()

    ordered, unordered = [(await recount(sqlite_api, source, rule)).json() for rule in ("copeland", "condorcet")]

    assert ordered["top"]["selected"] == ["B"]
    assert "top" not in unordered
    for each in (ordered, unordered):
        assert each == each | terms | {"reason": "vetoed"}


async def test_a_recount_cannot_split_the_group_of_answers_that_a_veto_guards(sqlite_api):
    ballots = [{"voter": "security", "answer": "reject"}, {"answer": "lgtm"}, {"answer": "lgtm"}]
    veto, same = {"voters": ["security"], "against": "approve"}, {"same": [["approve", "lgtm"]]}
    request = {"rule": "plurality", "profile": {"ballots": ballots}, "veto": veto, "options": same}
    source = (await sqlite_api.post("/v1/elections", json=request)).json()

    assert (await recount(sqlite_api, source, "majority")).json()["reason"] == "vetoed"
    regrouped = {"rule": "majority", "options": {"matching": "exact"}}
    refusal = (await sqlite_api.post(f"/v1/elections/{source['id']}/recount", json=regrouped)).json()
    assert refusal["errors"][0]["loc"] == ["options", "matching"]


async def test_a_key_that_may_not_read_recounts_only_its_own_elections(open_api):
    api = await open_api(api_keys="agent:one:vote,rival:two:vote,auditor:three:vote+read")
    agent, rival, auditor = ({"Authorization": f"Bearer {secret}"} for secret in ("one", "two", "three"))
    own = (await api.post("/v1/elections", json={"rule": "borda", "profile": RANKED}, headers=agent)).json()
    poll = (await api.post("/v1/polls", json={"rule": "plurality", "seats": 1}, headers=agent)).json()
    await api.put(f"/v1/polls/{poll['id']}/ballots/r", json={"choice": "secret"}, headers=rival)

    again = await recount(api, own, "plurality", **agent)
    assert (await recount(api, again.json(), "borda", **agent)).status_code == 201
    assert (await recount(api, own, "plurality", **auditor)).status_code == 201
    assert (await recount(api, own, "plurality", **rival)).status_code == 403
    assert (await recount(api, poll, "plurality", **rival)).status_code == 403

    totals = await recount(api, poll, "plurality", **agent)
    assert totals.status_code == 201
    for source in (poll, totals.json()):
        one_ballot = {"rule": "dictator", "options": {"voter": "r"}}
        refusal = await api.post(f"/v1/elections/{source['id']}/recount", json=one_ballot, headers=agent)
        assert (refusal.status_code, "secret" in refusal.text) == (403, False)


@pytest.mark.parametrize("fields", [{}, {"electorate": ["right", "wrong"]}])
async def test_the_record_keeps_the_groups_of_answers_that_were_stored(sqlite_api, monkeypatch, fields):
    compute_in_threads(monkeypatch)
    ballots = [{"voter": "right", "answer": "12"}, {"voter": "wrong", "answer": "12.0"}]
    request = {"rule": "plurality", "panel": "p", "profile": {"ballots": ballots}, **fields}
    with monkeypatch.context() as older_release:
        older_release.setattr(grouping, "answer_key", str)
        held = (await sqlite_api.post("/v1/elections", json=request)).json()
        await sqlite_api.put(f"/v1/elections/{held['id']}/outcome", json={"truth": "12"})

    judges = (await report(sqlite_api))["judges"]
    assert {judge["voter"]: judge["accuracy"] for judge in judges} == {"right": 1, "wrong": 0}


@pytest.mark.slow
async def test_a_batch_has_one_budget_of_work(open_api):
    api = await open_api(max_work=20_000)
    names = list("ABCDEFGH")
    hard = {"rule": "kemeny", "profile": {"ballots": [{"ranking": names[turn:] + names[:turn]} for turn in range(8)]}}

    assert (await api.post("/v1/elections/batch", json={"elections": [hard]})).status_code == 201
    refusal = await api.post("/v1/elections/batch", json={"elections": [hard] * 100})
    assert (refusal.status_code, "JURYBOX_MAX_WORK" in refusal.json()["detail"]) == (422, True)
