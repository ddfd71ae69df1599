"""Experts with a key that only annotates, in headless Chromium against a real server, on each database."""

import time

import pytest
from playwright.sync_api import expect

from bench.harness.services import Server
from tests.features.panels.histories import NDJSON, lines
from tests.server.pages.browsing import PHONE, press, tap, wait_out_the_pause
from tests.server.pages.test_in_a_browser import OVERFLOWING
from tests.server.pages.test_labelling import verdicts

pytestmark = pytest.mark.slow

LEAD, EXPERTS = "the-secret-of-the-lead", "the-secret-of-the-experts"
GAPS = [milliseconds / 1000 for milliseconds in range(50, 801, 50)]
PAUSE_SECONDS = 0.9


@pytest.fixture
def server(database_url):
    keys = f"lead:{LEAD}:read+vote+label,experts:{EXPERTS}:annotate"
    with Server(database_url=database_url, api_keys=keys) as server:
        yield server


@pytest.fixture
def browser(database_url, start_browser):
    """The database comes first: making one needs this thread's event loop, which Playwright then holds."""
    with start_browser() as browser:
        yield browser


@pytest.fixture
def lead(server):
    with server.client(auth=("", LEAD)) as client:
        yield client


def draw(lead, rows, panel="p", **fields):
    lead.post(f"/v1/panels/{panel}/history", content=lines(rows), headers=NDJSON).raise_for_status()
    return lead.post(f"/v1/panels/{panel}/samples", json={"size": len(rows), **fields}).raise_for_status().json()


def arrive(tab, address, name, key=EXPERTS):
    """Follow a link as a stranger does: sign in, give a name, and reach the first item."""
    assert "Basic" not in tab.goto(address).headers.get("www-authenticate", "")
    tab.get_by_label("key").fill(key)
    press(tab, "Enter")
    if name:
        tab.get_by_label("Your name").fill(name)
        press(tab, "Enter")
    return tab


def item(tab):
    return tab.locator("#item .name").inner_text()


def said(lead, sample):
    """Return each item's annotations, as name, answer and comment."""
    replies = {each["item"]: lead.get(f"/v1/elections/{each['election']}/annotations") for each in sample["items"]}
    return {
        name: [(each["by"], each["truth"], each["comment"]) for each in reply.json()["items"]]
        for name, reply in replies.items()
    }


def test_two_people_label_an_overlap_and_a_third_settles_their_conflict(server, lead, open_tab):
    task = {"instructions": "Read it all.", "rubric": "It passes if it is right.", "labels": ["pass", "fail"]}
    lead.put("/v1/panels/p/task", json=task).raise_for_status()
    sample = draw(lead, verdicts(5), overlap=2)
    first, second, third, fourth, fifth = [each["item"] for each in sample["items"]]
    ann = arrive(open_tab(server), f"/ui/samples/{sample['id']}", "Ann")
    bob = arrive(open_tab(server, java_script_enabled=False, **PHONE), ann.url, "Bob")
    assert item(ann) == item(bob) == first
    expect(bob.locator("#task")).to_contain_text("It passes if it is right.")
    assert bob.evaluate(OVERFLOWING, "html, .card") == []

    ann.keyboard.press("w")
    ann.keyboard.type("1 unit is missing, so it is unsafe.")
    ann.keyboard.press("Escape")
    press(ann, "2")
    bob.reload()
    assert (item(bob), "unsafe" in bob.content(), "Ann" in bob.content()) == (first, False, False)
    bob.get_by_label("Why?").fill("Close enough.")
    tap(bob, "pass")

    stale = ann.context.new_page()
    stale.goto(ann.url)
    press(ann, "2")
    press(stale, "1")  # This tab still shows the second item, so its answer corrects the one just given.
    expect(stale.locator(".notice")).to_contain_text("already answered that item with 'fail'")
    tap(bob, "pass")
    assert (item(ann), item(bob)) == (third, fourth)

    ann.get_by_label("Why?").fill("This is about the third.")
    ann.keyboard.press("Escape")
    press(ann, "1")
    tap(bob, "fail")
    for tab in ann, bob:
        tab.go_back()
        tab.reload()
    assert (item(ann), ann.get_by_label("Why?").input_value()) == (fifth, "")
    press(ann, "s")
    bob.reload()
    tap(bob, "pass")
    expect(bob.locator("#end h2")).to_have_text("All done. Thank you.")

    cy = arrive(open_tab(server, **PHONE), "/ui/panels/p/conflicts", "Cy")
    expect(cy.locator(".annotations li")).to_have_text(
        ["Ann said fail 1 unit is missing, so it is unsafe.", "Bob said pass Close enough."]
    )
    assert (item(cy), "keen" in cy.content(), cy.evaluate(OVERFLOWING, "html, .card")) == (first, False, [])
    tap(cy, "fail")
    expect(cy.locator("#end h2")).to_have_text("Nothing is waiting")

    assert said(lead, sample) == {
        first: [
            ("Ann", "fail", "1 unit is missing, so it is unsafe."),
            ("Bob", "pass", "Close enough."),
            ("Cy", "fail", None),
        ],
        second: [("Ann", "pass", None), ("Bob", "pass", None)],
        third: [("Ann", "pass", "This is about the third.")],
        fourth: [("Bob", "fail", None)],
        fifth: [("Bob", "pass", None)],
    }
    assert lead.get(f"/v1/elections/{sample['items'][0]['election']}/outcome").json()["truth"] == "fail"
    assert lead.get("/v1/panels/p").json()["fair"] == 5
    assert [line for tab in (ann, bob, cy) for line in tab.complaints if "401" not in line] == []


def test_typing_ten_gives_ten_and_the_back_button_answers_what_it_shows(server, lead, open_tab):
    sample = draw(lead, [{"id": f"q{n}", "scale": [1, 10], "votes": {"x": 5}} for n in range(4)])
    ann = arrive(open_tab(server), f"/ui/samples/{sample['id']}", "Ann")
    given = {each["item"]: [] for each in sample["items"]}
    for grade in "10", "1", "7.5":
        if grade == "7.5":
            expect(ann.locator("#went-back")).to_be_hidden()
            ann.go_back()
            expect(ann.locator("#went-back")).to_contain_text("This is your next item")
            expect(ann.locator("#went-back")).to_be_visible()
        given[item(ann)] = [("Ann", grade, None)]
        ann.keyboard.type(grade)
        press(ann, "Enter")
    assert said(lead, sample) == given


def test_a_small_phone_shows_every_grade_without_scrolling(server, lead, open_tab):
    row = {"scale": [1, 10], "criterion": "tone", "response": "A long reply. " * 60, "votes": {"x": 5}}
    sample = draw(lead, [row | {"id": f"q{n}"} for n in range(2)])
    phone = open_tab(server, **PHONE | {"viewport": {"width": 375, "height": 667}})
    ann = arrive(phone, f"/ui/samples/{sample['id']}", "Ann")
    tap(ann, "3")
    for grade in "1", "10":
        expect(ann.get_by_role("button", name=grade, exact=True)).to_be_in_viewport(ratio=1)
    tap(ann, "Skip")
    expect(ann.locator("#progress")).to_contain_text("1 skipped")


def twice(tab, act, gap):
    """Do something twice, so many seconds apart, and return how long that really took."""
    start = time.monotonic()
    act()
    time.sleep(max(0, start + gap - time.monotonic()))
    act()
    return time.monotonic() - start


def at_centre(tab, name, act):
    """Return a function that acts on the spot where a button is now, whatever is there later."""
    button = tab.get_by_role("button", name=name)
    tab.evaluate("scrollTo(0, 0)")  # The next page opens at its top, so its button is then in the same spot.
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    return lambda: act(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def access_key(tab, key):
    """Return a function that presses Alt with a key. Playwright's own keyboard sends no character while Alt is down."""
    session = tab.context.new_cdp_session(tab)
    event = {"type": "keyDown", "modifiers": 1, "key": key, "text": key, "unmodifiedText": key}
    return lambda: session.send("Input.dispatchKeyEvent", event)


def test_a_double_click_at_any_gap_gives_one_answer_to_the_item_that_was_seen(server, lead, open_tab):
    ways = {
        "mouse": ({}, lambda tab: at_centre(tab, "pass", tab.mouse.click)),
        "key": ({}, lambda tab: lambda: tab.keyboard.press("1")),
        "finger": ({"java_script_enabled": False, **PHONE}, lambda tab: at_centre(tab, "pass", tab.touchscreen.tap)),
        "access-key": ({"java_script_enabled": False}, lambda tab: access_key(tab, "1")),
    }
    tabs, answers = {}, {}
    for way, (options, _) in ways.items():
        sample = draw(lead, verdicts(60, candidates=["pass", "fail"]), way)
        tabs[way] = arrive(open_tab(server, **options), f"/ui/samples/{sample['id']}", "Ann")
        tap(tabs[way], "fail")  # From the second item on, the buttons stay in one place.
        answers[way] = lambda way=way: [
            each["item"] for each in lead.get("/v1/outcomes", params={"panel": way, "limit": 100}).json()["items"]
        ]

    for gap in GAPS:
        pending = set(ways)
        while pending:
            trials = {}
            for way in pending:
                wait_out_the_pause(tab := tabs[way])
                expected = [*answers[way](), item(tab)]
                trials[way] = expected, twice(tab, ways[way][1](tab), gap)
            for way, (expected, took) in trials.items():
                expect(tabs[way].locator("#item .name")).not_to_have_text(expected[-1])
                wait_out_the_pause(tabs[way])
                # A busy machine may stretch the gap into two separate clicks. That trial is then made again.
                if answers[way]() == expected:
                    pending.remove(way)
                else:
                    assert took > PAUSE_SECONDS, (way, gap)


def test_a_double_click_at_any_gap_confirms_one_claim_of_a_review(server, lead, open_tab):
    claims = [
        {"id": f"C{n}", "text": f"Claim {n}.", "verdict": "Not enough evidence", "sources": []} for n in range(60)
    ]
    request = {"report": {"claims": claims}, "context": {"stakes": "high"}}
    address = f"/reviews/{lead.post('/v1/reviews', json=request).raise_for_status().json()['id']}"
    tab = arrive(open_tab(server, viewport={"width": 1000, "height": 1000}), f"/ui{address}", None, LEAD)
    tap(tab, "Confirmed")

    def count():
        return len(lead.get(f"/v1{address}").json()["answers"])

    for gap in GAPS:
        while True:
            wait_out_the_pause(tab)
            before = count()
            took = twice(tab, at_centre(tab, "Confirmed", tab.mouse.click), gap)
            expect(tab.locator("#question [name=seen]")).not_to_have_value(str(before))
            wait_out_the_pause(tab)
            if count() == before + 1:
                break
            assert took > PAUSE_SECONDS, gap
    tap(tab, "Undo")
    assert lead.get(f"/v1{address}").json()["answers"][-1]["withdrawn"] is True
