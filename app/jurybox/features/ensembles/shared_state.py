"""The state that all processes which call models share: values that expire, and pools of leased places.

The cache is made of values. The limits are pools: one place for a call that must not be made twice, `max_in_flight`
places, and `requests_per_minute` places that are each leased for a minute.
"""

import asyncio
import contextvars
import logging
import time
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from redis.asyncio import Redis
from redis.exceptions import RedisError

logger = logging.getLogger(__name__)

_PREFIX = "jurybox:models:"
_PATIENCE_SECONDS = 1.0
_REST_SECONDS = 10.0
_SMALL_BATCH, _LARGEST_BATCH = 4, 64
_BATCHES_IN_A_BACKLOG = 8

# A pool is a sorted set of holders, scored by when their leases end on Redis's own clock.
_LEASE = """
local pool, holder, places, length = KEYS[1], ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('ZREMRANGEBYSCORE', pool, '-inf', now)
if not redis.call('ZSCORE', pool, holder) and redis.call('ZCARD', pool) >= places then
    return redis.call('ZRANGE', pool, 0, 0, 'WITHSCORES')[2] - now
end
redis.call('ZADD', pool, now + length, holder)
redis.call('PEXPIRE', pool, math.max(length, redis.call('PTTL', pool)))
return 0
"""


class Get(NamedTuple):
    """The operation that reads a value."""

    key: str


class Put(NamedTuple):
    """The operation that stores a value for some seconds."""

    key: str
    value: bytes
    seconds: float


class Lease(NamedTuple):
    """The operation that takes or renews a holder's place in a pool of so many places, for some seconds."""

    key: str
    holder: str
    places: int
    seconds: float


class Release(NamedTuple):
    """The operation that gives up a holder's place in a pool."""

    key: str
    holder: str


Operation = Get | Put | Lease | Release


class Store(Protocol):
    """The interface of a place that keeps the shared state."""

    async def run(self, operations: Sequence[Operation]) -> list[Any]:
        """Run the operations in order, and return each one's result."""


class SharedState:
    """Runs operations on a store in the order in which they are asked for. Those that wait together share a round trip.

    So nobody need wait for a `put` or a `release`: whatever this process asks next comes after it.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._queue: deque[tuple[Operation, asyncio.Future[Any] | None]] = deque()
        self._runner: asyncio.Task[None] | None = None

    async def get(self, key: str) -> bytes | None:
        """Return the value that is stored under a key, or None if there is none."""
        value: bytes | None = await self._result_of(Get(key))
        return value

    def put(self, key: str, value: bytes, seconds: float) -> None:
        """Queue a value to be stored for some seconds, without waiting."""
        self._enqueue(Put(key, value, seconds))

    async def lease(self, pool: str, holder: str, places: int, seconds: float) -> float:
        """Take or renew a place in the pool and return 0 or, if the pool is full, return the seconds until a lease
        ends.
        """
        return float(await self._result_of(Lease(pool, holder, places, seconds)))

    def release(self, pool: str, holder: str) -> None:
        """Queue the release of a holder's place, without waiting."""
        self._enqueue(Release(pool, holder))

    async def flush(self) -> None:
        """Wait until every queued operation has run."""
        if self._runner:
            await self._runner

    def _result_of(self, operation: Operation) -> asyncio.Future[Any]:
        """Queue an operation, and return a future of its result."""
        result = asyncio.get_running_loop().create_future()
        self._enqueue(operation, result)
        return result

    def _enqueue(self, operation: Operation, result: asyncio.Future[Any] | None = None) -> None:
        """Queue an operation with any future for its result, and start the task that runs the queue if need be."""
        self._queue.append((operation, result))
        if self._runner is None or self._runner.done():
            # A fresh context, since it serves every request and must not log as this one.
            self._runner = asyncio.create_task(self._run_queue(), context=contextvars.Context())

    def _batch_size(self) -> int:
        """Return how many of the queued operations should share the next round trip.

        Calls that get their places in one batch are sent together and answered together, and each then waits while the
        others are handled. So a batch takes only a part of the backlog, which spreads the calls out again.
        """
        waiting = len(self._queue)
        return min(waiting, max(waiting // _BATCHES_IN_A_BACKLOG, _SMALL_BATCH), _LARGEST_BATCH)

    async def _run_queue(self) -> None:
        """Send the queued operations to the store in batches, and hand each result or error to whoever waits for it."""
        while self._queue:
            operations, results = zip(*(self._queue.popleft() for _ in range(self._batch_size())), strict=True)
            try:
                values = await self._store.run(operations)
            except Exception as error:
                if None in results:  # A reply is good without the cache, and a lease expires by itself.
                    logger.warning("A reply was not cached, or a lease not released (%s).", type(error).__name__)
                values = [error] * len(results)
            for result, value in zip(results, values, strict=True):
                if result and not result.cancelled():
                    (result.set_exception if isinstance(value, Exception) else result.set_result)(value)


class NoStore:
    """A store for a few calls outside any server. It keeps nothing, and its pools always have a place."""

    async def run(self, operations: Sequence[Operation]) -> list[Any]:
        """Answer the operations without storing anything: every lease is granted at once, and no value is found."""
        return [0 if isinstance(operation, Lease) else None for operation in operations]


class RedisStore:
    """Keeps the shared state in Redis."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def run(self, operations: Sequence[Operation]) -> list[Any]:
        """Run the operations in one Redis pipeline, and return their results in order, with a lease's in seconds."""
        pipeline = self._redis.pipeline(transaction=False)
        for operation in operations:
            key = _PREFIX + operation.key
            match operation:
                case Get():
                    pipeline.get(key)
                case Put(_, value, seconds):
                    pipeline.set(key, value, px=_milliseconds(seconds))
                case Lease(_, holder, places, seconds):
                    pipeline.eval(_LEASE, 1, key, holder, places, _milliseconds(seconds))
                case Release(_, holder):
                    pipeline.zrem(key, holder)
        results = zip(operations, await pipeline.execute(), strict=True)
        return [result / 1000 if isinstance(operation, Lease) else result for operation, result in results]


class FailoverStore:
    """A store that uses the standby while the primary is down, and tries the primary again only now and then."""

    def __init__(self, primary: Store, standby: Store) -> None:
        self._primary, self._standby = primary, standby
        self._resting_until = 0.0
        self._kept_by_standby_until = 0.0

    async def run(self, operations: Sequence[Operation]) -> list[Any]:
        """Run the operations on the primary store, or on the standby if the primary fails or has lately failed."""
        if time.monotonic() >= self._resting_until:
            try:
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    results = await self._primary.run(operations)
            except (RedisError, OSError) as error:
                logger.warning(
                    "Redis failed (%s), so the cache and rate limits use the database.", type(error).__name__
                )
                self._resting_until = time.monotonic() + _REST_SECONDS
            else:
                return await self._with_what_the_standby_kept(operations, results)
        expiries = (time.monotonic() + each.seconds for each in operations if isinstance(each, Put))
        self._kept_by_standby_until = max([self._kept_by_standby_until, *expiries])
        return await self._standby.run(operations)

    async def _with_what_the_standby_kept(self, operations: Sequence[Operation], results: list[Any]) -> list[Any]:
        """Fill in the reads that the primary missed from the standby, while that may still hold values of ours.

        A Redis that is full still answers reads, and would otherwise hide replies that have been paid for.
        """
        missed = [place for place, each in enumerate(operations) if isinstance(each, Get) and results[place] is None]
        if missed and time.monotonic() < self._kept_by_standby_until:
            for place, value in zip(missed, await self._standby.run([operations[at] for at in missed]), strict=True):
                results[place] = value
        return results


def _milliseconds(seconds: float) -> int:
    """Convert seconds to a whole number of milliseconds, which is at least 1."""
    return max(1, round(seconds * 1000))
