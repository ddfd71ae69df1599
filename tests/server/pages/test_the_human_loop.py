"""From no outcomes to a fitted jury through the pages alone, in headless Chromium, with a pipeline on the feed."""

import pytest
from playwright.sync_api import expect

from bench.harness.services import Server
from tests.features.panels.histories import NDJSON, lines
from tests.server.pages.browsing import PHONE, press
from tests.server.pages.test_labelling import verdicts

pytestmark = pytest.mark.slow

KEYS = "ana:anas-long-secret:read+label,pipeline:the-pipelines-secret:read+vote+label"


@pytest.fixture
def server(database_url):
    with Server(database_url=database_url, api_keys=KEYS) as server:
        yield server


@pytest.fixture
def browser(database_url, start_browser):
    """The database comes first: making one needs this thread's event loop, which Playwright then holds."""
    with start_browser() as browser:
        yield browser


class Pipeline:
    """It keeps only its cursor."""

    def __init__(self, server):
        self.server, self.cursor, self.seen = server, {}, []

    def client(self):
        return self.server.client(auth=("", "the-pipelines-secret"))

    def follow(self):
        with self.client() as client:
            while True:
                page = client.get("/v1/outcomes", params={"panel": "p", "limit": 3} | self.cursor).json()
                self.seen += [(each["item"], each["truth"], each["withdrawn"], each["actor"]) for each in page["items"]]
                self.cursor = {"cursor": page["next_cursor"]}
                if not page["items"]:
                    return


def sign_in(tab, address):
    tab.goto(f"/ui/sign-in?next={address}")
    tab.get_by_label("API key").fill("anas-long-secret")
    press(tab, "Enter")


def read_item(tab):
    return tab.locator("#item .name").inner_text(), tab.locator(".passage p").inner_text().split()[1]


def test_two_people_label_a_panel_into_a_jury_and_the_feed_tells_each_outcome_once(server, open_tab):
    pipeline, given = Pipeline(server), []
    with pipeline.client() as client:
        rows = verdicts(30, candidates=["pass", "fail"])
        client.post("/v1/panels/p/history", content=lines(rows), headers=NDJSON).raise_for_status()

    keyboard, phone = open_tab(server), open_tab(server, java_script_enabled=False, **PHONE)
    sign_in(keyboard, "/ui/panels/p")
    keyboard.get_by_label("Items").fill("8")
    press(keyboard, "Enter")
    sign_in(phone, keyboard.url.removeprefix(server.url))
    for tab, name in (keyboard, "Ana"), (phone, "Ben"):
        tab.get_by_label("Your name").fill(name)
        press(tab, "Enter")

    assert "keen" not in keyboard.content()
    mistaken, truth = read_item(keyboard)
    wrong, key = ("fail", "2") if truth == "pass" else ("pass", "1")
    for each in key, "u", "s", "u":
        press(keyboard, each)
    assert read_item(keyboard)[0] == mistaken
    given += [(mistaken, wrong, False, "ana"), (mistaken, wrong, True, "ana")]

    for turn in range(4):
        if turn == 2:
            server.process.kill()
            server.process.wait()
            server.launch().wait()
        (typed, truth), (tapped, other_truth) = read_item(keyboard), read_item(phone)
        assert typed != tapped
        press(keyboard, "1" if truth == "pass" else "2")
        with phone.expect_navigation():
            phone.get_by_role("button", name=other_truth).tap()
        given += [(typed, truth, False, "ana"), (tapped, other_truth, False, "ana")]
        if turn != 1:  # What is told just before the restart is read after it.
            pipeline.follow()
    assert pipeline.seen == given

    keyboard.reload()
    expect(keyboard.locator("#progress")).to_have_text("8 of 8 done")
    press(keyboard, "r")
    expect(keyboard.locator("h1")).to_have_text("The panel has a jury")
    ballots = [{"voter": "keen", "choice": "fail"}, {"voter": "kind", "choice": "pass"}]
    with pipeline.client() as client:
        result = client.post(
            "/v1/elections", json={"rule": "jury", "panel": "p", "profile": {"ballots": ballots}}
        ).json()
    # The page draws at random. One sample in fifty has no failure, and then nothing tells the two judges apart.
    has_failure = any(truth == "fail" for _, truth, _, _ in given[2:])
    assert (result["details"]["calibration"], result["winner"]) == (1, "fail" if has_failure else None)
    assert keyboard.complaints == phone.complaints == []
