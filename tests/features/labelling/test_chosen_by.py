import pytest

from tests.features.labelling.sheets import draw, fill_in, progress, send, sheet_of, truth_of, unlabelled, verdicts
from tests.features.panels.histories import calibrate, imported, lines, report, vote


def with_gold(rows, count=None):
    return [row | {"gold": truth_of(row["id"])} for row in rows[:count]] + (rows[count:] if count else [])


def answers(numbers):
    return [{"item": f"q{number}", "gold": truth_of(f"q{number}")} for number in numbers]


async def estimated(api):
    return (await api.get("/v1/panels/p/estimate", params={"label": "pass"})).json()


async def figures(api):
    found = await report(api)
    return found["labelled"], found["fair"], found["unexplained"]


async def import_with(api, rows, **params):
    reply = await api.post(
        "/v1/panels/p/history", content=lines(rows), params=params, headers={"Content-Type": "application/x-ndjson"}
    )
    assert reply.status_code == 201, reply.text
    return reply.json()


@pytest.mark.slow
async def test_until_it_is_known_there_is_an_accuracy_but_no_estimate_or_certificate(api):
    rows = with_gold(verdicts(200), 80)
    await imported(api, rows)
    found, fitted = await estimated(api), await calibrate(api)
    assert await figures(api) == (80, 0, 80)
    assert (found["overall"]["estimate"], fitted["certified"], fitted["fair"]) == (None, [], 0)
    assert "chosen_by=random" in " ".join(found["notes"])
    assert "chosen_by=random" in " ".join(fitted["notes"])
    assert (await report(api))["judges"][0]["accuracy"] == fitted["accuracy"] == 1

    assert (await import_with(api, rows, chosen_by="random"))["outcomes"] == 80
    assert (await import_with(api, rows, chosen_by="random"))["outcomes"] == 0
    assert (await estimated(api))["overall"]["estimate"] == pytest.approx(0.5)
    assert (await calibrate(api))["certified"]


async def test_a_complete_import_stays_fair_for_its_own_items(sqlite_api):
    await imported(sqlite_api, with_gold(verdicts(30, system="a")) + with_gold(verdicts(30, system="b"), 5))
    await imported(sqlite_api, verdicts(100, system="a")[30:])

    assert await figures(sqlite_api) == (35, 30, 5)
    assert (await estimated(sqlite_api))["systems"][0]["uncovered"] == 70


async def test_a_file_of_known_items_is_not_a_complete_import(sqlite_api):
    await unlabelled(sqlite_api, 30)
    await imported(sqlite_api, with_gold(verdicts(10)))
    assert await figures(sqlite_api) == (10, 0, 10)


async def test_a_sheet_can_say_how_it_was_chosen_afterwards_and_a_correction_keeps_that(sqlite_api):
    await unlabelled(sqlite_api, 30)
    await send(sqlite_api, answers(range(4)))
    assert (await send(sqlite_api, answers(range(3)), chosen_by="random")).json()["recorded"] == 3
    await send(sqlite_api, [{"item": "q0", "gold": "fail"}])

    assert await figures(sqlite_api) == (4, 3, 1)
    assert (await send(sqlite_api, answers([5]), chosen_by="random", selected=True)).status_code == 422


async def test_one_click_puts_it_in_the_task_which_does_not_cover_escalations(sqlite_api):
    api = sqlite_api
    await unlabelled(api, 40)
    await send(api, answers(range(20)))
    await calibrate(api)
    held = await vote(api, {"good": "pass"}, "pass", "jury", ["pass", "fail"], options={"max_error": 0.1})
    assert held["status"] == "escalate"
    assert "How were the labelled items chosen?" in (await api.get("/ui/panels/p")).text

    await api.post("/ui/panels/p/chosen-by", data={"chosen_by": "random"})

    assert (await api.get("/v1/panels/p/task")).json()["chosen_by"] == "random"
    assert await figures(api) == (21, 20, 1)
    assert "How were the labelled items chosen?" not in (await api.get("/ui/panels/p")).text
    stated = await api.put(f"/v1/elections/{held['id']}/outcome", json={"truth": "pass", "chosen_by": "random"})
    assert (stated.json()["chosen_by"], await figures(api)) == ("random", (21, 21, 0))


@pytest.mark.parametrize("purpose", ["measure", "teach"])
async def test_a_sample_that_is_drawn_and_ignored_changes_no_figure(sqlite_api, purpose):
    api = sqlite_api
    await imported(api, verdicts(60), panel="p")
    sample = await draw(api, 40, purpose)
    late = int(sample["items"][-1]["item"][1:])

    await send(api, answers([late]), chosen_by="random")
    assert (await figures(api), (await progress(api, sample))["skipped"]) == ((1, 1, 0), 0)

    await send(api, answers(range(60)))
    assert await figures(api) == (60, 60, 0)


async def test_a_row_must_name_a_sample_that_drew_it(sqlite_api):
    await unlabelled(sqlite_api, 10)
    sample = await draw(sqlite_api, 3)
    (row, *_), drawn = await sheet_of(sqlite_api, sample), {item["item"] for item in sample["items"]}
    other = next(answer for answer in answers(range(10)) if answer["item"] not in drawn)

    assert "did not draw this item" in (await send(sqlite_api, [other | {"sample": sample["id"]}])).text
    assert "has no sample" in (await send(sqlite_api, [other | {"sample": row["jurybox_id"]}])).text
    assert (await send(sqlite_api, [other | {"sample": "blood"}])).status_code == 201
    await fill_in(sqlite_api, sample)
    assert await figures(sqlite_api) == (4, 3, 1)
