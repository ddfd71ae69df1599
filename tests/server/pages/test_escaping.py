"""Callers' text stays text, in every field that a page shows."""

from bench.harness.model_server import ModelServer, write_ensembles
from jurybox.core.voting import RULES
from tests.features.panels.histories import calibrate, imported, label
from tests.server.pages.reading import page_of, post, visit
from tests.server.pages.samples import election_under
from tests.support.reviews import answer, claim, request

# Short enough never to be clipped. It would leave an attribute, open an element, and turn the line around.
MARKUP = "\"'><u q=1>\u202e"
SHOWN = "><u q=1>\\u202e"
A, B, C, X, Y, Z = (f"{name}{MARKUP}" for name in "abcxyz")


def assert_inert(page, *where):
    assert not page.html.select("u, [q], script, [style]")
    assert "\u202e" not in page.response.text
    assert page.response.headers["content-security-policy"].startswith("default-src 'none'")
    for selector in where:
        assert SHOWN in page.text(selector), selector


async def test_in_an_election_under_any_rule(sqlite_api):
    for rule in RULES:
        terms = {"item": A, "topic": B, "metadata": {A: B}}
        election = await post(sqlite_api, "/v1/elections", election_under(rule, A, B, C, (X, Y, Z)) | terms)
        await label(sqlite_api, election, election["winner"])
        assert_inert(await visit(sqlite_api, f"/ui/elections/{election['id']}"), "#ballots", "#record")
    assert_inert(await visit(sqlite_api, "/ui"), "table")


async def test_in_answers_ties_and_silent_voters(sqlite_api):
    ballots = [{"voter": X, "answer": A}, {"voter": Y, "answer": B}]
    page = await page_of(sqlite_api, "plurality", ballots, electorate=[X, Y, Z], tie_break="random")
    assert_inert(page, "h1", "#scores", "#outcome", "#other-rules", "#ballots .caption", "#ballots table")


async def test_in_a_question_and_what_a_model_replied(open_api, tmp_path, monkeypatch):
    with ModelServer() as models:
        member = models.member("judge", {"choice": "A", "winner": "A", "reason": C})
        monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, panel=[member])))
        api = await open_api()
        for route, body in ("ask", {"choices": [A, B]}), ("compare", {"responses": {X: A, Y: B}}):
            election = await post(api, f"/v1/ensembles/panel/{route}", {"question": C} | body)
            assert_inert(await visit(api, f"/ui/elections/{election['id']}"), "#question", "#outcome")


async def test_in_a_panel(sqlite_api):
    rows = [{"topic": C, "candidates": [A, B], "gold": A, "votes": {X: A, Y: B, Z: [A, B][n % 2]}} for n in range(60)]
    await imported(sqlite_api, rows)
    await calibrate(sqlite_api)
    page = await visit(sqlite_api, "/ui/panels/p")
    assert_inert(page, "#warnings", "#accuracy", "#pairs", "#records", "#labels", "#shares", "#calibration")


async def test_in_a_review(sqlite_api):
    sources = [{"id": id, "title": A, "outlet": B, "url": f"javascript:{C}", "date": C} for id in (X, Y)]
    claims = claim(A, f"Supported: {B}", C, sources), claim(B, "Not enough evidence", C, [])
    body = request(*claims, findings=[{"id": X, "severity": "CRITICAL", "category": Y, "text": Z}])
    body["report"]["analyzed_text"] = A
    made = await post(
        sqlite_api, "/v1/reviews", body | {"context": {"role": X, "use": Y, "accountable": Z, "stakes": "high"}}
    )
    await answer(sqlite_api, made, "inconclusive", by=X, text=Y)
    page = await visit(sqlite_api, f"/ui/reviews/{made['id']}")
    assert_inert(page, "#before", "#decision", "#answers", ".sources", ".origins", "#findings", "#record")
    assert all(link["href"].startswith("/") for link in page.html.select("a"))


async def test_in_an_address(sqlite_api):
    await post(sqlite_api, "/v1/elections", election_under("plurality"))
    for address, field in ("/ui", "item"), ("/ui/panels/p", "topic"):
        page = await visit(sqlite_api, address, params={field: MARKUP, MARKUP: MARKUP})
        assert_inert(page)
        assert page.html.select_one(f"[name={field}]")["value"] == f"\"'{SHOWN}"
    assert_inert(await visit(sqlite_api, "/ui/find", 404, params={"id": MARKUP}), "main")
    assert_inert(await visit(sqlite_api, "/ui", 422, params={"rule": MARKUP}), "main")


async def test_names_that_are_also_those_of_a_dictionarys_methods(sqlite_api):
    election = await post(sqlite_api, "/v1/elections", election_under("stv", "items", "get", "keys"))
    page = await visit(sqlite_api, f"/ui/elections/{election['id']}")
    assert page.rows("#rounds")[0] == ["items", "2"]
