from jurybox.features.analysis import examples
from tests.support.elections import hold, listed


async def test_every_example_succeeds_and_stores_nothing(sqlite_api):
    bodies = {"analysis": examples.ANALYSES, "advice": examples.DECISIONS, "jury-size": examples.JURIES}
    for path, titled in bodies.items():
        for body in titled.values():
            reply = await sqlite_api.post(f"/v1/{path}", json=body)
            assert reply.status_code == 200, reply.text
        refusal = await sqlite_api.post(f"/v1/{path}", json=body | {"colour": "red"})
        assert [error["loc"][-1] for error in refusal.json()["errors"]] == ["colour"]
    assert await listed(sqlite_api) == []


async def test_a_stored_election_is_analysed_with_its_seats_and_options(sqlite_api):
    async def analysis_of(election, **query):
        return await sqlite_api.get(f"/v1/elections/{election['id']}/analysis", params=query)

    profile = examples.ANALYSES["Three rules, three winners"]["profile"]
    posted = await sqlite_api.post("/v1/analysis", json={"profile": profile})
    assert (await analysis_of(await hold(sqlite_api, profile=profile))).json() == posted.json()

    gate = await hold(
        sqlite_api,
        rule="threshold",
        options={"min_weight": 3},
        electorate={"lead": 3, "junior": 1, "silent": 2},
        profile={"ballots": [{"voter": "junior", "choice": "merge"}, {"voter": "lead", "choice": "wait"}]},
    )
    analysis = (await analysis_of(gate, rule="threshold")).json()
    assert (analysis["winner"], analysis["pivotal_voters"]) == ("wait", [1])
    assert analysis["winners_by_rule"]["majority"] == []
    assert (await analysis_of(gate, rule="dictator")).status_code == 422
    assert (await analysis_of({"id": "nothing"})).status_code == 404
