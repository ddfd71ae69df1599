import asyncio

import pytest
from sqlalchemy import delete

from jurybox.core.record.fairness import Basis
from jurybox.features.elections.store import annotations
from jurybox.features.panels.observations.service import Observations
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from tests.features.labelling.people import annotate, feed_of, judged, record_of, said_of
from tests.features.labelling.sheets import draw
from tests.features.panels.histories import label
from tests.support.audit import findings_of

KEYS = "lead:lead-secret:read+vote+label,guest:guest-secret:annotate,agent:agent-secret:vote"
LEAD, GUEST, AGENT = ({"Authorization": f"Bearer {name}-secret"} for name in ("lead", "guest", "agent"))


async def conflicts(api, **params):
    return (await api.get("/v1/panels/p/conflicts", params=params)).json()


async def test_a_second_person_overwrites_nobody_and_a_third_settles_their_conflict(api):
    election = await judged(api)
    await annotate(api, election, "Ann", "a", comment=" It is plain. ")
    assert await said_of(api, election) == ([("Ann", "A")], "A")

    await annotate(api, election, "Bo", "B")
    assert await said_of(api, election) == ([("Ann", "A"), ("Bo", "B")], "conflict")
    (conflict,) = (await conflicts(api))["items"]
    assert [each["comment"] for each in conflict["annotations"]] == ["It is plain.", None]
    assert (await api.get("/v1/elections", params={"has_outcome": True})).json()["items"] == []
    assert (await record_of(api)).elections.is_conflict.tolist() == [True]

    await annotate(api, election, "Cy", "B")
    outcome = (await api.get(f"/v1/elections/{election}")).json()["outcome"]
    assert (outcome["truth"], outcome["from_annotations"]) == ("B", True)
    assert await feed_of(api) == ["A", "-A", "B"]
    assert (await conflicts(api))["items"] == []
    assert await findings_of(api) == []


async def test_a_person_corrects_and_withdraws_only_their_own_answer(sqlite_api):
    api, election = sqlite_api, await judged(sqlite_api)
    first = await annotate(api, election, "Ann", "A")
    assert await annotate(api, election, " ANN", "A") == first
    await annotate(api, election, "Bo", "B")
    await annotate(api, election, "Ann", "C")
    assert await said_of(api, election) == ([("Ann", "C"), ("Bo", "B")], "conflict")

    address = f"/v1/elections/{election}/annotations"
    withdrawal = (await api.delete(address, params={"by": "ann"})).json()
    assert (withdrawal["truth"], withdrawal["withdrawn"]) == ("C", True)
    assert (await api.delete(address, params={"by": "Ann"})).json() == withdrawal
    assert (await api.delete(address, params={"by": "Cy"})).status_code == 404
    assert await said_of(api, election) == ([("Bo", "B")], "B")


async def test_the_last_word_outlasts_annotations_and_its_withdrawal_restores_them(sqlite_api):
    api, election = sqlite_api, await judged(sqlite_api)
    address = f"/v1/elections/{election}/outcome"
    await annotate(api, election, "Ann", "A")
    assert (await api.delete(address)).status_code == 409

    last_word = (await api.put(address, json={"truth": "D", "by": "Lee", "comment": "See page 2."})).json()
    assert (last_word["by"], last_word["comment"], last_word["from_annotations"]) == ("Lee", "See page 2.", False)
    await annotate(api, election, "Ann", "B")
    assert await said_of(api, election) == ([("Ann", "B")], "D")

    withdrawal = (await api.delete(address)).json()
    assert (await api.delete(address)).json() == withdrawal
    assert await feed_of(api) == ["A", "D", "-D", "B"]
    assert (await record_of(api)).elections.truth.tolist() == [1]


async def test_a_caller_who_saw_another_outcome_is_told_and_changes_nothing(sqlite_api):
    api = sqlite_api
    address = f"/v1/elections/{await judged(api)}/outcome"
    first = (await api.put(address, json={"truth": "A", "by": "Ann", "seen": 0})).json()

    stale = await api.put(address, json={"truth": "B", "seen": 0})
    assert (stale.status_code, "'Ann' has set it to 'A'" in stale.json()["detail"]) == (409, True)
    assert (await api.delete(address, params={"seen": 0})).status_code == 409
    assert (await api.put(address, json={"truth": "a", "seen": 0})).json() == first
    assert (await api.put(address, json={"truth": "B", "seen": first["receipt"]["sequence"]})).status_code == 200
    assert await feed_of(api) == ["A", "B"]


@pytest.mark.parametrize("fields", [{"by": " "}, {"by": "A\x1b[2J"}, {"comment": "x" * 10_001}, {"truth": "E"}])
@pytest.mark.slow
async def test_an_unfit_annotation_is_refused_at_its_field(sqlite_api, fields):
    address = f"/v1/elections/{await judged(sqlite_api)}/annotations"
    reply = await sqlite_api.put(address, json={"truth": "A", "by": "Ann"} | fields)
    assert (reply.status_code, reply.json()["errors"][0]["loc"]) == (422, [*fields])


@pytest.mark.slow
async def test_grades_are_averaged_even_with_no_panel(api):
    request = {"rule": "estimate_mean", "scale": [1, 5], "profile": {"ballots": [{"voter": "j", "estimate": 3}]}}
    election = (await api.post("/v1/elections", json=request)).json()["id"]
    for by, grade in {"Ann": 2, "Bo": 5}.items():
        await annotate(api, election, by, grade)
    assert await feed_of(api) == ["2", "3.5"]


@pytest.mark.slow
async def test_an_annotation_belongs_to_the_text_that_was_seen(api):
    first = await judged(api)
    await annotate(api, first, "Ann", "A")
    again, changed = await judged(api), await judged(api, text="Is it not?")
    await annotate(api, first, "Bo", "B")
    assert await said_of(api, again) == ([("Ann", "A"), ("Bo", "B")], "conflict")
    assert await said_of(api, changed) == ([], None)
    assert [each["election"] for each in (await conflicts(api))["items"]] == [again]

    await annotate(api, again, "Ann", "B")
    assert [await said_of(api, each) for each in (first, again)] == [([("Ann", "B"), ("Bo", "B")], "B")] * 2
    await label(api, {"id": again}, "C")
    assert (await said_of(api, first))[1] == "C"
    await api.delete(f"/v1/elections/{first}/outcome")
    await redact_subject(api.runtime.log, Caller("operator"), first)
    assert await said_of(api, again) == ([("Ann", "B")], "B")
    assert (await record_of(api)).has_outcome.tolist() == [True, False]
    assert await findings_of(api) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("erased", "kept", "before", "after"),
    [("AA", "B", "A", "B"), ("A", "B", "conflict", "B"), ("A", "AB", "A", "conflict")],
)
async def test_erasing_an_election_derives_its_items_outcome_again(api, erased, kept, before, after):
    first, again = await judged(api), await judged(api)
    for election, answers in (first, erased), (again, kept):
        for number, truth in enumerate(answers):
            await annotate(api, election, f"{election} {number}", truth)
    assert (await said_of(api, again))[1] == before
    await redact_subject(api.runtime.log, Caller("operator"), first)
    assert ((await said_of(api, again))[1], (await feed_of(api))[-1]) == (after, "-A" if after == "conflict" else after)
    assert await findings_of(api) == []


@pytest.mark.slow
async def test_free_text_is_compared_by_its_meaning_across_elections(sqlite_api):
    async def asked(answer):
        profile = {"ballots": [{"voter": "j", "answer": answer}]}
        request = {"rule": "plurality", "panel": "p", "item": "q", "profile": profile}
        return (await sqlite_api.post("/v1/elections", json=request)).json()["id"]

    await annotate(sqlite_api, await asked("Paris"), "Ann", "paris")
    await annotate(sqlite_api, again := await asked("PARIS."), "Bo", "paris")

    assert (await said_of(sqlite_api, again))[1] == "PARIS."
    assert (await record_of(sqlite_api)).elections.truth.tolist() == [0]


@pytest.mark.slow
async def test_settling_a_conflict_keeps_how_the_item_was_chosen(sqlite_api):
    api = sqlite_api
    by_third, by_last_word, sought = [await judged(api, item) for item in "qrs"]
    for election in (by_third, by_last_word):
        await annotate(api, election, "Ann", "A", chosen_by="random")
        await annotate(api, election, "Bo", "B", selected=True)
    await annotate(api, sought, "Ann", "A", selected=True)
    await annotate(api, sought, "Bo", "B")
    expected = [Basis.RANDOM, Basis.RANDOM, Basis.SELECTED, Basis.UNLABELLED]
    await judged(api, "t")
    assert (await record_of(api)).elections.basis.tolist() == expected

    await annotate(api, by_third, "Cy", "B")
    await label(api, {"id": by_last_word}, "B")
    await annotate(api, sought, "Ann", "B")
    assert (await record_of(api)).elections.basis.tolist() == expected


@pytest.mark.slow
async def test_an_annotation_that_names_its_sample_is_fair_even_if_the_item_was_asked_again(api):
    elections = {item: await judged(api, item) for item in "qrst"}
    sample = await draw(api, 3)
    first, second, _ = (each["item"] for each in sample["items"])
    (undrawn,) = elections.keys() - {each["item"] for each in sample["items"]}

    await annotate(api, await judged(api, first), "Ann", "A", sample=sample["id"])
    await annotate(api, elections[second], "Ann", "A")
    assert (await record_of(api)).elections.fair.sum() == 1

    body = {"truth": "A", "by": "Ann", "sample": sample["id"]}
    for election in (elections[undrawn], await judged(api, first, panel="other")):
        assert (await api.put(f"/v1/elections/{election}/annotations", json=body)).status_code == 422
    await api.delete(f"/v1/samples/{sample['id']}")
    assert (await api.put(f"/v1/elections/{elections[second]}/annotations", json=body)).status_code == 410


@pytest.mark.slow
async def test_a_waiter_gets_the_annotators_result(sqlite_api):
    election = await judged(sqlite_api)
    waiting = asyncio.create_task(sqlite_api.get(f"/v1/elections/{election}/outcome", params={"wait": 30}))
    await asyncio.sleep(0.05)
    await annotate(sqlite_api, election, "Ann", "B")
    assert (await waiting).json()["truth"] == "B"


@pytest.mark.slow
async def test_conflicts_are_listed_in_pages_with_those_off_the_record(api):
    elections = [await judged(api, item) for item in "qr"]
    recount = await api.post(f"/v1/elections/{elections[0]}/recount", json={"rule": "plurality"})
    for election in (elections := [*elections, recount.json()["id"]]):
        await annotate(api, election, "Ann", "A")
        await annotate(api, election, "Bo", "B")
    await api.runtime.service(Observations).rebuild()

    first = await conflicts(api, limit=2)
    rest = await conflicts(api, cursor=first["next_cursor"])
    assert ([each["election"] for each in first["items"] + rest["items"]], rest["next_cursor"]) == (elections, None)


@pytest.mark.slow
async def test_people_who_answer_at_once_on_two_replicas_get_one_right_outcome(database_url, open_api):
    replicas = [await open_api(database_url), await open_api(database_url)]
    answers = dict(zip(["Ann", "Bo", "Cy", "Di", "Ed"], "ABBAB", strict=True))
    items = [[await judged(replicas[0], f"q{number}") for _ in range(2)] for number in range(6)]

    await asyncio.gather(
        *(
            annotate(replicas[at % 2], elections[at // 3], by, truth)
            for elections in items
            for at, (by, truth) in enumerate(answers.items())
        )
    )

    for election in (election for elections in items for election in elections):
        people, outcome = await said_of(replicas[1], election)
        assert (dict(people), outcome) == (answers, "B")
    assert (await record_of(replicas[0])).elections.truth.tolist() == [1] * 6
    assert await findings_of(replicas[0]) == []


@pytest.mark.slow
async def test_a_key_that_may_only_annotate_is_a_person_of_its_own_and_has_no_other_power(open_api):
    api = await open_api(api_keys=KEYS)
    api.headers.update(LEAD)
    election = await judged(api)
    address = f"/v1/elections/{election}"
    await annotate(api, election, "Ann", "A")

    assert (await api.delete(f"{address}/annotations", params={"by": "Ann"}, headers=GUEST)).status_code == 404
    unasked = await api.put(f"{address}/annotations", json={"truth": "B", "by": "Bo"}, headers=GUEST)
    await annotate(api, election, "Bo", "C", GUEST, sample=(await draw(api, 1))["id"])
    await annotate(api, election, "Bo", "B", GUEST)
    assert await said_of(api, election) == ([("Ann", "A"), ("Bo", "B")], "conflict")
    await annotate(api, await judged(api, "r"), "Bo", "A")
    assert (await record_of(api)).names.people == ["Ann", "Bo"]
    refused = [
        unasked,
        await api.put(f"{address}/annotations", json={"truth": "B", "by": "X", "chosen_by": "random"}, headers=GUEST),
        await api.put(f"{address}/annotations", json={"truth": "B", "by": "X"}, headers=AGENT),
        await api.put(f"{address}/outcome", json={"truth": "B"}, headers=GUEST),
        await api.get(f"{address}/annotations", headers=GUEST),
        await api.get("/v1/panels/p/conflicts", headers=GUEST),
    ]
    assert {reply.status_code for reply in refused} == {403}


async def test_an_audit_finds_an_annotation_that_was_hidden_from_its_panel(sqlite_api):
    await annotate(sqlite_api, await judged(sqlite_api), "Ann", "A")
    await sqlite_api.runtime.database.write(lambda connection: connection.execute(delete(annotations)))
    (finding,) = await findings_of(sqlite_api)
    assert finding.message.endswith("its row in the table annotations was deleted")
