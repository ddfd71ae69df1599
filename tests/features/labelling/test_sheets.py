from unittest.mock import ANY

import pytest

from jurybox.core.formats.strict_json import dumps
from jurybox.features.elections.entries import Provenance
from jurybox.features.elections.service import Elections
from jurybox.infra.storage.idempotency import Caller
from tests.features.labelling.sheets import CSV, draw, send, sheet_of, unlabelled, verdicts
from tests.features.panels.histories import NDJSON, imported, lines, report, vote


async def truths(api):
    feed = (await api.get("/v1/outcomes")).json()["items"]
    return [(outcome["item"], outcome["truth"]) for outcome in feed]


async def test_a_sheet_shows_text_as_text_and_nothing_that_a_judge_said(api):
    ballots = [{"voter": "j", "answer": "Prague", "reason": "I have been there"}]
    metadata = {"question": "=1+1", "response": 'Dvořák,\n"so"', "verdict": "Prague"}
    request = {"rule": "plurality", "panel": "p", "item": "-é+2", "profile": {"ballots": ballots}}
    held = await api.post("/v1/elections", json=request | {"metadata": metadata})

    (row,) = await sheet_of(api, await draw(api, 1))

    shown = {"item": "'-é+2", "criterion": "", "question": "'=1+1", "response": 'Dvořák,\n"so"', "candidates": ""}
    assert row == {"jurybox_id": held.json()["id"], **shown, "gold": "", "comment": "", "by": "", "sample": ANY}
    assert (await send(api, [row | {"gold": "prague"}])).json() == {
        "reading": "Outcomes: 1 of 1 rows, from 'gold'. Items are identified by 'jurybox_id', 'item' and 'criterion'.",
        "recorded": 1,
        "corrected": 0,
        "unchanged": 0,
        "conflicts": 0,
        "warnings": [],
    }
    assert (await send(api, [row | {"jurybox_id": "", "item": "'-e\u0301+2", "gold": "Prague"}])).json() == {
        "reading": ANY,
        "recorded": 0,
        "corrected": 0,
        "unchanged": 1,
        "conflicts": 0,
        "warnings": [],
    }


@pytest.mark.slow
async def test_a_choice_may_be_given_by_its_letter_or_its_text(sqlite_api):
    api, asked = sqlite_api, {"question": "Where?" * 30_000, "choices": ["Paris", "New York", "Rome", "rome"]}
    profile = {"candidates": list("ABCD"), "ballots": [{"voter": "j", "choice": "A"}]}
    body = dumps({"rule": "plurality", "panel": "p", "profile": profile})
    held = await api.runtime.service(Elections).create(body, Caller("tester"), Provenance(kept={"asked": asked}))
    (row,) = await sheet_of(api, await draw(api, 1))

    assert row["candidates"] == "A: Paris | B: New York | C: Rome | D: rome"
    assert row["question"].endswith("has the rest]")
    assert (await send(api, [row | {"gold": "new york"}])).status_code == 201
    for given, truth in {"Paris": "A", "b": "B", "rome": "D", "ROME": None, "Oslo": None}.items():
        reply = await api.put(f"/v1/elections/{held.subject}/outcome", json={"truth": given})
        assert (reply.status_code, reply.json().get("truth")) == (200 if truth else 422, truth)


async def test_grades_go_by_item_and_criterion(sqlite_api):
    api, row = sqlite_api, {"id": "s", "scale": [1, 5], "votes": {"j": 3}}
    await imported(api, [row | {"criterion": "tone"}, row | {"criterion": "facts"}])
    assert {row["scale"] for row in await sheet_of(api, await draw(api, 2))} == {"1 to 5"}

    assert "2 criteria" in (await send(api, [{"item": "s", "gold": "4"}])).json()["detail"]
    sheet = "item;criterion;gold\ns;tone;3,5\ns;facts;4.0\n"
    assert (await api.post("/v1/panels/p/outcomes", content=sheet, headers=CSV)).status_code == 201
    assert await truths(api) == [("s", "3.5"), ("s", "4")]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ({"item": "q9"}, "has no item 'q9'"),
        ({"jurybox_id": "nul\0"}, "has nothing with the id"),
        ({"item": "q1", "criterion": "tone"}, "has no criterion 'tone'"),
        ({"item": "q1", "gold": "maybe"}, "is not a candidate"),
        ({"item": "q0", "gold": "fail"}, "Line 1 gives this item another outcome"),
    ],
)
@pytest.mark.slow
async def test_a_bad_row_is_named_and_nothing_is_stored(sqlite_api, second, cause):
    await unlabelled(sqlite_api, 2)
    body = lines([{"item": "q0", "gold": "pass"}, {"gold": "pass"} | second])

    reply = await sqlite_api.post("/v1/panels/p/outcomes", content=body, headers=NDJSON)

    assert (reply.status_code, reply.json()["errors"][0]["loc"][:2]) == (422, ["line", 2])
    assert cause in reply.json()["detail"]
    assert await truths(sqlite_api) == []


@pytest.mark.slow
async def test_an_election_must_be_of_this_panel_and_of_its_rows_item(sqlite_api):
    api = sqlite_api
    await unlabelled(api, 2)
    other = await vote(api, {"j": "A"}, panel="other")
    first, second = await sheet_of(api, await draw(api, 2))

    assert (await send(api, [{"election": other["id"], "gold": "A"}])).status_code == 422
    assert (await send(api, [first | {"item": second["item"], "gold": "pass"}])).status_code == 422
    assert (await send(api, [first | {"item": "1-Jan", "gold": "pass"}])).status_code == 201


async def test_a_correction_keeps_its_kind(sqlite_api):
    api = sqlite_api
    await imported(api, verdicts(3))
    await send(api, [{"item": "q0", "gold": "fail"}], selected=True)
    await send(api, [{"item": "q1", "gold": "pass"}], chosen_by="random")
    await send(api, [{"item": "q0", "gold": "pass"}, {"item": "q1", "gold": "fail"}])

    found = await report(api)
    assert (found["labelled"], found["fair"]) == (2, 1)
