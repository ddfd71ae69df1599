"""Connections to PostgreSQL, either direct or through a pooler such as PgBouncer.

A pooler lends a server's session for one transaction. So behind a pooler no statement is prepared by name, and what
would be set once for the session is set in each transaction.
"""

import asyncio
from typing import Any

import psycopg
from psycopg.pq import Format
from psycopg.rows import TupleRow
from psycopg.types.array import ListBinaryDumper

from jurybox.infra.storage.postgres_url import PostgresUrl

_LONGEST_STATEMENT_SECONDS = 120
_LONGEST_SILENCE_SECONDS = 30.0
_DESCRIBE_SERVER = """SELECT pg_backend_pid(),
    EXISTS (SELECT FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals))"""


class DriverConnection(psycopg.AsyncConnection[TupleRow]):
    """A psycopg connection that gives up on a frozen server, which could not enforce a `statement_timeout` itself."""

    async def wait(self, *args: Any, **kwargs: Any) -> Any:
        """Await one exchange with the server. If it takes too long, cancel it and raise TimeoutError."""
        async with asyncio.timeout(_LONGEST_STATEMENT_SECONDS):
            return await super().wait(*args, **kwargs)


class _BinaryCursor(psycopg.AsyncRawCursor[TupleRow]):
    """A cursor that takes PostgreSQL's own `$1` placeholders, and reads results in binary.

    Binary results do not depend on the server's settings for printing dates and rounding numbers. SQLAlchemy's
    reflection of indexes expects text, so it needs a connection of its own.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.format = Format.BINARY


class Connector:
    """A factory of connections for one PostgreSQL URL. It detects a pooler, and remembers that there is one."""

    def __init__(self, url: PostgresUrl) -> None:
        self._url = url
        self.is_pooled = url.declares_pooler
        self.transaction_setup: str | None = None
        """The SQL that each transaction must run first. It is None until a connection has gone through a pooler."""

    async def connect(self) -> DriverConnection:
        """Open a connection in autocommit mode, and set it up. Raise ConnectionError if no host of the URL serves."""
        try:
            connection = await DriverConnection.connect(
                self._url.conninfo, autocommit=True, cursor_factory=_BinaryCursor, client_encoding="utf8"
            )
            try:
                await self._set_up(connection)
            except BaseException:
                await connection.close()
                raise
        except psycopg.Error as failure:
            raise ConnectionError(" ".join(str(failure).split())) from None
        return connection

    async def _set_up(self, connection: DriverConnection) -> None:
        """Apply the session settings to a new connection or, behind a pooler, keep them in `transaction_setup`."""
        # Quoting each value of an array as text is slow for a query on many keys.
        connection.adapters.register_dumper(list, ListBinaryDumper)
        ((server_pid, has_lz4),) = await (await connection.execute(_DESCRIBE_SERVER)).fetchall()
        # A pooler makes up the process id that it greets a client with.
        self.is_pooled |= server_pid != connection.info.backend_pid
        # A replica that freezes, or whose machine vanishes, would otherwise keep the chain's lock for hours.
        settings = {"idle_in_transaction_session_timeout": f"{_LONGEST_SILENCE_SECONDS}s"}
        # A large record holds up every other commit while it is compressed, and the default is several times slower.
        if has_lz4:
            settings["default_toast_compression"] = "lz4"
        calls = [f"set_config('{name}', '{value}', {self.is_pooled})" for name, value in settings.items()]
        setup = f"SELECT {', '.join(calls)}"
        if self.is_pooled:
            connection.prepare_threshold = None
            self.transaction_setup = setup
        else:
            await connection.execute(setup)


def was_rejected(failure: Exception) -> bool:
    """Return whether psycopg could not encode a statement or PostgreSQL rolled it back, so that it wrote nothing.

    After any other failure, such as a lost connection, the statement may have been committed.
    """
    return isinstance(failure, psycopg.DataError) or (
        isinstance(failure, psycopg.Error) and failure.diag.severity_nonlocalized == "ERROR"
    )
