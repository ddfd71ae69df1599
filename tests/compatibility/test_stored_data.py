"""The databases and saved juries of every release open whole, and give the same decisions and reports."""

import json

import pytest
from sqlalchemy import NullPool, create_engine, text

from jurybox import Jury, __version__, tally
from jurybox.features.labelling.steps import Steps
from jurybox.infra import clock
from jurybox.infra.storage import chain
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Receipt
from jurybox.infra.storage.tables import audit_log
from jurybox.infra.storage.text_erasure import erase_text_before, erase_text_of
from tests.compatibility.announced import assert_announced
from tests.compatibility.differences import differences
from tests.compatibility.saved_juries import save_juries
from tests.compatibility.specimens import missing_from, store_one_of_everything
from tests.compatibility.stored import RELEASES, all_releases, engine_of, read_json, restore_database
from tests.support.audit import findings_of
from tests.support.compute import compute_in_threads
from tests.support.elections import hold

ROUNDING = 1e-9
"""How far a figure that is worked out afresh may move, as when a sum is taken in another order."""

SAVED_JURIES = sorted(RELEASES.glob("*/juries/*.json"))  # 0.1.0 kept its juries only in the database.

WITH_FORMAT_1, WITH_FORMAT_2 = all_releases()[:2], all_releases()[2:]
"""The releases whose audit log is in each format. Those of format 2 also have limited keys and spending."""


@pytest.fixture(params=all_releases(), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
async def upgraded(release, database_url, open_api, monkeypatch):
    """Start today's app on a copy of the release's database."""
    compute_in_threads(monkeypatch)
    monkeypatch.setenv("JURYBOX_REFIT_OUTCOMES", "0")  # A new calibration would change the decisions.
    await restore_database(release, database_url)
    return await open_api(database_url, idempotency_days=36_500)


def without_prose(report):
    """Return a report or an estimate without its sentences, which may be reworded."""
    return {name: value for name, value in report.items() if name not in ("warnings", "notes", "next_steps")}


async def test_every_record_reads_as_it_did_and_the_chain_verifies(release, upgraded, database_url):
    stored, found = read_json(release, engine_of(database_url)), []
    for path, then in stored["readings"].items():
        found += differences(then, (await upgraded.get(path)).json(), f"{release.name} {path}")
    assert_announced(found)
    for repeat in stored["repeats"]:
        assert (await upgraded.post(**repeat["request"])).json().get("id") == repeat["id"], repeat["request"]["url"]
    assert (await upgraded.get(f"/v1/elections/{stored['erased']}")).status_code == 410
    assert (await upgraded.get(f"/v1/polls/{stored['open_poll']}?wait=300")).json()["election"]["winner"] == "A"
    await hold(upgraded)
    assert await findings_of(upgraded, Receipt(*stored["receipt"])) == []


async def test_an_upgrade_keeps_the_steps_that_people_took_in_queues(database_url, open_api):
    await restore_database(RELEASES / "0.2.0", database_url)
    step = "INSERT INTO queue_steps VALUES ('sample', 'browser', 7, 'leased', '2999-01-01 00:00:00', NULL)"
    with create_engine(database_url.replace("postgresql:", "postgresql+psycopg:"), poolclass=NullPool).begin() as old:
        old.execute(text(step))
    api = await open_api(database_url)
    assert await api.runtime.database.read(lambda new: Steps(new, "sample", "another").held_by_others()) == {7: 1}


@pytest.mark.parametrize("release", WITH_FORMAT_2, ids=lambda folder: folder.name)
async def test_a_limited_key_reads_its_records_and_its_spending(release, upgraded, database_url, open_api):
    stored, found = read_json(release, engine_of(database_url))["with_a_key"], []
    api = await open_api(database_url, api_keys=stored["api_keys"])
    api.auth = ("", stored["secret"])
    for path, then in stored["readings"].items():
        found += differences(then, (await api.get(path)).json(), f"{release.name} {path}")
    assert_announced(found)


@pytest.mark.parametrize("release", WITH_FORMAT_2, ids=lambda folder: folder.name)
async def test_stored_text_can_be_erased_and_the_chain_still_verifies(release, upgraded, database_url):
    log, stored = upgraded.runtime.log, read_json(release, engine_of(database_url))
    await upgraded.get(f"/v1/polls/{stored['open_poll']}?wait=300")
    done = await erase_text_before(log, Caller("cli:operator"), clock.now())
    assert (done.erased > 0, done.in_old_format, done.in_use) == (True, 0, set())
    assert await log.database.read(chain.records_where, audit_log.c.textless.is_not(None)) == []
    assert await findings_of(upgraded, Receipt(*stored["receipt"])) == []


@pytest.mark.parametrize("release", WITH_FORMAT_1, ids=lambda folder: folder.name)
async def test_old_records_keep_their_text_and_are_counted(release, upgraded, database_url):
    log, stored = upgraded.runtime.log, read_json(release, engine_of(database_url))
    await upgraded.get(f"/v1/polls/{stored['open_poll']}?wait=300")
    new = await hold(upgraded, metadata={"question": "Why?"})
    old = await log.database.read(chain.records_where, audit_log.c.format == 1)
    done = await erase_text_before(log, Caller("cli:operator"), clock.now())
    elections = [record for record in old if record.kind == "election" and record.payload]
    assert len(elections) < done.in_old_format < len(old)
    assert await log.database.read(chain.records_where, audit_log.c.format == 1) == old
    assert (await upgraded.get(f"/v1/elections/{new['id']}")).json()["metadata"] is None
    assert (await erase_text_of(log, Caller("cli:operator"), elections[0].subject)).in_old_format > 0
    assert await findings_of(upgraded, Receipt(*stored["receipt"]), Receipt(**new["receipt"])) == []


async def test_panels_give_the_same_reports_and_decisions(release, upgraded, database_url):
    stored, found = read_json(release, f"{engine_of(database_url)}-figures"), []
    for path, then in stored["reports"].items():
        now = (await upgraded.get(path)).raise_for_status().json()
        found += differences(without_prose(then), without_prose(now), f"{release.name} {path}", ROUNDING)
    for number, case in enumerate(stored["decisions"]):
        now = (await upgraded.post("/v1/elections", json=case["request"])).json()
        where = f"{release.name} panel {case['request']['panel']}, decision {number}"
        found += differences(case["decision"], now, where, ROUNDING)
    assert_announced(found)


@pytest.mark.parametrize("file", SAVED_JURIES, ids=lambda file: f"{file.parents[1].name}-{file.stem}")
def test_a_saved_jury_decides_as_it_did(file):
    release, jury, found = file.parents[1], Jury.load(file), []
    for number, case in enumerate(read_json(release, "jury-decisions")[file.stem]):
        where = f"{release.name} jury {file.stem}, decision {number}"
        found += differences(case["decision"], tally(case["request"], jury=jury), where, ROUNDING)
    assert_announced(found)


@pytest.mark.slow
def test_the_next_release_would_save_a_jury_with_terms_for_systems(tmp_path):
    decisions = save_juries(tmp_path)["systems"]
    saved = json.loads((tmp_path / "systems.json").read_bytes())
    leans = saved["model"]["weights"]["leans"]
    assert (saved["format"], leans["any_spelling"], sorted(leans["systems"])) == (3, True, ["strong", "weak"])
    assert saved["certificate"]["steps"]
    assert {case["decision"]["status"] for case in decisions} >= {"decided", "escalate"}


async def test_a_jury_downloaded_from_an_old_database_decides_as_the_old_server_did(
    release, upgraded, database_url, tmp_path
):
    (tmp_path / "jury.json").write_bytes((await upgraded.get("/v1/panels/learned/calibrations/1/jury.json")).content)
    jury, found = Jury.load(tmp_path / "jury.json"), []
    for number, case in enumerate(read_json(release, f"{engine_of(database_url)}-figures")["decisions"]):
        if case["request"]["panel"] == "learned":
            where = f"{release.name} panel learned, decision {number}"
            found += differences(case["decision"], tally(case["request"], jury=jury), where, ROUNDING)
    assert_announced(found)


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_a_released_version_has_stored_every_kind_of_record(engine):
    if ".dev" in __version__:
        assert not (RELEASES / __version__.partition(".dev")[0]).exists(), "This version has been released."
    else:
        assert missing_from(read_json(RELEASES / __version__, engine)) == [], "Raise the version, and run freeze.py."


@pytest.mark.slow
def test_the_next_release_would_store_every_kind_of_record(sqlite_url):
    assert missing_from(store_one_of_everything(sqlite_url)) == [], "Store one in specimens.py."
