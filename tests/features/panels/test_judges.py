import pytest

from jurybox.features.panels.calibrations import store
from jurybox.features.panels.computations import fit_panel
from jurybox.infra.errors import Conflict
from jurybox.infra.storage.idempotency import Caller
from tests.features.panels.histories import calibrate, imported, report, vote
from tests.support.audit import findings_of

JUDGES = ("org/a", "b", "c")


def history(count, year=2020):
    rows = [{"id": f"{year}-{number}", "gold": "AB"[number % 2], "candidates": list("ABCD")} for number in range(count)]
    when = {"occurred_at": f"{year}-01-01T00:00:00Z"}
    return [row | when | {"votes": dict.fromkeys(JUDGES, row["gold"])} for row in rows]


async def change(api, voter, **said):
    return await api.put(f"/v1/panels/p/judges/{voter}", json=said)


async def ballots(api):
    return {judge["voter"]: judge["ballots"] for judge in (await report(api))["judges"]}


async def decide(api, voters=JUDGES):
    return await vote(api, dict.fromkeys(voters, "A"), rule="jury", options={"max_error": 0.3}, item="new")


async def test_a_report_follows_what_is_said_of_its_judges(api):
    await imported(api, history(3) + history(2, 2022))
    await vote(api, {"z": "A"})
    await vote(api, {"z": "A", "org/a": "B"})

    await change(api, "z", same_as="org/a")
    await change(api, "b", since="2021-01-01T00:00:00Z")
    await change(api, "c", retired=True)
    assert await ballots(api) == {"z": 7, "b": 2}

    for voter in "zbc":
        await change(api, voter)
    assert await ballots(api) == {"org/a": 6, "b": 5, "c": 5, "z": 2}
    assert await findings_of(api) == []


async def test_a_name_that_cannot_be_meant_is_refused(sqlite_api):
    await imported(sqlite_api, history(1))
    assert (await change(sqlite_api, "new", same_as="org/a")).status_code == 200
    assert (await change(sqlite_api, "typo", retired=True)).status_code == 404
    assert (await change(sqlite_api, "b", since="0001-01-01T00:00:00+14:00")).status_code == 422
    for voter, earlier in [("b", "typo"), ("b", "b"), ("org/a", "new"), ("b", "org/a")]:
        assert (await change(sqlite_api, voter, same_as=earlier)).status_code == 422


@pytest.mark.parametrize("said", [{"retired": True}, {"since": "2021-01-01T00:00:00Z"}])
@pytest.mark.slow
async def test_nothing_is_certified_for_a_changed_judge_until_the_next_fit(sqlite_api, said):
    api = sqlite_api
    await imported(api, history(20) + history(100, 2022))
    await calibrate(api)
    assert (await decide(api))["status"] == "decided"

    await change(api, "org/a", **said)
    assert (await decide(api))["reason"] == "not_certified"
    await calibrate(api)
    assert (await decide(api))["status"] == "decided"
    assert await findings_of(api) == []


@pytest.mark.slow
async def test_a_renamed_judge_keeps_its_weight(sqlite_api):
    api = sqlite_api
    await imported(api, history(100))
    await calibrate(api)
    before = await decide(api)

    await change(api, "z", same_as="c")
    assert (await decide(api, ["org/a", "b", "z"]))["scores"] == before["scores"]
    assert "z" not in (await api.get("/v1/panels/p/calibrations/1/jury.json")).text.split('"')
    await change(api, "z")
    assert await findings_of(api) == []


@pytest.mark.slow
async def test_a_fit_that_a_withdrawal_overtook_is_not_stored(sqlite_api):
    database = sqlite_api.runtime.database
    await imported(sqlite_api, history(4))
    fitted = await fit_panel(database, "p")
    await sqlite_api.delete("/v1/panels/p")

    with pytest.raises(Conflict):
        await database.write(store.add, "p", fitted, Caller("tester"), activate=True)


@pytest.mark.slow
async def test_a_withdrawn_panel_begins_again(api):
    await imported(api, history(30))
    await calibrate(api)
    await change(api, "c", retired=True)
    earlier = await vote(api, {"b": "A"}, rule="jury")
    sample = (await api.post("/v1/panels/p/samples", json={})).json()

    assert (await api.delete("/v1/panels/p")).status_code == 200

    recount = await api.post(
        f"/v1/elections/{earlier['id']}/recount", json={"rule": "jury", "options": {"calibration": 1}}
    )
    assert recount.json()["confidence"] == earlier["confidence"]
    assert (await api.get("/v1/panels/p")).status_code == (await api.delete("/v1/panels/p")).status_code == 404
    assert (await api.get("/v1/panels")).json()["items"] == []
    assert (await api.get(f"/v1/samples/{sample['id']}")).status_code == 410

    assert (await imported(api, history(25)))["imported"] == 25
    assert (await report(api))["active_calibration"] is None
    assert await ballots(api) == dict.fromkeys(JUDGES, 25)
    assert (await calibrate(api))["version"] == 2
    assert await findings_of(api) == []
