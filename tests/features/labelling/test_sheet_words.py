import pytest

import jurybox
from tests.features.panels.histories import imported, report, upload

LABELS = ("pass", "pass", "fail")


async def send(api, golds, header="item,gold", **params):
    sheet = "\n".join([header, *(f"q{at},{gold}" for at, gold in enumerate(golds))])
    return await api.post("/v1/panels/p/outcomes", content=sheet, headers={"Content-Type": "text/csv"}, params=params)


async def judged(api, labels=LABELS, **fields):
    await imported(api, [{"id": f"q{at}", "votes": dict.fromkeys("ab", labels[at % 3])} | fields for at in range(30)])


@pytest.mark.parametrize("fields", [{}, {"candidates": ["pass", "fail"]}])
async def test_a_sheet_in_other_words_is_refused_until_a_task_explains_them(sqlite_api, fields):
    await judged(sqlite_api, **fields)
    refusal = await send(sqlite_api, ["yes", "yes", "no"])
    assert (refusal.status_code, "'yes'" in refusal.text, "aliases" in refusal.text) == (422, True, True)
    task = {"labels": ["pass", "fail"], "aliases": {"pass": ["yes"], "fail": ["no"]}}
    await sqlite_api.put("/v1/panels/p/task", json=task)
    assert (await send(sqlite_api, ["yes", "yes", "no"])).json()["recorded"] == 3
    assert (await report(sqlite_api))["plurality_accuracy"] == 1


@pytest.mark.parametrize("fields", [{}, {"candidates": ["pass", "fail"]}])
async def test_rows_that_give_no_answer_are_passed_over(sqlite_api, fields):
    await judged(sqlite_api, **fields)
    reply = (await send(sqlite_api, ["PASS", "N/A", "fail", "skip", "?", "hmm"], missing="hmm")).json()
    assert (reply["recorded"], "Passed over 3 rows" in reply["warnings"][0]) == (2, True)
    assert (await report(sqlite_api))["plurality_accuracy"] == 1


async def test_a_sheet_may_spell_booleans_its_own_way(sqlite_api):
    await judged(sqlite_api, ("True", "True", "False"))
    assert (await send(sqlite_api, ["Y", "0", "no", "1"] * 6, chosen_by="random")).json()["recorded"] == 24
    estimate = (await sqlite_api.get("/v1/panels/p/estimate", params={"label": "yes"})).json()["overall"]
    assert (estimate["fair"], estimate["estimate"]) == (24, pytest.approx(0.5, abs=0.02))


async def test_free_text_takes_any_outcome(sqlite_api):
    await imported(sqlite_api, [{"id": f"q{at}", "votes": dict.fromkeys("ab", f"city {at}")} for at in range(30)])
    assert (await send(sqlite_api, ["Lima", "city 1"])).json()["recorded"] == 2


async def test_an_id_that_several_systems_answered_needs_its_system(api):
    await judged(api, system="main")
    await judged(api, ("fail",) * 3, system="new")
    refusal = await send(api, ["pass"])
    assert (refusal.status_code, "2 systems. Give its 'system'" in refusal.text) == (422, True)
    assert (await send(api, ["MAIN,pass", "new,fail"], "item,system,gold")).json()["recorded"] == 2
    assert (await report(api))["plurality_accuracy"] == 1


async def test_a_small_import_in_other_words_than_the_panels_is_refused(sqlite_api):
    await judged(sqlite_api)
    refusal = await upload(sqlite_api, [{"id": "q0", "gold": "correct", "votes": dict.fromkeys("ab", "pass")}])
    assert (refusal.status_code, "candidates=pass,correct,fail" in refusal.text) == (422, True)
    assert (await upload(sqlite_api, [{"id": "q0", "gold": "FAIL", "votes": dict.fromkeys("ab", "pass")}])).is_success


async def test_an_outcome_for_another_response_is_refused(sqlite_api, tmp_path):
    await judged(sqlite_api, response="-5 °C, at night")
    refusal = await send(sqlite_api, ["Warm,pass"], "item,Response,gold")
    assert (refusal.status_code, "belongs to the text that was judged" in refusal.text) == (422, True)
    assert (await send(sqlite_api, ["'-5 °C at night,pass"], "item,Response,gold")).json()["recorded"] == 1

    (tmp_path / "sheet.csv").write_text("item,response,gold\nq,Lima,pass\n")
    old, new = ({"id": "q", "response": text, "votes": {"a": "pass"}} for text in ("Lima", "Cusco"))
    with pytest.raises(jurybox.InvalidInput, match="belongs to the text"):
        jurybox.Panel([new], outcomes=tmp_path / "sheet.csv")
    assert jurybox.Panel([old, new], outcomes=tmp_path / "sheet.csv").report()["labelled"] == 1
