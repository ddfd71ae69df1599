import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from bench.harness.services import wait_until
from jurybox.features.panels import examples
from jurybox.features.panels.imports import batches, service, store, tables
from jurybox.features.panels.imports.schemas import Upload
from jurybox.features.panels.imports.service import Imports
from jurybox.features.panels.observations.service import Observations
from jurybox.infra.errors import Unavailable
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from tests.features.panels.histories import NDJSON, calibrate, imported, lines, report, simulated, upload, vote
from tests.support.audit import findings_of
from tests.support.elections import listed

EXAMPLES = {media_type: body for media_type, body in examples.HISTORIES.items() if body}
KEY = {"Idempotency-Key": "k"}
LONG_CSV = "task,worker,label,gold\nq1,a,yes,yes\nq2,a,no,\nq1,b,no,yes\n"


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 3)


def counts(reply):
    return reply["imported"], reply["skipped"]


async def staged(api):
    count = select(func.count()).select_from(tables.import_batches)
    return await api.runtime.database.read(lambda connection: connection.scalar(count))


async def stage(api, rows):
    """What a process leaves behind if it dies just before accepting an import."""
    most = batches.FileLimits(len(rows), 0)
    reading = batches.read_batches(Upload("p", lines(rows).encode()), api.runtime.settings.limits, most)
    packed = [batch for _, batch in reading.batches]
    await api.runtime.database.write(store.begin, "import", "p", "tester", len(packed), reading.file_digest)
    await api.runtime.database.write(store.stage, "import", list(enumerate(packed)))


async def test_each_row_becomes_an_audited_election_with_its_outcome(api):
    rows = [row | {"source": "nul\0"} for row in simulated(7)]
    assert counts(await imported(api, rows)) == (7, 0)
    (election_id,) = await listed(api, panel="p", item=rows[4]["id"])
    election = (await api.get(f"/v1/elections/{election_id}")).json()
    assert (election["rule"], election["topic"]) == ("plurality", rows[4]["topic"])
    assert (election["outcome"]["truth"], election["metadata"]) == (rows[4]["gold"], {"source": "nul\0"})
    assert (await findings_of(api), await staged(api)) == ([], 0)


@pytest.mark.parametrize(("media_type", "body"), [*EXAMPLES.items(), ("text/csv; charset=utf-8", LONG_CSV)])
async def test_json_lines_and_both_shapes_of_csv_are_read(sqlite_api, media_type, body):
    reply = await sqlite_api.post("/v1/panels/p/history", content=body, headers={"Content-Type": media_type})
    # The log has 2 samples and 2 criteria.
    rows = {examples.JSON_LINES: len(examples.JSON_LINES.splitlines()), examples.INSPECT_LOG: 4}.get(body, 2)
    assert (reply.status_code, counts(reply.json())) == (201, (rows, 0))
    assert (await sqlite_api.get(reply.headers["location"])).json()["elections"] == rows


async def test_only_an_id_that_this_panel_has_imported_is_skipped(api):
    rows, nameless = simulated(6), {"votes": {"a": "x"}}
    await vote(api, {"live": "A"}, item=rows[0]["id"])
    assert counts(await imported(api, [rows[0], rows[0], rows[1], nameless, rows[1]])) == (3, 2)
    assert counts(await imported(api, [*rows, nameless])) == (5, 2)
    assert counts(await imported(api, rows)) == (0, 6)
    assert counts(await imported(api, rows, panel="another")) == (6, 0)
    assert (await report(api))["elections"] == 8


async def test_an_erased_row_can_be_imported_again(sqlite_api):
    await imported(sqlite_api, simulated(2))
    await redact_subject(sqlite_api.runtime.log, Caller("tester"), (await listed(sqlite_api))[0])
    assert counts(await imported(sqlite_api, simulated(2))) == (1, 1)


@pytest.mark.parametrize(
    ("bad", "loc"),
    [
        ({"candidates": ["A", "B"], "votes": {"j": "C"}}, ["line", 8, "votes", "j"]),
        ({"candidates": ["A", "B"], "votes": {"j": "A"}, "gold": "C"}, ["line", 8, "gold"]),
        ({"vote": "A"}, ["line", 8]),
    ],
)
async def test_one_bad_row_is_named_by_its_line_and_nothing_is_stored(sqlite_api, bad, loc):
    reply = await upload(sqlite_api, [*simulated(7), bad])
    assert (reply.status_code, reply.json()["errors"][0]["loc"]) == (422, loc)
    assert (await listed(sqlite_api), await staged(sqlite_api)) == ([], 0)


async def test_a_file_of_too_many_rows_names_the_limit(open_api, monkeypatch):
    monkeypatch.setenv("JURYBOX_MAX_HISTORY_ROWS", "2")
    api = await open_api()
    assert "JURYBOX_MAX_HISTORY_ROWS" in (await upload(api, simulated(3))).text
    assert (await imported(api, simulated(2)))["imported"] == 2


async def test_of_concurrent_imports_of_one_file_one_takes_every_row(open_api, database_url):
    replicas = [await open_api(database_url), await open_api(database_url)]
    replies = await asyncio.gather(*(imported(api, simulated(20)) for api in replicas * 2))
    assert sorted(reply["imported"] for reply in replies) == [0, 0, 0, 20]
    assert len(await listed(replicas[0])) == 20


async def test_a_repeat_gets_the_first_reply_even_where_rows_have_no_id(api):
    rows = [{"votes": {"a": "x"}}] * 7
    replies = [*await asyncio.gather(*(upload(api, rows, **KEY) for _ in range(3))), await upload(api, rows, **KEY)]
    assert [reply.json() for reply in replies] == [replies[0].json() | {"imported": 7, "voters": ["a"]}] * 4
    assert (len(await listed(api)), await staged(api)) == (7, 0)
    assert (await upload(api, rows[1:], **KEY)).status_code == 422


@pytest.fixture
async def idle_api(open_api, database_url, monkeypatch):
    """The app, with no chore that would finish or discard an import behind the test's back."""
    monkeypatch.setattr("jurybox.infra.runtime.Runtime.start_chores", lambda _: None)
    return await open_api(database_url)


async def test_an_import_that_died_before_it_was_accepted_is_discarded(idle_api, monkeypatch):
    imports = idle_api.runtime.service(Imports)
    await stage(idle_api, simulated(7))
    await imports.recover()
    assert await staged(idle_api) == 3
    monkeypatch.setattr(service, "_LONGEST_STAGING", timedelta(0))
    await imports.recover()
    assert (await listed(idle_api), await staged(idle_api)) == ([], 0)
    with pytest.raises(Unavailable):
        await idle_api.runtime.database.write(store.accept, "import", "p", Caller("tester"))


async def test_an_import_that_died_half_way_shows_no_row_until_it_shows_all(idle_api):
    await stage(idle_api, simulated(7))
    await idle_api.runtime.database.write(store.accept, "import", "p", Caller("tester"))
    await idle_api.runtime.database.write(store.append_next, "p")
    await vote(idle_api, {"live": "A"})
    await idle_api.runtime.service(Observations).follow()
    assert len(await listed(idle_api)) == 1
    assert (await report(idle_api))["elections"] == len(await listed(idle_api, panel="p")) == 8
    assert (await calibrate(idle_api))["outcomes"] == 7
    assert await findings_of(idle_api) == []


def test_a_server_that_is_killed_while_appending_finishes_the_import_when_it_starts_again(start_server, sqlite_url):
    server, body, path = start_server(), lines(simulated(1500)), sqlite_url.removeprefix("sqlite:///")
    with ThreadPoolExecutor() as threads, server.client() as client, closing(sqlite3.connect(path)) as file:
        threads.submit(client.post, "/v1/panels/p/history", content=body, headers=NDJSON | KEY)
        wait_until(lambda: file.execute("SELECT 1 FROM imports WHERE appended > 0").fetchall(), "the first batch")
        server.process.kill()
        with start_server().client() as again:
            wait_until(lambda: file.execute("SELECT 1 FROM imports WHERE state = 'done'").fetchall(), "the rest")
            assert again.post("/v1/panels/p/history", content=body, headers=NDJSON | KEY).json()["imported"] == 1500
            assert again.get("/v1/panels/p").json()["labelled"] == 1500


async def test_a_file_that_is_shared_between_processes_keeps_its_order_and_its_first_fault(sqlite_api, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 3)
    monkeypatch.setattr(service, "_LEAST_SHARE_BYTES", 1)
    rows = simulated(20)
    refusal = await upload(sqlite_api, [row | {"gold": "Z"} if at in (5, 6) else row for at, row in enumerate(rows)])
    assert refusal.json()["errors"][0]["loc"][:2] == ["line", 6]

    await imported(sqlite_api, rows)
    stored = (await sqlite_api.get("/v1/elections")).json()["items"]
    assert [election["item"] for election in reversed(stored)] == [row["id"] for row in rows]
