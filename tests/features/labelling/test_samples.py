from unittest.mock import ANY

import pytest

from jurybox.features.panels.observations.loading import WHOLE, labelled, load_record
from jurybox.features.panels.observations.service import Observations
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from tests.features.labelling.sheets import draw, fill_in, progress, send, truth_of, unlabelled, verdicts
from tests.features.panels.histories import calibrate, imported, label, report, simulated, vote
from tests.support.audit import findings_of

NOTHING_ELSE = {"reading": ANY, "corrected": 0, "unchanged": 0, "conflicts": 0, "warnings": []}


async def columns(api, window=WHOLE, **narrowing):
    record, _ = await load_record(api.runtime.database, "p", window)
    return record.narrowed(**narrowing).elections


async def counts(api, **filters):
    found = await report(api, **filters)
    return found["labelled"], found["fair"]


async def test_a_sample_reaches_every_item_up_to_the_last_one_answered(api):
    await unlabelled(api, 20)
    sample = await draw(api, 10)
    assert len({item["item"] for item in sample["items"]}) == sample["size"] == 10

    assert await fill_in(api, sample, [0, 1, 3]) == NOTHING_ELSE | {"recorded": 3}
    found = await progress(api, sample)
    assert (found["labelled"], found["skipped"]) == (3, 1)
    assert [item["labelled"] for item in found["items"][:5]] == [True, True, False, True, False]
    reached = await columns(api, labelled())
    assert (reached.fair.sum(), reached.skipped.sum()) == (3, 1)
    assert reached.weight.tolist() == pytest.approx([5] * 4)

    await api.delete(f"/v1/elections/{sample['items'][3]['election']}/outcome")
    await api.runtime.service(Observations).rebuild()
    assert (await columns(api, labelled())).weight.tolist() == pytest.approx([10] * 2)
    assert await findings_of(api) == []


@pytest.mark.slow
async def test_a_seed_fixes_the_draw_and_a_repeat_draws_nothing(sqlite_api):
    await unlabelled(sqlite_api, 20)
    assert (await draw(sqlite_api, 5))["items"] == (await draw(sqlite_api, 5))["items"]
    assert (await draw(sqlite_api, 5))["items"] != (await draw(sqlite_api, 5, seed=-1))["items"]
    assert (await draw(sqlite_api, 500))["size"] == 20
    once = {"json": {"size": 5}, "headers": {"Idempotency-Key": "k"}}
    first, again = [(await sqlite_api.post("/v1/panels/p/samples", **once)).json() for _ in range(2)]
    assert first == again


async def test_taught_outcomes_are_fair_only_once_a_random_sample_reaches_them(sqlite_api):
    api = sqlite_api
    await unlabelled(api, 12)
    taught = await draw(api, 4, "teach")
    for item in taught["items"]:
        await label(api, {"id": item["election"]}, truth_of(item["item"]))
    assert await counts(api) == (4, 0)
    assert not any(item["labelled"] for item in (await draw(api, 12, "teach"))["items"])

    assert await fill_in(api, await draw(api, 12)) == NOTHING_ELSE | {"recorded": 8, "unchanged": 4}
    assert await counts(api) == (12, 12)
    assert (await api.post("/v1/panels/p/samples", json={"purpose": "teach"})).status_code == 422


async def test_a_narrowed_sample_is_fair_only_for_its_own_figures(sqlite_api):
    api = sqlite_api
    await imported(api, verdicts(8, criterion="tone", system="a") + verdicts(8, criterion="facts", system="a"))
    sample = await draw(api, 4, criterion="tone", system="a")
    await fill_in(api, sample)

    assert {item["criterion"] for item in sample["items"]} == {"tone"}
    assert await counts(api) == (4, 0)
    assert (await columns(api, criterion="tone")).weight.sum() == 8
    refusal = await api.post("/v1/panels/p/samples", json={"criterion": "tones"})
    assert (refusal.status_code, refusal.json()["errors"][0]["loc"]) == (422, ["criterion"])


@pytest.mark.slow
async def test_a_sample_covers_only_the_items_that_it_could_have_drawn(sqlite_api):
    api = sqlite_api
    await unlabelled(api, 8)
    await fill_in(api, await draw(api, 2))
    await unlabelled(api, 12)
    await vote(api, {"good": "pass"}, candidates=["pass", "fail"], item="q0")

    assert (await columns(api)).covered.tolist() == [True] * 7 + [False] * 4 + [True]


@pytest.mark.slow
async def test_erasing_reaches_a_sample_and_its_items(api):
    await unlabelled(api, 6)
    sample = await draw(api, 3, "teach")
    await fill_in(api, sample)
    await fill_in(api, measure := await draw(api, 6), [0])

    await redact_subject(api.runtime.log, Caller("tester"), sample["items"][0]["election"])
    assert [item["item"] for item in (await progress(api, sample))["items"]] == [
        item["item"] for item in sample["items"][1:]
    ]
    for erased in (sample, measure):
        await redact_subject(api.runtime.log, Caller("tester"), erased["id"])
        assert (await api.get(f"/v1/samples/{erased['id']}")).status_code == 410
    assert (await columns(api)).selected.sum() == 2
    assert await findings_of(api) == []


@pytest.mark.slow
async def test_300_settled_escalations_move_no_accuracy(api):
    rows = simulated(1_500)
    await imported(api, rows[:500])
    await imported(api, [row | {"gold": None} for row in rows[500:]])
    before, fitted_before = await report(api), await calibrate(api)
    hardest = sorted(rows[500:], key=lambda row: -len(set(map(str, row["votes"].values()))))[:300]
    settled = [{"item": row["id"], "gold": row["gold"]} for row in hardest]

    assert (await send(api, settled, selected=True)).json() == NOTHING_ELSE | {"recorded": 300}

    after, fitted = await report(api), await calibrate(api)
    assert (after["labelled"], after["fair"], fitted["outcomes"], fitted["fair"]) == (800, 500, 800, 500)
    assert _accuracies(after) == _accuracies(before)
    assert fitted["plurality_accuracy"] == pytest.approx(fitted_before["plurality_accuracy"])


def _accuracies(found):
    judges = {judge["voter"]: (judge["accuracy"], judge["accuracy_interval"]) for judge in found["judges"]}
    return judges, found["plurality_accuracy"], found["error_correlation"]
