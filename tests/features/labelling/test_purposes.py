import json
from collections import Counter

import numpy as np
import pytest

import jurybox
from jurybox.features.panels.observations.loading import load_record
from tests.features.labelling.sheets import draw, fill_in, send, sheet_of, verdicts
from tests.features.panels.histories import imported, report, simulated


def systems(**sizes):
    return [row for system, size in sizes.items() for row in verdicts(size, system=system)]


async def test_a_compare_sample_draws_whole_pairs_and_is_fair_for_both_systems(sqlite_api):
    api = sqlite_api
    await imported(api, systems(a=40, b=50, c=50))
    sample = await draw(api, 45, "compare", systems=["A", "b"])

    assert (sample["size"], sample["systems"]) == (44, ["A", "b"])
    assert set(Counter(item["item"] for item in sample["items"]).values()) == {2}
    assert [item["item"] for item in sample["items"][::2]] == [item["item"] for item in sample["items"][1::2]]
    assert {item["system"] for item in sample["items"][::2]} == {"a", "b"}

    await fill_in(api, sample)
    a, b, c = (await api.get("/v1/panels/p/estimate", params={"label": "pass", "versus": "a"})).json()["systems"]
    assert [(row["fair"], row["uncovered"]) for row in (a, b, c)] == [(22, 0), (22, 10), (0, 0)]
    assert b["difference"] == pytest.approx(0)
    assert (await report(api))["fair"] == 0


async def test_a_purpose_takes_its_own_settings_and_no_others(sqlite_api):
    await imported(sqlite_api, systems(a=3, b=3) + [row | {"id": "x", "question": "?"} for row in systems(c=1)])
    for request, field in (
        ({"purpose": "compare"}, "systems"),
        ({"purpose": "compare", "systems": ["a", "A"]}, "systems"),
        ({"purpose": "compare", "systems": ["a", "z"]}, "systems"),
        ({"purpose": "compare", "systems": ["a", "c"]}, "systems"),
        ({"purpose": "compare", "systems": ["a", "b"], "system": "a"}, "system"),
        ({"purpose": "certify"}, "max_error"),
        ({"max_error": 0.1}, "max_error"),
    ):
        refusal = await sqlite_api.post("/v1/panels/p/samples", json=request)
        assert (refusal.status_code, refusal.json()["errors"][0]["loc"]) == (422, [field])


async def test_the_page_draws_both_kinds(sqlite_api):
    await imported(sqlite_api, systems(a=5, b=5))
    assert 'id="compare-sample"' in (await sqlite_api.get("/ui/panels/p")).text
    for form, stored in (
        ({"purpose": "compare", "first": "a", "second": "b"}, (["a", "b"], None)),
        ({"purpose": "certify", "error_percent": "10"}, (None, 0.1)),
    ):
        address = (await sqlite_api.post("/ui/panels/p/samples", data=form | {"size": 4})).headers["location"]
        sample = (await sqlite_api.get(address.partition("?")[0].replace("/ui/", "/v1/"))).json()
        assert (sample["systems"], sample["max_error"]) == stored


@pytest.mark.slow
async def test_a_certify_sample_weighs_each_stratum_by_its_chance_on_a_server_and_in_the_library(sqlite_api):
    api, rows = sqlite_api, simulated(600)
    gold = {row["id"]: row["gold"] for row in rows}

    def knowing(ids):
        return [row if row["id"] in ids else row | {"gold": None} for row in rows]

    known = {row["id"] for row in rows[:60]}
    await imported(api, knowing(known))
    sample = await draw(api, 150, "certify", max_error=0.05)
    sheet = [row | {"gold": gold[row["item"]]} for row in (await sheet_of(api, sample))[:100]]
    assert (await send(api, sheet)).status_code == 201

    columns = (await load_record(api.runtime.database, "p"))[0].elections
    assert (columns.fair.sum(), columns.weight.sum()) == (100, pytest.approx(600))
    light, heavy = np.unique(columns.weight[columns.fair])
    assert heavy > 2 * light

    drawn = json.loads(json.dumps(jurybox.Panel(knowing(known)).sample(150, purpose="certify", max_error=0.05, seed=0)))
    panel = jurybox.Panel(knowing(known | {row["item"] for row in sheet})).with_samples(drawn)
    assert panel.report()["plurality_accuracy"] == pytest.approx((await report(api))["plurality_accuracy"])
    with pytest.raises(jurybox.InvalidInput, match="other rows"):
        jurybox.Panel(rows[::-1]).with_samples(drawn)
