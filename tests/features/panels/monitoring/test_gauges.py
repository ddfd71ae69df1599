import asyncio
import subprocess

import pytest

from jurybox.features.panels.monitoring import snapshots, store
from jurybox.features.panels.monitoring.drift import DriftWatch
from jurybox.features.panels.monitoring.service import Monitoring
from jurybox.infra.jobs import store as job_store
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from jurybox.infra.storage.text_erasure import erase_text_of
from tests.features.labelling.people import annotate
from tests.features.panels.histories import calibrate, escalated_poll, imported, label, report, simulated, vote
from tests.support.jobs import Scrape, eventually
from tests.support.needs import need_program

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _no_rest(monkeypatch):
    monkeypatch.setattr("jurybox.infra.jobs.attempt._REST_PER_SECOND_WORKED", 0)
    monkeypatch.setenv("JURYBOX_REFIT_OUTCOMES", "0")


async def refreshed(api):
    async def is_idle():
        return not any([await api.runtime.database.read(job_store.count_unfinished, kind) for kind in kinds])

    kinds = ("report", "rules", "drift")
    await api.runtime.service(Monitoring).survey()
    await eventually(is_idle)
    return await Scrape.of(api)


async def test_gauges_are_the_reports_figures_on_every_replica(database_url, open_api):
    api = await open_api(database_url)
    await imported(api, simulated(60))
    scrape, expected = await refreshed(api), await report(api)
    assert scrape.value("panel_effective_size", panel="p") == expected["effective_size"]
    assert scrape.value("panel_alpha") == expected["alpha"]
    assert scrape.value("panel_judges") == 7
    for judge in expected["judges"]:
        voter = judge["voter"]
        assert scrape.value("judge_accuracy_ratio", voter=voter) == judge["accuracy"]
        assert [end.value for end in scrape.where("judge_accuracy_bound_ratio", voter=voter)] == judge[
            "accuracy_interval"
        ]
        assert scrape.value("judge_failure_ratio", voter=voter) == judge["failed"] / 60
    for pair in expected["pairs"]:
        assert scrape.value("judge_agreement_ratio", a=pair["a"], b=pair["b"]) == pair["agreement"]
        assert scrape.value("judge_kappa", a=pair["a"], b=pair["b"]) == pair["kappa"]
    assert scrape.value("rule_accuracy_ratio", rule="plurality") == pytest.approx(expected["plurality_accuracy"])

    def of_panels(scrape):
        return [sample for sample in scrape.samples if "panel" in sample.labels]

    assert of_panels(await Scrape.of(await open_api(database_url))) == of_panels(scrape)


async def test_an_undefined_figure_is_left_out(sqlite_api):
    for _ in range(4):
        await vote(sqlite_api, {"x": "A", "y": "A"})
    scrape = await refreshed(sqlite_api)
    assert scrape.value("judge_agreement_ratio", a="x", b="y") == 1
    for name in ("judge_kappa", "judge_accuracy_ratio", "panel_effective_size", "panel_alpha", "rule_accuracy_ratio"):
        assert not scrape.where(name)
    assert "NaN" not in scrape.text


async def test_gauges_follow_new_elections_and_count_each_item_once(sqlite_api):
    await vote(sqlite_api, {"x": "A", "y": "B"}, item="asked twice")
    assert (await refreshed(sqlite_api)).value("panel_status_ratio", status="tie") == 1
    await vote(sqlite_api, {"x": "A", "y": "A"}, item="asked twice")
    await vote(sqlite_api, {"x": "A", "y": "B"}, rule="majority")
    shares = {
        sample.labels["status"]: sample.value for sample in (await refreshed(sqlite_api)).where("panel_status_ratio")
    }
    assert shares == {"decided": 0.5, "consensus": 0, "tie": 0, "no_winner": 0.5, "escalate": 0}


async def test_recent_figures_show_a_judge_that_a_long_record_hides(sqlite_api, monkeypatch):
    monkeypatch.setattr(snapshots, "RECENT_ELECTIONS", 10)
    monkeypatch.setattr(snapshots, "RECENT_OUTCOMES", 10)
    good = {"candidates": ["A", "B"], "gold": "A", "votes": {"fallen": "A", "broken": "A"}}
    await imported(sqlite_api, [good] * 40 + [good | {"votes": {"fallen": "B", "broken": None}}] * 10)
    scrape = await refreshed(sqlite_api)
    assert scrape.value("judge_accuracy_ratio", voter="fallen") == 0.8
    assert scrape.value("judge_recent_accuracy_ratio", voter="fallen") == 0
    assert scrape.value("judge_failure_ratio", voter="broken") == 0.2
    assert scrape.value("judge_recent_failure_ratio", voter="broken") == 1


async def test_an_escalation_off_the_record_is_waiting_until_it_is_settled(api):
    polled = await escalated_poll(api)
    scrape = await refreshed(api)
    assert (scrape.value("panel_escalations_waiting"), scrape.value("panel_elections")) == (1, 0)
    assert scrape.value("panel_oldest_escalation_timestamp_seconds") > 0
    await label(api, {"id": polled}, "A")
    assert (await refreshed(api)).value("panel_escalations_waiting") == 0


@pytest.mark.slow
async def test_an_escalation_stops_waiting_when_its_text_is_erased(api):
    held = await vote(api, {"j": "A"}, rule="jury", options={"max_error": 0.1}, metadata={"question": "Why?"})
    assert (await refreshed(api)).value("panel_escalations_waiting") == 1
    await erase_text_of(api.runtime.log, Caller("test"), held["id"])
    assert (await refreshed(api)).value("panel_escalations_waiting") == 0
    assert "oldest_escalation_timestamp_seconds{" not in (await api.get("/metrics")).text


@pytest.mark.slow
async def test_an_escalation_on_which_people_differ_is_still_waiting(api):
    held = await vote(api, {"j": "A"}, rule="jury", options={"max_error": 0.1})
    for by, truth, waiting in ("Ann", "A", 0), ("Bo", "B", 1), ("Cy", "B", 0):
        await annotate(api, held["id"], by, truth)
        assert (await refreshed(api)).value("panel_escalations_waiting") == waiting


async def test_each_system_has_its_recent_pass_rate_and_grade(sqlite_api, monkeypatch):
    monkeypatch.setattr(snapshots, "RECENT_OF_A_SYSTEM", 4)
    verdict, grade = (
        {"system": "s", "candidates": ["pass", "fail"]},
        {"system": "s", "criterion": "wit", "scale": [1, 5]},
    )
    rows = [verdict | {"votes": {"x": each}} for each in ["pass"] * 6 + ["fail"] * 3]
    await imported(sqlite_api, rows + [grade | {"votes": {"x": each}} for each in (2, 5)])
    scrape = await refreshed(sqlite_api)
    assert scrape.value("system_recent_share_ratio", system="s", label="pass") == 0.25
    assert scrape.value("system_recent_grade", system="s", criterion="wit") == 3.5


async def test_callers_cannot_multiply_series_or_push_out_a_real_panel(open_api, monkeypatch):
    monkeypatch.setenv("JURYBOX_MAX_METRIC_PANELS", "2")
    api = await open_api()
    crowd = {f"worker-{number}": "AB"[number % 2] for number in range(164)}
    await vote(api, {"x": "A"}, panel="z-early")
    assert (await refreshed(api)).where("panel_elections", panel="z-early")
    await vote(api, crowd, panel="real")
    await vote(api, {"worker-163": "A", "worker-162": "A"}, panel="real")
    await asyncio.gather(*(vote(api, {"x": "A"}, panel=f"flood-{number}") for number in range(10)))
    scrape = await refreshed(api)
    assert {sample.labels["panel"] for sample in scrape.where("panel_elections")} == {"real", "flood-0"}
    assert scrape.value("panel_judges", panel="real") == 164
    assert len(scrape.where("judge_failure_ratio", panel="real")) == 50
    assert len(scrape.where("judge_agreement_ratio", panel="real")) == 190
    assert scrape.value("judge_agreement_ratio", a="worker-162", b="worker-163") == 0.5


async def test_any_voters_name_makes_a_valid_scrape(api):
    names = ['say "hi"', "back\\slash", "two\nlines", "nul\0", "\x1b[2J", "日本語", "{a=b}"]
    await vote(api, dict.fromkeys(names, "A"), truth="A")
    scrape = await refreshed(api)
    shown = {name.replace("\0", r"\x00").replace("\x1b", r"\x1b") for name in names}
    assert {sample.labels["voter"] for sample in scrape.where("judge_accuracy_ratio")} == shown
    check = subprocess.run(  # noqa: ASYNC221
        [need_program("promtool"), "check", "metrics"], input=scrape.text, capture_output=True, text=True
    )
    assert (check.returncode, check.stdout + check.stderr) == (0, "")


async def test_a_redaction_takes_a_voters_name_out_of_the_snapshots(api):
    database = api.runtime.database
    await vote(api, {"kept": "A"})
    election = await vote(api, {"kept": "A", "forget-me": "B"})
    assert "forget-me" in (await refreshed(api)).text
    under_way = await snapshots.snapshot_report(database, "p")

    await redact_subject(api.runtime.log, Caller("test"), election["id"])
    await database.write(store.save, under_way)

    assert await database.read(lambda connection: connection.execute(store.snapshots.select()).all()) == []
    scrape = await refreshed(api)
    assert scrape.value("panel_elections") == 1
    assert "forget-me" not in scrape.text


async def test_a_slow_snapshot_does_not_replace_a_later_one(sqlite_api):
    await vote(sqlite_api, {"x": "A"})
    slow = await snapshots.snapshot_report(sqlite_api.runtime.database, "p")
    await vote(sqlite_api, {"x": "A"})
    await refreshed(sqlite_api)
    await sqlite_api.runtime.database.write(store.save, slow)
    assert (await Scrape.of(sqlite_api)).value("panel_elections") == 2


async def test_gauges_read_the_latest_items_and_the_latest_outcomes_and_say_how_many(api, monkeypatch):
    monkeypatch.setattr(snapshots, "WINDOW", 5)
    wrong, right = ({"candidates": ["A", "B"], "gold": gold, "votes": {"x": "A"}} for gold in "BA")
    await imported(api, [wrong] * 10 + [right] * 5 + [{"votes": {"x": None}}] * 20)
    scrape = await refreshed(api)

    assert [scrape.value(f"panel_{name}") for name in ("elections", "outcomes", "window_elections")] == [35, 15, 10]
    assert (scrape.value("judge_accuracy_ratio"), scrape.value("judge_failure_ratio")) == (1, 0.5)
    assert scrape.value("rule_accuracy_ratio", rule="plurality") == 1


async def test_a_judge_that_changes_after_the_calibration_is_named_everywhere(sqlite_api, monkeypatch):
    def rows(count, is_broken):
        votes = ({"a": said, "b": said, "c": None if is_broken else said} for said in "AB" * (count // 2))
        return [{"candidates": ["A", "B"], "gold": None if is_broken else each["a"], "votes": each} for each in votes]

    monkeypatch.setattr("jurybox.features.panels.monitoring.drift._CACHED_SECONDS", 0)
    await imported(sqlite_api, rows(60, is_broken=False))
    await calibrate(sqlite_api)
    await imported(sqlite_api, rows(50, is_broken=True))
    scrape = await refreshed(sqlite_api)
    assert [scrape.value("judge_drift", voter=voter) for voter in "abc"] == [0, 0, 1]
    assert [each["voter"] for each in (await report(sqlite_api))["drift"]] == ["c"]
    warned = await vote(sqlite_api, {"a": "A", "c": "A"}, rule="jury")
    assert (warned["drift"], (await vote(sqlite_api, {"a": "A", "b": "A"}, rule="jury"))["drift"]) == (["c"], [])
    assert "drift" not in await vote(sqlite_api, {"a": "A", "c": "A"})
    terms = {"rule": "jury", "panel": "p", "candidates": ["A", "B"], "electorate": ["c"]}
    poll = (await sqlite_api.post("/v1/polls", json=terms)).json()["id"]
    closed = await sqlite_api.put(f"/v1/polls/{poll}/ballots/c", json={"choice": "A"})
    assert closed.json()["election"]["drift"] == ["c"]

    await calibrate(sqlite_api)
    assert (await refreshed(sqlite_api)).value("judge_drift", voter="c") == 0
    assert (await report(sqlite_api))["drift"] == await sqlite_api.runtime.service(DriftWatch).voters("p") == []
    assert (await sqlite_api.get(f"/v1/elections/{warned['id']}")).json()["drift"] == ["c"]

    (await sqlite_api.delete("/v1/panels/p")).raise_for_status()
    assert not (await refreshed(sqlite_api)).where("judge_drift")
