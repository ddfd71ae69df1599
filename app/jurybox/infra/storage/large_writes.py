"""Storing megabytes on PostgreSQL without holding up every other commit.

A large record is inserted first, under a number that no chain has, and given its place once the chain is locked. An
update leaves a large value where it lies, so the lock is brief. All is one transaction: nobody sees the first state.
"""

import secrets

from sqlalchemy import Connection, insert, update

from jurybox.infra import clock
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.records import Entry, LogRecord, Receipt
from jurybox.infra.storage.tables import audit_log

_LARGE_BYTES = 1024 * 1024


def is_large(write: Write) -> bool:
    return any(len(entry.payload) > _LARGE_BYTES for entry in write.entries)


def extend(connection: Connection, write: Write) -> list[LogRecord]:
    """Like `chain.extend`, in a transaction of its own, which an objection to the write rolls back."""
    waiting_at = {
        entry.digest: _insert_unchained(connection, entry)
        for entry in write.entries
        if len(entry.payload) > _LARGE_BYTES
    }
    extension = chain.lock_and_plan(connection, [write])
    (outcome,) = extension.outcomes
    if isinstance(outcome, Exception):
        raise outcome
    rows = extension.rows[audit_log.name]
    for row in rows:
        if number := waiting_at.get(row["digest"]):
            envelope = {name: value for name, value in row.items() if name != "payload"}
            connection.execute(update(audit_log).where(audit_log.c.sequence == number).values(envelope))
    rows[:] = [row for row in rows if row["digest"] not in waiting_at]
    chain.carry_out(connection, extension)
    return outcome


def _insert_unchained(connection: Connection, entry: Entry) -> int:
    record = LogRecord.after(Receipt(-2 - secrets.randbits(62), ""), entry, "", clock.now())
    connection.execute(insert(audit_log), record._asdict())
    return record.sequence
