import asyncio
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from jurybox.core.jury.calibration import HeldOut
from jurybox.features.panels.calibrations.lookup import CalibrationFinder
from jurybox.features.panels.computations import Fitted
from jurybox.features.panels.service import Panels
from jurybox.infra.errors import Conflict
from jurybox.infra.storage import chain
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from tests.core.jury.panels import by_hand
from tests.features.panels.histories import NDJSON, calibrate, imported, label, lines, report, simulated, vote
from tests.support.audit import findings_of
from tests.support.elections import execute

SPLIT = {"sim-expert": "A", "sim-guesser": "B"}
WORKER = Caller("worker")


def rows_where(right, wrong, count, prefix):
    return [
        {"id": f"{prefix}{n}", "candidates": ["A", "B"], "gold": gold, "votes": {right: gold, wrong: other}}
        for n in range(count)
        for gold, other in ["AB" if n % 2 else "BA"]
    ]


async def outcomes_since_fit(api):
    await api.runtime.service(Panels).observations.follow()
    return await api.runtime.service(Panels).calibrations.outcomes_since_fit("p")


async def versions(api, **parameters):
    page = (await api.get("/v1/panels/p/calibrations", params=parameters)).json()
    return [(item["version"], item["active"]) for item in page["items"]], page["next_cursor"]


async def test_a_fit_becomes_active_on_every_replica_and_old_elections_still_recount(open_api, database_url):
    api, replica = await open_api(database_url), await open_api(database_url)
    await imported(api, simulated(60))
    assert (await vote(replica, SPLIT, rule="jury"))["confidence"] is None

    first = await calibrate(api)
    assert (first["version"], first["active"], first["outcomes"]) == (1, True, 60)
    decided = await vote(replica, SPLIT, rule="jury")
    assert (decided["winner"], decided["details"]["calibration"]) == ("A", 1)

    await imported(api, simulated(20, seed=1))
    await calibrate(api)
    assert (await vote(replica, SPLIT, rule="jury"))["details"]["calibration"] == 2
    assert (await vote(replica, SPLIT, rule="jury", options={"calibration": 1}))["scores"] == decided["scores"]

    assert (await api.put("/v1/panels/p/active-calibration", json={"version": 1})).json() == first
    assert (await vote(replica, SPLIT, rule="jury"))["details"]["calibration"] == 1
    page, cursor = await versions(replica, limit=1)
    assert page == [(2, False)]
    assert await versions(replica, cursor=cursor) == ([(1, True)], None)
    assert await findings_of(replica) == []


async def test_concurrent_fits_are_numbered_without_gaps(open_api, database_url):
    replicas = [await open_api(database_url), await open_api(database_url)]
    await imported(replicas[0], simulated(4))
    fits = await asyncio.gather(*(calibrate(api) for api in replicas * 3))
    assert sorted(fit["version"] for fit in fits) == [1, 2, 3, 4, 5, 6]


async def test_a_repeated_fit_gets_the_first_reply_and_takes_no_number(api):
    await imported(api, simulated(4))
    replies = await asyncio.gather(
        *(api.post("/v1/panels/p/calibrations", json={}, headers={"Idempotency-Key": "k"}) for _ in range(3))
    )
    assert {(reply.status_code, reply.text) for reply in replies} == {(201, replies[0].text)}
    assert (await calibrate(api))["version"] == 2


async def test_what_is_missing_is_named(api):
    assert (await api.post("/v1/panels/p/calibrations", json={})).status_code == 404
    assert (await api.get("/v1/panels/p/calibrations")).status_code == 404
    await vote(api, SPLIT)
    assert await versions(api) == ([], None)
    refusal = await api.post("/v1/panels/p/calibrations", json={})
    assert (refusal.status_code, "needs outcomes" in refusal.text) == (422, True)
    refusal = await api.put("/v1/panels/p/active-calibration", json={"version": 1})
    assert (refusal.status_code, "no calibration 1" in refusal.text) == (404, True)
    assert await api.runtime.service(CalibrationFinder).find("p", 2**70) is None


async def test_a_version_that_was_asked_for_too_early_is_found_later(sqlite_api):
    calibrations = sqlite_api.runtime.service(CalibrationFinder)
    assert await calibrations.find("p", 1) is None
    await imported(sqlite_api, simulated(4))
    await calibrate(sqlite_api)
    assert (await calibrations.find("p", 1)).version == 1


async def test_a_calibration_cannot_be_erased_and_tampering_with_its_index_is_found(sqlite_api):
    await imported(sqlite_api, simulated(4))
    fit = await calibrate(sqlite_api)
    (record,) = await sqlite_api.runtime.database.read(chain.records_at, [fit["receipt"]["sequence"]])
    with pytest.raises(Conflict):
        await redact_subject(sqlite_api.runtime.log, WORKER, record.subject)
    await execute(sqlite_api, "UPDATE activations SET version = 7", "DELETE FROM calibrations")
    assert [finding.message.partition("table ")[2] for finding in await findings_of(sqlite_api)] == [
        "calibrations was deleted",
        "activations was edited",
    ]


async def test_a_refit_is_activated_only_if_it_is_no_worse_on_later_outcomes(sqlite_api):
    calibrations = sqlite_api.runtime.service(Panels).calibrations
    await imported(sqlite_api, rows_where("old", "new", 10, "before"))
    assert await outcomes_since_fit(sqlite_api) == 10
    assert (await calibrations.refit("p", WORKER))["active"]
    assert await outcomes_since_fit(sqlite_api) == 0

    unproven = await calibrations.refit("p", WORKER)
    assert (unproven["version"], unproven["active"], unproven["comparison"]["elections"]) == (2, False, 0)

    await imported(sqlite_api, rows_where("new", "old", 40, "after"))
    assert await outcomes_since_fit(sqlite_api) == 40
    better = await calibrations.refit("p", WORKER)
    assert (better["comparison"]["elections"], better["comparison"]["active_accuracy"]) == (40, 0)
    assert await versions(sqlite_api) == ([(3, True), (2, False), (1, False)], None)


async def test_a_first_refit_with_nothing_held_out_is_stored_but_not_activated(sqlite_api):
    await imported(sqlite_api, simulated(1))
    await sqlite_api.runtime.service(Panels).calibrations.refit("p", WORKER)
    assert await versions(sqlite_api) == ([(1, False)], None)


@pytest.mark.parametrize(("accuracy", "is_no_worse"), [(0.69, False), (0.7, True)])
def test_a_first_refit_is_held_against_plurality(accuracy, is_no_worse):
    held_out = HeldOut({"joint": accuracy}, 0.7, (-0.1, 0.1), None, None, None)
    assert Fitted(replace(by_hand({"a": 1.0}), held_out=held_out), through=1).is_no_worse == is_no_worse


async def test_of_two_workers_that_refit_at_once_one_stores_its_version(sqlite_api):
    await imported(sqlite_api, simulated(20))
    calibrations = sqlite_api.runtime.service(Panels).calibrations
    refits = await asyncio.gather(calibrations.refit("p", WORKER), calibrations.refit("p", WORKER))
    assert refits.count(None) == 1
    assert await versions(sqlite_api) == ([(1, True)], None)


async def test_forty_outcomes_cannot_certify_five_percent(sqlite_api):
    await imported(sqlite_api, rows_where("right", "wrong", 40, "q"))
    await calibrate(sqlite_api)
    reply = await vote(sqlite_api, {"right": "A", "wrong": "B"}, rule="jury", options={"max_error": 0.05})
    assert (reply["status"], reply["reason"], reply["winners"]) == ("escalate", "not_certified", ["A"])
    assert "59" in reply["note"]


async def test_only_outcomes_on_the_record_make_a_refit_due(sqlite_api):
    held = await vote(sqlite_api, SPLIT, truth="A", item="q")
    await calibrate(sqlite_api)
    recount = await sqlite_api.post(f"/v1/elections/{held['id']}/recount", json={"rule": "borda"})
    await label(sqlite_api, recount.json(), "B")
    await vote(sqlite_api, SPLIT, item="q")
    assert await outcomes_since_fit(sqlite_api) == 0

    await label(sqlite_api, held, "B")
    assert await outcomes_since_fit(sqlite_api) == 1


async def test_an_automatic_refit_reads_a_window_and_says_so(sqlite_api, monkeypatch):
    monkeypatch.setattr("jurybox.features.panels.computations.REFIT_WINDOW", 20)
    await imported(sqlite_api, rows_where("old", "new", 50, "before") + rows_where("new", "old", 20, "after"))
    refit = await sqlite_api.runtime.service(Panels).calibrations.refit("p", WORKER)
    assert (refit["outcomes"], refit["window"], refit["best_judge"]) == (20, 20, "new")
    assert [(await calibrate(sqlite_api))[name] for name in ("outcomes", "window")] == [70, None]


async def test_a_version_that_a_restored_backup_lost_is_forgotten(sqlite_api):
    await vote(sqlite_api, {"x": "A"})
    with (
        closing(sqlite3.connect(sqlite_api.runtime.database.file)) as live,
        closing(sqlite3.connect(":memory:")) as backup,
    ):
        live.backup(backup)
        winners = []
        for right, wrong in ("xy", "yx"):
            backup.backup(live)
            await imported(sqlite_api, rows_where(right, wrong, 20, "q"))
            assert (await calibrate(sqlite_api))["version"] == 1
            winners.append((await vote(sqlite_api, {"x": "A", "y": "B"}, rule="jury"))["winner"])
            winners.append((await report(sqlite_api))["judges"][1]["accuracy"])
    assert winners == ["A", 0, "B", 1]


async def test_a_panel_of_grades_is_fitted_planned_and_answers_with_an_interval(api):
    rows = [{"id": f"q{n}", "scale": [0, 9], "gold": n % 7, "votes": {"x": n % 7 + 2}} for n in range(21)]
    await imported(api, rows)
    assert (await calibrate(api))["grades"]["mean_rmse"] == pytest.approx(2)

    profile = {"ballots": [{"voter": "x", "estimate": 5}]}
    request = {"rule": "jury", "panel": "p", "scale": [0, 9], "profile": profile}
    election = (await api.post("/v1/elections", json=request)).json()
    assert election["interval"][0] <= election["value"] == pytest.approx(3, abs=0.1)
    assert (await api.post("/v1/panels/p/plan", json={})).json()["grades"]["recommended"]["voters"] == ["x"]


async def test_a_certificate_counts_its_share_among_unlabelled_items_too(sqlite_api):
    waiting = [row | {"gold": None} for row in rows_where("good", "bad", 80, "waiting") if row["gold"] == "A"]
    content = lines(rows_where("good", "bad", 60, "labelled") + waiting)
    await sqlite_api.post("/v1/panels/p/history?chosen_by=random", content=content, headers=NDJSON)
    calibrations = sqlite_api.runtime.service(Panels).calibrations
    for fitted in await calibrations.refit("p", WORKER), await calibrations.fit("p", WORKER):
        shares = {label: own["coverage"] for label, own in fitted["certified"][-1]["labels"].items()}
        assert shares == {"A": 0.7, "B": 0.3}
