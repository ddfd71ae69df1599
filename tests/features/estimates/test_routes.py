import pytest

import jurybox
from tests.features.panels.histories import imported
from tests.support.compute import compute_in_threads

ROWS = [
    {
        "id": f"{system}{at}",
        "system": system,
        "group": f"prompt{at}",
        "candidates": ["pass", "fail"],
        "gold": "pass" if at % period else "fail",
        "votes": {"a": "pass" if at % 4 else "fail"},
    }
    for at in range(24)
    for system, period in (("old", 2), ("new", 4))
]
BATTLES = [{"candidates": ["A", "B"], "authors": {"A": "x", "B": "y"}, "votes": {"a": vote}} for vote in "AAB"]


@pytest.fixture(autouse=True)
def _threads_in_place_of_processes(monkeypatch):
    compute_in_threads(monkeypatch)


async def test_a_server_and_the_library_agree_and_follow_new_rows(sqlite_api):
    await imported(sqlite_api, ROWS)
    found = (await sqlite_api.get("/v1/panels/p/estimate?label=pass&versus=old")).json()
    assert found == jurybox.Panel(ROWS).estimate(label="pass", versus="old")
    assert found["systems"][0]["difference"] == pytest.approx(0.25)
    assert (await sqlite_api.get("/v1/panels/p/leaderboard")).json()["systems"] == []

    await imported(sqlite_api, BATTLES)
    found = (await sqlite_api.get("/v1/panels/p/leaderboard")).json()
    assert found == jurybox.Panel(ROWS + BATTLES).leaderboard()
    assert [row["system"] for row in found["systems"]] == ["x", "y"]


async def test_a_question_that_the_panel_cannot_answer_is_refused(sqlite_api):
    await imported(sqlite_api, ROWS[:2])
    assert (await sqlite_api.get("/v1/panels/q/estimate?label=pass")).status_code == 404
    for query in ("", "label=Pas", "at_least=nan", "label=pass&versus=older"):
        assert (await sqlite_api.get(f"/v1/panels/p/estimate?{query}")).status_code == 422
    assert "'fail', 'pass'" in (await sqlite_api.get("/v1/panels/p/estimate")).text
