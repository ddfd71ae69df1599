"""The rules for a person's answer that must hold in the API, in sheets, in imports and in queues alike."""

import pytest

from jurybox.features.elections.annotations import Person
from jurybox.features.labelling.queues import Queues
from jurybox.infra.storage.idempotency import Caller
from tests.features.labelling.people import annotate, said_of
from tests.features.labelling.sheets import draw, progress, send, sheet_of, unlabelled, verdicts
from tests.features.labelling.test_sheets_of_people import KEYS, counts, places, sign_in
from tests.features.panels.histories import imported
from tests.support.audit import findings_of

pytestmark = pytest.mark.slow


@pytest.fixture
async def team(open_api):
    api = await open_api(api_keys=KEYS)
    sign_in(api, "lead")
    await unlabelled(api, 3)
    return api


async def filled_sheet(api, **fields):
    sample = await draw(api, 3, overlap=3)
    return sample, [row | {"gold": "pass", **fields} for row in await sheet_of(api, sample, by="Bob")]


def address_of(row):
    return f"/v1/elections/{row['jurybox_id']}/annotations"


async def answers_to(api, row):
    return [(each["truth"], each["comment"]) for each in (await api.get(address_of(row))).json()["items"]]


async def import_answer(api, row, truth):
    return await imported(api, [verdicts(3)[int(row["item"][1:])] | {"annotations": {"Bob": truth}}])


async def test_one_name_is_one_person_on_an_item_whatever_the_key(team):
    sample, rows = await filled_sheet(team)
    sign_in(team, "guest")
    assert counts(await send(team, rows)) == [3, 0, 0, None]

    sign_in(team, "lead")
    assert counts(await send(team, rows)) == [0, 0, 3, 0]
    assert (await annotate(team, rows[0]["jurybox_id"], "BOB", "pass"))["actor"] == "guest"
    assert (await import_answer(team, rows[0], "pass"))["annotations"] == 0

    refusal = await send(team, [rows[0] | {"gold": "fail"}])
    assert (places(refusal), "use that key" in refusal.text) == ([["line", 2, "gold"]], True)
    assert (await team.put(address_of(rows[0]), json={"truth": "fail", "by": "Bob"})).status_code == 409
    assert "another API key" in (await import_answer(team, rows[0], "fail"))["warnings"][-1]

    queues = team.runtime.service(Queues)
    view = await queues.view(await queues.of_sample(sample["id"]), Person("bob", "lead"))
    assert (view.election, view.progress.waiting) == (None, 0)
    assert await said_of(team, rows[0]["jurybox_id"]) == ([("Bob", "pass")], "pass")
    assert (await progress(team, sample))["overlap_answered"] == 0


async def test_a_key_that_only_annotates_gets_the_same_refusal_whatever_its_namesake_said(team):
    sample, (row, *_) = await filled_sheet(team)
    await send(team, [row])
    sign_in(team, "guest")
    replies = {}
    for truth in "pass", "fail":
        put = await team.put(address_of(row), json={"truth": truth, "by": "Bob", "sample": sample["id"]})
        sent = await send(team, [row | {"gold": truth}])
        replies[truth] = [(each.status_code, each.json()["detail"]) for each in (put, sent)]
    assert replies["pass"] == replies["fail"]
    assert [status for status, _ in replies["pass"]] == [409, 422]


@pytest.mark.parametrize("sender", ["lead", "other"])
async def test_an_old_sheet_undoes_no_correction_withdrawal_or_new_comment(team, sender):
    _, rows = await filled_sheet(team, comment="At first.")
    await send(team, rows)
    await annotate(team, rows[0]["jurybox_id"], "Bob", "fail", comment="Corrected.")
    await team.delete(address_of(rows[1]), params={"by": "Bob"})
    await annotate(team, rows[2]["jurybox_id"], "Bob", "pass", comment="Reworded.")

    sign_in(team, sender)
    again = await send(team, rows)

    assert (counts(again), again.json()["warnings"][0][:18]) == ([0, 0, 3, 0], "Passed over 2 rows")
    assert [await answers_to(team, row) for row in rows] == [[("fail", "Corrected.")], [], [("pass", "Reworded.")]]


async def test_a_sheet_goes_back_to_an_old_answer_only_with_a_new_comment(team):
    _, (row, *_) = await filled_sheet(team)
    for gold in "pass", "fail", "pass":
        await send(team, [row | {"gold": gold}])
    assert await answers_to(team, row) == [("fail", None)]
    assert counts(await send(team, [row | {"comment": "It was right."}])) == [1, 1, 0, 0]


async def test_a_final_answer_cannot_be_changed_or_withdrawn(team):
    sample, (row, *_) = await filled_sheet(team)
    queues, bob, caller = team.runtime.service(Queues), Person("Bob", "lead"), Caller("lead")
    queue = await queues.of_sample(sample["id"])
    await queues.view(queue, bob)
    await queues.answer(queue, bob, row["jurybox_id"], "fail", "Before the votes.", caller)
    await queues.reveal(queue, bob, row["jurybox_id"], caller)
    assert counts(await send(team, [row | {"gold": "fail"}], chosen_by="random")) == [1, 0, 0, 0]

    assert "is final" in (await send(team, [row])).json()["detail"]
    assert (await team.put(address_of(row), json={"truth": "pass", "by": "bob"})).status_code == 409
    assert (await team.delete(address_of(row), params={"by": "Bob"})).status_code == 409
    assert "final" in (await import_answer(team, row, "pass"))["warnings"][-1]
    assert await answers_to(team, row) == [("fail", "Before the votes.")]
    assert await findings_of(team) == []


async def test_a_personal_sheet_leaves_out_what_the_person_answered_and_a_blank_keeps_their_comment(team):
    sample, rows = await filled_sheet(team)
    await annotate(team, rows[1]["jurybox_id"], "Bob", "fail", comment="In the browser.")
    assert [row["item"] for row in await sheet_of(team, sample, by=" bob")] == [rows[0]["item"], rows[2]["item"]]
    assert len(await sheet_of(team, sample, by="Ann")) == len(await sheet_of(team, sample)) == 3
    await send(team, rows)
    assert await answers_to(team, rows[1]) == [("pass", "In the browser.")]


async def test_an_id_that_lost_its_leading_zeros_is_matched_where_only_one_fits(sqlite_api):
    await imported(sqlite_api, [verdicts(1)[0] | {"id": item} for item in ("0072", "05", "5", "09", "009")])
    reply = await send(sqlite_api, [{"item": "72", "gold": "pass"}, {"item": "5", "gold": "fail"}])
    assert "leading zeros" in reply.json()["warnings"][0]
    feed = (await sqlite_api.get("/v1/outcomes")).json()["items"]
    assert [(each["item"], each["truth"]) for each in feed] == [("0072", "pass"), ("5", "fail")]
    assert "could be '09' or '009'" in (await send(sqlite_api, [{"item": "9", "gold": "pass"}])).text
