import csv
import json

import pytest

from bench.harness.services import run_jurybox
from jurybox.infra import clock
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry, digest_of
from tests.support.elections import execute, hold

pytestmark = pytest.mark.slow


async def test_an_operator_redacts_exports_and_verifies(api, database_url, tmp_path):
    def audit(*arguments):
        return run_jurybox("audit", *arguments, database_url=database_url)

    first, second = await hold(api, "A"), await hold(api, "B")
    assert audit("redact", "--id", first["id"]).stdout == "Records erased: 1.\n"

    erased, kept, redaction = map(json.loads, audit("export").stdout.splitlines())
    assert (erased["payload"], kept["subject"], redaction["payload"]) == (None, second["id"], {"sequences": [1]})
    audit("export", "--out", tmp_path / "log.csv")
    assert [row["winner"] for row in csv.DictReader((tmp_path / "log.csv").read_text().splitlines())] == ["", "B", ""]

    assert audit("verify", "--receipt", "{sequence}:{hash}".format(**first["receipt"])).returncode == 0
    await execute(api, "UPDATE audit_log SET payload = '{}' WHERE sequence = 2")
    damaged = audit("verify")
    assert damaged.returncode == 1
    assert f"DAMAGE: record 2: election {second['id']}: its contents were edited" in damaged.stdout


def test_a_missing_database_is_not_reported_sound(tmp_path):
    refused = run_jurybox("audit", "verify", data_dir=tmp_path)
    assert (refused.returncode, "There is no database" in refused.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []


async def test_the_commands_keep_an_operator_from_harm(sqlite_api, sqlite_url):
    def audit(*arguments):
        return run_jurybox("audit", *arguments, database_url=sqlite_url)

    source = await hold(sqlite_api)
    recount = (await sqlite_api.post(f"/v1/elections/{source['id']}/recount", json={"rule": "borda"})).json()
    assert f"remain in election {source['id']}" in audit("redact", "--id", recount["id"]).stdout
    assert "is the database itself" in audit("export", "--out", sqlite_api.runtime.database.file).stderr

    await execute(sqlite_api, "UPDATE audit_log SET subject = char(27) || '[2J' || char(10) WHERE sequence = 1")
    assert "DAMAGE: record 1: election \\x1b[2J\\n: it was edited" in audit("verify").stdout


async def test_erasing_text_does_not_exit_0_while_any_is_left(sqlite_api, sqlite_url):
    def redact(*arguments):
        return run_jurybox("audit", "redact", "--text-only", *arguments, database_url=sqlite_url)

    old = Entry("election", clock.new_id(), None, b"{}", "0" * 32, digest_of("0" * 32, b"{}"), None)
    await sqlite_api.runtime.log.append(Write(Caller("0.2"), [old]))
    held = await hold(sqlite_api, metadata={"question": "Why?"})
    recount = (await sqlite_api.post(f"/v1/elections/{held['id']}/recount", json={"rule": "borda"})).json()
    poll = (await sqlite_api.post("/v1/polls", json={"rule": "plurality", "seats": 2})).json()
    await sqlite_api.put(f"/v1/polls/{poll['id']}/ballots/a", json={"answer": "Paris"})

    of_copy = redact("--id", recount["id"])
    assert (of_copy.returncode, f"remains in election {held['id']}" in of_copy.stdout) == (0, True)
    of_all = redact("--before", clock.now().isoformat())
    assert (of_all.returncode, of_all.stdout) == (1, "Records whose text was erased: 1.\n")
    assert "stored them: 1. They can only be erased whole" in of_all.stderr
    assert f"{poll['id']} needs its text" in of_all.stderr
