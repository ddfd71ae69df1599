"""One way to run queries on PostgreSQL and SQLite.

A query is a plain function of a `Connection`. It cannot await, so no transaction is ever held open across a
network call or a slow client. It may be run twice, after a lost connection, so it changes nothing but the database.
"""

import asyncio
import logging
import re
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import psycopg
from sqlalchemy import URL, Connection, create_engine, event, exc, make_url
from sqlalchemy.ext.asyncio import create_async_engine
from tenacity import retry, retry_if_exception_message, stop_after_delay, wait_random

from jurybox.infra.errors import Misconfigured, Unavailable
from jurybox.infra.settings import Settings
from jurybox.infra.storage.postgres_connector import Connector, was_rejected
from jurybox.infra.storage.postgres_url import POSTGRES_URL, PostgresUrl

P = ParamSpec("P")
T = TypeVar("T")

_WAIT_SECONDS = 10
FAILURES = (exc.DBAPIError, exc.TimeoutError, psycopg.Error, OSError)
"""The exceptions by which the drivers and SQLAlchemy report that the database failed or refused."""

logger = logging.getLogger(__name__)


class DatabaseUnavailable(Unavailable):
    """The database could not be reached, or refused the work. `cause` is for the operator, not the caller."""

    def __init__(self, message: str, cause: str = "", *, was_refused: bool = False) -> None:
        super().__init__(message)
        self.cause = cause
        self.was_refused = was_refused
        """Whether the database rejected this particular work, in which case it certainly wrote nothing."""


def commit_in_doubt(failure: Exception) -> DatabaseUnavailable:
    """Log a failure during a commit, and return the error that says that the write may or may not be stored."""
    message = "The database failed during the commit. Retry with the same Idempotency-Key to store it once."
    return DatabaseUnavailable(message, _log_cause(failure))


def _log_cause(failure: Exception) -> str:
    """Log the database's message for a failure, without any row that it quotes, and return that message."""
    # PostgreSQL quotes the row after the first line, and SQLite after these words.
    cause = re.split("\n| with text '", str(getattr(failure, "orig", failure)))[0] or type(failure).__name__
    logger.error("The database failed: %s", cause)
    return cause


def _is_refusal(failure: Exception) -> bool:
    """Return whether the database rejected this particular work, as opposed to being unavailable for all work.

    A SQLite file that another program has locked counts as unavailable, since any other work would fail too.
    """
    if isinstance(failure, exc.DBAPIError):
        is_busy = getattr(failure.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        return not failure.connection_invalidated and not is_busy
    return was_rejected(failure)  # from a COPY, which goes straight to the driver


class Database(ABC):
    """A PostgreSQL or SQLite database that runs queries. Any failure of it is raised as `DatabaseUnavailable`."""

    def __init__(self, address: str) -> None:
        self.address = address
        """The database's URL or file, without any password, so that it is safe to print."""

    @property
    def file(self) -> Path | None:
        """The path of the SQLite file, or None on PostgreSQL."""
        return None

    async def read(self, query: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a query outside any transaction, so that each statement sees what is committed when it starts."""
        return await self._run_with_reconnect(lambda connection: query(connection, *args, **kwargs), writes=False)

    async def read_snapshot(
        self, query: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a query in which every statement sees the database as the first statement did."""

        def in_transaction(connection: Connection) -> T:
            self._begin_snapshot(connection)
            return query(connection, *args, **kwargs)

        return await self._run_with_reconnect(in_transaction, writes=False)

    async def write(self, change: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a change in a transaction, and return its result once it is durable. Any error rolls it back."""
        return await self._run_with_reconnect(lambda connection: change(connection, *args, **kwargs), writes=True)

    async def _run_with_reconnect(
        self, work: Callable[[Connection], T], *, writes: bool, may_reconnect: bool = True
    ) -> T:
        """Run work on a connection, commit it if it writes, and turn a driver's failure into `DatabaseUnavailable`.

        If the connection is lost before the commit, the work is run once more on a new one.
        """
        committing = False

        def run(connection: Connection) -> T:
            nonlocal committing
            result = work(connection)
            if writes:
                committing = True
                connection.commit()
            return result

        try:
            return await self._run(run, writes=writes)
        except FAILURES as failure:
            was_dropped = isinstance(failure, exc.DBAPIError) and failure.connection_invalidated
            if was_dropped and may_reconnect and not committing:
                return await self._run_with_reconnect(work, writes=writes, may_reconnect=False)
            if committing:
                raise commit_in_doubt(failure) from None
            was_refused = _is_refusal(failure)
            message = "The database is unavailable. Nothing was stored." if writes else "The database is unavailable."
            raise DatabaseUnavailable(message, _log_cause(failure), was_refused=was_refused) from None

    @abstractmethod
    def _begin_snapshot(self, connection: Connection) -> None:
        """Start a transaction in which every statement sees the same state of the database."""

    @abstractmethod
    async def _run(self, work: Callable[[Connection], T], *, writes: bool) -> T:
        """Call `work` with a pooled connection, in a transaction if it writes. The work must commit it."""

    @abstractmethod
    async def close(self) -> None:
        """Close every connection to the database."""


class Postgres(Database):
    """A PostgreSQL database, reached through a pool of connections on the event loop."""

    def __init__(self, url: PostgresUrl, connections: int) -> None:
        super().__init__(url.address)
        self.connector = Connector(url)
        self._engine = create_async_engine(
            "postgresql+psycopg://",
            async_creator=self.connector.connect,
            paramstyle="numeric_dollar",
            use_native_hstore=False,
            pool_size=connections,
            max_overflow=0,
            pool_timeout=_WAIT_SECONDS,
            isolation_level="READ COMMITTED",
            hide_parameters=True,
        )

    def _begin_snapshot(self, connection: Connection) -> None:
        """Make the connection's reads see one snapshot, by setting its isolation level to REPEATABLE READ."""
        connection.execution_options(isolation_level="REPEATABLE READ")

    async def _run(self, work: Callable[[Connection], T], *, writes: bool) -> T:
        """Run `work` on a pooled connection, in a transaction if it `writes` and otherwise in autocommit mode."""
        async with self._engine.connect() as connection:
            if not writes:
                # As an option of the engine, this would leak the connection of a read that is cancelled meanwhile.
                await connection.execution_options(isolation_level="AUTOCOMMIT")
            elif setup := self.connector.transaction_setup:
                await connection.exec_driver_sql(setup)
            return await connection.run_sync(work)

    async def close(self) -> None:
        """Close the pool's connections."""
        await self._engine.dispose()


class Sqlite(Database):
    """A SQLite file, with one thread that writes and a few threads that read."""

    _READERS = 4

    def __init__(self, url: URL) -> None:
        super().__init__(str(Path(str(url.database))))
        self._engine = create_engine(
            url.set(drivername="sqlite"),
            connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None},
            pool_size=self._READERS + 1,
            hide_parameters=True,
        )
        event.listen(self._engine, "connect", _configure_sqlite)
        self._writer = ThreadPoolExecutor(1, "sqlite-writer")
        self._readers = ThreadPoolExecutor(self._READERS, "sqlite-reader")

    @property
    def file(self) -> Path:
        """Return the path of the database's file."""
        return Path(self.address)

    def _begin_snapshot(self, connection: Connection) -> None:
        """Begin a transaction, so that the connection's reads see one snapshot."""
        connection.exec_driver_sql("BEGIN")

    async def _run(self, work: Callable[[Connection], T], *, writes: bool) -> T:
        """Run `work` on the writing thread with the write lock held if it `writes`, or else on a reading thread."""

        def run() -> T:
            with self._engine.connect() as connection:
                if writes:
                    # Taking the write lock at once makes a transaction that reads first wait, rather than fail.
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                return work(connection)

        return await asyncio.wrap_future((self._writer if writes else self._readers).submit(run))

    async def close(self) -> None:
        """Wait for the writing and reading threads to finish their work, and then close the connections."""
        await asyncio.to_thread(self._writer.shutdown)
        await asyncio.to_thread(self._readers.shutdown)
        self._engine.dispose()


# Switching a new file to WAL ignores the busy timeout, so processes that start together must take turns.
@retry(
    retry=retry_if_exception_message("database is locked"),
    wait=wait_random(0, 0.05),
    stop=stop_after_delay(_WAIT_SECONDS),
    reraise=True,
)
def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    """Set up a new SQLite connection: write-ahead logging, durable commits, foreign keys and secure deletion."""
    # On macOS an ordinary fsync leaves the data in the drive's cache. Other systems ignore `fullfsync`.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def open_database(settings: Settings) -> Database:
    """Return the database that the settings name, or the default SQLite file. It connects on first use."""
    if settings.database_url is None:
        if settings.require_database_url:
            raise Misconfigured("Set JURYBOX_DATABASE_URL. Without it the audit log would be lost with the container.")
        return Sqlite(URL.create("sqlite", database=str(settings.data_dir.expanduser() / "jurybox.db")))
    text = settings.database_url.get_secret_value().strip()
    if parts := POSTGRES_URL.fullmatch(text):
        return Postgres(PostgresUrl.read(parts), settings.database_connections)
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        url = URL.create("unreadable")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return Sqlite(url)
    raise Misconfigured("JURYBOX_DATABASE_URL must be postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE.")
