"""A panel's page begins with its systems, and its figures lead to the items behind them."""

from urllib.parse import urljoin

from jurybox.features.panels.examples import JSON_LINES
from tests.features.items.test_listing import ROWS
from tests.features.panels.histories import NDJSON, imported
from tests.server.pages.reading import visit

SYSTEMS = [
    {
        "id": f"q{at}",
        "system": system,
        "topic": "law",
        "occurred_at": f"2026-03-0{1 + at % 3}T12:00:00Z",
        "candidates": ["fail", "pass"],
        "votes": {"a": "pass" if at < passes else "fail"},
    }
    for system, passes in (("old", 10), ("new", 28))
    for at in range(30)
]


async def test_each_figure_leads_to_the_items_that_it_counts(sqlite_api):
    await imported(sqlite_api, ROWS[:5])
    page = await visit(sqlite_api, "/ui/panels/p")
    links = {each.dt.text: each.a for each in page.html.select(".figure")}
    links |= {row.th.text.strip(): row.a for row in page.html.select("#accuracy tbody tr")}
    for figure, due in {
        "Accuracy of plurality": ["all wrong", "tied"],
        "Wrong when unanimous": ["all wrong"],
        "Agreement": ["a wrong", "tied", "unlabelled"],
        "a": ["all wrong", "a wrong", "tied"],
    }.items():
        listed = await visit(sqlite_api, urljoin("/ui/", links[figure]["href"]))
        assert listed.texts(".item-card h3 a") == due


async def test_an_item_shows_its_text_whole_reasons_and_outcome_as_text(sqlite_api):
    reason = "<b>Because</b> " + "so " * 300 + "there."
    await imported(sqlite_api, [ROWS[2] | {"response": "<script>x</script>", "reasons": {"a": reason}}])
    page = await visit(sqlite_api, "/ui/panels/p/items?wrong=a&disputed=true&system=&since=")
    assert page.text(".texts") == "response<script>x</script>"
    assert page.text(".votes").startswith(f"a fail, wrong {reason} b pass")
    assert page.text(".outcome b") == "pass"


async def test_the_page_begins_with_whether_one_system_beats_the_other(sqlite_api):
    await imported(sqlite_api, SYSTEMS)
    page = await visit(sqlite_api, "/ui/panels/p")
    assert page.texts("main h2")[:3] == ["new is better than old", "How good the judged work is", "Over time"]
    assert page.rows("#trend")[0][0] == "2026-03-01"
    assert len(page.html.select("#trend circle")) == 6
    page = await visit(sqlite_api, "/ui/panels/p?versus=new&topic=law&since=2026-03-02")
    assert page.texts("main h2")[0] == "old is worse than new"
    assert [page.rows("#shares")[0][at] for at in (0, -1)] == ["share of pass", "40"]


async def test_blank_responses_never_make_a_system_look_better(sqlite_api):
    def rows(response):
        """Both systems pass 60 of 100 items. The judge also passes 15 more of the new one's, which get `response`."""
        return [
            SYSTEMS[0]
            | {"id": at, "system": system, "votes": {"a": "pass" if at < passes else "fail"}, "response": text}
            for system, passes in (("old", 60), ("new", 75))
            for at in range(100)
            for text in [response if 60 <= at < passes else "Yes."]
        ]

    async def heading():
        return (await visit(sqlite_api, "/ui/panels/p")).texts("main h2")[0]

    await imported(sqlite_api, rows("Yes."))
    assert await heading() == "new is better than old"
    await sqlite_api.delete("/v1/panels/p")
    await imported(sqlite_api, rows(" "))
    assert "is better" not in await heading()


async def test_battles_on_two_criteria_get_a_leaderboard_each(sqlite_api):
    battle = {"candidates": ["A", "B"], "authors": {"A": "x", "B": "y"}}
    await imported(
        sqlite_api,
        [
            battle | {"id": at, "criterion": name, "votes": {"a": vote}}
            for name, vote in (("wit", "A"), ("tact", "B"))
            for at in range(3)
        ],
    )
    page = await visit(sqlite_api, "/ui/panels/p")
    assert [page.rows(f"#leaderboard-{at}")[0][0] for at in (1, 2)] == ["1y", "1x"]
    assert (await visit(sqlite_api, "/ui/panels/p?criterion=wit")).rows("#leaderboard")[0][0] == "1x"
    assert (await sqlite_api.get("/v1/panels/p/leaderboard?criterion=tact")).json()["systems"][0]["system"] == "y"


async def test_graders_are_compared_with_each_other(sqlite_api):
    await imported(sqlite_api, [{"scale": [1, 5], "votes": {"a": grade, "b": 6 - grade}} for grade in (1, 2, 4)])
    assert (await visit(sqlite_api, "/ui/panels/p")).texts("#grade-pairs td span") == ["\u22121.00"] * 2


async def test_the_example_in_the_docs_reaches_an_estimate(sqlite_api):
    await sqlite_api.post("/v1/panels/p/history", content=JSON_LINES, headers=NDJSON)
    assert (await sqlite_api.get("/v1/panels/p/estimate?label=approve")).json()["overall"]["interval"]


async def test_a_leaderboard_says_where_the_outcomes_disagree_with_its_order(sqlite_api):
    battle = {"candidates": ["A", "B"], "authors": {"A": "x", "B": "y"}, "votes": {"a": "A"}, "gold": "B"}
    await imported(sqlite_api, [battle | {"id": at} for at in range(12)])
    caption = (await visit(sqlite_api, "/ui/panels/p")).text("#leaderboard .caption")
    assert "from the judges' votes" in caption
    assert caption.endswith("The outcomes disagree with this order, and put y first.")


async def test_the_pages_say_whether_the_panel_is_as_good_as_a_person_and_show_each_persons_answer(sqlite_api):
    agreed = {"candidates": ["pass", "fail"], "votes": {"a": "fail"}, "annotations": {"Ann": "pass", "Bob": "pass"}}
    split = agreed | {"annotations": {"Ann": "pass", "<i>Bob": "fail"}, "comments": {"<i>Bob": "<b>Rude</b>"}}
    await imported(sqlite_api, [split] + [agreed] * 24)
    (section,) = (await visit(sqlite_api, "/ui/panels/p")).texts("#annotators")
    assert "The panel is not as good as a person" in section
    assert "Panel minus person \N{MINUS SIGN}94.0" in section
    outcome = (await visit(sqlite_api, "/ui/panels/p/items")).texts(".item-card .outcome")[0]
    assert "A conflict Ann pass <i>Bob fail <b>Rude</b>" in " ".join(outcome.split())
