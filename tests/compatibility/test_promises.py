"""No release loses a metric, changes a default, or takes an option from a rule."""

import json
from dataclasses import replace

import pytest

from jurybox.core.voting import RULES
from jurybox.core.voting.options import AnswerOptions
from jurybox.features.panels.monitoring import gauges as panel_gauges
from jurybox.infra.settings import Settings
from tests.compatibility.promises import PROMISED, declared, gauges
from tests.support.jobs import quick_jobs  # noqa: F401


@pytest.fixture
def broken(open_api, monkeypatch):
    async def find():
        monkeypatch.setenv("JURYBOX_PANEL_REFRESH_SECONDS", "0.1")
        kept = await gauges(await open_api()) | declared()
        return sorted({line for file in PROMISED.iterdir() for line in json.loads(file.read_text())} - kept)

    return find


async def test_every_promise_is_kept(broken):
    assert await broken() == []


async def test_each_kind_of_break_is_noticed(broken, monkeypatch):
    monkeypatch.delitem(panel_gauges.MEANINGS, "panel_alpha")
    monkeypatch.setattr(Settings.model_fields["max_batch"], "default", 999)
    narrowed = RULES | {"ranked_pairs": replace(RULES["ranked_pairs"], options=AnswerOptions)}
    monkeypatch.setattr("tests.compatibility.promises.RULES", narrowed)
    assert await broken() == [
        "JURYBOX_MAX_BATCH = 1000",
        "metric jurybox_panel_alpha ['panel']",
        "rule ranked_pairs: internal_ties",
        "rule ranked_pairs: internal_ties = 'all'",
    ]
