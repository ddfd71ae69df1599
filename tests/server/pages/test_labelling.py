"""Working through samples and escalations with forms alone, as a browser with no scripts does."""

import pytest

from tests.features.panels.histories import calibrate, imported, report, simulated, vote
from tests.server.pages.reading import Page, visit
from tests.server.pages.test_escaping import MARKUP, SHOWN

pytestmark = pytest.mark.slow


def verdicts(count, **fields):
    """The judge `keen` is always right, and `kind` passes everything."""
    truths = ["fail" if number % 3 == 0 else "pass" for number in range(count)]
    return [
        {"id": f"q{number}", "question": f"Is {truth} right?", "votes": {"keen": truth, "kind": "pass"}, **fields}
        for number, truth in enumerate(truths)
    ]


async def start(api, rows, size, purpose="Measure"):
    await imported(api, rows)
    return await (await visit(api, "/ui/panels/p")).press(purpose, size=size)


def item(page):
    return page.text("#item .name")


async def outcomes(api):
    feed = (await api.get("/v1/outcomes")).json()["items"]
    return [(each["item"], each["truth"], each["withdrawn"]) for each in feed]


async def test_a_sample_is_labelled_blind_and_ends_in_a_fit(api):
    page = await start(api, verdicts(12, candidates=["pass", "fail"]), 6)
    assert "keen" not in page.response.text
    for done in range(6):
        assert page.text("#progress") == f"{done} of 6 labelled"
        truth = page.text(".passage p").split()[1]
        page = await page.press(truth)
        assert page.texts("#answered li") == [f"keen {truth}", "kind pass"]
    assert (await report(api))["fair"] == 6
    page = await page.press("Refit, and show what changed")
    assert (page.text("h1"), page.rows("#figures")[0]) == ("The panel has a jury", ["Outcomes", "6"])

    page = await (await page.follow("Back to the panel")).press("Teach", size=2)
    page = await (await (await page.press("pass")).press("pass")).press("Refit, and show what changed")
    assert page.rows("#figures")[:2] == [["Outcomes", "6", "8", "+2"], ["Of them fair", "6", "6", ""]]
    assert (await page.press("Go back to version 1")).text("#calibration h2") == "Calibration 1"


async def test_teaching_goes_on_in_rounds_and_then_leads_to_a_measure(sqlite_api):
    page = await start(sqlite_api, verdicts(12, candidates=["pass", "fail"]), 1, "Teach")
    first, end = item(page), await page.press("pass")
    page = await end.press("Teach ten more, picked with these answers in mind")
    assert (page.text("#progress"), item(page) != first) == ("0 of 10 labelled", True)
    page = await (await end.press("Refit, and show what changed")).press("Measure it on 50 at random")
    assert (page.text("h1"), page.text("#progress")) == ("p Sample to measure", "1 of 12 labelled")


async def test_a_sheet_goes_out_and_comes_back_through_the_page(sqlite_api):
    async def upload(text, encoding="utf-8", status=200):
        address = page.html.select_one("#sheet form")["action"]
        sent = await sqlite_api.post(address, files={"sheet": ("sheet.csv", text.encode(encoding))})
        assert sent.status_code == status
        return Page(sqlite_api, sent)

    page = await start(sqlite_api, verdicts(12, candidates=["pass", "fail", "raté"]), 3)
    header, *rows = (await sqlite_api.get(page.html.select_one("#sheet a")["href"])).text.lstrip("\ufeff").splitlines()

    def filled(*golds):
        return "\r\n".join([header, *(row.removesuffix('""') + gold for row, gold in zip(rows, golds, strict=True))])

    refused = await upload(filled("pass", "pas", ""), status=422)
    assert refused.text(".notice").startswith("Not saved. Line 3 of the sheet: 'pas' is not a candidate.")
    assert "Windows-1252" in (await upload(filled("raté", "", ""), "cp1252")).text(".notice")
    done = await upload(filled("raté", "pass", "pass"), "utf-16")
    assert done.text(".notice").startswith("Outcomes: 3 of 3 rows")
    assert done.text(".notice").endswith("Saved 2 outcomes from the sheet, and had 1 already.")
    assert (done.text("#progress"), (await report(sqlite_api))["fair"]) == ("3 of 3 labelled", 3)


async def test_undo_takes_back_an_answer_or_a_skip_and_hides_the_votes_again(sqlite_api):
    page = await start(sqlite_api, verdicts(12, candidates=["pass", "fail"]), 2)
    first, answered = item(page), await page.press("fail")
    page = await answered.press("Undo")
    assert (item(page), await outcomes(sqlite_api)) == (first, [(first, "fail", False), (first, "fail", True)])
    assert "keen" not in (await visit(sqlite_api, answered.response.url)).response.text

    page = await page.press("Skip")
    assert (item(page) != first, page.text("#progress")) == (True, "0 of 2 labelled, 1 skipped")
    page = await page.press("pass")
    assert page.text("#end h2") == "Nothing is left for you"
    assert item(await page.press("Return to the skipped")) == first


async def test_two_people_get_different_items_and_a_late_answer_overwrites_nothing(open_api):
    one, other = await open_api(), await open_api()
    page = await start(one, verdicts(12, candidates=["pass", "fail"]), 3)
    assert item(await visit(other, page.response.url)) != item(page) == item(await visit(one, page.response.url))
    await page.press("pass")
    assert "answered meanwhile" in (await page.press("fail", 409)).text(".notice")
    assert await outcomes(one) == [(item(page), "pass", False)]


async def test_labels_that_a_panel_keeps_using_get_buttons_though_none_was_declared(sqlite_api):
    page = await start(sqlite_api, verdicts(12), 12)
    assert page.texts(".choice b") == ["fail", "pass"]
    assert (await page.press("Save", typed="unsure")).text("#answered b") == "unsure"


async def test_free_text_gives_no_judges_answer_away(sqlite_api):
    rows = [{"id": f"q{n}", "question": "How many?", "votes": {"x": f"{n} thousand"}} for n in range(9)]
    page = await start(sqlite_api, rows, 2)
    assert "thousand" not in page.response.text
    assert (await page.press("Save", 422, typed="  ")).text(".notice") == "Not saved. The answer is blank."


async def test_a_grade_is_a_button_or_any_number_on_the_scale(sqlite_api):
    rows = [{"id": f"q{n}", "scale": [1, 5], "criterion": "wit", "votes": {"x": 2, "y": 4}} for n in range(4)]
    page = await start(sqlite_api, rows, 2)
    assert [button["accesskey"][0] for button in page.html.select(".choice")] == list("12345")
    refused = await page.press("Save", 422, typed="7")
    assert "7 is off the scale" in refused.text(".notice")
    assert (item(refused), refused.html.select_one("[name=typed]")["value"]) == (item(page), "7")
    page = await (await refused.press("Save", typed="3.5")).press("4")
    assert [truth for _, truth, _ in await outcomes(sqlite_api)] == ["3.5", "4"]
    assert "Error of the learned grade" in (await page.press("Refit, and show what changed")).text("#figures")


async def test_an_items_text_stays_text_and_an_odd_name_is_answered_as_it_is(sqlite_api):
    odd = f"a\n{MARKUP}%41"
    row = {"id": MARKUP, "response": MARKUP, "criterion": MARKUP, "candidates": [odd, "b"], "votes": {MARKUP: odd}}
    page = await start(sqlite_api, [row], 1)
    after = await page.press(page.texts(".choice b")[0])
    for shown, places in (page, ["#item", "#answer h2", ".choices"]), (after, ["#answered"]):
        assert not shown.html.select("u, [q], [style], script:not([src^='/ui/static/keys.js'])")
        assert all(SHOWN in shown.text(place) for place in places)
    assert await outcomes(sqlite_api) == [(MARKUP, odd, False)]


async def test_escalations_are_settled_with_the_votes_in_view_and_move_no_accuracy(sqlite_api):
    await imported(sqlite_api, simulated(40))
    await calibrate(sqlite_api)
    votes = {"sim-expert": "A", "sim-twin-a": "B"}
    for _ in range(10):  # Where nearly every item of a panel is labelled, all its outcomes are fair.
        await vote(sqlite_api, votes)
    first, second = [await vote(sqlite_api, votes, rule="jury", options={"max_error": 0.001}) for _ in range(2)]
    before = await report(sqlite_api)
    page = await (await visit(sqlite_api, "/ui/panels/p")).follow("Open 2 escalations")
    assert page.rows("#votes") == [["sim-expert", "A"], ["sim-twin-a", "B"]]
    assert (await page.press("C")).text("#progress") == "1 waiting"

    page = await (await visit(sqlite_api, f"/ui/elections/{second['id']}")).press("D")
    page = await page.press(first["winners"][0])
    assert (page.text("h1"), page.text(".figure .badge")) == (f"Settled: {first['winners'][0]}", "The leader was right")
    assert (await visit(sqlite_api, "/ui")).rows("main")[1][1] == "Settled C The leader was wrong"
    after = await report(sqlite_api)
    assert (after["labelled"], after["fair"]) == (before["labelled"] + 2, before["fair"])
