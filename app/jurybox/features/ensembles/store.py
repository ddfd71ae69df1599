"""The shared state in the database, for when there is no Redis or it is down."""

import asyncio
from datetime import timedelta
from hashlib import sha256

from sqlalchemy import Column, Connection, Index, LargeBinary, Table, Text, delete, func, insert, select

from jurybox.infra import clock
from jurybox.infra.storage.database import Database
from jurybox.infra.storage.tables import Moment, metadata

_SWEPT_AT_ONCE = 5_000
_QUERIES_AT_ONCE = 4

model_values = Table(
    "model_values",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", LargeBinary, nullable=False),
    Column("expires_at", Moment, nullable=False),
    Index("model_values_by_expiry", "expires_at"),
)

model_leases = Table(
    "model_leases",
    metadata,
    Column("pool", Text, primary_key=True),
    Column("holder", Text, primary_key=True),
    Column("expires_at", Moment, nullable=False),
)


class DatabaseState:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._turns = asyncio.Semaphore(_QUERIES_AT_ONCE)  # so that a burst of calls does not crowd out elections

    async def get(self, key: str) -> bytes | None:
        async with self._turns:
            return await self._database.read(_get, key)

    async def put(self, key: str, value: bytes, seconds: float) -> None:
        async with self._turns:
            await self._database.write(_put, key, value, seconds)

    async def lease(self, pool: str, holder: str, places: int, seconds: float) -> float:
        async with self._turns:
            return await self._database.write(_lease, pool, holder, places, seconds)

    async def release(self, pool: str, holder: str) -> None:
        async with self._turns:
            await self._database.write(_release, pool, holder)

    async def sweep(self) -> None:
        """Deletes what has expired."""
        while await self._database.write(_sweep_some):
            pass


def _get(connection: Connection, key: str) -> bytes | None:
    is_live = model_values.c.expires_at > clock.now()
    value: bytes | None = connection.scalar(select(model_values.c.value).where(model_values.c.key == key, is_live))
    return value


def _put(connection: Connection, key: str, value: bytes, seconds: float) -> None:
    _lock(connection, key)
    expires_at = clock.now() + timedelta(seconds=seconds)
    connection.execute(delete(model_values).where(model_values.c.key == key))
    connection.execute(insert(model_values).values(key=key, value=value, expires_at=expires_at))


def _lease(connection: Connection, pool: str, holder: str, places: int, seconds: float) -> float:
    _lock(connection, pool)
    now, leases = clock.now(), model_leases.c
    live = select(func.count(), func.min(leases.expires_at)).where(leases.pool == pool, leases.expires_at > now)
    is_renewal = connection.execute(
        delete(model_leases).where(leases.pool == pool, leases.holder == holder, leases.expires_at > now)
    ).rowcount
    taken, first_end = connection.execute(live).one()
    if taken >= places and not is_renewal:
        return float((first_end - now).total_seconds())
    connection.execute(delete(model_leases).where(leases.pool == pool, leases.expires_at <= now))
    connection.execute(
        insert(model_leases).values(pool=pool, holder=holder, expires_at=now + timedelta(seconds=seconds))
    )
    return 0.0


def _release(connection: Connection, pool: str, holder: str) -> None:
    connection.execute(delete(model_leases).where(model_leases.c.pool == pool, model_leases.c.holder == holder))


def _sweep_some(connection: Connection) -> int:
    now = clock.now()
    connection.execute(delete(model_leases).where(model_leases.c.expires_at <= now))
    expired = select(model_values.c.key).where(model_values.c.expires_at <= now).limit(_SWEPT_AT_ONCE)
    return connection.execute(delete(model_values).where(model_values.c.key.in_(expired))).rowcount


def _lock(connection: Connection, name: str) -> None:
    """Until the transaction ends. SQLite needs none, having one writer at a time."""
    if connection.dialect.name == "postgresql":
        number = int.from_bytes(sha256(name.encode()).digest()[:8], signed=True)
        connection.execute(select(func.pg_advisory_xact_lock(number)))
