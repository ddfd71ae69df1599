"""Sheets that several people fill in."""

import asyncio

import pytest

from jurybox.core.formats.spreadsheet_text import name_spellings
from jurybox.features.labelling import uploads
from tests.features.labelling.people import annotate, feed_of, said_of
from tests.features.labelling.sheets import draw, fill_in, progress, send, sheet_of, unlabelled, verdicts
from tests.features.panels.histories import imported, report
from tests.support.audit import findings_of

pytestmark = pytest.mark.slow

KEYS = "lead:lead-secret:read+vote+label,other:other-secret:read+label,guest:guest-secret:annotate"


def sign_in(api, name):
    api.headers["Authorization"] = f"Bearer {name}-secret"


def counts(reply):
    assert reply.status_code == 201, reply.text
    return [reply.json()[name] for name in ("recorded", "corrected", "unchanged", "conflicts")]


def places(reply):
    assert reply.status_code == 422, reply.text
    return [error["loc"] for error in reply.json()["errors"]]


async def test_two_people_answer_the_overlap_and_both_are_kept(api):
    await unlabelled(api, 5)
    sample = await draw(api, 4, overlap=2)
    whole, second = await sheet_of(api, sample, by="Ann"), await sheet_of(api, sample, by="Bo", overlap=True)
    assert [row["item"] for row in second] == [row["item"] for row in whole[:2]]
    assert places(await send(api, [row | {"gold": "pass", "by": ""} for row in whole[1:]])) == [["line", 2, "by"]]

    assert counts(await send(api, [row | {"gold": "pass"} for row in whole])) == [4, 0, 0, 0]
    answers = [second[0] | {"gold": "fail", "comment": "It is odd."}, second[1] | {"gold": "pass"}]
    assert counts(await send(api, answers)) == [2, 0, 0, 1]
    assert counts(await send(api, answers)) == [0, 0, 2, 1]

    found = await progress(api, sample)
    assert [found[name] for name in ("labelled", "conflicts", "overlap", "overlap_answered", "skipped")] == [
        3,
        1,
        2,
        2,
        0,
    ]
    assert [(each["people"], each["conflict"]) for each in found["items"]] == [
        (2, True),
        (2, False),
        (1, False),
        (1, False),
    ]
    (conflict,) = (await api.get("/v1/panels/p/conflicts")).json()["items"]
    assert [(each["by"], each["comment"]) for each in conflict["annotations"]] == [("Ann", None), ("Bo", "It is odd.")]
    assert (await report(api))["fair"] == 4

    assert counts(await send(api, [answers[0] | {"gold": "pass"}])) == [1, 1, 0, 0]


async def test_two_people_in_one_file_give_one_outcome(sqlite_api):
    await unlabelled(sqlite_api, 1)
    rows = [{"item": "q0", "gold": gold, "by": by} for by, gold in {"Ann": "pass", "Bo": "fail", "Cy": "fail"}.items()]
    assert places(await send(sqlite_api, [*rows, rows[0] | {"gold": "fail", "by": "ANN"}])) == [["line", 5]]
    assert counts(await send(sqlite_api, rows)) == [3, 0, 0, 0]
    assert await feed_of(sqlite_api) == ["fail"]


async def test_a_comment_with_no_answer_is_not_dropped_silently(sqlite_api):
    await unlabelled(sqlite_api, 1)
    (warning,) = (await send(sqlite_api, [{"item": "q0", "gold": "", "comment": "Unsure."}])).json()["warnings"]
    assert "only beside an answer" in warning


async def test_a_row_with_no_name_replaces_another_persons_answer_only_when_told_to(open_api):
    api = await open_api(api_keys=KEYS)
    sign_in(api, "lead")
    await unlabelled(api, 2)
    first, second = await sheet_of(api, await draw(api, 2))
    await annotate(api, first["jurybox_id"], "Ann", "pass")
    await send(api, [second | {"gold": "fail"}])
    assert counts(await send(api, [second | {"gold": "pass"}])) == [1, 1, 0, 0]

    sign_in(api, "other")
    assert counts(await send(api, [first | {"gold": "pass"}, second | {"gold": "pass"}])) == [0, 0, 2, 0]
    rows = [first | {"gold": "fail"}, second | {"gold": "fail"}]
    of_ann, of_lead = (await send(api, rows)).json()["errors"]
    assert "'pass' of 'Ann'" in of_ann["msg"]
    assert "'pass' of the key 'lead'" in of_lead["msg"]
    assert of_ann["suggestions"] == [{"replace": "true"}]

    assert counts(await send(api, rows, replace=True)) == [2, 2, 0, 0]
    assert await said_of(api, first["jurybox_id"]) == ([("Ann", "pass")], "fail")
    (warning,) = (await send(api, [first | {"gold": "pass"}], by="Bo")).json()["warnings"]
    assert "last word" in warning


async def test_a_key_that_may_only_annotate_answers_a_samples_items_by_name(open_api):
    api = await open_api(api_keys=KEYS)
    sign_in(api, "lead")
    await unlabelled(api, 2)
    sample = await draw(api, 1)
    sign_in(api, "guest")
    (row,) = (row | {"gold": "pass"} for row in await sheet_of(api, sample))
    undrawn = {"item": "q1" if row["item"] == "q0" else "q0", "gold": "pass", "by": "Ann", "question": "A guess"}

    for options in ({"replace": True}, {"selected": True}, {"chosen_by": "random"}):
        assert (await send(api, [row], by="Ann", **options)).status_code == 403
    assert places(await send(api, [row])) == [["line", 2, "by"]]
    refusal = await send(api, [undrawn])
    assert (places(refusal), "even?" in refusal.text) == ([["line", 2]], False)
    assert counts(await send(api, [row], by="Ann")) == [1, 0, 0, None]


async def test_a_key_that_may_only_annotate_gets_the_same_reply_whatever_others_answered(open_api):
    api = await open_api(api_keys=KEYS)
    sign_in(api, "lead")
    await unlabelled(api, 3)
    rows = await sheet_of(api, await draw(api, 3))
    agreed, disputed, overridden = rows
    others = [agreed | {"gold": "pass", "by": "Bo"}, disputed | {"gold": "fail", "by": "Bo"}]
    assert counts(await send(api, [*others, overridden | {"gold": "fail"}])) == [3, 0, 0, 0]

    sign_in(api, "guest")
    replies = [(await send(api, [row | {"gold": "pass"}], by="Ann")).json() for row in rows]
    assert replies[0]["recorded"] == 1
    assert replies == [replies[0]] * 3


async def test_every_mistake_is_named_by_its_row_where_cells_span_lines(sqlite_api):
    api = sqlite_api
    await imported(api, verdicts(10, response="One line,\n\nand\nanother.\n"))
    rows = [row | {"gold": "pass"} for row in await sheet_of(api, await draw(api, 10))]
    rows[1] |= {"jurybox_id": "", "item": ""}
    rows[4] |= {"gold": "maybe"}
    rows[8] |= {"jurybox_id": "", "item": "q99"}

    reply = await send(api, rows)

    assert places(reply) == [["row", 3], ["row", 6, "gold"], ["row", 10]]
    assert reply.json()["detail"].startswith("row 3: ")
    assert await feed_of(api) == []


async def test_a_sheet_that_arrives_as_the_panel_is_withdrawn_is_refused(api, monkeypatch):
    await unlabelled(api, 1)
    read_sheet, loop = uploads.read_sheet, asyncio.get_running_loop()

    async def read_and_withdraw(*arguments):
        sheet = await read_sheet(*arguments)
        await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(api.delete("/v1/panels/p"), loop))
        return sheet

    monkeypatch.setattr(uploads, "read_sheet", read_and_withdraw)
    assert (await send(api, [{"item": "q0", "gold": "pass"}])).status_code == 410
    assert await feed_of(api) == []


async def test_the_task_goes_with_the_sheet_and_its_fields_take_no_column_of_the_answers(sqlite_api):
    api = sqlite_api
    task = {"instructions": "Read it all.", "rubric": "Even passes.", "show": ["comment", "question"]}
    assert (await api.put("/v1/panels/p/task", json=task)).status_code == 200
    await imported(api, verdicts(2, comment="A reader wrote this.", response="Not shown."))

    first, second = await sheet_of(api, await draw(api, 2))

    assert list(first)[4:] == [
        "instructions",
        "rubric",
        "comment (shown)",
        "question",
        "candidates",
        "gold",
        "comment",
        "by",
    ]
    assert [(row["instructions"], row["rubric"]) for row in (first, second)] == [
        ("Read it all.", "Even passes."),
        ("", ""),
    ]
    await send(api, [first | {"gold": "pass", "comment": "Mine."}])
    assert (await api.get(f"/v1/elections/{first['jurybox_id']}/outcome")).json()["comment"] == "Mine."


async def test_a_name_with_control_characters_is_escaped_and_still_found(sqlite_api):
    api, name = sqlite_api, "q\x1b[2J\n\x9b1"
    await imported(api, [verdicts(1)[0] | {"id": name, "criterion": "\x07tone"}])
    (row,) = await sheet_of(api, await draw(api, 1))

    assert (row["item"], row["criterion"]) == (r"q\x1b[2J\x0a\x9b1", r"\x07tone")
    assert name_spellings(row["item"])[-1] == name_spellings(name)[-1]
    assert counts(await send(api, [row | {"jurybox_id": "", "gold": "pass"}])) == [1, 0, 0, 0]


async def test_abandoning_a_sample_closes_it_and_changes_no_figure(api):
    await unlabelled(api, 60)
    sample = await draw(api, 40)
    rows = await sheet_of(api, sample)
    await fill_in(api, sample, [*range(25), 27])
    figures = (await api.get("/v1/panels/p/estimate", params={"label": "pass"})).json()

    abandoned = (await api.delete(f"/v1/samples/{sample['id']}")).json()

    assert (abandoned["abandoned"], abandoned["labelled"], abandoned["skipped"]) == (True, 26, 2)
    assert (await api.delete(f"/v1/samples/{sample['id']}")).json() == abandoned
    assert figures["overall"]["fair"] == 26
    assert (await api.get("/v1/panels/p/estimate", params={"label": "pass"})).json() == figures
    assert (await api.get(f"/v1/samples/{sample['id']}/sheet.csv")).status_code == 410
    assert "abandoned" in (await send(api, [rows[30] | {"gold": "pass"}])).json()["detail"]
    assert await findings_of(api) == []


async def test_a_sample_of_one_topic_is_fair_for_that_topic_alone(sqlite_api):
    api = sqlite_api
    await imported(api, [row | {"topic": "law" if at < 40 else "art"} for at, row in enumerate(verdicts(80))])
    sample = await draw(api, 30, topic="law")
    await fill_in(api, sample)

    assert (sample["topic"], max(int(each["item"][1:]) for each in sample["items"]) < 40) == ("law", True)
    assert [(await report(api, **filters))["fair"] for filters in ({}, {"topic": "law"})] == [0, 30]
    found = (await api.get("/v1/panels/p/estimate", params={"label": "pass", "by": "topic"})).json()
    assert [(each["slice"], each["fair"]) for each in found["slices"]] == [("art", 0), ("law", 30)]
    assert found["overall"]["estimate"] is None


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"size": 20_000}, "size: A sample holds at most 10,000 items."),
        ({"size": 5, "overlap": 6}, "overlap: The overlap is part of the sample"),
        ({"topic": "law"}, "topic: No item of the panel has the topic 'law'."),
    ],
)
async def test_a_sample_that_cannot_be_drawn_says_why(sqlite_api, fields, cause):
    await unlabelled(sqlite_api, 1)
    assert (await sqlite_api.post("/v1/panels/p/samples", json=fields)).json()["detail"].startswith(cause)
