"""A way to store records of megabytes on PostgreSQL without holding up every other commit.

A large record is inserted first, under a negative sequence number, and gets its real place once the chain is locked. An
update leaves a large value where it lies, so the lock is brief. All of this is one transaction, so nobody sees the
temporary number.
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
    """Return whether any entry of a write is large enough to be inserted before the chain is locked."""
    return any(len(entry.payload) > _LARGE_BYTES for entry in write.entries)


def extend(connection: Connection, write: Write) -> list[LogRecord]:
    """Append a write as `chain.extend` does, but insert its large entries before locking the chain.

    Run it in a transaction of its own, so that those inserts are rolled back if the write is refused.
    """
    temporary_sequences = {
        entry.digest: _insert_unchained(connection, entry)
        for entry in write.entries
        if len(entry.payload) > _LARGE_BYTES
    }
    extension = chain.lock_and_plan(connection, [write])
    (result,) = extension.results
    if isinstance(result, Exception):
        raise result
    rows = extension.rows[audit_log.name]
    for row in rows:
        if number := temporary_sequences.get(row["digest"]):
            envelope = {name: value for name, value in row.items() if name not in ("payload", "textless")}
            connection.execute(update(audit_log).where(audit_log.c.sequence == number).values(envelope))
    rows[:] = [row for row in rows if row["digest"] not in temporary_sequences]
    chain.store_extension(connection, extension)
    return result


def _insert_unchained(connection: Connection, entry: Entry) -> int:
    """Insert an entry outside the chain, under a random negative sequence number, and return that number."""
    record = LogRecord.after(Receipt(-2 - secrets.randbits(62), ""), entry, "", clock.now())
    connection.execute(insert(audit_log), record._asdict())
    return record.sequence
