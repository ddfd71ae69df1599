"""A sheet gives no hint of a system, and yet always joins the file of votes."""

import csv

import pytest

import jurybox
from tests.features.labelling.sheets import draw, send, sheet_of
from tests.features.panels.histories import imported

VOTES = {"candidates": ["pass", "fail"], "votes": {"judge": "pass"}}
TEXTS = {
    "no text": ({}, {}),
    "one question": ({"question": "Capital?"}, {"question": "Capital?"}),
    "one response": ({"response": "Lima"}, {"response": "Lima."}),
    "two responses": ({"response": "Lima"}, {"response": "Cusco"}),
}
ROWS = [
    {"id": item, "system": system, **VOTES, **text}
    for item, texts in TEXTS.items()
    for system, text in zip("ab", texts, strict=True)
]


@pytest.mark.parametrize("narrowing", [{}, {"system": "b"}])
async def test_a_filled_sheet_joins_the_votes_of_two_systems(sqlite_api, tmp_path, narrowing):
    await imported(sqlite_api, ROWS)
    rows = await sheet_of(sqlite_api, await draw(sqlite_api, 8, **narrowing))
    of_b = {each["id"] for each in (await sqlite_api.get("/v1/elections?system=b")).json()["items"]}
    filled = [row | {"gold": "fail" if row["jurybox_id"] in of_b else "pass"} for row in rows]
    with (tmp_path / "sheet.csv").open("w", newline="") as file:
        csv.writer(file).writerows([filled[0], *(row.values() for row in filled)])
    report = jurybox.Panel(ROWS, outcomes=tmp_path / "sheet.csv").report()
    assert (report["labelled"], report["plurality_accuracy"]) == ((4, 0) if narrowing else (8, 0.5))
    assert (await send(sqlite_api, filled)).json()["recorded"] == len(rows)


async def test_a_sheet_shows_neither_the_system_nor_whether_two_systems_agree(sqlite_api):
    await imported(sqlite_api, ROWS)
    rows = await sheet_of(sqlite_api, await draw(sqlite_api, 8))
    assert "system" not in rows[0]
    assert len({row["jurybox_code"] for row in rows if row["jurybox_code"]}) == 8


def test_text_that_fits_two_systems_is_refused(tmp_path):
    (tmp_path / "sheet.csv").write_text("item,response,gold\none response,Lima,pass\n")
    with pytest.raises(jurybox.InvalidInput, match="several systems"):
        jurybox.Panel(ROWS, outcomes=tmp_path / "sheet.csv")


@pytest.mark.parametrize("blank", ["", "skip"])
async def test_skipped_rows_widen_an_estimate_without_a_server_as_they_do_on_one(sqlite_api, tmp_path, blank):
    votes = [{"id": f"q{n // 2}", "system": "ab"[n % 2], **VOTES} for n in range(300)]
    await imported(sqlite_api, votes)
    rows = await sheet_of(sqlite_api, await draw(sqlite_api, 100))
    golds = [blank, "pass", "pass", "fail"] * 20 + [""] * 20
    filled = [row | {"gold": gold} for row, gold in zip(rows, golds, strict=True)]
    with (tmp_path / "sheet.csv").open("w", newline="") as file:
        csv.writer(file).writerows([filled[0], *(row.values() for row in filled)])
    await send(sqlite_api, filled)

    served = (await sqlite_api.get("/v1/panels/p/estimate?label=pass")).json()["overall"]
    found = jurybox.Panel(votes, outcomes=tmp_path / "sheet.csv", chosen_by="random").estimate(label="pass")["overall"]
    assert (found["fair"], found["skipped"]) == (served["fair"], served["skipped"]) == (60, 20)
    assert found["interval"] == pytest.approx(served["interval"])
