from datetime import datetime

import pytest

from jurybox.features.elections.outcomes import Outcomes
from jurybox.infra import clock
from jurybox.infra.errors import Conflict, NotFound
from jurybox.infra.storage import chain, redaction
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry, Receipt
from jurybox.infra.storage.redaction import redact_before, redact_subject
from jurybox.infra.storage.text_erasure import erase_text_of
from tests.support.audit import findings_of
from tests.support.elections import election, hold, listed

OPERATOR = Caller("cli:operator")


async def test_redaction_erases_every_copy_and_the_chain_still_holds(api, monkeypatch):
    monkeypatch.setattr(redaction, "_AT_ONCE", 2)
    request = {"json": election("secret", item="secret"), "headers": {"Idempotency-Key": "secret"}}
    secret = (await api.post("/v1/elections", **request)).json()
    url = f"/v1/elections/{secret['id']}"
    await api.put(f"{url}/outcome", json={"truth": "secret"})
    recount = await api.post(f"{url}/recount", json={"rule": "borda"})
    await api.post(f"{recount.headers['location']}/recount", json={"rule": "stv"})
    other = await hold(api)

    assert await redact_subject(api.runtime.log, OPERATOR, secret["id"]) == 4

    records = await api.runtime.database.read(chain.records_where)
    assert "secret" not in repr(records)
    assert (records[-1].kind, records[-1].actor) == ("redaction", "cli:operator")
    assert await listed(api) == [other["id"]]
    assert (await api.get(url)).status_code == (await api.post("/v1/elections", **request)).status_code == 410
    assert await findings_of(api, Receipt(**secret["receipt"])) == []
    if file := api.runtime.database.file:
        assert not any(b"secret" in path.read_bytes() for path in file.parent.iterdir())


async def test_redaction_by_date_spares_what_came_later_and_can_be_repeated(api):
    await hold(api)
    later = await hold(api)
    cutoff = datetime.fromisoformat(later["created_at"])
    assert [await redact_before(api.runtime.log, OPERATOR, cutoff) for _ in range(2)] == [1, 0]
    assert await listed(api) == [later["id"]]
    assert await redact_before(api.runtime.log, OPERATOR, cutoff.replace(year=9000)) == 1
    assert await findings_of(api) == []


async def test_neither_an_unknown_id_nor_a_redaction_can_be_redacted(sqlite_api):
    log = sqlite_api.runtime.log
    await redact_subject(log, OPERATOR, (await hold(sqlite_api))["id"])
    (logged,) = await log.database.read(chain.records_at, [2])
    with pytest.raises(Conflict):
        await redact_subject(log, OPERATOR, logged.subject)
    with pytest.raises(NotFound):
        await redact_subject(log, OPERATOR, "nonsense")


async def test_an_outcome_that_is_overtaken_by_the_redaction_is_not_stored(api, monkeypatch):
    secret, read_answer = await hold(api, "secret"), Outcomes.read_answer

    async def read_before_a_redaction(*arguments, **options):
        answer = await read_answer(*arguments, **options)
        await redact_subject(api.runtime.log, OPERATOR, secret["id"])
        return answer

    monkeypatch.setattr(Outcomes, "read_answer", read_before_a_redaction)
    assert (await api.put(f"/v1/elections/{secret['id']}/outcome", json={"truth": "secret"})).status_code == 410
    assert "secret" not in repr(await api.runtime.database.read(chain.records_where))


@pytest.mark.parametrize("erase", [redact_subject, erase_text_of])
async def test_a_recount_that_is_overtaken_by_the_redaction_is_not_stored(api, monkeypatch, erase):
    log, append = api.runtime.log, api.runtime.log.append
    secret = await hold(api, metadata={"note": "secret"})

    async def append_after_a_redaction(write):
        await erase(log, OPERATOR, secret["id"])
        for _ in range(2):  # After which PostgreSQL's shortcut is open.
            await append(Write(OPERATOR, [Entry.of("note", clock.new_id(), {}, textless=None)]))
        return await append(write)

    monkeypatch.setattr(log, "append", append_after_a_redaction)
    assert (await api.post(f"/v1/elections/{secret['id']}/recount", json={"rule": "borda"})).status_code == 410
    assert "secret" not in repr(await log.database.read(chain.records_where))


async def test_a_copy_that_the_first_pass_did_not_see_is_erased_too(sqlite_api, monkeypatch):
    secret = await hold(sqlite_api, "secret")
    await sqlite_api.post(f"/v1/elections/{secret['id']}/recount", json={"rule": "borda"})

    def miss_the_copies_once(_connection, _log, subjects):
        monkeypatch.undo()
        return subjects

    monkeypatch.setattr(redaction, "with_copies", miss_the_copies_once)
    assert await redact_subject(sqlite_api.runtime.log, OPERATOR, secret["id"]) == 2
