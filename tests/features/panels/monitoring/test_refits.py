from random import Random

import pytest

from jurybox.features.panels.monitoring.service import Monitoring
from jurybox.infra import clock
from jurybox.infra.jobs import store
from tests.features.panels.histories import calibrate, imported, report, simulated
from tests.features.panels.monitoring.swaps import with_best_judge
from tests.support.jobs import eventually


@pytest.fixture(autouse=True)
def _only_refits(monkeypatch):
    monkeypatch.setenv("JURYBOX_MAX_METRIC_PANELS", "0")
    monkeypatch.setenv("JURYBOX_REFIT_OUTCOMES", "30")
    monkeypatch.setattr("jurybox.features.panels.monitoring.service._REFRESHES_BEFORE_REFIT", 0)


def trusting(voter, count, among="xyz"):
    """A history in which this voter alone is right."""
    return [
        {"candidates": ["A", "B"], "gold": gold, "votes": dict.fromkeys(among, wrong) | {voter: gold}}
        for gold, wrong in (["AB", "BA"][number % 2] for number in range(count))
    ]


async def make_jobs_due(api):
    await api.runtime.database.write(
        lambda connection: connection.execute(store.jobs.update().values(due_at=clock.now()))
    )


async def versions_after_survey(api):
    async def is_idle():
        return not await api.runtime.database.read(store.count_unfinished, "refit")

    await api.runtime.service(Monitoring).survey()
    await eventually(is_idle)
    return (await api.get("/v1/panels/p/calibrations")).json()["items"]


async def test_a_panel_is_refitted_once_enough_outcomes_are_new(api):
    await imported(api, trusting("x", 10))
    await calibrate(api)
    await imported(api, trusting("y", 29))
    assert len(await versions_after_survey(api)) == 1

    await imported(api, trusting("y", 1))
    refit, first = await versions_after_survey(api)
    assert (refit["active"], first["active"], refit["actor"]) == (True, False, "jurybox:refit")
    assert refit["comparison"]["refit_accuracy"] > refit["comparison"]["active_accuracy"]
    assert len(await versions_after_survey(api)) == 2


async def test_a_refit_that_is_worse_is_kept_and_not_used(sqlite_api):
    """The new outcomes favour neither judge, so whichever a refit learns from four folds is the worse on the fifth."""
    await imported(sqlite_api, trusting("x", 1, among="xy"))
    await calibrate(sqlite_api)
    even = trusting("x", 20, among="xy") + trusting("y", 20, among="xy")
    await imported(sqlite_api, Random(0).sample(even, len(even)))
    refit, first = await versions_after_survey(sqlite_api)
    assert refit["comparison"]["refit_accuracy"] < refit["comparison"]["active_accuracy"] == 0.5
    assert (refit["active"], first["active"]) == (False, True)


async def test_the_first_fit_waits_so_that_an_importer_can_make_its_own(open_api, monkeypatch):
    monkeypatch.setattr("jurybox.features.panels.monitoring.service._REFRESHES_BEFORE_REFIT", 4)
    api = await open_api()
    await imported(api, simulated(30))
    await api.runtime.service(Monitoring).survey()
    assert (await api.runtime.database.read(store.find, "refit:p")).status == "queued"
    assert (await calibrate(api))["version"] == 1

    await make_jobs_due(api)
    assert len(await versions_after_survey(api)) == 1


async def test_refits_can_be_turned_off(open_api, monkeypatch):
    monkeypatch.setenv("JURYBOX_REFIT_OUTCOMES", "0")
    api = await open_api()
    await imported(api, simulated(30))
    assert await versions_after_survey(api) == []


@pytest.mark.parametrize("is_calibrated", [True, False])
async def test_no_refit_blends_a_swapped_judge_s_records_or_ends_the_alarm(sqlite_api, is_calibrated):
    await imported(sqlite_api, with_best_judge(300, accuracy=0.98))
    if is_calibrated:
        await calibrate(sqlite_api)
    swapped_at = clock.rfc3339(clock.now())
    await imported(sqlite_api, with_best_judge(300, accuracy=0.4))
    for _ in range(2):
        assert len(await versions_after_survey(sqlite_api)) == is_calibrated
        assert {each["voter"] for each in (await report(sqlite_api))["drift"]} == {"best"}
        await make_jobs_due(sqlite_api)

    (await sqlite_api.put("/v1/panels/p/judges/best", json={"since": swapped_at})).raise_for_status()
    assert len(await versions_after_survey(sqlite_api)) == is_calibrated + 1
    assert (await report(sqlite_api))["drift"] == []
