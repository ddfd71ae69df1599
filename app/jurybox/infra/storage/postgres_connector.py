"""Connections to PostgreSQL, either direct or through a pooler such as PgBouncer.

A pooler lends a server's session for one transaction. So behind a pooler no statement is prepared by name, and what
would be set once for the session is set in each transaction.
"""

import socket
import ssl
from typing import Any

import asyncpg

from jurybox.infra.storage.postgres_url import PostgresUrl

_LONGEST_STATEMENT_SECONDS = 120
_LONGEST_SILENCE_SECONDS = 30.0
_CACHED_STATEMENTS = 100
_HAS_LZ4 = "SELECT FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)"
_FAILURES = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)


class Connector:
    """A factory of connections for one PostgreSQL URL. It detects a pooler, and remembers that there is one."""

    def __init__(self, url: PostgresUrl) -> None:
        self.url = url
        self.is_pooled = url.declares_pooler
        self.transaction_setup: str | None = None
        """The SQL that each transaction must run first. It is None until a connection has gone through a pooler."""

    async def connect(self) -> "asyncpg.Connection[Any]":
        """Connect to the first of the URL's hosts that answers and suits it. Raise ConnectionError if none does."""
        causes = []
        for dsn in self.url.dsns:
            try:
                return await self._connect_to(dsn)
            except _FAILURES as failure:
                causes.append(self._describe_failure(failure))
        raise ConnectionError("; ".join(causes))

    async def _connect_to(self, dsn: str) -> "asyncpg.Connection[Any]":
        """Connect to one host and set the connection up. If a pooler answers, reconnect without prepared statements."""
        expects_pooler = self.is_pooled
        connection = await asyncpg.connect(
            dsn,
            timeout=self.url.connect_seconds,  # type: ignore[arg-type]
            command_timeout=_LONGEST_STATEMENT_SECONDS,
            statement_cache_size=0 if expects_pooler else _CACHED_STATEMENTS,
        )
        try:
            if expects_pooler or await _is_direct(connection):
                await self._set_up(connection, is_pooled=expects_pooler)
                return connection
        except BaseException:
            connection.terminate()
            raise
        self.is_pooled = True
        await connection.close()
        return await self._connect_to(dsn)

    async def _set_up(self, connection: "asyncpg.Connection[Any]", *, is_pooled: bool) -> None:
        """Apply the socket options and session settings to a new connection.

        Behind a pooler, the settings are kept in `transaction_setup` instead.
        """
        # asyncpg has no public way to reach its socket.
        server_socket = connection._transport.get_extra_info("socket")  # type: ignore[attr-defined]
        if server_socket.family in (socket.AF_INET, socket.AF_INET6):
            for option in self.url.socket_options:
                server_socket.setsockopt(*option)
        # A replica that freezes, or whose machine vanishes, would otherwise keep the chain's lock for hours.
        settings = {"idle_in_transaction_session_timeout": f"{_LONGEST_SILENCE_SECONDS}s"}
        # A large record holds up every other commit while it is compressed, and the default is several times slower.
        if await _returns_rows(connection, _HAS_LZ4):
            settings["default_toast_compression"] = "lz4"
        setup = "SELECT " + ", ".join(f"set_config('{name}', '{to}', {is_pooled})" for name, to in settings.items())
        if is_pooled:
            self.transaction_setup = setup
        else:
            await connection.execute(setup)

    def _describe_failure(self, failure: Exception) -> str:
        """Describe a failure to connect in one line, with advice if `channel_binding=require` may be the cause."""
        if isinstance(failure, TimeoutError):
            return "no answer within connect_timeout"
        cause = str(failure).partition("\n")[0]
        if self.url.wants_channel_binding and (isinstance(failure, ssl.SSLError) or "SSL" in cause):
            return (
                f"{cause}. jurybox's driver has no channel binding, so channel_binding=require demands a verified "
                "certificate in its place: give its authority as sslrootcert, or leave channel_binding out"
            )
        return cause


async def _is_direct(connection: "asyncpg.Connection[Any]") -> bool:
    """Return whether a connection reaches PostgreSQL with no pooler between.

    A pooler makes up the process id that it greets a client with, so that id differs from the server's own.
    """
    return await _returns_rows(connection, f"SELECT WHERE pg_backend_pid() = {connection.get_server_pid()}")


async def _returns_rows(connection: "asyncpg.Connection[Any]", query: str) -> bool:
    """Return whether a SELECT finds any row. It uses `execute` with no arguments, which prepares no statement."""
    return await connection.execute(query) != "SELECT 0"
