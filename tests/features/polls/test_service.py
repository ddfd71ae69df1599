import asyncio

import pytest
from sqlalchemy import func, select

from jurybox.features.polls import store
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from tests.support.audit import findings_of


@pytest.fixture
async def replicas(open_clerk, database_url):
    return await open_clerk(database_url), await open_clerk(database_url)


def kinds(records):
    return [record.kind for record in records]


@pytest.mark.parametrize(("close", "counted"), [("when_full", 15), ("when_settled", 8)])
async def test_concurrent_ballots_on_two_replicas_close_a_poll_once(replicas, close, counted):
    poll = await replicas[0].open(seats=15, close=close, audit_share=0)
    voters = [f"v{number}" for number in range(20)]
    casts = [clerk.cast(poll, voter, choice="approve") for clerk in replicas for voter in voters]
    replies = await asyncio.gather(*casts[:20], *reversed(casts[20:]))

    assert [reply["counted"] for reply in replies[:20]] == [reply["counted"] for reply in reversed(replies[20:])]
    in_time = {voter for voter, reply in zip(voters, replies, strict=False) if reply["counted"]}
    ballots = (await replicas[1].election(poll))["request"]["profile"]["ballots"]
    assert sorted(ballot["voter"] for ballot in ballots) == sorted(in_time)
    assert kinds(await replicas[0].log()) == ["poll", "election", *["late_ballot"] * (20 - counted)]
    assert await findings_of(replicas[0].api) == []


async def test_of_two_different_ballots_sent_at_once_one_is_a_conflict(replicas):
    poll = await replicas[0].open()
    choices = zip(replicas, ("approve", "reject"), strict=True)
    responses = await asyncio.gather(*(clerk.try_to_cast(poll, "speed", choice=choice) for clerk, choice in choices))
    assert sorted(response.status_code for response in responses) == [200, 409]


async def test_a_deadline_closes_a_poll_that_nobody_asks_about(replicas, pass_time):
    clerk = replicas[0]
    polls = await clerk.open(), await clerk.open(seats=3, close="when_likely")
    for poll in polls:
        await clerk.cast(poll, "speed", choice="approve")
    pass_time(301)
    async with asyncio.timeout(10):
        while kinds(await clerk.log()).count("election") < 2:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    for poll in polls:
        closed = await replicas[1].get(poll)
        assert (closed["closed_by"], closed["received"], closed["election"]["reason"]) == ("deadline", 1, "no_majority")
        assert closed["election"]["turnout"].items() >= {"seats": 3, "failed": 2, "unheard": 0}.items()
    assert kinds(await clerk.log()).count("election") == 2
    assert await findings_of(clerk.api) == []


async def test_a_ballot_just_past_the_deadline_is_late(clerk, pass_time):
    poll = await clerk.open(deadline_seconds=60)
    pass_time(60)
    reply = await clerk.cast(poll, "speed", choice="approve")
    assert (reply["counted"], reply["closed_by"], reply["election"]["reason"]) == (False, "deadline", "no_ballots")


async def test_a_poll_closes_though_the_limits_were_lowered_meanwhile(open_clerk, pass_time):
    before = await open_clerk()
    poll = await before.open()
    await before.cast(poll, "speed", choice="approve")
    after = await open_clerk(max_ballots=1, max_candidates=1)
    pass_time(301)
    assert (await after.get(poll))["election"]["scores"] == {"approve": 1, "reject": 0}


async def test_waiters_hold_no_connection_and_hear_of_a_close_on_another_replica(open_clerk, database_url):
    here, there = await open_clerk(database_url, database_connections=1), await open_clerk(database_url)
    poll = await here.open(seats=2)
    waiters = [asyncio.create_task(here.get(poll, wait=60)) for _ in range(20)]
    assert (await here.get(poll, wait=0.2))["status"] == "open"
    await here.cast(poll, "first", choice="approve")
    assert not any(waiter.done() for waiter in waiters)
    await there.cast(poll, "second", choice="approve")
    async with asyncio.timeout(10):
        assert {reply["election"]["winner"] for reply in await asyncio.gather(*waiters)} == {"approve"}


async def test_waiters_cannot_shut_out_the_ballots(open_clerk):
    clerk = await open_clerk(max_requests_in_flight=2)
    poll = await clerk.open(seats=1)
    waiters = [asyncio.create_task(clerk.get(poll, wait=60)) for _ in range(2)]
    (refused,), (waiting,) = await asyncio.wait(waiters, return_when=asyncio.FIRST_COMPLETED)
    assert refused.result()["status"] == 503
    await clerk.cast(poll, "only", choice="approve")
    assert (await waiting)["status"] == "closed"


@pytest.mark.parametrize("seats", [1, 3])
async def test_redaction_leaves_no_copy_of_a_ballot(stored_clerk, seats):
    clerk, runtime = stored_clerk, stored_clerk.api.runtime
    poll, spared = await clerk.open(seats=seats), await clerk.open()
    await clerk.cast(spared, "speed", choice="approve")
    for voter in ("first", "second"):
        await clerk.cast(poll, voter, choice="reject", reason="confidential")
    await redact_subject(runtime.log, Caller("operator"), poll["id"])

    for table in (store.polls, store.ballots):
        assert (
            await runtime.database.read(lambda db, table=table: db.scalar(select(func.count()).select_from(table))) == 1
        )
    assert [record.kind for record in await clerk.log() if record.payload] == ["poll", "redaction"]
    if file := runtime.database.file:
        assert not any(b"confidential" in path.read_bytes() for path in file.parent.iterdir())
    assert (await clerk.get(poll))["status"] == 410
    assert (await clerk.try_to_cast(poll, "third", choice="reject")).status_code == 410
    assert await findings_of(clerk.api) == []


async def test_the_audit_notices_a_poll_that_was_taken_out_of_its_table(clerk):
    await clerk.open()
    await clerk.api.runtime.database.write(lambda connection: connection.execute(store.polls.delete()))
    assert ["table polls" in finding.message for finding in await findings_of(clerk.api)] == [True]
