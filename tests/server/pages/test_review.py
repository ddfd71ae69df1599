import asyncio

from jurybox.features.reviews.examples import REVIEWS
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from jurybox.server.pages import pause
from tests.server.pages.reading import post, visit
from tests.support.audit import findings_of
from tests.support.reviews import answer, ballots, claim, review, unproven


async def test_sources_are_listed_against_their_origins(api):
    made = await post(api, "/v1/reviews", REVIEWS["With no judges"])
    page = await visit(api, f"/ui/find?id={made['id'].upper()}+")
    assert page.figures == {"Sources listed": "3", "Usable": "2", "Independent origins": "1"}
    assert page.texts(".sources .chip") == ["S1", "S2", "S3"]
    assert page.texts(".origins li:not(.dropped) .chip") == ["S2", "S3"]
    assert page.texts(".dropped .chip") == ["S1", "S1"]
    assert made["question"]["text"] in page.text("#question")


async def test_an_answer_shows_the_decision_before_and_after(sqlite_api):
    made = await review(sqlite_api, unproven())
    await answer(sqlite_api, made, "denied")
    page = await visit(sqlite_api, f"/ui/reviews/{made['id']}")
    assert (page.text("#before [aria-current] b"), page.text("#decision [aria-current] b")) == ("Escalate", "Block")
    assert page.rows("#answers")[1][1:] == ["research lead", "C1 Denied Checked the ledger.", "Block"]
    caption = "The fact-checker said “Not enough evidence”. Its period ended on 2024-12-31. It lists no source."
    assert page.text(".claim .caption") == caption


async def test_a_review_and_its_judges_election_lead_to_each_other(sqlite_api):
    made = await review(sqlite_api, claim(), ballots=ballots(REWRITE=3, failed=1))
    page = await visit(sqlite_api, f"/ui/reviews/{made['id']}")
    assert page.figures["Judges who voted"] == "3 of 4"
    election = await page.follow("See their ballots")
    assert election.text("h1") == "REWRITE wins"
    assert (await election.follow(made["id"])).text("h1") == page.text("h1")


async def test_claims_and_findings_page_apart_and_critical_findings_come_first(sqlite_api):
    findings = [{"id": f"F{n}", "severity": "CRITICAL" if n == 11 else "NOTE"} for n in range(12)]
    made = await review(sqlite_api, *(claim(f"C{n}") for n in range(11)), findings=findings)
    page = await visit(sqlite_api, f"/ui/reviews/{made['id']}?page=2")
    assert page.texts(".claim .eyebrow .name") == ["C10"]
    assert page.rows("#findings")[0][:2] == ["F11", "Critical"]
    assert (await page.follow("Next")).texts(".pager span") == ["11–11 of 11 claims", "11–12 of 12 findings"]


async def test_a_redacted_review_is_gone(sqlite_api):
    made = await review(sqlite_api, claim())
    await redact_subject(sqlite_api.runtime.log, Caller("operator"), made["id"])
    assert (await visit(sqlite_api, f"/ui/reviews/{made['id']}", 410)).text("h1") == "Redacted"


async def test_a_question_is_answered_on_the_page_and_every_step_stays(sqlite_api):
    await review(sqlite_api, claim())
    await review(sqlite_api, unproven(), claim("C2", "Not enough evidence", sources=[]))
    assert [row[1] for row in (await visit(sqlite_api, "/ui/reviews?action=&open=")).rows("main")] == [
        "Escalate",
        "Approve",
    ]
    listing = await visit(sqlite_api, "/ui/reviews?open=true")
    ((filed, *_),) = listing.rows("main")
    page = await (await listing.follow(filed)).press("Confirmed", by="Ana", text="It is in\r\nthe ledger.")
    page = await page.press("Denied")
    assert [row[1:] for row in page.rows("#answers")] == [
        ["", "Filed", "Escalate"],
        ["Ana", "C1 Confirmed It is in the ledger.", "Escalate"],
        ["anonymous", "C2 Denied", "Block"],
    ]
    assert (await visit(sqlite_api, "/ui/reviews?open=true")).text(".empty") == "No review matches"


async def test_every_reason_for_one_origin_is_given(sqlite_api):
    sources = [
        {"id": f"S{n}", "title": "The ferry has had its best year yet", "outlet": f"Paper {n}"} for n in range(8)
    ]
    made = await review(sqlite_api, claim(sources=sources))
    ((group,),) = [each["groups"] for each in made["claims"]]
    assert len(group["reasons"]) == 7
    assert (await visit(sqlite_api, f"/ui/reviews/{made['id']}")).texts(".origins small") == group["reasons"]


async def two_open_claims(api):
    made = await review(api, unproven(), claim("C2", "Not enough evidence", sources=[]))
    return await visit(api, f"/ui/reviews/{made['id']}")


def steps_of(page):
    return [row[2:] for row in page.rows("#answers")[1:]]


async def test_answers_are_undone_one_by_one_and_a_form_sent_twice_acts_once(api):
    first = await two_open_claims(api)
    await asyncio.gather(first.press("Denied"), first.press("Denied"))
    answered = await (await visit(api, first.response.url)).press("Undo")
    approved = await (await answered.press("Confirmed")).press("Confirmed")
    await approved.press("Undo")
    page = await approved.press("Undo")
    assert steps_of(page) == [
        ["C1 Denied", "Block"],
        ["C1 Took back Denied", "Escalate"],
        ["C1 Confirmed", "Escalate"],
        ["C2 Confirmed", "Approve"],
        ["C2 Took back Confirmed", "Escalate"],
    ]
    assert page.text("#undo p") == "The latest answer is confirmed, about C1."
    assert await findings_of(api) == []


async def test_a_stale_page_is_told_of_the_answer_since_and_keeps_its_text(sqlite_api):
    stale = await two_open_claims(sqlite_api)
    await stale.press("Confirmed", by="Ana")
    page = await stale.press("Denied", by="Bo", text="Not in the ledger.")
    assert "Ana gave the answer 'confirmed' about 'C1'" in page.text(".notice")
    assert (steps_of(page), page.text("textarea")) == ([["C1 Confirmed", "Escalate"]], "Not in the ledger.")
    assert (await visit(sqlite_api, page.response.url)).texts(".notice") == []


async def test_a_form_that_comes_back_before_anyone_could_read_it_is_refused(sqlite_api, monkeypatch):
    page = await (await two_open_claims(sqlite_api)).press("Confirmed")
    monkeypatch.setattr(pause, "PAUSE_SECONDS", 3600)
    for button in "Confirmed", "Undo":
        page = await page.press(button)
        assert "double press" in page.text(".notice")
    assert steps_of(page) == [["C1 Confirmed", "Escalate"]]


async def test_only_the_key_that_gave_an_answer_undoes_it(open_api):
    api = await open_api(api_keys="ana:secret-of-ana:read+vote+label,bo:the-secret-of-bo:read+label")
    api.auth = ("", "secret-of-ana")
    page = await (await two_open_claims(api)).press("Confirmed")
    api.auth = ("", "the-secret-of-bo")
    page = await page.press("Undo")
    assert (page.text(".notice"), page.texts("#undo")) == ("Not saved. There is no answer of yours to undo.", [])
