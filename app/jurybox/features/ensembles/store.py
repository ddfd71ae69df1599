"""The shared state in the database, for when there is no Redis or it is down."""

from collections.abc import Sequence
from datetime import timedelta
from hashlib import sha256
from typing import Any

from sqlalchemy import (
    Column,
    Connection,
    Index,
    LargeBinary,
    Table,
    Text,
    bindparam,
    delete,
    func,
    insert,
    select,
    text,
    update,
)

from jurybox.features.ensembles.shared_state import Get, Lease, Operation, Put, Release
from jurybox.infra import clock
from jurybox.infra.storage.database import Database
from jurybox.infra.storage.tables import Moment, metadata

_SWEPT_AT_ONCE = 5_000
_CLOCK_SKEW = timedelta(minutes=1)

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


# Built once: building a statement takes longer than running it, and each call to a model waits for several.
_values, _leases = model_values.c, model_leases.c
_IN_POOL = _leases.pool == bindparam("key")
_IS_HELD = _leases.holder == bindparam("by")
_GET = select(_values.key, _values.value).where(
    _values.key.in_(bindparam("keys", expanding=True)), _values.expires_at > bindparam("now")
)
_FORGET = delete(model_values).where(_values.key == bindparam("key"))
_KEEP = insert(model_values)
_EXPIRE = delete(model_leases).where(
    _IN_POOL, (_leases.expires_at <= bindparam("now")) | (_leases.expires_at > bindparam("latest"))
)
_RENEW = update(model_leases).where(_IN_POOL, _IS_HELD).values(expires_at=bindparam("until"))
_TAKEN = select(func.count(), func.min(_leases.expires_at), func.count().filter(_IS_HELD)).where(_IN_POOL)
_TAKE = insert(model_leases)
_RELEASE = delete(model_leases).where(_IN_POOL, _IS_HELD)
# All this may be lost in a crash, so its commit need not wait for the disk.
_LOCK = text(
    "SELECT set_config('synchronous_commit', 'off', true), pg_advisory_xact_lock(number) "
    "FROM unnest(CAST(:numbers AS bigint[])) AS number"
)


class DatabaseStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def run(self, operations: Sequence[Operation]) -> list[Any]:
        if all(isinstance(operation, Get) for operation in operations):
            return await self._database.read(_get, [operation.key for operation in operations])
        return await self._database.write(_run, operations)

    async def sweep(self) -> None:
        """Deletes what has expired."""
        while await self._database.write(_sweep_some):
            pass


def _run(connection: Connection, operations: Sequence[Operation]) -> list[Any]:
    _lock(connection, {operation.key for operation in operations if not isinstance(operation, Get)})
    return [_run_one(connection, operation) for operation in operations]


def _run_one(connection: Connection, operation: Operation) -> Any:
    match operation:
        case Get(key):
            return _get(connection, [key])[0]
        case Lease():
            return _lease(connection, operation)
        case Put(key, value, seconds):
            expires_at = clock.now() + timedelta(seconds=seconds)
            connection.execute(_FORGET, {"key": key})
            connection.execute(_KEEP, {"key": key, "value": value, "expires_at": expires_at})
        case Release(key, holder):
            connection.execute(_RELEASE, {"key": key, "by": holder})
    return None


def _get(connection: Connection, keys: list[str]) -> list[bytes | None]:
    found = {row.key: row.value for row in connection.execute(_GET, {"keys": keys, "now": clock.now()})}
    return [found.get(key) for key in keys]


def _lease(connection: Connection, lease: Lease) -> float:
    now, seat = clock.now(), {"key": lease.key, "by": lease.holder}
    until = now + timedelta(seconds=lease.seconds)
    # One that ends much later than a new one would was taken while a clock ran ahead.
    connection.execute(_EXPIRE, {"key": lease.key, "now": now, "latest": until + _CLOCK_SKEW})
    taken, first_end, is_held = connection.execute(_TAKEN, seat).one()
    if is_held:
        connection.execute(_RENEW, seat | {"until": until})
    elif taken < lease.places:
        connection.execute(_TAKE, {"pool": lease.key, "holder": lease.holder, "expires_at": until})
    else:
        return float((first_end - now).total_seconds())
    return 0.0


def _sweep_some(connection: Connection) -> int:
    now = clock.now()
    connection.execute(delete(model_leases).where(model_leases.c.expires_at <= now))
    expired = select(model_values.c.key).where(model_values.c.expires_at <= now).limit(_SWEPT_AT_ONCE)
    return connection.execute(delete(model_values).where(model_values.c.key.in_(expired))).rowcount


def _lock(connection: Connection, names: set[str]) -> None:
    """Until the transaction ends, and in one order everywhere. SQLite needs none, having one writer at a time."""
    if connection.dialect.name == "postgresql":
        numbers = sorted(int.from_bytes(sha256(name.encode()).digest()[:8], signed=True) for name in names)
        connection.execute(_LOCK, {"numbers": numbers})
