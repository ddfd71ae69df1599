import pytest

from jurybox.core.formats.strict_json import dumps
from jurybox.features.elections.entries import Provenance
from jurybox.features.elections.service import Elections
from jurybox.features.panels import computations
from jurybox.features.panels.service import Panels
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from tests.features.panels.histories import calibrate, imported, label, report, simulated, vote
from tests.support.elections import election

TESTER = Caller("tester")


async def standing(api, **filters):
    found = await report(api, **filters)
    return found["elections"], found["labelled"], found["plurality_accuracy"]


async def test_an_item_counts_once_by_its_latest_election_and_its_latest_outcome(api):
    first = await vote(api, {"j": "A"}, truth="B", item="q")
    assert await standing(api) == (1, 1, 0)
    second = await vote(api, {"j": "B"}, item="q")
    assert await standing(api) == (1, 1, 1)
    await label(api, second, "C")
    assert await standing(api) == (1, 1, 0)
    await label(api, first, "B")
    assert await standing(api) == (1, 1, 1)
    await vote(api, {"j": "D"}, item="q", occurred_at="2020-01-01T00:00:00Z")
    assert await standing(api) == (1, 1, 1)
    await vote(api, {"j": "X"}, item="q", candidates="XY")
    assert await standing(api) == (1, 0, None)


async def test_recounts_and_elections_off_the_record_do_not_count(api):
    held = await vote(api, {"j": "A"}, truth="A", item="q")
    await label(api, (await api.post(f"/v1/elections/{held['id']}/recount", json={"rule": "borda"})).json(), "B")
    early = dumps(election("B", panel="p", item="q"))
    await api.runtime.service(Elections).create(early, TESTER, Provenance(on_record=False))
    await vote(api, {"j": "B"}, truth="A", item="q", panel="another")
    assert await standing(api) == (1, 1, 1)


async def test_filters_go_by_topic_and_by_when_the_question_was_asked(sqlite_api):
    await vote(sqlite_api, {"j": "A"}, truth="B", topic="law", occurred_at="2024-01-01t01:00:00+01:00")
    await vote(sqlite_api, {"j": "A"}, truth="A", topic="ma\0ths")
    assert await standing(sqlite_api, topic="law") == (1, 1, 0)
    assert await standing(sqlite_api, topic="ma\0ths") == (1, 1, 1)
    assert await standing(sqlite_api, since="2024-01-01T00:00:00Z") == (2, 2, 0.5)
    assert await standing(sqlite_api, since="2024-01-01T00:00:01Z") == (1, 1, 1)
    assert await standing(sqlite_api, topic="law", since="2025-01-01T00:00:00Z") == (0, 0, None)


async def test_an_erased_election_leaves_the_report(api):
    erased = await vote(api, {"gone": "A"})
    await vote(api, {"kept\0": "A"})
    assert len((await report(api))["judges"]) == 2
    await redact_subject(api.runtime.log, TESTER, erased["id"])
    assert [judge["voter"] for judge in (await report(api))["judges"]] == ["kept\0"]


async def test_an_unchanged_panel_is_not_read_again(sqlite_api, monkeypatch):
    await imported(sqlite_api, simulated(5))
    unfitted = await report(sqlite_api)
    await calibrate(sqlite_api)
    fitted = await report(sqlite_api)
    monkeypatch.delattr(computations, "report_panels")
    assert await report(sqlite_api) == fitted
    assert (unfitted["active_calibration"], fitted["active_calibration"]) == (None, 1)


async def test_panels_are_listed_by_name_with_their_reports(api):
    for panel in "cab":
        await vote(api, {"j": "A"}, panel=panel, topic=panel)
    page = (await api.get("/v1/panels", params={"limit": 2})).json()
    assert page["items"] == [await report(api, "a"), await report(api, "b")]
    page = (await api.get("/v1/panels", params={"cursor": page["next_cursor"], "topic": "a"})).json()
    assert ([(item["panel"], item["elections"]) for item in page["items"]], page["next_cursor"]) == ([("c", 0)], None)


@pytest.mark.parametrize(("path", "status"), [("nobody", 404), ("no%00body", 422), ("x" * 65, 422)])
async def test_an_unknown_or_impossible_panel_is_refused(sqlite_api, path, status):
    assert (await sqlite_api.get(f"/v1/panels/{path}")).status_code == status
    assert (await sqlite_api.post(f"/v1/panels/{path}/plan", json={})).status_code == status


async def test_simulated_data_is_declared(sqlite_api):
    await vote(sqlite_api, {"j": "A"}, metadata={"simulated": "no"})
    assert not (await report(sqlite_api))["simulated"]
    await imported(sqlite_api, [row | {"simulated": True} for row in simulated(3)])
    found = await report(sqlite_api)
    assert found["simulated"]
    assert found["warnings"][0].startswith("3 of these 4 elections are simulated")


async def test_the_effective_size_alone_follows_the_latest_outcomes(sqlite_api, monkeypatch):
    panels, rows = sqlite_api.runtime.service(Panels), simulated(60)
    assert await panels.effective_size("p") is None
    monkeypatch.setattr(computations, "_RECENT_OUTCOMES", 30)
    await imported(sqlite_api, rows[:30])
    assert (await panels.effective_size("p"))["effective_size"] == (await report(sqlite_api))["effective_size"]
    await imported(sqlite_api, rows[30:])
    await imported(sqlite_api, rows[30:], panel="recent")
    size = await panels.effective_size("p")
    assert (size["judges"], size["labelled"]) == (7, 30)
    assert size["effective_size"] == (await report(sqlite_api, "recent"))["effective_size"]


async def test_a_plan_prices_each_subset_and_names_a_voter_that_it_does_not_know(sqlite_api):
    await imported(sqlite_api, [{"gold": n % 2, "votes": {"dear": n % 2, "cheap": n % 3}} for n in range(20)])
    plan = (await sqlite_api.post("/v1/panels/p/plan", json={"costs": {"dear": 2.5, "cheap": 1}})).json()
    assert [(subset["voters"], subset["cost"]) for subset in plan["subsets"]] == [
        (["dear"], 2.5),
        (["cheap", "dear"], 3.5),
    ]
    assert plan["recommended"] is None
    assert plan["outcomes_needed"] > 0
    refusal = await sqlite_api.post("/v1/panels/p/plan", json={"costs": {"dear": 1, "cheap": 1, "deer": 1}})
    assert (refusal.status_code, refusal.json()["errors"][0]["loc"][-1]) == (422, "deer")


@pytest.mark.parametrize(
    ("rule", "ballot", "truth"), [("estimate_median", {"estimate": 4}, 4), ("approval", {"approved": ["A"]}, "A")]
)
async def test_ballots_that_are_no_choice_have_no_accuracy(sqlite_api, rule, ballot, truth):
    request = {"rule": rule, "panel": "p", "profile": {"ballots": [{"voter": voter} | ballot for voter in "xy"]}}
    await label(sqlite_api, (await sqlite_api.post("/v1/elections", json=request)).json(), truth)
    found = await report(sqlite_api)
    assert (found["labelled"], found["plurality_accuracy"], found["plurality_accuracy_interval"]) == (1, None, None)
    assert "do not read as one choice" in found["warnings"][0]

    await vote(sqlite_api, {"x": "A"}, truth="A")
    assert await standing(sqlite_api) == (2, 2, 1)


async def test_scores_are_said_to_be_read_as_choices(sqlite_api):
    def graded(best, other):
        ballots = [{"voter": "harsh", "scores": {best: 2, other: 1}}, {"voter": "kind", "scores": {best: 5, other: 4}}]
        return {"rule": "score_median", "panel": "p", "profile": {"ballots": ballots}}

    await sqlite_api.post(
        "/v1/elections/batch", json={"elections": [graded("style", "facts"), graded("facts", "style")] * 15}
    )
    warnings = " ".join((await report(sqlite_api))["warnings"])
    assert "scores were read as choices" in warnings
    assert "`scale`" in warnings
    assert "near-duplicates" not in warnings


async def test_a_list_is_one_piece_of_work_that_leaves_unchanged_panels_out(sqlite_api, monkeypatch):
    async def recording(database, selections, most_rows):
        asked.append([selection.panel for selection in selections])
        return await report_panels(database, selections, most_rows)

    asked, report_panels = [], computations.report_panels
    monkeypatch.setattr(computations, "report_panels", recording)
    for changed in ("abcde", "", "bd"):
        for panel in changed:
            await vote(sqlite_api, {"j": "A"}, panel=panel)
        listed = (await sqlite_api.get("/v1/panels")).json()["items"]
    assert asked == [list("abcde"), list("bd")]
    assert [item["elections"] for item in listed] == [1, 2, 1, 2, 1]
