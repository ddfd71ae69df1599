"""A fast path that extends the chain on PostgreSQL in one round trip rather than six.

A process that wrote the last record knows where the chain ends, so it can hash the next records without asking, and
send one statement that stores them only if the end has not moved. If that statement stores nothing, because another
replica wrote or an idempotency key was used, the caller falls back on the ordinary way, which locks the chain.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from psycopg import AsyncCursor

from jurybox.core.formats.strict_json import dumps
from jurybox.infra.storage.bulk import with_json_as_text
from jurybox.infra.storage.chain import Extension, Write
from jurybox.infra.storage.database import FAILURES, Postgres, commit_in_doubt
from jurybox.infra.storage.postgres_connector import was_rejected
from jurybox.infra.storage.records import Receipt
from jurybox.infra.storage.tables import metadata


class FastAppend:
    """The fast path's own connection, and what this process knows about the end of the chain."""

    def __init__(self, database: Postgres) -> None:
        self._database = database
        self._cursor: AsyncCursor[Any] | None = None
        """The fast path's cursor. Reusing one spares psycopg choosing an encoder for every column each time."""
        self._end: Receipt | None = None
        self._is_only_writer = False

    def observe(self, committed: Extension) -> None:
        """Note where an ordinary commit left the chain, and whether another process wrote since this one last did.

        While others write between our commits, the fast path would only waste a round trip, so it stays off.
        """
        self._is_only_writer = committed.start == self._end
        self._end = committed.end

    async def try_extend(self, writes: Sequence[Write]) -> Extension | None:
        """Try to append the writes in one statement. Return the committed extension, or None if nothing was written.

        Raises `DatabaseUnavailable` if it cannot be known whether the statement was committed.
        """
        if any(write.source for write in writes):  # Only under the chain's lock can a source be checked.
            return None
        if not (self._is_only_writer and self._end and (cursor := await self._cursor_if_available())):
            return None
        extension = Extension.plan(self._end, writes, used={})
        statement = _append_statement(tuple(extension.rows))
        try:
            await cursor.execute(statement, [*extension.end, self._end.hash, *_rows_as_json(extension)])
        except FAILURES as failure:
            if was_rejected(failure):
                return None
            await cursor.connection.close()
            raise commit_in_doubt(failure) from None
        if not cursor.rowcount:
            return None
        self._end = extension.end
        return extension

    async def close(self) -> None:
        """Close the fast path's own connection, if one was opened."""
        if self._cursor is not None:
            await self._cursor.connection.close()

    async def _cursor_if_available(self) -> AsyncCursor[Any] | None:
        """Return the cursor, connecting first if need be. If that fails, turn the fast path off and return None."""
        if self._cursor is None or self._cursor.connection.closed:
            try:
                self._cursor = (await self._database.connector.connect()).cursor()
            except FAILURES:
                self._is_only_writer = False
                return None
        return self._cursor


def _rows_as_json(extension: Extension) -> Iterator[str]:
    """Yield each table's rows as one JSON array, which psycopg sends much faster than an array for each column."""
    for table, rows in extension.rows.items():
        yield dumps(with_json_as_text(metadata.tables[table], rows)).decode()


@cache
def _append_statement(tables: tuple[str, ...]) -> str:
    """Build the SQL that moves the chain's end and inserts rows into these tables, only if the end is as expected.

    Each table's rows are one parameter, so the statement is the same, and can be prepared, for any number of rows.
    """
    steps = ["moved AS (UPDATE audit_head SET sequence = $1, hash = $2 WHERE hash = $3 RETURNING true)"]
    for parameter, name in enumerate(tables, 4):
        rows = f"SELECT * FROM json_populate_recordset(NULL::{name}, ${parameter}) WHERE EXISTS (TABLE moved)"
        steps.append(f"new_{name} AS (INSERT INTO {name} {rows})")
    return f"WITH {', '.join(steps)} TABLE moved"
