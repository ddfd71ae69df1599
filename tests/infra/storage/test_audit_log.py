import asyncio
import os
import sqlite3
from contextlib import closing

import psycopg
import pytest

from jurybox.infra.storage import chain, database, postgres_connector
from tests.support.audit import findings_of
from tests.support.elections import election, execute, hold, listed
from tests.support.jobs import eventually


async def refuse_elections_of_panel(api, panel):
    if api.runtime.database.file:
        await execute(
            api,
            f"CREATE TRIGGER refusal BEFORE INSERT ON elections WHEN NEW.panel = '{panel}' "
            "BEGIN SELECT RAISE(ABORT, 'refused'); END",
        )
    else:
        await execute(api, f"ALTER TABLE elections ADD CHECK (panel <> '{panel}')")


async def test_a_write_that_the_database_refuses_is_never_acknowledged(api):
    await refuse_elections_of_panel(api, "cursed")
    reply = await api.post("/v1/elections", json=election(panel="cursed"))
    assert (reply.status_code, reply.headers["retry-after"]) == (503, "1")
    assert await api.runtime.database.read(chain.records_where) == []


async def test_one_refused_write_does_not_fail_its_group(api):
    await refuse_elections_of_panel(api, "cursed")
    panels = ["fine"] * 20 + ["cursed"] + ["fine"] * 11
    replies = await asyncio.gather(*(api.post("/v1/elections", json=election(panel=panel)) for panel in panels))
    assert [reply.status_code for reply in replies] == [201] * 20 + [503] + [201] * 11
    assert len(await listed(api)) == 31
    assert await findings_of(api) == []


async def test_a_locked_file_is_waited_for_once_and_not_for_each_write(open_api, monkeypatch, caplog):
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0.2)
    api = await open_api()
    with closing(sqlite3.connect(api.runtime.database.file)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        replies = await asyncio.gather(*(api.post("/v1/elections", json=election()) for _ in range(16)))
    assert {reply.status_code for reply in replies} == {503}
    assert caplog.text.count("database is locked") < 16
    await hold(api)


async def test_a_frozen_replica_loses_the_chains_lock(postgres_url, open_api, monkeypatch):
    api = await open_api(postgres_url)
    with monkeypatch.context() as patch:
        patch.setattr(postgres_connector, "_LONGEST_SILENCE_SECONDS", 0.2)
        frozen = await api.runtime.database.connector.connect()
    await frozen.execute("BEGIN")
    await frozen.execute("SELECT * FROM audit_head FOR UPDATE")
    held = await asyncio.wait_for(hold(api), 20)
    await frozen.close()
    assert held["receipt"]["sequence"] == 1


async def test_concurrent_writes_share_commits(api):
    held = await asyncio.gather(*(hold(api) for _ in range(32)))
    assert len({election["created_at"] for election in held}) <= 2


async def test_replicas_extend_one_unbroken_chain(database_url, open_api):
    replicas = [await open_api(database_url), await open_api(database_url)]

    async def hold_several(replica):
        return [(await hold(replica))["receipt"]["sequence"] for _ in range(10)]

    sequences = await asyncio.gather(*map(hold_several, replicas * 3))
    assert sorted(sequence for several in sequences for sequence in several) == list(range(1, 61))
    assert await findings_of(replicas[0]) == []


@pytest.fixture
async def only_writer(postgres_url, open_api):
    """A replica that has written often enough, alone, to take the one-statement shortcut."""
    api = await open_api(postgres_url)
    for _ in range(2):
        await api.post("/v1/elections", json=election(), headers={"Idempotency-Key": os.urandom(4).hex()})
    return api


async def test_the_only_writer_needs_no_transaction(only_writer, monkeypatch):
    monkeypatch.setattr(chain, "extend_all", None)
    request = {"json": election("A\0", panel="p", item="i"), "headers": {"Idempotency-Key": "k"}}
    created = await only_writer.post("/v1/elections", **request)
    monkeypatch.undo()
    assert created.status_code == 201
    assert (await only_writer.post("/v1/elections", **request)).content == created.content
    assert await findings_of(only_writer) == []


async def test_the_shortcut_yields_to_another_replicas_write(only_writer, postgres_url, open_api):
    await hold(await open_api(postgres_url))
    assert (await hold(only_writer))["receipt"]["sequence"] == 4
    assert await findings_of(only_writer) == []


async def test_a_shortcut_whose_reply_is_lost_is_not_repeated(only_writer, monkeypatch):
    await hold(only_writer)  # This opens the shortcut's connection.
    send = psycopg.AsyncCursor.execute

    async def commit_then_lose_the_connection(*arguments):
        await send(*arguments)
        raise ConnectionResetError

    monkeypatch.setattr(psycopg.AsyncCursor, "execute", commit_then_lose_the_connection)
    assert (await only_writer.post("/v1/elections", json=election())).status_code == 503
    monkeypatch.undo()
    assert (await hold(only_writer))["receipt"]["sequence"] == 5


def large_election():
    return {"rule": "plurality", "profile": {"ballots": [{"choice": "A", "reason": "x" * 20_000}] * 60}}


async def test_large_records_take_their_places_among_small_ones_and_a_repeat_leaves_nothing(api, monkeypatch):
    monkeypatch.setattr("jurybox.infra.compute.INLINE_BYTES", 10**7)  # So that only the commit notices the repeat.
    batch = {"elections": [election(), large_election(), election(), large_election()]}
    posts = [api.post("/v1/elections/batch", json=batch, headers={"Idempotency-Key": "k"}) for _ in range(2)]
    first, repeat = await asyncio.gather(*posts)
    assert first.content == repeat.content
    assert [item["receipt"]["sequence"] for item in first.json()["items"]] == [1, 2, 3, 4]
    assert (await api.get(f"/v1/elections/{first.json()['items'][1]['id']}")).json()["request"] == large_election()
    assert [record.sequence async for page in api.runtime.log.pages() for record in page] == [1, 2, 3, 4]
    assert await findings_of(api) == []


async def test_a_small_election_does_not_wait_for_a_large_one_to_be_written(postgres_url, open_api):
    api = await open_api(postgres_url)
    await execute(
        api,
        """CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END'""",
    )
    await execute(
        api,
        "CREATE TRIGGER stall BEFORE INSERT ON audit_log FOR EACH ROW WHEN (NEW.size > 1e6) EXECUTE FUNCTION stall()",
    )
    door = await psycopg.AsyncConnection.connect(postgres_url, autocommit=True)
    await door.execute("SELECT pg_advisory_lock(1)")
    large = asyncio.create_task(api.post("/v1/elections", json=large_election()))

    async def is_at_the_door():
        return (await door.execute("SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")).rowcount

    await eventually(is_at_the_door)
    small = await asyncio.wait_for(hold(api), 60)
    await door.close()
    assert [small["receipt"]["sequence"], (await large).json()["receipt"]["sequence"]] == [1, 2]
