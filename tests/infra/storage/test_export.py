import csv
import io
import json
import re
from pathlib import Path

import pytest

from jurybox.infra.storage.export import csv_rows, json_lines
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import redact_subject
from jurybox.infra.storage.text_erasure import erase_text_of
from tests.support.elections import execute, hold


async def exported(api, write):
    return b"".join([chunk async for chunk in write(api.runtime.log)]).decode()


async def test_the_chain_can_be_checked_from_an_export_as_the_manual_says(api, tmp_path, monkeypatch, capsys):
    held = [await hold(api, "é\0\n", metadata={"x": 1e-7}) for _ in range(3)] + [await hold(api)]
    await erase_text_of(api.runtime.log, Caller("cli:operator"), held[0]["id"], held[1]["id"])
    await redact_subject(api.runtime.log, Caller("cli:operator"), held[1]["id"])
    last, manual = await hold(api), (Path(__file__).parents[3] / "docs/audit-format.md").read_text("utf-8")
    (script,) = re.findall(r"```python\n(.*?)```", manual, re.S)
    monkeypatch.chdir(tmp_path)

    def check(export):
        Path("log.jsonl").write_bytes(export.encode())
        exec(script, {})

    check(export := await exported(api, json_lines))
    assert capsys.readouterr().out == "{sequence}:{hash}\n".format(**last["receipt"])
    for old, new in (('"choice":"é', '"choice":"e'), ('"text_erased_by":5', '"text_erased_by":6')):
        with pytest.raises(AssertionError):
            check(export.replace(old, new, 1))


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
