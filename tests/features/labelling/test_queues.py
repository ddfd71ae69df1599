import asyncio
from datetime import timedelta

import pytest
from sqlalchemy import event
from sqlalchemy.engine import Engine

from jurybox.features.elections.annotations import Person
from jurybox.features.labelling import steps
from jurybox.features.labelling.queues import Queues
from jurybox.features.labelling.turns import Queue
from jurybox.infra.errors import Conflict
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from jurybox.infra.storage.text_erasure import erase_text_of
from tests.features.labelling.sheets import draw, progress, unlabelled
from tests.features.panels.histories import escalated_poll, label, report, vote
from tests.support.audit import findings_of

ESCALATIONS, CONFLICTS = Queue("p", "escalations"), Queue("p", "conflicts")


class Labeller:
    """One person at one queue. All of them share a key."""

    def __init__(self, api, queue, name):
        self.queues, self.at = api.runtime.service(Queues), (queue, Person(name, "experts"))

    async def view(self):
        return await self.queues.view(*self.at)

    async def next(self):
        election = (await self.view()).election
        return election and election.subject

    async def answer(self, truth, election=None, comment=None):
        election = election or await self.next()
        await self.queues.answer(*self.at, election, truth, comment, Caller("experts"))
        return election

    async def undo(self, election):
        return await self.queues.undo(*self.at, election, Caller("experts"))


async def opened(api, size, **fields):
    await unlabelled(api, size)
    sample = await draw(api, size, **fields)
    return await api.runtime.service(Queues).of_sample(sample["id"]), [item["election"] for item in sample["items"]]


def people(api, queue, *names):
    return [Labeller(api, queue, name) for name in names]


@pytest.mark.slow
async def test_on_two_replicas_an_item_goes_to_as_many_people_as_it_needs(api, open_api, database_url):
    queue, elections = await opened(api, 4, overlap=1)
    replicas = [api, await open_api(database_url)]
    crowd = [Labeller(replicas[number % 2], queue, str(number)) for number in range(7)]

    given = await asyncio.gather(*(person.next() for person in crowd))

    assert sorted(filter(None, given)) == sorted([elections[0], *elections])
    assert [await person.next() for person in crowd] == given
    await asyncio.gather(*(person.answer("pass", at) for person, at in zip(crowd, given, strict=True) if at))
    assert [(await person.view()).progress.waiting for person in crowd[:2]] == [0, 0]
    assert await findings_of(api) == []


@pytest.mark.slow
async def test_an_item_that_was_left_open_goes_to_someone_else_and_the_late_answer_is_kept(sqlite_api, monkeypatch):
    queue, (only,) = await opened(sqlite_api, 1)
    ann, bob = people(sqlite_api, queue, "Ann", "Bob")
    await ann.next()
    assert (await bob.view()).progress.held == 1
    monkeypatch.setattr(steps, "LEASE", timedelta(0))

    assert await bob.answer("pass") == only
    await ann.answer("fail", only)
    assert (await progress(sqlite_api, {"id": queue.sample}))["conflicts"] == 1


@pytest.mark.slow
async def test_answering_skipping_and_undoing(api):
    queue, (first, second, third) = await opened(api, 3)
    ann = Labeller(api, queue, "Ann")
    await ann.queues.skip(*ann.at, await ann.next())
    assert await ann.answer("pass") == await ann.answer("pass", second) == second
    view = await ann.view()
    assert (view.election.subject, view.progress, view.last.annotation.truth) == (third, (3, 2, 1, 0, 0), "pass")
    assert ((await report(api))["fair"], (await progress(api, {"id": queue.sample}))["skipped"]) == (1, 1)

    for undone in (second, first):
        assert (await ann.view()).last.election.subject == undone
        await ann.undo(undone)
        assert await ann.next() == undone
    assert (await ann.view()).last is None
    assert ((await report(api))["fair"], (await progress(api, {"id": queue.sample}))["skipped"]) == (0, 0)
    assert await findings_of(api) == []


@pytest.mark.slow
async def test_an_overlap_goes_to_two_people_blind_and_a_third_settles_their_conflict(api):
    queue, (first, second, third) = await opened(api, 3, overlap=2)
    ann, bob, also_ann = people(api, queue, "Ann", "Bob", "ANN")
    assert [await ann.answer("pass", comment="Even.") for _ in range(3)] == [first, second, third]
    assert (await also_ann.view())[:2] == ((3, 0, 0, 0, 2), None)
    assert (await bob.view()).annotations == []
    assert [await bob.answer("pass"), await bob.answer("fail"), await bob.next()] == [first, second, None]

    ann, cy = people(api, CONFLICTS, "Ann", "Cy")
    assert await ann.next() is None
    said = [(each.person.by, each.truth, each.comment) for each in (await cy.view()).annotations]
    assert said == [("Ann", "pass", "Even."), ("Bob", "fail", None)]
    assert (await cy.answer("fail"), await cy.next()) == (second, None)
    assert (await api.get(f"/v1/elections/{second}/outcome")).json()["truth"] == "fail"
    assert ((await report(api))["fair"], await findings_of(api)) == (3, [])
    await cy.undo(second)
    assert (await progress(api, {"id": queue.sample}))["conflicts"] == 1


@pytest.mark.slow
async def test_an_item_that_is_asked_again_while_someone_holds_it_still_takes_their_answer(sqlite_api):
    fields = {"item": "q", "metadata": {"question": "Which?"}}
    await vote(sqlite_api, {"j": "A"}, **fields)
    for _ in range(4):  # Where nearly every item of a panel is labelled, all its outcomes are fair.
        await vote(sqlite_api, {"j": "A"}, criterion="other")
    sample = await draw(sqlite_api, 5)
    ann = Labeller(sqlite_api, await sqlite_api.runtime.service(Queues).of_sample(sample["id"]), "Ann")
    for each in sample["items"]:
        if each["item"] == "q":
            break
        await ann.answer("A")
    held = await ann.next()
    again = await vote(sqlite_api, {"j": "B"}, **fields)
    before = (await report(sqlite_api))["fair"]
    await ann.answer("B", held)
    assert (await sqlite_api.get(f"/v1/elections/{again['id']}/outcome")).json()["truth"] == "B"
    assert ((await report(sqlite_api))["fair"], (await ann.view()).progress.waiting) == (before + 1, 4 - before)


@pytest.mark.slow
async def test_a_queue_follows_outcomes_and_erasures_from_elsewhere(sqlite_api):
    queue, (first, second, third) = await opened(sqlite_api, 3)
    ann = Labeller(sqlite_api, queue, "Ann")
    await ann.answer("pass")
    await label(sqlite_api, {"id": first}, "fail")
    await ann.undo(first)
    await label(sqlite_api, {"id": second}, "fail")
    assert await ann.next() == third
    (await sqlite_api.delete(f"/v1/elections/{second}/outcome")).raise_for_status()
    await redact_subject(sqlite_api.runtime.log, Caller("operator"), third)
    assert (await ann.next(), (await ann.view()).progress[:2]) == (second, (2, 1))
    with pytest.raises(Conflict, match="no longer open"):
        await ann.answer("pass", third)
    await erase_text_of(sqlite_api.runtime.log, Caller("operator"), second)
    assert (await ann.next(), (await ann.view()).progress[:2]) == (None, (1, 0))


@pytest.mark.slow
async def test_an_answer_and_the_next_item_look_up_no_more_items_in_a_large_sample(sqlite_api):
    await unlabelled(sqlite_api, 1500)
    queues, parameters = sqlite_api.runtime.service(Queues), {}

    def count(connection, cursor, statement, values, *_):
        if "observations" in statement:
            parameters[size] += len(str(values))

    for size in 10, 1500:
        ann = Labeller(sqlite_api, await queues.of_sample((await draw(sqlite_api, size, seed=size))["id"]), "Ann")
        parameters[size] = 0
        await ann.answer("pass")
        event.listen(Engine, "before_cursor_execute", count)
        try:
            await ann.answer("pass")
        finally:
            event.remove(Engine, "before_cursor_execute", count)
    assert 0 < parameters[1500] < 1.5 * parameters[10]


async def test_a_settled_escalation_is_selected_and_no_unseen_election_takes_an_answer(api):
    decided = await vote(api, {"j": "A"})
    escalated = await vote(api, {"j": "A"}, rule="jury", options={"max_error": 0.1})
    ann = Labeller(api, ESCALATIONS, "Ann")

    for unseen in decided["id"], escalated["id"], "\0":
        with pytest.raises(Conflict, match="no longer open"):
            await ann.answer("A", unseen)
    assert await ann.answer("B") == escalated["id"]

    found = await report(api)
    assert (found["labelled"], found["fair"]) == (1, 0)
    assert (await ann.view()).progress[:2] == (1, 0)


@pytest.mark.slow
async def test_an_escalation_off_the_record_waits_in_the_queue_but_its_recount_does_not(api):
    polled = await escalated_poll(api)
    recount = await api.post(f"/v1/elections/{polled}/recount", json={"rule": "jury", "options": {"max_error": 0.2}})
    assert recount.json()["status"] == "escalate"
    posted = await vote(api, {"j": "A"}, rule="jury", options={"max_error": 0.1})
    ann = Labeller(api, ESCALATIONS, "Ann")

    assert (await ann.view()).progress[:2] == (2, 2)
    assert await ann.answer("B") == polled
    assert (await api.get(f"/v1/elections/{polled}/outcome")).json()["truth"] == "B"
    assert ((await ann.view()).progress[:2], await ann.next()) == ((2, 1), posted["id"])
    found = await report(api)
    assert (found["elections"], found["labelled"]) == (1, 0)

    await ann.undo(polled)
    assert (await ann.view()).progress[:2] == (2, 2)
    assert await findings_of(api) == []


@pytest.mark.slow
async def test_a_conflict_off_the_record_goes_to_a_third_person(sqlite_api):
    polled = await escalated_poll(sqlite_api)
    for by, truth in ("Ann", "A"), ("Bob", "B"):
        await sqlite_api.put(f"/v1/elections/{polled}/annotations", json={"truth": truth, "by": by})
    assert await Labeller(sqlite_api, CONFLICTS, "Cy").answer("B") == polled
    assert (await sqlite_api.get(f"/v1/elections/{polled}/outcome")).json()["truth"] == "B"


async def test_withdrawing_a_panel_empties_its_queue_of_escalations(sqlite_api):
    await escalated_poll(sqlite_api)
    ann = Labeller(sqlite_api, ESCALATIONS, "Ann")
    held = await ann.next()
    (await sqlite_api.delete("/v1/panels/p")).raise_for_status()
    await vote(sqlite_api, {"j": "A"})
    assert (await ann.view()).progress.total == 0
    with pytest.raises(Conflict, match="no longer open"):
        await ann.answer("A", held)
