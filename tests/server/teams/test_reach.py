"""What a key that is limited to panels can do within its reach, and where its calls to a shared ensemble go."""

import json

import pytest
from starlette.responses import Response

from bench.harness.model_server import write_ensembles
from jurybox.features.elections.routes import routes
from jurybox.features.elections.service import Elections
from jurybox.infra import clock
from jurybox.infra.errors import NotFound
from jurybox.infra.reach import Reach
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from jurybox.infra.storage.text_erasure import erase_text_before
from jurybox.infra.storage.verification import Verification
from jurybox.infra.web.call import Call
from jurybox.infra.web.routes import Operation
from tests.server.pages.reading import post, visit
from tests.support import reviews
from tests.support.elections import election, execute, hold, listed
from tests.support.jobs import eventually

QUESTION = {"question": "Is it safe?"}
CALLS = {
    "/v1/ensembles/shared/ask": QUESTION,
    "/v1/ensembles/shared/compare": QUESTION | {"responses": {"x": "Yes.", "y": "No."}},
    "/v1/ensembles/shared/grade": QUESTION | {"response": "Yes.", "criteria": {"c": "Is it clear?"}, "scale": [1, 5]},
    "/v1/chat/completions": {"model": "shared", "messages": [{"role": "user", "content": "Is it safe?"}]},
    "/v1/responses": {"model": "shared", "input": "Is it safe?"},
    "/v1/messages": {"model": "shared", "max_tokens": 9, "messages": [{"role": "user", "content": "Is it safe?"}]},
    "/v1/reviews": reviews.request(reviews.unproven(), ensemble="shared"),
}


async def items_of(client, path, field, **query):
    """Return one field of every item in a list, following its cursors one item at a time."""
    found, query = [], query | {"limit": 1}
    while True:
        page = (await client.get(path, params=query)).json()
        found += [item[field] for item in page["items"]]
        if not page["items"] or page["next_cursor"] is None:
            return found
        query["cursor"] = page["next_cursor"]


@pytest.mark.slow
async def test_lists_and_feeds_hold_the_rows_in_reach_and_page_through_no_others(open_teams, database_url):
    teams = await open_teams(database_url)
    for panel in "a.one", "b.one", "A.one", None, "a.two", "shared", "ab", "team-a.shared", "team-a.costly", "b.two":
        named = {"panel": panel} if panel else {}
        held = await hold(teams.root, **named)
        await teams.root.put(f"/v1/elections/{held['id']}/outcome", json={"truth": "A"})
        await reviews.review(teams.root, reviews.unproven(text=f"About {panel}."), **named)
    own = ["a.one", "a.two", "team-a.shared"]
    assert await items_of(teams.a, "/v1/panels", "panel") == own
    assert await items_of(teams.a, "/v1/outcomes", "panel") == own
    assert await items_of(teams.a, "/v1/elections", "panel") == own[::-1]
    assert await items_of(teams.a, "/v1/elections", "panel", since="2020-01-01T00:00:00Z") == own[::-1]
    filed = [await teams.a.get(f"/v1/reviews/{each}") for each in await items_of(teams.a, "/v1/reviews", "id")]
    assert [each.json()["request"]["panel"] for each in filed] == own[::-1]
    assert [row[0] for row in (await visit(teams.a, "/ui/panels")).rows("table")] == own
    assert [model["id"] for model in (await teams.a.get("/v1/models")).json()["data"]] == ["shared"]


async def test_what_a_limited_key_stores_must_name_a_panel_in_its_reach(teams):
    poll, review = {"rule": "plurality", "seats": 2}, reviews.request(reviews.claim())
    for path, body in ("/v1/elections", election()), ("/v1/polls", poll), ("/v1/reviews", review):
        unnamed = await teams.a.post(path, json=body)
        assert (unnamed.status_code, unnamed.json()["errors"][0]["loc"]) == (422, ["panel"])
        foreign = await teams.a.post(path, json=body | {"panel": "b.gate"})
        assert (foreign.status_code, "a.* or shared" in foreign.json()["detail"]) == (404, True)
        assert (
            await teams.a.get((await teams.a.post(path, json=body | {"panel": "a.gate"})).headers["location"])
        ).is_success
    batch = await teams.a.post("/v1/elections/batch", json={"elections": [election(panel="a.gate"), election()]})
    assert batch.json()["errors"][0]["loc"] == ["elections", 1, "panel"]
    assert len(await listed(teams.root)) == 1


async def test_a_row_of_a_history_cannot_leave_its_panel(teams):
    row = json.dumps({"id": "1", "panel": "b.gate", "votes": {"one": "yes", "two": "no"}})
    await teams.a.post("/v1/panels/a.gate/history", content=row, headers={"Content-Type": "application/x-ndjson"})
    assert await items_of(teams.root, "/v1/panels", "panel") == ["a.gate"]


@pytest.mark.slow
@pytest.mark.parametrize("path", CALLS)
async def test_a_call_is_stored_in_the_panel_that_it_names_or_else_in_the_keys_own(teams, path):
    named = {"jurybox": {"panel": "a.gate"}} if "model" in CALLS[path] else {"panel": "a.gate"}
    for client, fields in (teams.a, {}), (teams.a, named), (teams.b, {}), (teams.root, {}):
        await post(client, path, CALLS[path] | fields)
    assert await items_of(teams.root, "/v1/elections", "panel") == [
        "shared",
        "team-b.shared",
        "a.gate",
        "team-a.shared",
    ]
    assert await items_of(teams.a, "/v1/elections", "panel") == ["a.gate", "team-a.shared"]


async def test_a_call_takes_the_task_of_its_own_panel_and_not_the_ensembles(teams):
    await teams.root.put("/v1/panels/shared/task", json={"instructions": "Private.", "labels": ["yes", "private"]})
    item = {"metadata": {"text": "Is it safe?"}}
    assert "'team-a.shared' has no task" in (await teams.a.post("/v1/ensembles/shared/judge", json=item)).text
    assert "private" not in (await teams.a.post("/v1/ensembles/shared/ask", json=QUESTION)).text
    await teams.a.put("/v1/panels/team-a.shared/task", json={"labels": ["yes", "ours"]})
    assert "ours" in (await teams.a.post("/v1/ensembles/shared/ask", json=QUESTION)).text


@pytest.mark.slow
async def test_a_jury_is_weighted_by_its_own_panels_calibration_and_never_the_ensembles(teams):
    rows = "".join(f"{n},yes,yes,{'yes' if n % 2 else 'no'}\n" for n in range(30))
    history = {"content": f"item,gold,one,two\n{rows}", "headers": {"Content-Type": "text/csv"}}
    jury = QUESTION | {"rule": "jury", "options": {"calibration": 1}}
    for client, panel, status in (teams.root, "shared", 422), (teams.a, "team-a.shared", 201):
        await client.post(f"/v1/panels/{panel}/history", **history)
        await post(client, f"/v1/panels/{panel}/calibrations", {})
        assert (await teams.a.post("/v1/ensembles/shared/ask", json=jury)).status_code == status


async def test_a_chat_in_another_panel_keeps_its_ensembles_settings(open_teams, models, tmp_path, monkeypatch):
    members = [models.member("one", "yes"), models.member("two", "no")]
    monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, {"undecided": "leader"}, shared=members)))
    teams = await open_teams()
    first = await post(teams.a, "/v1/responses", CALLS["/v1/responses"])
    assert first["jurybox"]["status"] == "tie"
    await post(teams.a, "/v1/responses", CALLS["/v1/responses"] | {"previous_response_id": first["id"]})


async def test_teams_share_no_cached_reply_and_no_idempotency_key(teams, models):
    replies = [
        await client.post("/v1/ensembles/shared/ask", json=QUESTION, headers={"Idempotency-Key": "1"})
        for client in (teams.b, teams.a, teams.a)
    ]
    theirs, ours, repeated = (reply.json() for reply in replies)
    assert theirs["id"] != ours["id"] == repeated["id"]
    assert (ours["usage"]["cached"], len(models.requests)) == (0, 4)


@pytest.mark.slow
async def test_a_repeat_gives_nothing_that_the_key_no_longer_reaches(open_teams):
    teams, narrowed = await open_teams(), await open_teams(api_keys="team-a:a-secret:read+vote:a.new")
    sent = {"json": election(panel="a.old"), "headers": {"Idempotency-Key": "1"}}
    assert [(await each.a.post("/v1/elections", **sent)).status_code for each in (teams, narrowed)] == [201, 404]


async def test_a_misspelt_ensemble_is_corrected_only_to_one_in_reach(teams):
    details = [
        (await each.post("/v1/ensembles/costli/ask", json=QUESTION)).json()["detail"] for each in (teams.a, teams.b)
    ]
    assert ["costly" in detail for detail in details] == [False, True]


@pytest.mark.slow
async def test_an_ensembles_own_panel_stays_hidden_once_the_ensemble_is_removed(open_teams, monkeypatch):
    called = await post((await open_teams()).root, "/v1/ensembles/shared/ask", QUESTION)
    monkeypatch.delenv("JURYBOX_ENSEMBLES")
    later = await open_teams()
    for path in "/v1/panels/shared", f"/v1/elections/{called['id']}":
        assert [(await client.get(path)).status_code for client in (later.a, later.root)] == [404, 200]


async def test_an_answer_does_not_ask_again_an_ensemble_that_is_out_of_reach(teams, models):
    review = await reviews.review(teams.root, reviews.unproven(), ensemble="costly", panel="a.gate")
    calls = len(models.requests)
    answered = await reviews.answer(teams.a, review, "confirmed")
    assert ("earlier ballots stand" in json.dumps(answered), len(models.requests)) == (True, calls)


@pytest.mark.slow
async def test_a_live_benchmark_and_its_gauges_belong_to_the_keys_own_panel(teams):
    request = {"ensemble": "shared", "questions": [{"id": "q", "question": "Safe?", "answer": "yes"}], "max_cost": 1}
    path = f"/v1/benchmarks/{(await post(teams.a, '/v1/benchmarks', request))['id']}"

    async def is_done():
        return (await teams.a.get(path)).json()["status"] == "done"

    await eventually(is_done)
    metrics = (await teams.root.get("/metrics")).text
    assert ('panel="team-a.shared"' in metrics, 'panel="shared"' in metrics) == (True, False)


async def test_a_route_that_does_not_say_what_it_touches_is_closed_to_a_limited_key(open_teams, monkeypatch):
    async def forgetful(call: Call):
        return Response("Everything")

    paths = "/v1/forgetful", "/v1/panels/{panel}/novelties/{id}"
    monkeypatch.setattr(routes, "operations", [Operation("GET", path, forgetful, "New", "read") for path in paths])
    teams = await open_teams()
    for address in (path.format(panel="a.gate", id="1") for path in paths):
        assert (await teams.root.get(address)).text == "Everything"
        assert (await teams.a.get(address)).text == (await teams.a.get("/v1/nothing")).text


async def test_the_log_itself_refuses_an_entry_outside_the_callers_reach(teams):
    caller = Caller("team-a", reach=Reach(("a.*",), "team-a"))
    for body in election(), election(panel="b.gate"):
        with pytest.raises(NotFound):
            await teams.runtime.service(Elections).create(json.dumps(body).encode(), caller)
    assert await listed(teams.root) == []


async def test_a_review_moved_to_another_panel_is_found_by_an_audit_and_an_erased_one_is_not(teams):
    _, erased = [await reviews.review(teams.b, reviews.claim(), panel="b.gate") for _ in range(2)]
    await redact_subject(teams.runtime.log, Caller("operator"), erased["id"])
    await execute(teams, "UPDATE reviews SET panel = 'a.gate'")
    (finding,) = [each async for each in Verification(teams.runtime.log).findings()]
    assert (finding.sequence, "edited" in finding.message) == (1, True)


@pytest.mark.slow
async def test_what_has_lost_its_text_stays_with_its_team(teams):
    requests = CALLS | {"/v1/polls": {"rule": "plurality", "seats": 1, "panel": "a.gate", "metadata": {"text": "Hm."}}}
    paths = "/v1/ensembles/shared/ask", "/v1/reviews", "/v1/polls"
    addresses = [(await teams.a.post(path, json=requests[path])).headers["location"] for path in paths]
    await teams.a.put(f"{addresses[-1]}/ballots/one", json={"choice": "yes"})
    await erase_text_before(teams.runtime.log, Caller("operator"), clock.now())
    for address in addresses:
        ours, theirs, operators = [await client.get(address) for client in (teams.a, teams.b, teams.root)]
        assert (ours.text, theirs.status_code) == (operators.text, 404)
    assert "Is it safe?" not in (await teams.a.get(addresses[0])).text
    assert [each async for each in Verification(teams.runtime.log).findings()] == []
