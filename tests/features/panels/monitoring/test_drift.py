import pytest

from jurybox import Panel
from tests.features.panels.histories import calibrate, imported, report, vote
from tests.features.panels.monitoring.swaps import with_best_judge

SWAPPED_AT_ROW_701 = with_best_judge(700, accuracy=0.98) + with_best_judge(500, accuracy=0.3)


@pytest.mark.parametrize("filters", [{}, {"topic": "odd"}])
async def test_a_change_among_rows_with_no_times_is_placed_by_row(sqlite_api, filters):
    await imported(sqlite_api, SWAPPED_AT_ROW_701)
    served, local = await report(sqlite_api, **filters), Panel(SWAPPED_AT_ROW_701).report(**filters)
    assert [each["row"] for each in served["drift"]] == [each["row"] for each in local["drift"]] != []
    for drift in local["drift"]:
        assert (drift["voter"], drift["since"], drift["row"]) == ("best", None, pytest.approx(701, abs=25))
        assert any(each.startswith(f"best has changed since row {drift['row']}: ") for each in local["warnings"])


async def set_task(api, instructions="Judge it.", **rubrics):
    criteria = {
        name: {"rubric": rubric} for name, rubric in ({"correct": "Right?", "clear": "Plain?"} | rubrics).items()
    }
    (await api.put("/v1/panels/p/task", json={"instructions": instructions, "criteria": criteria})).raise_for_status()


async def rubric_drift(api):
    drift = (await report(api))["drift"]
    return [(each["voter"], each["criterion"], each["before"], each["after"]) for each in drift]


async def test_a_change_of_rubric_names_the_judges_that_voted_under_the_earlier_one(sqlite_api):
    await vote(sqlite_api, {"a": "A", "b": "A"}, "A", criterion="correct")
    await set_task(sqlite_api)
    await vote(sqlite_api, {"c": "A"}, "A", criterion="clear")
    await set_task(sqlite_api, correct=" Right?\n")
    assert await rubric_drift(sqlite_api) == []

    await set_task(sqlite_api, correct="Exact?")
    assert await rubric_drift(sqlite_api) == [(voter, "correct", "Right?", "Exact?") for voter in "ab"]
    assert "an earlier rubric" in (await sqlite_api.get("/ui/panels/p")).text
    await set_task(sqlite_api)
    assert await rubric_drift(sqlite_api) == []

    await set_task(sqlite_api, instructions="Be harsh.")
    since = (await report(sqlite_api))["drift"][0]["since"]
    (await sqlite_api.put("/v1/panels/p/judges/a", json={"since": since})).raise_for_status()
    assert await rubric_drift(sqlite_api) == [(voter, None, "Judge it.", "Be harsh.") for voter in "bc"]
    await calibrate(sqlite_api)
    assert await rubric_drift(sqlite_api) == []
