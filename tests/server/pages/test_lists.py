import json
import shlex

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
