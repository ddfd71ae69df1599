import asyncio

import pytest

from bench.harness.model_server import picks
from jurybox.features.ensembles.store import model_values
from tests.features.panels.histories import calibrate, label, report

LONG_AGO = "2020-01-01T00:00:00Z"


@pytest.fixture
def deploy(models, open_panel):
    """Starts one more replica, whose member `judge` has these fields."""
    models.script("*", picks("safe"))
    return lambda database={}, **fields: open_panel(models.member("judge", **fields), models.member("peer"), **database)


async def ask(replica, *items, **body):
    return [await replica.ask(item=item, **body) for item in items]


async def ballots(replica):
    return {judge["voter"]: judge["ballots"] for judge in (await report(replica.api, "panel"))["judges"]}


async def drift(replica):
    return [(each["voter"], each["signal"]) for each in (await report(replica.api, "panel"))["drift"]]


@pytest.mark.parametrize("setting", ["model_id", "prompt"])
async def test_another_model_or_prompt_restarts_every_seat_of_the_member(deploy, setting):
    await ask(await deploy(), "a", "b", samples=3)
    new = await deploy(**{setting: "other"})
    await ask(new, "c")
    await ask(new, "d", samples=2, occurred_at=LONG_AGO)
    assert await ballots(new) == {"judge": 2, "judge#2": 1, "peer": 4, "peer#2": 3, "peer#3": 2}
    assert await drift(new) == [("judge", setting)]
    assert any("record was restarted" in each for each in (await report(new.api, "panel"))["warnings"])
    assert "its record was restarted" in (await new.api.get("/ui/panels/panel")).text


async def test_other_settings_and_a_new_process_restart_nobody(deploy):
    await ask(await deploy(), "a")
    new = await deploy(weight=2, prompt="", timeout_seconds=5)
    await ask(new, "b")
    assert (await ballots(new), await drift(new)) == ({"judge": 2, "peer": 2}, [])


async def test_a_record_from_before_setups_were_logged_is_kept(deploy):
    replica = await deploy()
    votes = [{"voter": "judge", "choice": "A"}]
    await replica.api.post("/v1/elections", json={"rule": "plurality", "panel": "panel", "profile": {"ballots": votes}})
    await ask(replica, "a")
    assert (await ballots(replica), await drift(replica)) == ({"judge": 2, "peer": 1}, [])


async def test_a_grade_restarts_a_member_too(models, deploy):
    await ask(await deploy(), "a")
    models.script("*", {"grade": 3})
    new = await deploy(model_id="other")
    await new.grade()
    assert await drift(new) == [("judge", "model_id")]


async def test_a_restarted_member_is_not_certified_until_the_next_fit(deploy):
    old = await deploy()
    for election in await ask(old, *"abc"):
        await label(old.api, election, "safe")
    await calibrate(old.api, "panel")
    new = await deploy(model_id="other")
    (election,) = await ask(new, "d", rule="jury", options={"max_error": 0.2})
    assert election["status"] == "escalate"
    assert "judge" in election["note"]
    await label(new.api, election, "safe")
    await calibrate(new.api, "panel")
    assert await drift(new) == []


async def test_a_rolling_deploy_restarts_once_and_keeps_the_old_model_off_the_record(deploy, database_url):
    database = {"database_url": database_url}
    old = await deploy(database)
    await ask(old, "a")
    first, second = await deploy(database, model_id="other"), await deploy(database, model_id="other")
    await asyncio.gather(ask(first, "b"), ask(second, "c"), ask(first, "d"))
    for replica, item in zip((old, first, old, second), "efgh", strict=True):
        await ask(replica, item)
    assert await ballots(first) == {"judge": 5, "peer": 6}


@pytest.mark.parametrize("is_redeployed", [True, False])
async def test_a_rollback_restarts_the_member_again(deploy, is_redeployed):
    old = await deploy()
    await ask(old, "a")
    await ask(await deploy(model_id="other"), "b", "c")
    if is_redeployed:
        old = await deploy()
    else:  # The new replica is stopped, and its heartbeat expires.
        await old.api.runtime.database.write(lambda connection: connection.execute(model_values.delete()))
    await ask(old, "d")
    assert await ballots(old) == {"judge": 1, "peer": 4}
    (change,) = (await report(old.api, "panel"))["drift"]
    assert (change["before"], change["after"]) == ("other", "judge")


async def test_changes_by_hand_outlast_a_restart_and_can_undo_it(models, open_panel, deploy):
    await ask(await open_panel(models.member("earlier", model_id="judge"), models.member("peer")), "a")
    old = await deploy()
    (await old.api.put("/v1/panels/panel/judges/judge", json={"same_as": "earlier"})).raise_for_status()
    await ask(old, "b")
    assert await ballots(old) == {"judge": 2, "peer": 2}
    new = await deploy(prompt="Be strict.")
    await ask(new, "c")
    assert await ballots(new) == {"judge": 1, "peer": 3}

    (await new.api.put("/v1/panels/panel/judges/judge", json={"same_as": "earlier"})).raise_for_status()
    await ask(new, "d")
    assert (await ballots(new), await drift(new)) == ({"judge": 4, "peer": 4}, [])

    (await new.api.put("/v1/panels/panel/judges/judge", json={"retired": True})).raise_for_status()
    await ask(await deploy(prompt="Be kind."), "e")
    assert ("judge" in await ballots(new), await drift(new)) == (False, [])


async def test_a_withdrawn_panel_learns_the_setups_again(deploy):
    old = await deploy()
    await ask(old, "a", "b")
    (await old.api.delete("/v1/panels/panel")).raise_for_status()
    await ask(old, "c")
    new = await deploy(model_id="other")
    await ask(new, "d")
    assert await ballots(new) == {"judge": 1, "peer": 2}
