"""Defines the tables of imports."""

from sqlalchemy import JSON, BigInteger, Column, Index, Integer, LargeBinary, Table, Text

from jurybox.infra.storage.tables import Moment, metadata

STAGING, ABANDONED, ACCEPTED, DONE = "staging", "abandoned", "accepted", "done"
"""The states of an import."""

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
    Column("outcomes", Integer, nullable=False, server_default="0"),
    Column("file_digest", Text),
    Column("fates", JSON),
    Index("imports_by_state", "state", "panel"),
)
"""`sequence` is that of the record which accepted the import, and `appended` counts batches.

`fates` counts what became of the rows whose items were known, as `SortedBatch` does.
"""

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
    Column("content", Text),
    Index("imported_rows_by_item", "panel", "item_digest"),
    Index("imported_rows_by_import", "import_id"),
)
"""`item_digest` is the row's key, or null once another row has replaced it.

`content` is that of the `StagedRow`. It is null in the rows that an earlier release imported.
"""
