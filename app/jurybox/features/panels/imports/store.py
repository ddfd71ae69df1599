"""The tables of imports, and each step of one as a short transaction."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)
from sqlalchemy.dialects import sqlite

from jurybox.features.panels.imports.batches import StagedRow, unpack
from jurybox.features.panels.locks import lock_panel
from jurybox.infra import clock
from jurybox.infra.errors import Unavailable
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry
from jurybox.infra.storage.tables import Moment, audit_log, metadata

IMPORT = "import"

STAGING, ABANDONED, ACCEPTED, DONE = "staging", "abandoned", "accepted", "done"

_DISCARDED_AT_ONCE = 50

imports = Table(
    "imports",
    metadata,
    Column("id", Text, primary_key=True),
    Column("panel", Text, nullable=False),
    Column("actor", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("state", Text, nullable=False),
    Column("sequence", BigInteger),
    Column("batches", Integer, nullable=False),
    Column("appended", Integer, nullable=False, default=0),
    Column("imported", Integer, nullable=False, default=0),
    Column("skipped", Integer, nullable=False, default=0),
    Index("imports_by_state", "state", "panel"),
)
"""`sequence` is that of the record which accepted the import, and `appended` counts batches."""

import_batches = Table(
    "import_batches",
    metadata,
    Column("import_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("contents", LargeBinary, nullable=False),
)

imported_rows = Table(
    "imported_rows",
    metadata,
    Column("election_id", Text, primary_key=True),
    Column("import_id", Text, nullable=False),
    Column("panel", Text, nullable=False),
    Column("item_digest", Text),
    Index("imported_rows_by_item", "panel", "item_digest", unique=True),
    Index("imported_rows_by_import", "import_id"),
)

IS_UNFINISHED = exists().where(
    imported_rows.c.election_id == audit_log.c.subject,
    imported_rows.c.import_id == imports.c.id,
    imports.c.state == ACCEPTED,
)
"""Whether a record of the log belongs to an import whose other rows are still to come."""


# Arrays make it one statement for any number of rows, which is prepared once.
_CLAIM_ON_POSTGRES = """INSERT INTO imported_rows (import_id, panel, election_id, item_digest)
    SELECT $1::text, $2::text, * FROM unnest($3::text[], $4::text[]) ON CONFLICT DO NOTHING RETURNING election_id"""


class Progress(NamedTuple):
    is_done: bool
    imported: int
    skipped: int


def begin(connection: Connection, import_id: str, panel: str, actor: str, batches: int) -> None:
    row = {"id": import_id, "panel": panel, "actor": actor, "batches": batches}
    connection.execute(insert(imports).values(**row, created_at=clock.now(), state=STAGING))


def stage(connection: Connection, import_id: str, batches: Sequence[tuple[int, bytes]]) -> None:
    _keep_staging(connection, import_id)
    rows = [{"import_id": import_id, "number": number, "contents": contents} for number, contents in batches]
    connection.execute(insert(import_batches), rows)


def accept(connection: Connection, import_id: str, panel: str, caller: Caller) -> None:
    """The point of no return. It claims the idempotency key, so it raises `Repeat` where that has been used."""
    lock_panel(connection, panel)
    _keep_staging(connection, import_id)
    entry = Entry.of(IMPORT, import_id, {"panel": panel})
    (record,) = chain.extend(connection, Write(caller, [entry], memo=import_id))
    connection.execute(
        update(imports).where(imports.c.id == import_id).values(state=ACCEPTED, sequence=record.sequence)
    )


def append_next(connection: Connection, panel: str) -> list[Entry]:
    """Move one batch onto the chain, if any is waiting, and return what was new in it.

    A panel's imports go one after the other, so of two that hold the same rows the first imports them all.
    """
    lock_panel(connection, panel)
    waiting = select(imports).where(imports.c.state == ACCEPTED, imports.c.panel == panel)
    job = connection.execute(waiting.order_by(imports.c.sequence).limit(1)).first()
    if job is None:
        return []
    taken = delete(import_batches).where(import_batches.c.import_id == job.id, import_batches.c.number == job.appended)
    rows = unpack(connection.execute(taken.returning(import_batches.c.contents)).scalar_one())
    new = _claim_items(connection, job.id, panel, rows)
    progress = {
        "state": DONE if job.appended + 1 == job.batches else ACCEPTED,
        "appended": job.appended + 1,
        "imported": job.imported + len(new),
        "skipped": job.skipped + len(rows) - len(new),
    }
    connection.execute(update(imports).where(imports.c.id == job.id).values(progress))
    entries = [entry for row in new for entry in (row.election, row.outcome) if entry]
    if entries:
        chain.extend(connection, Write(Caller(job.actor), entries))
    return entries


def progress_of(connection: Connection, import_id: str) -> Progress:
    job = connection.execute(select(imports).where(imports.c.id == import_id)).one()
    return Progress(job.state == DONE, job.imported, job.skipped)


def unfinished(connection: Connection) -> dict[str, str]:
    """The panel of each import that has been accepted and is not done, by its id."""
    jobs = connection.execute(select(imports.c.id, imports.c.panel).where(imports.c.state == ACCEPTED))
    return {job.id: job.panel for job in jobs}


def elections_of(connection: Connection, import_id: str) -> list[str]:
    return list(connection.scalars(select(imported_rows.c.election_id).where(imported_rows.c.import_id == import_id)))


def left_behind(connection: Connection, cutoff: datetime) -> list[str]:
    """Imports that were begun before the cutoff, and never accepted."""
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
    connection.execute(delete(imported_rows).where(imported_rows.c.election_id.in_(subjects)))


def _keep_staging(connection: Connection, import_id: str) -> None:
    """Lock the import against being discarded, which another process does to one that seems to have died."""
    still_staging = select(imports.c.id).where(imports.c.id == import_id, imports.c.state == STAGING)
    if not connection.scalar(still_staging.with_for_update()):
        raise Unavailable("The import stalled for too long and was discarded. Nothing was stored; send it again.")


def _claim_items(connection: Connection, import_id: str, panel: str, rows: list[StagedRow]) -> list[StagedRow]:
    """The rows whose items the panel has not imported before. A row with no item is always new."""
    # 0.1 kept an item's digest alone, which stands for it under every criterion.
    of_items = imported_rows.c.item_digest.in_([row.item_digest for row in rows])
    known = set(connection.scalars(select(imported_rows.c.item_digest).where(imported_rows.c.panel == panel, of_items)))
    rows = [row for row in rows if row.item_digest not in known]
    if not rows:
        return []
    ids, digests = [row.election.subject for row in rows], [row.key or row.item_digest for row in rows]
    if connection.dialect.name == "postgresql":
        claimed = set(connection.exec_driver_sql(_CLAIM_ON_POSTGRES, (import_id, panel, ids, digests)).scalars())
    else:
        claim = sqlite.insert(imported_rows).values(import_id=import_id, panel=panel).on_conflict_do_nothing()
        claims = [{"election_id": row_id, "item_digest": digest} for row_id, digest in zip(ids, digests, strict=True)]
        claimed = set(connection.scalars(claim.returning(imported_rows.c.election_id), claims))
    return [row for row in rows if row.election.subject in claimed]
