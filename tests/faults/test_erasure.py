"""After a redaction, a search of the database's files or dump finds none of the text."""

import asyncio
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest

from bench.harness.model_server import ModelServer, write_ensembles
from bench.harness.services import free_port, postgres_programs, run_jurybox, wait_until
from jurybox.features.ensembles.shared_state import RedisStore, SharedState
from jurybox.features.ensembles.store import DatabaseStore
from jurybox.features.panels.imports import store as imports
from jurybox.infra import clock
from jurybox.infra.errors import CopiesRemain
from jurybox.infra.storage import redaction
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_before, redact_subject
from jurybox.infra.storage.text_erasure import erase_text_of
from tests.features.labelling.sheets import draw, fill_in, progress, sheet_of, verdicts
from tests.features.panels.histories import NDJSON, calibrate, imported, lines, report, vote
from tests.support import reviews
from tests.support.audit import findings_of
from tests.support.elections import hold, listed
from tests.support.jobs import Scrape, eventually, quick_jobs  # noqa: F401
from tests.support.stored_text import stored

OPERATOR = Caller("cli:operator")
SECRET = "Rumpelstiltskin"


def holds_secret(database_url):
    contents = stored(database_url).lower()
    return any(text.encode() in contents for text in (SECRET.lower(), SECRET.encode().hex()))


def rows_in(database_url, table):
    query = f"SELECT count(*) FROM {table}"
    if database_url.startswith("sqlite"):
        with closing(sqlite3.connect(database_url.removeprefix("sqlite:///"))) as connection:
            return connection.execute(query).fetchone()[0]
    return int(subprocess.check_output([postgres_programs() / "psql", "-XAtc", query, database_url]))


def history(rows):
    votes = {f"{SECRET}-{judge}": SECRET for judge in "ab"} | {"c": "other"}
    return [{"id": f"{SECRET}-{n}", "topic": SECRET, "gold": SECRET, "votes": votes} for n in range(rows)]


def redact(database_url, *flags):
    done = run_jurybox("audit", "redact", *flags, database_url=database_url)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
async def test_every_id_is_erased_or_none(api, database_url):
    ids = [(await hold(api, f"{SECRET} {number}"))["id"] for number in range(3)]
    flags = [word for id in ids for word in ("--id", id)]
    assert run_jurybox("audit", "redact", *flags, "--id", "typo", database_url=database_url).returncode == 2
    assert (len(await listed(api)), holds_secret(database_url)) == (3, True)
    assert redact(database_url, *flags) == "Records erased: 3.\n"
    assert not holds_secret(database_url)


@pytest.mark.slow
async def test_a_monitored_panel_leaves_not_even_its_name(database_url, open_api, monkeypatch):
    monkeypatch.setenv("JURYBOX_PANEL_REFRESH_SECONDS", "0.1")
    api = await open_api(database_url)
    await imported(api, history(20), SECRET)
    await report(api, SECRET)
    terms = {"rule": "plurality", "panel": SECRET, "seats": 2, "candidates": [SECRET, "b"]}
    poll = await api.post("/v1/polls", json=terms)
    cast = await api.put(f"{poll.headers['location']}/ballots/{SECRET}", json={"choice": SECRET})
    assert cast.is_success

    async def is_monitored():
        return sum(sample.value for sample in (await Scrape.of(api)).where("jobs", status="done")) >= 2

    await eventually(is_monitored)
    await redact_before(api.runtime.log, OPERATOR, clock.now())
    assert not holds_secret(database_url)
    assert await findings_of(api) == []


@pytest.mark.slow
@pytest.mark.parametrize("way", ["--id", "--before"])
async def test_every_way_in_leaves_nothing(database_url, open_api, tmp_path, monkeypatch, way):
    async def held(path, body):
        reply = await api.post(path, json=body)
        assert reply.is_success, reply.text
        return reply.json()

    said = {"choice": "A", "winner": "A", "grade": 3, "reason": SECRET}
    about = dict.fromkeys(("item", "topic", "system", "group"), SECRET) | {"metadata": {"note": SECRET}}
    with ModelServer() as models:
        monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, e=[models.member("a", said)])))
        api = await open_api(database_url)
        await held("/v1/chat/completions", {"model": "e", "messages": [{"role": "user", "content": SECRET}]})
        await held("/v1/ensembles/e/ask", {"question": SECRET, "choices": [SECRET, "b"]} | about)
        grading = {"question": SECRET, "response": SECRET, "criteria": {SECRET: SECRET}, "scale": [1, 5]}
        await held("/v1/ensembles/e/grade", grading)
    await imported(api, verdicts(6, question=SECRET, system=SECRET, criterion=SECRET))
    sample = await draw(api, 4)
    await fill_in(api, sample)
    poll = await held("/v1/polls", {"rule": "plurality", "panel": "p", "seats": 1} | about)
    for voter in (SECRET, f"{SECRET} too late"):
        assert (await api.put(f"/v1/polls/{poll['id']}/ballots/{voter}", json={"answer": SECRET})).is_success
    await held(f"/v1/elections/{poll['id']}/recount", {"rule": "borda"})
    await api.put(f"/v1/elections/{poll['id']}/outcome", json={"truth": SECRET})
    await api.delete(f"/v1/elections/{poll['id']}/outcome")
    review = await held("/v1/reviews", reviews.request(reviews.claim(text=SECRET), ballots=reviews.ballots(ESCALATE=3)))
    for panel in "pe":
        await report(api, panel)

    if way == "--id":
        await redact_subject(api.runtime.log, OPERATOR, review["id"], *await listed(api))
        assert ((await progress(api, sample))["items"], await sheet_of(api, sample)) == ([], [])
    else:
        await redact_before(api.runtime.log, OPERATOR, clock.now())
    assert not holds_secret(database_url)
    assert await findings_of(api) == []


@pytest.mark.slow
async def test_judges_names_are_kept_until_their_panel_is_withdrawn(api, database_url):
    await imported(api, history(40))
    await calibrate(api)
    assert (await api.put(f"/v1/panels/p/judges/{SECRET}-a", json={"retired": True})).is_success
    kept = run_jurybox("audit", "redact", "--before", clock.now().isoformat(), database_url=database_url)
    assert (kept.returncode, "withdraw the panel" in kept.stderr, holds_secret(database_url)) == (0, True, True)

    assert (await api.delete("/v1/panels/p")).is_success
    erased = run_jurybox("audit", "redact", "--before", clock.now().isoformat(), database_url=database_url)
    assert (erased.returncode, erased.stderr, holds_secret(database_url)) == (0, "", False)
    assert await findings_of(api) == []

    await vote(api, {"j": "A"}, "A", "jury")
    assert (await api.get("/v1/panels/p/calibrations")).json()["items"] == []
    await imported(api, verdicts(40, gold="pass"))
    assert (await calibrate(api))["version"] == 2


@pytest.mark.slow
def test_an_import_that_was_killed_midway_does_not_come_back(database_url, start_server):
    server = start_server(database_url=database_url)
    with server.client() as client, ThreadPoolExecutor() as pool:
        pool.submit(client.post, f"/v1/panels/{SECRET}/history", content=lines(history(4000)), headers=NDJSON)
        wait_until(lambda: rows_in(database_url, "imported_rows"), "the first batch")
        server.process.kill()
    assert rows_in(database_url, "import_batches")

    assert redact(database_url, "--before", clock.now().isoformat()) == "Records erased: 8,001.\n"
    assert (rows_in(database_url, "import_batches"), holds_secret(database_url)) == (0, False)


async def test_an_import_that_was_never_accepted_is_discarded(api, database_url):
    held = await hold(api, SECRET)
    await api.runtime.database.write(imports.begin, "cut off", SECRET, "tester", 1, "")
    await api.runtime.database.write(imports.stage, "cut off", [(0, SECRET.encode())])
    await redact_subject(api.runtime.log, OPERATOR, held["id"])
    assert not holds_secret(database_url)


async def test_a_reader_of_sqlite_is_reported_until_it_has_gone(sqlite_api, sqlite_url, monkeypatch):
    monkeypatch.setattr(redaction, "_READERS_PATIENCE_SECONDS", 0)
    log, held = sqlite_api.runtime.log, await hold(sqlite_api, SECRET)
    with closing(sqlite3.connect(log.database.file)) as reader:
        reader.execute("BEGIN").execute("SELECT count(*) FROM audit_log").fetchall()
        with pytest.raises(CopiesRemain, match="another program is reading"):
            await redact_subject(log, OPERATOR, held["id"])
        assert holds_secret(sqlite_url)
    await redact_subject(log, OPERATOR, held["id"])
    assert not holds_secret(sqlite_url)


@pytest.mark.slow
@pytest.mark.parametrize("in_redis", [False, True])
async def test_replies_cached_before_the_cutoff_go(open_api, redis_url, in_redis):
    runtime = (await open_api(redis_url=redis_url)).runtime
    cache = SharedState(RedisStore(runtime.redis) if in_redis else DatabaseStore(runtime.database))
    week = 7 * 24 * 3600
    cache.put("reply:old", b"text", week - 120)
    cache.put("reply:new", b"text", week - 10)
    cache.put("pause:provider", b"text", 30)
    await cache.flush()
    await redact_before(runtime.log, OPERATOR, clock.now() - timedelta(minutes=1))
    assert [await cache.get(key) for key in ("reply:old", "reply:new", "pause:provider")] == [None, b"text", b"text"]


async def test_a_models_reply_goes_from_the_cache_with_its_election(database_url, open_api, tmp_path, monkeypatch):
    with ModelServer() as models:
        monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, p=[models.member("a", SECRET)])))
        api = await open_api(database_url)
        asked = (await api.post("/v1/ensembles/p/ask", json={"question": "What is my name?"})).json()
    await eventually(lambda: asyncio.to_thread(rows_in, database_url, "model_values"))  # It is cached after the reply.
    await redact_subject(api.runtime.log, OPERATOR, asked["id"])
    assert not holds_secret(database_url)


@pytest.mark.parametrize("erase", [redact_subject, erase_text_of])
async def test_the_cache_is_dropped_only_for_an_id_that_called_a_model(
    sqlite_url, open_api, tmp_path, monkeypatch, erase
):
    async def calls_to_ask_again():
        sent = len(models.requests)
        asked = (await api.post("/v1/ensembles/p/ask", json={"question": "What is my name?"})).json()
        await eventually(lambda: asyncio.to_thread(rows_in, sqlite_url, "model_values"))
        return len(models.requests) - sent, asked["id"]

    with ModelServer() as models:
        monkeypatch.setenv("JURYBOX_ENSEMBLES", str(write_ensembles(tmp_path, p=[models.member("a", SECRET)])))
        api = await open_api(sqlite_url)
        (_, asked), held = await calls_to_ask_again(), (await hold(api, metadata={"note": SECRET}))["id"]
        await api.post(f"/v1/elections/{held}/recount", json={"rule": "borda"})
        # The last is a repeat, as after a run that erased the records but could not reach the cache.
        for subject, calls in (held, 0), (asked, 1), (asked, 1):
            await erase(api.runtime.log, OPERATOR, subject)
            assert (await calls_to_ask_again())[0] == calls


async def test_a_redis_that_is_down_is_reported(open_api):
    api = await open_api(redis_url=f"redis://127.0.0.1:{free_port()}")
    await hold(api)
    with pytest.raises(CopiesRemain, match="Redis"):
        await redact_before(api.runtime.log, OPERATOR, clock.now())
    assert await listed(api) == []
