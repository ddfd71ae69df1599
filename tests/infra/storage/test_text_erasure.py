"""Erasing a record's text leaves the rest under its hash, and retention does that by itself."""

import asyncio
from datetime import timedelta

import pytest

from jurybox.features.panels.imports.store import IMPORT
from jurybox.infra import clock
from jurybox.infra.storage import chain
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Receipt, digest_of, textless_salt
from jurybox.infra.storage.redaction import redact_subject
from jurybox.infra.storage.text_erasure import erase_text_before, erase_text_of
from tests.cli.test_doctor import doctor, lines_of
from tests.features.panels.histories import imported
from tests.support.audit import findings_of
from tests.support.elections import execute, hold
from tests.support.jobs import eventually
from tests.support.stored_text import stored

OPERATOR = Caller("cli:operator")
TEXT = {"metadata": {"question": "Rumpelstiltskin?"}}


async def record_of(api, election):
    return (await api.runtime.database.read(chain.records_about, election["id"]))[0]


async def test_the_text_can_go_first_and_the_rest_later(api):
    held, log = await hold(api, **TEXT), api.runtime.log
    before = await record_of(api, held)
    assert [(await erase_text_of(log, OPERATOR, held["id"])).erased for _ in range(2)] == [1, 0]
    after = await record_of(api, held)
    assert (after.payload, after.hash, after.salt) == (before.textless, before.hash, textless_salt(before.salt))
    assert digest_of(after.salt, before.payload) != after.digest  # What is left confirms no guess.
    assert await findings_of(api, Receipt(**held["receipt"])) == []
    assert await redact_subject(log, OPERATOR, held["id"]) == 1
    assert await findings_of(api, Receipt(**held["receipt"])) == []


EDITED, UNLOGGED = "its contents were edited", "but by no logged redaction"
_EDIT_A_VOTE = """replace({}, '"choice":"B"', '"choice":"A"')"""


@pytest.mark.parametrize(
    ("sequence", "change", "finding"),
    [
        (1, "payload = " + _EDIT_A_VOTE.format("payload"), EDITED),
        (1, "text_erased_by = NULL", EDITED),
        (1, "textless = payload", EDITED),
        (1, "text_erased_by = 2", UNLOGGED),
        (1, "payload = NULL, salt = NULL, redacted_by = text_erased_by", UNLOGGED),
        (2, "textless = " + _EDIT_A_VOTE.format("textless"), EDITED),
        (2, "textless = NULL", EDITED),
        (2, "textless = NULL, textless_digest = NULL", "no longer matches its hash"),
        (2, "textless = NULL, text_erased_by = 4", EDITED),
        (2, "payload = textless, textless = NULL, salt = '{second_salt}', text_erased_by = 4", UNLOGGED),
        (3, "text_erased_by = 4", EDITED),
    ],
)
async def test_no_edit_passes_for_an_erasure(sqlite_api, sequence, change, finding):
    erased, whole, _ = await hold(sqlite_api, **TEXT), await hold(sqlite_api, **TEXT), await hold(sqlite_api)
    await erase_text_of(sqlite_api.runtime.log, OPERATOR, erased["id"])
    change = change.replace("{second_salt}", textless_salt((await record_of(sqlite_api, whole)).salt))
    await execute(sqlite_api, f"UPDATE audit_log SET {change} WHERE sequence = {sequence}")
    first, *_ = await findings_of(sqlite_api)
    assert (first.sequence, first.is_damage, finding in first.message) == (sequence, True, True), first


async def test_only_text_from_before_the_cutoff_goes(api):
    old, cutoff, new = await hold(api, **TEXT), clock.now(), await hold(api, **TEXT)
    assert (await erase_text_before(api.runtime.log, OPERATOR, cutoff)).erased == 1
    read = [(await api.get(f"/v1/elections/{each['id']}")).json() for each in (old, new)]
    assert [(each["metadata"], "text_erased" in each) for each in read] == [(None, True), (TEXT["metadata"], False)]


async def comment_on(api, election_id, comment, route="outcome"):
    body = {"truth": "A", "by": "Ann", "comment": comment}
    (await api.put(f"/v1/elections/{election_id}/{route}", json=body)).raise_for_status()


async def recounted(api, election):
    return (await api.post(f"/v1/elections/{election['id']}/recount", json={"rule": "borda"})).json()


@pytest.mark.slow
@pytest.mark.parametrize("text", [TEXT, {}])
async def test_later_text_about_an_old_election_goes_when_the_erasure_is_repeated(api, database_url, text):
    first, second, cutoff, new = await hold(api, **text), await hold(api, **text), clock.now(), await hold(api)
    await erase_text_before(api.runtime.log, OPERATOR, cutoff)
    await comment_on(api, first["id"], "Rumpelstiltskin")
    await comment_on(api, second["id"], "Rumpelstiltskin", "annotations")
    await comment_on(api, (await recounted(api, await recounted(api, first)))["id"], "Rumpelstiltskin")
    await comment_on(api, (await recounted(api, new))["id"], "Recent")
    await erase_text_before(api.runtime.log, OPERATOR, cutoff)
    assert (b"Rumpel" in stored(database_url), b"Recent" in stored(database_url)) == (False, True)
    assert await findings_of(api) == []


@pytest.mark.slow
async def test_later_text_goes_from_a_row_that_an_old_import_logged_after_the_cutoff(api, database_url):
    await imported(api, [{"id": "q", "question": "Why?", "votes": {"a": "A", "b": "B"}}])
    accepted, row = await api.runtime.database.read(chain.records_where)
    assert (accepted.kind, accepted.created_at < row.created_at) == (IMPORT, True)
    await erase_text_before(api.runtime.log, OPERATOR, row.created_at)
    await comment_on(api, row.subject, "Rumpelstiltskin")
    await erase_text_before(api.runtime.log, OPERATOR, row.created_at)
    assert b"Rumpel" not in stored(database_url)


@pytest.mark.slow
async def test_a_large_record_loses_its_text_too(api):
    ballots = [{"choice": "A", "reason": "Rumpelstiltskin " * 500}] * 200
    held = await hold(api, profile={"ballots": ballots})
    await erase_text_of(api.runtime.log, OPERATOR, held["id"])
    assert (b"Rumpel" in (await record_of(api, held)).payload, await findings_of(api)) == (False, [])


async def test_a_poll_that_needs_its_text_keeps_it_until_it_closes(api, database_url):
    poll = (await api.post("/v1/polls", json={"rule": "plurality", "seats": 2})).json()["id"]
    await api.put(f"/v1/polls/{poll}/ballots/a", json={"answer": "Rumpelstiltskin"})
    assert (await erase_text_before(api.runtime.log, OPERATOR, clock.now())).in_use == {poll}
    closed = await api.put(f"/v1/polls/{poll}/ballots/b", json={"answer": "rumpelstiltskin."})
    assert closed.json()["election"]["status"] == "decided"
    assert (await erase_text_before(api.runtime.log, OPERATOR, clock.now())).in_use == set()
    assert b"umpelstiltskin" not in stored(database_url)


@pytest.mark.slow
async def test_a_server_alone_on_sqlite_erases_old_text_and_the_doctor_shows_that(open_api, sqlite_url, monkeypatch):
    def warnings():
        run = doctor(database_url=sqlite_url, text_retention_days=30)
        assert any("erased after 30 days" in line for line in lines_of(run, "ok")), run.output
        return lines_of(run, "WARNING")

    api, month_ago = await open_api(), clock.now() - timedelta(days=31)
    with monkeypatch.context() as past:
        past.setattr(clock, "now", lambda: month_ago)
        await hold(api, **TEXT)
    await hold(api, metadata={"question": "Recent?"})
    assert "overdue" in (await asyncio.to_thread(warnings))[0]

    monkeypatch.setenv("JURYBOX_TEXT_RETENTION_DAYS", "30")
    await open_api()
    await eventually(lambda: asyncio.to_thread(lambda: b"Rumpel" not in stored(sqlite_url)))
    assert (b"Recent?" in stored(sqlite_url), await asyncio.to_thread(warnings)) == (True, [])
    assert (await api.runtime.database.read(chain.records_where))[-1].actor == "jurybox:retention"
