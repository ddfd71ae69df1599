from dataclasses import replace

import pytest
from sqlalchemy import insert, update

from jurybox.infra.storage import chain
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import GENESIS, Entry, LogRecord, Receipt, digest_of
from jurybox.infra.storage.redaction import redact_subject
from jurybox.infra.storage.tables import audit_head, audit_log
from tests.support.audit import findings_of
from tests.support.elections import execute, hold

pytestmark = pytest.mark.slow


@pytest.fixture
async def receipts(api):
    """Five records: three elections, an outcome, and an election."""
    held = [await hold(api) for _ in range(3)]
    held.append((await api.put(f"/v1/elections/{held[0]['id']}/outcome", json={"truth": "B"})).json())
    held.append(await hold(api))
    return [Receipt(**reply["receipt"]) for reply in held]


def rewrite(connection, edit):
    """Change the payloads and hash the whole chain again, as a thorough forger would."""
    records, head = chain.records_where(connection), GENESIS
    connection.execute(audit_log.delete())
    for old in records:
        payload = edit(old)
        entry = Entry(
            old.kind, old.subject, old.parent, payload, old.salt, digest_of(old.salt, payload), None, format=old.format
        )
        forged = LogRecord.after(head, entry, old.actor, old.created_at)
        connection.execute(insert(audit_log), forged._asdict())
        head = forged.receipt
    connection.execute(update(audit_head), head._asdict())


async def test_an_untouched_log_holds_every_receipt(api, receipts):
    assert await findings_of(api, *receipts) == []


TAMPERING = {
    "ballot": (["UPDATE audit_log SET payload = replace(payload, 'B', 'A') WHERE sequence = 2"], [2]),
    "outcome": (["UPDATE audit_log SET payload = replace(payload, 'B', 'A') WHERE sequence = 4"], [4]),
    "actor": (["UPDATE audit_log SET actor = 'other' WHERE sequence = 2"], [2]),
    "hash": (["UPDATE audit_log SET hash = digest WHERE sequence = 2"], [2]),
    "deleted first": (["DELETE FROM audit_log WHERE sequence = 1"], [1]),
    "deleted within": (["DELETE FROM audit_log WHERE sequence = 3"], [3]),
    "deleted last": (["DELETE FROM audit_log WHERE sequence = 5"], [5]),
    "erased": (["UPDATE audit_log SET payload = NULL, salt = NULL, redacted_by = 5 WHERE sequence = 2"], [2]),
    "hidden from lists": (["DELETE FROM elections WHERE sequence = 3"], [3]),
    "moved to a panel": (["UPDATE elections SET panel = 'other' WHERE sequence = 3"], [3]),
    "outcome hidden from its panel": (["UPDATE outcomes SET panel = 'other'"], [4]),
    "outcome listed as an election": (
        [
            "INSERT INTO elections (sequence, created_at, panel, rule, status, on_record) "
            "SELECT 4, created_at, panel, rule, status, on_record FROM elections LIMIT 1"
        ],
        [4],
    ),
    "cut off, with the head but not the index": (
        [
            "DELETE FROM audit_log WHERE sequence = 5",
            "UPDATE audit_head SET sequence = 4, hash = (SELECT hash FROM audit_log WHERE sequence = 4)",
        ],
        [5],
    ),
    "reordered": (
        [f"UPDATE audit_log SET sequence = {new} WHERE sequence = {old}" for old, new in [(2, 9), (3, 2), (9, 3)]],
        [2, 3],
    ),
}


@pytest.mark.parametrize(("statements", "named"), TAMPERING.values(), ids=TAMPERING)
async def test_tampering_is_found_and_only_its_records_are_named(api, receipts, statements, named):
    await execute(api, *statements)
    assert [(finding.sequence, finding.is_damage) for finding in await findings_of(api)] == [(n, True) for n in named]


@pytest.mark.parametrize(
    "change",
    [
        "audit_log SET created_at = 'yesterday'",
        "audit_log SET created_at = 7",
        "audit_log SET payload = 7",
        "audit_log SET payload = CAST(x'ff' || 'secret' AS TEXT)",
        "audit_log SET salt = x'ff'",
        "audit_log SET actor = x'ff', size = 'large'",
        "audit_log SET payload = NULL, redacted_by = 'nobody'",
        "elections SET created_at = 'yesterday'",
    ],
)
async def test_a_record_that_cannot_even_be_read_is_named_and_the_rest_are_checked(sqlite_api, caplog, change):
    for _ in range(4):
        await hold(sqlite_api)
    await execute(sqlite_api, f"UPDATE {change} WHERE sequence = 2", "DELETE FROM elections WHERE sequence = 4")
    assert [(finding.sequence, finding.is_damage) for finding in await findings_of(sqlite_api)] == [
        (2, True),
        (4, True),
    ]
    assert "secret" not in caplog.text


async def test_a_redaction_during_the_check_is_no_damage(api):
    log, held = api.runtime.log, await hold(api)
    kind = log.kinds["election"]

    async def check_after_a_redaction(records):
        await redact_subject(log, Caller("operator"), held["id"])
        return await kind.check(records)

    log.declare(replace(kind, check=check_after_a_redaction))
    assert await findings_of(api) == []


async def test_only_a_receipt_reveals_a_shortened_chain(api, receipts):
    await execute(
        api,
        "DELETE FROM audit_log WHERE sequence = 5",
        "DELETE FROM elections WHERE sequence = 5",
        f"UPDATE audit_head SET sequence = 4, hash = '{receipts[3].hash}'",
    )
    assert await findings_of(api) == []
    (finding,) = await findings_of(api, *receipts)
    assert (finding.sequence, "shortened" in finding.message) == (5, True)


async def test_only_a_receipt_reveals_a_rewritten_chain(api, receipts):
    await api.runtime.database.write(rewrite, lambda record: record.payload.replace(b'"truth":"B"', b'"truth":"A"'))
    assert await findings_of(api) == []
    assert [finding.sequence for finding in await findings_of(api, *receipts)] == [4, 5]


async def test_a_result_that_no_longer_recounts_is_reported_apart_from_damage(api, receipts):
    def change_the_winner(record):
        return record.payload.replace(b'"winner":"A"', b'"winner":"B"') if record.sequence == 2 else record.payload

    await api.runtime.database.write(rewrite, change_the_winner)
    (finding,) = await findings_of(api)
    assert (finding.sequence, finding.is_damage) == (2, False)
    assert 'winner was "B", and is now "A"' in finding.message
