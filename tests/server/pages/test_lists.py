import json
import shlex

from tests.features.panels.histories import vote
from tests.server.pages.reading import post, visit
from tests.support.elections import election, hold


async def test_the_empty_list_offers_a_command_that_works(open_api):
    api = await open_api(api_keys="a-long-enough-secret")
    page = await visit(api, "/", auth=("", "a-long-enough-secret"))
    command = page.html.pre.get_text().replace("\\\n", "").replace("$KEY", "a-long-enough-secret")
    _, url, _, content_type, _, key, _, body = shlex.split(command)
    reply = await api.post(url, headers=dict(header.split(": ") for header in (content_type, key)), content=body)
    assert (reply.status_code, reply.json()["rule"]) == (201, json.loads(body)["rule"])
    assert "\\\n\n" not in page.html.pre.get_text()


async def test_elections_are_listed_newest_first_with_their_results(api):
    await hold(api, "A", "A", "B", panel="gate", item="pr-1")
    await hold(api, "A", "B")
    await hold(api, "A", "B", rule="majority")
    assert [row[1:] for row in (await visit(api, "/")).rows("main")] == [
        ["No winner No majority", "majority", "", "", "2 of 2"],
        ["Tie A and B", "plurality", "", "", "2 of 2"],
        ["Decided A", "plurality", "gate", "pr-1", "3 of 3"],
    ]


async def test_the_form_filters_and_its_blank_fields_do_not(api):
    today = (await hold(api, "A", panel="gate", item="pr\0 1"))["created_at"][:10]
    await hold(api, "A", "B", rule="borda")
    blank = dict.fromkeys(["panel", "item", "rule", "status", "since", "until"], "")
    for filters, rules in [
        ({}, ["borda", "plurality"]),
        ({"panel": "gate"}, ["plurality"]),
        ({"item": "pr\0 1"}, ["plurality"]),
        ({"panel": "gate ", "item": " pr\0 1 "}, ["plurality"]),
        ({"panel": "no such\0"}, []),
        ({"has_outcome": "true"}, []),
        ({"rule": "borda"}, ["borda"]),
        ({"status": "tie"}, ["borda"]),
        ({"panel": "gate", "since": today, "until": today}, ["plurality"]),
        ({"until": "0001-01-01"}, []),
        ({"since": "9999-12-31", "until": "9999-12-31"}, []),
    ]:
        assert (await visit(api, "/ui", params=blank | filters)).texts("td code") == rules, filters


async def test_paging_keeps_the_filter_and_misses_nothing(sqlite_api):
    batch = [election("A", item=str(number), panel="odd" if number % 2 else "even") for number in range(120)]
    await post(sqlite_api, "/v1/elections/batch", {"elections": batch})
    first = await visit(sqlite_api, "/ui?panel=odd")
    second = await first.follow("Older")
    assert [int(row[4]) for row in first.rows("main") + second.rows("main")] == list(range(119, 0, -2))
    assert second.texts(".pager a") == ["Newest"]
    assert (await second.follow("Newest")).rows("main") == first.rows("main")


async def test_panels_are_listed_by_name_a_page_at_a_time(api):
    names = [f"p{number:02}" for number in range(51)]
    await post(api, "/v1/elections/batch", {"elections": [election(panel=name) for name in [*names, "p00"]]})
    first = await visit(api, "/ui/panels")
    assert first.rows("main")[0][:3] == ["p00", "2", "0"]
    assert first.texts("td b") + (await first.follow("Next")).texts("td b") == names


async def test_a_panel_named_like_a_step_in_a_path_can_be_reached(sqlite_api):
    await hold(sqlite_api, panel="..")
    assert (await (await visit(sqlite_api, "/ui/panels")).follow("..")).text("h1") == ".."


async def test_items_that_differ_only_in_the_middle_are_told_apart(sqlite_api):
    items = [
        f"https://github.com/an-organisation/a-repository/pull/{n}/files?diff=unified&w=1" for n in (411, 412, 413)
    ]
    await post(sqlite_api, "/v1/elections/batch", {"elections": [election(item=item) for item in items]})
    assert [row[4] for row in (await visit(sqlite_api, "/ui")).rows("main")] == items[::-1]


async def test_elections_that_a_panel_does_not_count_are_marked(api):
    first, _ = [await hold(api, "A", panel="p", item="pr-1") for _ in range(2)]
    await post(api, f"/v1/elections/{first['id']}/recount", {"rule": "borda"})
    page = await visit(api, "/ui/panels/p/")
    assert "1 item," in page.text(".lede")
    listed = (await page.follow("the panel's list of elections")).rows("main")
    assert [row[1] for row in listed] == ["Decided A Recount", "Decided A", "Decided A Superseded"]


async def test_the_search_box_finds_a_panel_an_item_and_an_open_poll(api):
    await hold(api, "A", panel="gate-a", item="pr 1")
    await hold(api, "B", item="pr 2")
    await hold(api, "C", item="pr 2")
    poll = await post(api, "/v1/polls", {"rule": "plurality", "electorate": ["x", "y"]})
    await api.put(f"/v1/polls/{poll['id']}/ballots/x", json={"choice": "secret"})
    for sought, heading in (
        ("gate-a ", "gate-a"),
        (" pr 1", "A wins"),
        ("pr 2", "Elections"),
        (poll["id"], "1 of 2 seats heard"),
    ):
        page = await visit(api, "/ui/find", params={"id": sought})
        assert (page.text("h1"), "secret" in page.text()) == (heading, False)
    await api.put(f"/v1/polls/{poll['id']}/ballots/y", json={"choice": "secret"})
    assert (await visit(api, f"/ui/polls/{poll['id']}")).text("h1") == "secret wins"


async def test_the_list_of_panels_counts_nothing_that_was_withdrawn(api):
    await vote(api, {"x": "A"}, "A")
    await api.delete("/v1/panels/p")
    taken_back, _ = [await vote(api, {"x": "A"}, "A") for _ in range(2)]
    await api.delete(f"/v1/elections/{taken_back['id']}/outcome")
    assert (await visit(api, "/ui/panels")).rows("main")[0][:3] == ["p", "2", "1"]
