import asyncio
from datetime import timedelta

import pytest

from jurybox.features.labelling import steps
from jurybox.features.labelling.queues import Queue, Queues
from jurybox.infra.errors import Conflict
from jurybox.infra.storage.idempotency import Caller
from tests.features.labelling.sheets import draw, progress, unlabelled
from tests.features.panels.histories import escalated_poll, label, report, vote
from tests.support.audit import findings_of

ANN = Caller("ann")


async def opened(api, size):
    await unlabelled(api, size)
    sample = await draw(api, size)
    return api.runtime.service(Queues), Queue("p", sample["id"]), [item["election"] for item in sample["items"]]


@pytest.mark.slow
async def test_people_on_two_replicas_never_get_the_same_item(api, open_api, database_url):
    queues, queue, elections = await opened(api, 4)
    replicas = [queues, (await open_api(database_url)).runtime.service(Queues)]

    given = await asyncio.gather(*(replicas[person % 2].next(queue, str(person)) for person in range(6)))

    assert sorted(election.subject for election in given if election) == sorted(elections)
    assert [await queues.next(queue, str(person)) for person in range(6)] == given


@pytest.mark.slow
async def test_an_item_that_was_left_open_goes_to_someone_else(sqlite_api, monkeypatch):
    queues, queue, (only,) = await opened(sqlite_api, 1)
    await queues.next(queue, "ann")
    assert (await queues.progress(queue, "bob")).held == 1
    monkeypatch.setattr(steps, "LEASE", timedelta(0))

    assert (await queues.next(queue, "bob")).subject == only
    await queues.answer(queue, "bob", only, "pass", Caller("bob"))
    with pytest.raises(Conflict, match="by bob"):
        await queues.answer(queue, "ann", only, "pass", ANN)


async def test_answering_skipping_and_undoing(api):
    queues, queue, (first, second, third) = await opened(api, 3)
    await queues.skip(queue, "ann", first)
    assert (await queues.next(queue, "ann")).subject == second
    outcome = await queues.answer(queue, "ann", second, "pass", ANN)
    assert await queues.answer(queue, "ann", second, "pass", ANN) == outcome
    assert (await queues.next(queue, "ann")).subject == third
    assert await queues.progress(queue, "ann") == (3, 1, 2, 1, 0, True)
    assert ((await report(api))["fair"], (await progress(api, {"id": queue.sample}))["skipped"]) == (1, 1)

    for undone in (second, first):
        assert await queues.undo(queue, "ann", ANN) == (await queues.next(queue, "ann")).subject == undone
    assert await queues.undo(queue, "ann", ANN) is None
    assert ((await report(api))["fair"], (await progress(api, {"id": queue.sample}))["skipped"]) == (0, 0)
    assert await findings_of(api) == []


@pytest.mark.slow
async def test_undo_leaves_anothers_correction_alone(sqlite_api):
    queues, queue, (only,) = await opened(sqlite_api, 1)
    await queues.answer(queue, "ann", only, "pass", ANN)
    await label(sqlite_api, {"id": only}, "fail")

    assert await queues.undo(queue, "ann", ANN) is None
    assert (await queues.progress(queue)).labelled == 1


async def test_a_settled_escalation_is_selected(api):
    decided = await vote(api, {"j": "A"})
    escalated = await vote(api, {"j": "A"}, rule="jury", options={"max_error": 0.1})
    queues, queue = api.runtime.service(Queues), Queue("p")

    assert (await queues.next(queue, "ann")).subject == escalated["id"]
    with pytest.raises(Conflict, match="not waiting"):
        await queues.answer(queue, "ann", decided["id"], "A", ANN)
    await queues.answer(queue, "ann", escalated["id"], "B", ANN)

    found = await report(api)
    assert (found["labelled"], found["fair"]) == (1, 0)
    assert (await queues.progress(queue))[:3] == (1, 1, 0)


async def test_an_escalation_off_the_record_waits_in_the_queue_but_its_recount_does_not(api):
    polled = await escalated_poll(api)
    recount = await api.post(f"/v1/elections/{polled}/recount", json={"rule": "jury", "options": {"max_error": 0.2}})
    assert recount.json()["status"] == "escalate"
    posted = await vote(api, {"j": "A"}, rule="jury", options={"max_error": 0.1})
    queues, queue = api.runtime.service(Queues), Queue("p")

    assert (await queues.progress(queue))[:3] == (2, 0, 2)
    assert (await queues.next(queue, "ann")).subject == polled
    await queues.answer(queue, "ann", polled, "B", ANN)
    assert (await api.get(f"/v1/elections/{polled}/outcome")).json()["truth"] == "B"
    assert (await queues.progress(queue))[:3] == (2, 1, 1)
    assert (await queues.next(queue, "ann")).subject == posted["id"]
    found = await report(api)
    assert (found["elections"], found["labelled"]) == (1, 0)

    assert await queues.undo(queue, "ann", ANN) == polled
    assert (await queues.progress(queue))[:3] == (2, 0, 2)
    assert await findings_of(api) == []


async def test_withdrawing_a_panel_empties_its_queue_of_escalations(sqlite_api):
    await escalated_poll(sqlite_api)
    (await sqlite_api.delete("/v1/panels/p")).raise_for_status()
    await vote(sqlite_api, {"j": "A"})
    assert (await sqlite_api.runtime.service(Queues).progress(Queue("p"))).total == 0
