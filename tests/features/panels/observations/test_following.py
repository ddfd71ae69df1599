import asyncio
from random import Random

from jurybox.features.panels.observations import following, log_page, store
from jurybox.features.panels.observations.service import Observations
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from tests.features.panels.histories import imported, label, report, simulated, vote
from tests.support.elections import execute
from tests.support.jobs import eventually

TESTER = Caller("tester")


async def rows(api):
    query = store.observations.select().order_by(store.observations.c.sequence)
    return await api.runtime.database.read(lambda connection: connection.execute(query).all())


async def cursor(api):
    return await api.runtime.database.read(store.cursor_of, "p")


async def test_following_step_by_step_gives_what_a_rebuild_does(api, monkeypatch):
    monkeypatch.setattr(log_page, "PAGE_RECORDS", 3)
    random, held = Random(0), []
    for _ in range(80):
        step = random.choice(["vote", "vote", "vote", "label", "label", "erase", "read"]) if held else "vote"
        if step == "vote":
            terms = {"item": random.choice([None, *"qrs"]), "candidates": random.choice(["AB", "AC"])}
            held.append(await vote(api, {"j": "A"}, occurred_at=f"202{random.randrange(3)}-01-01T00:00:00Z", **terms))
        elif step == "label":
            election = random.choice(held)
            await label(api, election, random.choice(election["ranking"]))
        elif step == "erase":
            await redact_subject(api.runtime.log, TESTER, held.pop(random.randrange(len(held)))["id"])
        else:
            await report(api)

    found, followed, totals = await report(api), await rows(api), await cursor(api)
    assert (totals.elections, totals.labelled) == (found["elections"], found["labelled"])
    assert len(followed) == len(held) > found["elections"] > found["labelled"] > 0
    await api.runtime.service(Observations).rebuild()
    assert await rows(api) == followed


async def test_an_earlier_election_counts_again_once_a_later_one_is_erased(api):
    await vote(api, {"first": "A"}, truth="A", item="q")
    later = await vote(api, {"later": "A"}, truth="B", item="q")
    assert (await report(api))["plurality_accuracy"] == 0

    await redact_subject(api.runtime.log, TESTER, later["id"])
    assert [b"later" in row.packed for row in await rows(api)] == [False]
    assert (await report(api))["plurality_accuracy"] == 1


async def test_a_page_that_was_read_before_a_redaction_is_not_stored(api):
    secret = await vote(api, {"secret": "A"})
    change = await api.runtime.database.read_snapshot(following._plan, "p")
    await redact_subject(api.runtime.log, TESTER, secret["id"])

    assert not await api.runtime.database.write(following._apply, change)
    assert await rows(api) == []


async def test_replicas_that_follow_at_once_count_each_election_once(open_api, database_url, monkeypatch):
    monkeypatch.setattr(log_page, "PAGE_RECORDS", 7)
    replicas = [await open_api(database_url) for _ in range(3)]
    await imported(replicas[0], simulated(40))
    assert [found["elections"] for found in await asyncio.gather(*map(report, replicas))] == [40] * 3
    assert (await cursor(replicas[0])).labelled == 40


async def test_a_backlog_is_followed_with_no_reader(open_api, monkeypatch):
    async def is_observed():
        return (await cursor(api)).elections == 10

    monkeypatch.setattr("jurybox.features.panels.observations.service._LEAST_BACKLOG", 10)
    monkeypatch.setattr("jurybox.features.panels.observations.service._POLL_SECONDS", 0.02)
    api = await open_api()
    await imported(api, simulated(10))
    assert await eventually(is_observed)


async def test_rows_in_another_format_are_made_again(sqlite_api):
    await vote(sqlite_api, {"j": "A"})
    await report(sqlite_api)
    await execute(sqlite_api, "UPDATE observed_panels SET format = 0", "UPDATE observations SET packed = x'00'")
    await vote(sqlite_api, {"j": "A"})
    assert (await report(sqlite_api))["elections"] == 2


async def test_a_time_in_the_future_counts_as_when_it_was_stored(sqlite_api):
    await vote(sqlite_api, {"j": "B"}, truth="A", item="q", occurred_at="2999-01-01T00:00:00Z")
    await vote(sqlite_api, {"j": "A"}, item="q")
    assert (await report(sqlite_api))["plurality_accuracy"] == 1
