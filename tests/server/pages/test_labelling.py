"""Working through samples and escalations with forms alone, as a browser with no scripts does."""

import csv
import io

import pytest

from jurybox.server.pages import pause
from tests.features.panels.histories import calibrate, imported, report, simulated, vote
from tests.server.pages.reading import begin, visit
from tests.server.pages.test_escaping import MARKUP, SHOWN

pytestmark = pytest.mark.slow


def verdicts(count, **fields):
    """The judge `keen` is always right, and `kind` passes everything."""
    truths = ["fail" if number % 3 == 0 else "pass" for number in range(count)]
    return [
        {"id": f"q{number}", "question": f"Is {truth} right?", "votes": {"keen": truth, "kind": "pass"}, **fields}
        for number, truth in enumerate(truths)
    ]


SEE_VOTES = "See how the judges voted on it (you then cannot undo)"


async def start(api, rows, size, purpose="Measure", **fields):
    await imported(api, rows)
    intro = await (await visit(api, "/ui/panels/p")).press(purpose, size=size, **fields)
    return await intro.press("Start", by="Ann")


def item(page):
    return page.text("#item .name")


async def outcomes(api):
    feed = (await api.get("/v1/outcomes")).json()["items"]
    return [(each["item"], each["truth"], each["withdrawn"]) for each in feed]


async def test_a_sample_is_labelled_blind_and_ends_in_a_fit(api):
    page = await start(api, verdicts(12, candidates=["pass", "fail"]), 6)
    for done in range(6):
        assert page.text("#progress") == f"{done} of 6 done"
        truth = page.text(".passage p").split()[1]
        page = await page.press(truth)
        assert "keen" not in page.response.text
        page = await page.press(SEE_VOTES)
        assert page.texts("#answered li") == [f"keen {truth}", "kind pass"]
    assert (await report(api))["fair"] == 6
    page = await page.press("Learn from these answers")
    assert (page.text("h1"), page.rows("#figures")[0]) == ("The panel has a jury", ["Outcomes", "6"])

    page = await (await page.follow("Back to the panel")).press("Teach", size=2)
    page = await page.press("Start")
    page = await (await (await page.press("pass")).press("pass")).press("Learn from these answers")
    assert page.rows("#figures")[:2] == [["Outcomes", "6", "8", "+2"], ["Of them fair", "6", "6", ""]]
    assert (await page.press("Go back to version 1")).text("#calibration h2") == "Calibration 1"


async def test_teaching_goes_on_in_rounds_and_then_leads_to_a_measure(sqlite_api):
    page = await start(sqlite_api, verdicts(12, candidates=["pass", "fail"]), 1, "Teach")
    first, end = item(page), await page.press("pass")
    page = await end.press("Ten more, picked with these answers in mind")
    assert (page.text("#progress"), item(page) != first) == ("0 of 10 done", True)
    page = await (await end.press("Learn from these answers")).press("Measure it on 50 at random")
    assert (page.text("h1"), page.text("#intro h2")) == ("Labelling p", "11 items are waiting")


async def upload(page, rows, encoding="utf-8"):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    address, file = page.html.select_one("#sheet form")["action"], ("sheet.csv", text.getvalue().encode(encoding))
    sent = await page.api.post(address, files={"sheet": file})
    assert sent.status_code == 303
    return await visit(page.api, sent.headers["location"])


async def download(page):
    sheet = await page.api.get(page.html.select_one("#sheet a")["href"])
    return list(csv.DictReader(io.StringIO(sheet.content.decode("utf-8-sig"), newline="")))


async def test_a_sheet_goes_out_and_comes_back_through_the_page(sqlite_api):
    page = await start(sqlite_api, verdicts(12, candidates=["pass", "fail", "raté"]), 3)
    rows = await download(page)

    def filled(*golds):
        return [row | {"gold": gold, "by": ""} for row, gold in zip(rows, golds, strict=True)]

    refusal = (await upload(page, filled("fial", "pas", ""))).texts(".notice p")
    assert [line.partition(" is not a candidate")[0] for line in refusal] == [
        "Nothing in the sheet was saved.",
        "Line 2: 'fial'",
        "Line 3: 'pas'",
    ]
    assert "Windows-1252" in (await upload(page, filled("raté", "", ""), "cp1252")).text(".notice")
    done = await upload(page, filled("raté", "pass", "pass"), "utf-16")
    assert done.text(".notice") == "Saved 2 answers from the sheet, and had 1 already."
    assert (done.text("#progress"), (await report(sqlite_api))["fair"]) == ("3 of 3 done", 3)
    assert (await visit(sqlite_api, done.response.url)).texts(".notice") == []
    assert (await visit(sqlite_api, f"/ui/elections/{rows[0]['jurybox_id']}")).texts(".annotations p") == [
        "Ann said raté"
    ]


async def test_undo_takes_back_an_answer_or_a_skip_and_keeps_the_comment(sqlite_api):
    page = await start(sqlite_api, verdicts(12, candidates=["pass", "fail"]), 2)
    first, answered = item(page), await page.press("fail", comment="It is wrong.")
    assert (await answered.press("Undo")).text("textarea") == "It is wrong."
    page = await answered.press("Undo")
    assert (item(page), await outcomes(sqlite_api)) == (first, [(first, "fail", False), (first, "fail", True)])
    assert "only once you have answered" in (await answered.press(SEE_VOTES)).text(".notice")

    page = await page.press("Skip")
    assert (item(page) != first, page.text("#progress")) == (True, "0 of 2 done, 1 skipped")
    page = await page.press("pass")
    assert page.text("#end h2") == "Nothing is left for you"
    assert item(await page.press("Return to the skipped items")) == first


async def test_an_answer_is_final_once_its_votes_were_shown(sqlite_api):
    page = await start(sqlite_api, verdicts(12, candidates=["pass", "fail"]), 3)
    await page.press("pass")
    changed = await page.press("fail")
    assert "already answered that item with 'pass'" in changed.text(".notice")
    assert (await changed.press(SEE_VOTES)).texts("#answered button") == []
    for stale, button in (changed, "Undo"), (page, "pass"):
        assert "'Ann' is final" in (await stale.press(button)).text(".notice")
    assert await outcomes(sqlite_api) == [(item(page), "pass", False), (item(page), "fail", False)]


async def test_a_step_that_comes_before_anyone_could_read_the_item_is_refused(sqlite_api, monkeypatch):
    first = await start(sqlite_api, verdicts(12, candidates=["pass", "fail"]), 3)
    second = await first.press("pass")
    monkeypatch.setattr(pause, "PAUSE_SECONDS", 3600)
    for button in "pass", "Skip", "Undo", SEE_VOTES:
        page = await second.press(button)
        assert ("double press" in page.text(".notice"), item(page)) == (True, item(second))
    assert await outcomes(sqlite_api) == [(item(first), "pass", False)]


async def test_the_page_shows_the_task_and_only_the_fields_that_it_names(sqlite_api):
    criteria = {"correct": {"rubric": "The same fact.", "labels": ["pass", "fail"]}, "wit": {"rubric": "Is it funny?"}}
    task = {"instructions": "Compare them.", "show": ["reference", "options", "response"], "criteria": criteria}
    (await sqlite_api.put("/v1/panels/p/task", json=task)).raise_for_status()
    fields = {"response": "Lima", "reference": "Lima, Peru", "options": ["Lima", "Cusco"], "cost": "secret"}
    page = await start(sqlite_api, verdicts(3, criterion="correct", **fields), 1)
    assert page.text("#task") == "What to judge: correct Compare them. The same fact."
    assert page.texts(".passage :is(h3, p, li)") == [
        "Reference",
        "Lima, Peru",
        "Options",
        "Lima",
        "Cusco",
        "Response",
        "Lima",
    ]


async def test_a_key_means_the_same_on_every_item_however_its_row_lists_the_candidates(sqlite_api):
    lists = ["approve", "edit", "reject"], ["reject", "edit", "approve"], ["reject", "approve"]
    rows = [{"id": f"q{n}", "candidates": names, "votes": {"x": "approve"}} for n, names in enumerate(lists)]
    page, seen = await start(sqlite_api, rows, 3), set()
    for _ in rows:
        seen |= set(page.texts(".choice"))
        page = await page.press("approve")
    assert seen == {"1approve", "2edit", "3reject"}


@pytest.mark.parametrize(
    "answers",
    [{"scale": [1, 10]}, {"scale": [-2, 2]}, {"scale": [0, 1]}, {"candidates": ["1", "5", "10"]}],
    ids=str,
)
async def test_where_an_answer_can_have_several_digits_no_digit_presses_a_button(sqlite_api, answers):
    page = await start(sqlite_api, [{"id": "q", "votes": {"x": 1}, **answers}], 1)
    assert (len(page.html.select(".choice[accesskey]")), len(page.html.select("[data-takes-digits]"))) == (0, 1)


async def test_a_sample_keeps_to_the_pages_topic_and_drawing_it_holds_no_item(open_api):
    drawer, expert = await open_api(), await open_api()
    await start(drawer, [row | {"topic": "law" if n < 2 else "tax"} for n, row in enumerate(verdicts(12))], 1)
    intro = await (await visit(drawer, "/ui/panels/p?topic=law")).press("Measure", size=12)
    sample = (await drawer.get(intro.response.url.path.replace("/ui", "/v1"))).json()
    assert {each["item"] for each in sample["items"]} == {"q0", "q1"}
    assert item(await begin(expert, intro.response.url, "Bo")) == sample["items"][0]["item"]


async def test_a_panels_page_lists_every_sample_and_abandons_one(sqlite_api):
    page = await start(sqlite_api, verdicts(12, candidates=["pass", "fail"]), 3, overlap=2)
    await page.press("pass")
    panel = await visit(sqlite_api, "/ui/panels/p")
    assert panel.rows("#samples")[0][2] == "1 of 3 labelled 0 of 2 by two people"
    panel = await panel.press("Abandon this sample")
    assert (await visit(sqlite_api, page.response.url, 410)).text("h1") == "This link has been closed"
    for _ in range(11):
        await panel.press("Measure", size=2)
    refused = await panel.press("Measure", size=20_000)
    assert refused.text(".notice").startswith("No sample was drawn.")
    assert "10,000" in refused.text(".notice")
    assert [row[0] for row in refused.rows("#samples")][10:] == [
        "Continue the sample to measure",
        "Sample to measure Abandoned",
    ]


async def test_what_changed_lists_a_judge_that_lost_its_weight(sqlite_api):
    await imported(sqlite_api, simulated(40))
    await calibrate(sqlite_api)
    (await sqlite_api.put("/v1/panels/p/judges/sim-expert", json={"retired": True})).raise_for_status()
    page = await (await visit(sqlite_api, "/ui/panels/p")).press("Refit")
    ((before, after, change),) = [row[1:] for row in page.rows("#weights") if row[0] == "sim-expert"]
    assert (after, change) == ("0.00", f"−{before}")


async def test_a_team_member_too_meets_only_plain_words_in_a_queue(sqlite_api):
    first = await start(sqlite_api, verdicts(12, candidates=["pass", "fail"]), 1, "Teach")
    pages = [first, await visit(sqlite_api, f"{first.response.url}?intro=true"), await first.press("pass")]
    pages.append(await pages[-1].press(SEE_VOTES))
    await vote(sqlite_api, {"j": "A"}, rule="jury", options={"max_error": 0.1})
    pages.append(await begin(sqlite_api, "/ui/panels/p/escalations"))
    pages.append(await visit(sqlite_api, "/ui/panels/none/conflicts", 404))
    assert [page.jargon for page in pages] == [[]] * 6


async def test_a_conflict_in_free_text_offers_both_peoples_answers(sqlite_api):
    rows = [
        {"id": "q", "question": "How many?", "votes": {"x": "nine"}, "annotations": {"Ann": "ten", "Bo": "a dozen"}}
    ]
    await imported(sqlite_api, rows)
    page = await begin(sqlite_api, "/ui/panels/p/conflicts", "Cy")
    assert (page.texts(".choice b"), "nine" in page.response.text) == (["a dozen", "ten"], False)
    assert (await page.press("ten")).text("#end h2") == "Nothing is waiting"
    assert await outcomes(sqlite_api) == [("q", "ten", False)]


async def test_labels_that_a_panel_keeps_using_get_buttons_though_none_was_declared(sqlite_api):
    page = await start(sqlite_api, verdicts(12), 12)
    assert page.texts(".choice b") == ["fail", "pass"]
    assert (await page.press("Save", typed="unsure")).text("#answered b") == "unsure"


async def test_free_text_gives_no_judges_answer_away(sqlite_api):
    rows = [{"id": f"q{n}", "question": "How many?", "votes": {"x": f"{n} thousand"}} for n in range(9)]
    page = await start(sqlite_api, rows, 2)
    assert "thousand" not in page.response.text
    assert (await page.press("Save", typed="  ")).text(".notice") == "Not saved. The answer is blank."


async def test_a_grade_is_a_button_or_any_number_on_the_scale(sqlite_api):
    rows = [{"id": f"q{n}", "scale": [1, 5], "criterion": "wit", "votes": {"x": 2, "y": 4}} for n in range(4)]
    page = await start(sqlite_api, rows, 2)
    assert [button["accesskey"][0] for button in page.html.select(".choice")] == list("12345")
    refused = await page.press("Save", typed="7", comment="Witty.")
    assert "7 is off the scale" in refused.text(".notice")
    assert (item(refused), refused.html.select_one("[name=typed]")["value"]) == (item(page), "7")
    assert refused.text("textarea") == "Witty."
    saved = await refused.press("Save", typed="3.5")
    told = f"You answered “3.5” for {item(page)} on the criterion wit, with your comment."
    assert saved.text("#answered p") == told
    assert saved.text("#answer h2") == "Your grade on the criterion wit"
    page = await saved.press("4")
    assert [truth for _, truth, _ in await outcomes(sqlite_api)] == ["3.5", "4"]
    assert "Error of the learned grade" in (await page.press("Learn from these answers")).text("#figures")


async def test_an_items_text_stays_text_and_an_odd_name_is_answered_as_it_is(sqlite_api):
    odd = f"a\n{MARKUP}%41"
    row = {"id": MARKUP, "response": MARKUP, "criterion": MARKUP, "candidates": [odd, "b"], "votes": {MARKUP: odd}}
    page = await start(sqlite_api, [row], 1)
    after = await (await page.press(page.texts(".choice b")[0])).press(SEE_VOTES)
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
    page = await page.press("Start", by="Ann")
    assert page.rows("#votes") == [["sim-expert", "A"], ["sim-twin-a", "B"]]
    assert (await page.press("C")).text("#progress") == "1 waiting"

    page = await (await visit(sqlite_api, f"/ui/elections/{second['id']}")).press("D")
    page = await page.press(first["winners"][0])
    assert (page.text("h1"), page.text(".figure .badge")) == (f"Settled: {first['winners'][0]}", "The leader was right")
    assert (await visit(sqlite_api, "/ui")).rows("main")[1][1] == "Settled C The leader was wrong"
    after = await report(sqlite_api)
    assert (after["labelled"], after["fair"]) == (before["labelled"] + 2, before["fair"])
