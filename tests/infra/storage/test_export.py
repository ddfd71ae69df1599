import csv
import io
import json
from hashlib import sha256

from jurybox.infra.storage.export import csv_rows, json_lines
from tests.support.elections import execute, hold


async def exported(api, write):
    return b"".join([chunk async for chunk in write(api.runtime.log)]).decode()


async def test_the_chain_can_be_checked_from_an_export_as_the_manual_says(api):
    held = [await hold(api, "é\0\n", metadata={"x": 1e-7}) for _ in range(2)]
    previous = "0" * 64
    for line in (await exported(api, json_lines)).removesuffix("\n").split("\n"):
        record = json.loads(line)
        payload = line.partition(',"payload":')[2].removesuffix("}")
        assert sha256((record["salt"] + payload).encode()).hexdigest() == record["digest"]
        envelope = [record[key] for key in ("format", "sequence", "kind", "subject", "parent", "actor", "created_at")]
        spelt = json.dumps([*envelope, record["digest"], previous], separators=(",", ":"), ensure_ascii=False)
        previous = sha256(spelt.encode()).hexdigest()
    assert previous == held[-1]["receipt"]["hash"]


async def test_text_stays_text_in_a_spreadsheet(sqlite_api):
    await hold(sqlite_api, "=1+1", topic=" @SUM(A1)", item='a,"b"\n\0')
    (row,) = csv.DictReader(io.StringIO(await exported(sqlite_api, csv_rows)))
    assert (row["winner"], row["topic"], row["item"]) == ("'=1+1", "' @SUM(A1)", 'a,"b"\n␀')
    assert json.loads(row["payload"])["result"]["winner"] == "=1+1"


async def test_a_damaged_log_can_still_be_exported(sqlite_api):
    await hold(sqlite_api)
    await execute(sqlite_api, "UPDATE audit_log SET payload = '1}' || char(10) || '{'")
    assert json.loads(await exported(sqlite_api, json_lines))["payload"] == "1}\n{"
    (row,) = csv.DictReader(io.StringIO(await exported(sqlite_api, csv_rows)))
    assert (row["winner"], row["payload"]) == ("", "1}\n{")
