"""Keeps the shared state in the database, for when there is no Redis or it is down."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from itertools import groupby
from typing import Any

from sqlalchemy import (
    Column,
    Connection,
    Index,
    LargeBinary,
    Table,
    Text,
    bindparam,
    case,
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
_KEYS = bindparam("keys", expanding=True, type_=Text)
_GET = select(_values.key, _values.value).where(_values.key.in_(_KEYS), _values.expires_at > bindparam("now"))
_FORGET = delete(model_values).where(_values.key.in_(_KEYS))
_KEEP = insert(model_values)
_EXPIRE = delete(model_leases).where(
    _IN_POOL, (_leases.expires_at <= bindparam("now")) | (_leases.expires_at > bindparam("latest"))
)
_RENEW = update(model_leases).where(_IN_POOL, _IS_HELD).values(expires_at=bindparam("until"))
# A row for each holder that is asking, and one for all the others of a pool, which may be thousands.
_ASKER = case((_leases.holder.in_(bindparam("holders", expanding=True)), _leases.holder)).label("asker")
_TAKEN = (
    select(_leases.pool, _ASKER, func.count(), func.min(_leases.expires_at))
    .where(_leases.pool.in_(_KEYS))
    .group_by(_leases.pool, text("asker"))
)
_TAKE = insert(model_leases)
_RELEASE = delete(model_leases).where(_IN_POOL, _IS_HELD)
# All this may be lost in a crash, so its commit need not wait for the disk.
_LOCK = text(
    "SELECT set_config('synchronous_commit', 'off', true), pg_advisory_xact_lock(number) "
    "FROM unnest(CAST(:numbers AS bigint[])) AS number"
)


class DatabaseStore:
    """Keeps the shared state's values and leases in two tables of the database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def run(self, operations: Sequence[Operation]) -> list[Any]:
        """Run the operations in one database call, which is a read if all are `Get`, and return their results."""
        gets = [operation for operation in operations if isinstance(operation, Get)]
        if len(gets) == len(operations):
            return await self._database.read(_get, gets)
        return await self._database.write(_run, operations)

    async def sweep(self) -> None:
        """Delete the values and leases that have expired."""
        while await self._database.write(_sweep_some):
            pass


def _run(connection: Connection, operations: Sequence[Operation]) -> list[Any]:
    """Run the operations in one transaction, and return their results in the order given.

    Those on pools run first, and then those on values, each in order. Neighbours of one kind share their statements.
    """
    _lock(connection, {operation.key for operation in operations if not isinstance(operation, Get)})
    by_table = sorted(enumerate(operations), key=lambda each: isinstance(each[1], Get | Put))
    results: dict[int, Any] = {}
    for kind, neighbours in groupby(by_table, key=lambda each: type(each[1])):
        places, alike = zip(*neighbours, strict=True)
        results.update(zip(places, _RUNNERS[kind](connection, alike), strict=True))
    return [results[place] for place in range(len(operations))]


def _get(connection: Connection, gets: Sequence[Get]) -> list[bytes | None]:
    """Return the value under each key, or None where it is missing or expired."""
    keys = [get.key for get in gets]
    found = {row.key: row.value for row in connection.execute(_GET, {"keys": keys, "now": clock.now()})}
    return [found.get(key) for key in keys]


def _put(connection: Connection, puts: Sequence[Put]) -> list[None]:
    """Store the values, in place of any under the same keys."""
    rows = {key: {"key": key, "value": value, "expires_at": _after(seconds)} for key, value, seconds in puts}
    connection.execute(_FORGET, {"keys": list(rows)})
    connection.execute(_KEEP, list(rows.values()))
    return [None] * len(puts)


def _release(connection: Connection, releases: Sequence[Release]) -> list[None]:
    """Delete the holders' leases."""
    connection.execute(_RELEASE, [{"key": key, "by": holder} for key, holder in releases])
    return [None] * len(releases)


def _lease(connection: Connection, leases: Sequence[Lease]) -> list[float]:
    """Take or renew each lease. Return 0 for each that is held, and for the rest the seconds until a place is free."""
    now = clock.now()
    # One that ends much later than a new one would was taken while a clock ran ahead.
    latest = {lease.key: _after(lease.seconds) + _CLOCK_SKEW for lease in leases}
    connection.execute(_EXPIRE, [{"key": key, "now": now, "latest": moment} for key, moment in latest.items()])
    taken, first_end, held = Counter[str](), dict[str, datetime](), set[tuple[str, str]]()
    asking = {"keys": list(latest), "holders": [lease.holder for lease in leases]}
    for pool, holder, count, end in connection.execute(_TAKEN, asking):
        taken[pool] += count
        first_end[pool] = min(end, first_end.get(pool, end))
        held.add((pool, holder))
    waits, new, renewed = [], [], []
    for pool, holder, places, seconds in leases:
        until = _after(seconds)
        if (pool, holder) in held:
            renewed.append({"key": pool, "by": holder, "until": until})
        elif taken[pool] < places:
            new.append({"pool": pool, "holder": holder, "expires_at": until})
            taken[pool] += 1
            first_end.setdefault(pool, until)
            held.add((pool, holder))
        waits.append(0.0 if (pool, holder) in held else (first_end[pool] - now).total_seconds())
    for statement, rows in (_TAKE, new), (_RENEW, renewed):
        if rows:
            connection.execute(statement, rows)
    return waits


_RUNNERS: dict[type, Callable[[Connection, Any], list[Any]]] = {Get: _get, Put: _put, Lease: _lease, Release: _release}


def _after(seconds: float) -> datetime:
    """Return the time that is so many seconds from now."""
    return clock.now() + timedelta(seconds=seconds)


def _sweep_some(connection: Connection) -> int:
    """Delete the expired leases and one batch of expired values, and return how many values that was."""
    now = clock.now()
    connection.execute(delete(model_leases).where(model_leases.c.expires_at <= now))
    expired = select(model_values.c.key).where(model_values.c.expires_at <= now).limit(_SWEPT_AT_ONCE)
    return connection.execute(delete(model_values).where(model_values.c.key.in_(expired))).rowcount


def _lock(connection: Connection, names: set[str]) -> None:
    """Lock the names on PostgreSQL until the transaction ends, in one order everywhere so that none deadlocks.

    SQLite needs no lock, having one writer at a time.
    """
    if connection.dialect.name == "postgresql":
        numbers = sorted(int.from_bytes(sha256(name.encode()).digest()[:8], signed=True) for name in names)
        connection.execute(_LOCK, {"numbers": numbers})
