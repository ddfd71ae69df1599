import asyncio

import pytest
from typer.testing import CliRunner

from jurybox.cli.demo import app
from jurybox.features.benchmarks import demo
from jurybox.features.panels.monitoring import snapshots
from tests.features.panels.histories import report
from tests.support.elections import listed
from tests.support.jobs import quick_jobs  # noqa: F401


@pytest.mark.slow
async def test_the_demo_is_labelled_everywhere_and_a_second_run_adds_no_election(sqlite_api, sqlite_url, monkeypatch):
    for name, size in {"_QUESTIONS": 100, "_PAIRS": 20, "_RECENT": 5}.items():
        monkeypatch.setattr(demo, name, size)
    monkeypatch.setenv("JURYBOX_DATABASE_URL", sqlite_url)
    database = sqlite_api.runtime.database

    for _ in range(2):
        printed = (await asyncio.to_thread(CliRunner().invoke, app, catch_exceptions=False)).stdout
        assert "The panel simulated-demo has 125 simulated elections. No real judge voted." in printed
    assert len(await listed(sqlite_api, panel=demo.PANEL, limit=200)) == 125
    panel = await report(sqlite_api, demo.PANEL)
    assert (panel["simulated"], panel["labelled"], panel["active_calibration"]) == (True, 125, 1)
    assert panel["effective_size"] < len(panel["judges"]) / 2
    assert {judge["voter"]: judge["first_slot_rate"] for judge in panel["judges"]}["sim-guesser"] == 1
    assert ("panel_simulated", {}, 1) in (await snapshots.snapshot_report(database, demo.PANEL)).samples
    scored, _ = await snapshots.score_panel(database, demo.PANEL)
    assert scored["summary"].startswith("Simulated: ")
