"""Each step of an import, as a short transaction."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from jurybox.features.panels.imports import annotations
from jurybox.features.panels.imports.batches import unpack
from jurybox.features.panels.imports.known_items import KnownItems, SortedBatch
from jurybox.features.panels.imports.tables import (
    ABANDONED,
    ACCEPTED,
    DONE,
    STAGING,
    import_batches,
    imported_rows,
    imports,
)
from jurybox.features.panels.locks import lock_panel
from jurybox.features.panels.observations.following import follow_to_end
from jurybox.infra import clock
from jurybox.infra.errors import Unavailable
from jurybox.infra.storage import chain
from jurybox.infra.storage.bulk import in_parts
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry
from jurybox.infra.storage.tables import audit_log

IMPORT = "import"

_DISCARDED_AT_ONCE = 50

IS_UNFINISHED = exists().where(
    imported_rows.c.election_id == audit_log.c.subject,
    imported_rows.c.import_id == imports.c.id,
    imports.c.state == ACCEPTED,
)
"""Whether a record of the log belongs to an import whose other rows are still to come."""


# Arrays make it one statement for any number of rows, which is prepared once.
_CLAIM_ON_POSTGRES = """INSERT INTO imported_rows (import_id, panel, election_id, item_digest, content)
    SELECT $1::text, $2::text, * FROM unnest($3::text[], $4::text[], $5::text[])"""


class ImportProgress(NamedTuple):
    """The counts of an import so far."""

    is_done: bool
    imported: int
    skipped: int
    outcomes: int
    fates: Counter[str]


def begin(connection: Connection, import_id: str, panel: str, actor: str, batches: int, file_digest: str) -> None:
    """Record that an import has begun to stage its batches."""
    row = {"id": import_id, "panel": panel, "actor": actor, "batches": batches, "file_digest": file_digest}
    connection.execute(insert(imports).values(**row, created_at=clock.now(), state=STAGING))


def stage(connection: Connection, import_id: str, batches: Sequence[tuple[int, bytes]]) -> None:
    """Store some numbered batches of an import, where they wait until the import is accepted."""
    _keep_staging(connection, import_id)
    rows = [{"import_id": import_id, "number": number, "contents": contents} for number, contents in batches]
    connection.execute(insert(import_batches), rows)


def accept(connection: Connection, import_id: str, panel: str, caller: Caller) -> None:
    """Accept a staged import and log that, after which it is sure to be finished.

    This claims the idempotency key, so it raises `Repeat` where that has been used.
    """
    lock_panel(connection, panel)
    _keep_staging(connection, import_id)
    # Its rows date from this record, so an erasure of text by date must find it, though it has none of its own.
    entry = Entry.of(IMPORT, import_id, {"panel": panel}, textless={"panel": panel})
    (record,) = chain.extend(connection, Write(caller, [entry], memo=import_id))
    connection.execute(
        update(imports).where(imports.c.id == import_id).values(state=ACCEPTED, sequence=record.sequence)
    )


def append_next(connection: Connection, panel: str) -> list[Entry]:
    """Append the panel's next waiting batch, if any, to the audit log, and return the entries that it added.

    A panel's imports go one after the other, so of two that hold the same rows the first imports them all.
    """
    lock_panel(connection, panel)
    waiting = select(imports).where(imports.c.state == ACCEPTED, imports.c.panel == panel)
    job = connection.execute(waiting.order_by(imports.c.sequence).limit(1)).first()
    if job is None:
        return []
    taken = delete(import_batches).where(import_batches.c.import_id == job.id, import_batches.c.number == job.appended)
    rows = unpack(connection.execute(taken.returning(import_batches.c.contents)).scalar_one())
    batch = KnownItems(panel, job.file_digest).sort(connection, rows)
    _claim_items(connection, job.id, panel, batch)
    if batch.annotated:
        follow_to_end(connection, panel)  # Its locks must come before the chain's.
    if batch.entries:
        chain.extend(connection, Write(Caller(job.actor), batch.entries))
    if batch.annotated:
        added = annotations.annotate(connection, panel, batch.annotated, job.actor)
        chain.extend(connection, Write(Caller(job.actor), added.entries))
        batch.fates.update(added.fates)
    progress = {
        "state": DONE if job.appended + 1 == job.batches else ACCEPTED,
        "appended": job.appended + 1,
        "imported": job.imported + len(batch.new),
        "skipped": job.skipped + batch.fates["skipped"],
        "outcomes": job.outcomes + batch.outcomes,
        "fates": Counter(job.fates) + batch.fates,
    }
    connection.execute(update(imports).where(imports.c.id == job.id).values(progress))
    return batch.entries


def progress_of(connection: Connection, import_id: str) -> ImportProgress:
    """Return how far an import has come."""
    job = connection.execute(select(imports).where(imports.c.id == import_id)).one()
    return ImportProgress(job.state == DONE, job.imported, job.skipped, job.outcomes, Counter(job.fates))


def rehearse(
    connection: Connection, panel: str, batches: Sequence[bytes], file_digest: str, key: str
) -> ImportProgress:
    """Return what importing these batches with an API key would come to, and store nothing."""
    known, fates = KnownItems(panel, file_digest), Counter[str]()
    rehearsal, imported, outcomes = annotations.Rehearsal(panel, key), 0, 0
    for rows in map(unpack, batches):
        batch = known.sort(connection, rows)
        batch.fates.update(rehearsal.annotate(connection, batch.annotated).fates)
        imported += len(batch.new)
        outcomes += batch.outcomes
        fates += batch.fates
    return ImportProgress(True, imported, fates["skipped"], outcomes, fates)


def unfinished(connection: Connection) -> dict[str, str]:
    """Return the panel of each import that has been accepted and is not done, by the import's id."""
    jobs = connection.execute(select(imports.c.id, imports.c.panel).where(imports.c.state == ACCEPTED))
    return {job.id: job.panel for job in jobs}


def left_behind(connection: Connection, cutoff: datetime) -> list[str]:
    """Return the ids of the imports that were begun before the cutoff, and never accepted."""
    never_accepted = imports.c.state.in_([STAGING, ABANDONED])
    return list(connection.scalars(select(imports.c.id).where(never_accepted, imports.c.created_at < cutoff)))


def discard_some(connection: Connection, import_id: str) -> bool:
    """Delete part of an import, unless it has been accepted. Returns whether any is left to delete."""
    this = imports.c.id == import_id
    abandon = update(imports).where(this, imports.c.state.in_([STAGING, ABANDONED])).values(state=ABANDONED)
    if not connection.execute(abandon).rowcount:
        return False
    staged = import_batches.c.import_id == import_id
    first = connection.scalar(select(func.min(import_batches.c.number)).where(staged))
    if first is None:
        connection.execute(delete(imports).where(this))
        return False
    connection.execute(delete(import_batches).where(staged, import_batches.c.number < first + _DISCARDED_AT_ONCE))
    return True


def erase(connection: Connection, subjects: Sequence[str]) -> None:
    """Forget that these elections were imported, so that no later row is taken for a repeat of them."""
    connection.execute(delete(imported_rows).where(imported_rows.c.election_id.in_(subjects)))


def _keep_staging(connection: Connection, import_id: str) -> None:
    """Lock a staging import against being discarded, or raise Unavailable if it already was.

    Another process discards an import that seems to have died.
    """
    still_staging = select(imports.c.id).where(imports.c.id == import_id, imports.c.state == STAGING)
    if not connection.scalar(still_staging.with_for_update()):
        raise Unavailable("The import stalled for too long and was discarded. Nothing was stored; send it again.")


def _claim_items(connection: Connection, import_id: str, panel: str, batch: SortedBatch) -> None:
    """Record the key and content of each new row, so that a later row can repeat it, and forget the replaced rows."""
    ids = [row.election.subject for row in batch.new]
    keys, contents = [row.key for row in batch.new], [row.content for row in batch.new]
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(_CLAIM_ON_POSTGRES, (import_id, panel, ids, keys, contents))
    elif ids:
        claims = [
            {"election_id": at, "item_digest": key, "content": content}
            for at, key, content in zip(ids, keys, contents, strict=True)
        ]
        connection.execute(insert(imported_rows).values(import_id=import_id, panel=panel), claims)
    for part in in_parts(batch.released):
        connection.execute(update(imported_rows).where(imported_rows.c.election_id.in_(part)).values(item_digest=None))
