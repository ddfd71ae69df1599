"""What the processes that call models have in common: values that expire, and pools of leased places.

The cache is made of values. Single flight and both limits are pools: of one place, of `max_in_flight` places, and of
`requests_per_minute` places that are leased for a minute.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Protocol, TypeVar

from redis.asyncio import Redis
from redis.exceptions import RedisError

T = TypeVar("T")

logger = logging.getLogger(__name__)

_PREFIX = "jurybox:models:"
_PATIENCE_SECONDS = 1.0
_REST_SECONDS = 10.0
_AT_ONCE = 16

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


class SharedState(Protocol):
    async def get(self, key: str) -> bytes | None: ...

    async def put(self, key: str, value: bytes, seconds: float) -> None: ...

    async def lease(self, pool: str, holder: str, places: int, seconds: float) -> float:
        """Takes or renews a place and returns 0; in a full pool, returns the seconds until a lease ends."""

    async def release(self, pool: str, holder: str) -> None: ...


class RedisState:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._lease = redis.register_script(_LEASE)

    async def get(self, key: str) -> bytes | None:
        value = await self._redis.get(_PREFIX + key)
        return value.encode() if isinstance(value, str) else value

    async def put(self, key: str, value: bytes, seconds: float) -> None:
        await self._redis.set(_PREFIX + key, value, px=_milliseconds(seconds))

    async def lease(self, pool: str, holder: str, places: int, seconds: float) -> float:
        return int(await self._lease([_PREFIX + pool], [holder, places, _milliseconds(seconds)])) / 1000

    async def release(self, pool: str, holder: str) -> None:
        await self._redis.zrem(_PREFIX + pool, holder)


class FailoverState:
    """Uses the standby while the primary is down, and tries the primary again only now and then."""

    def __init__(self, primary: SharedState, standby: SharedState) -> None:
        self._primary, self._standby = primary, standby
        self._resting_until = 0.0
        self._turns = asyncio.Semaphore(_AT_ONCE)

    async def get(self, key: str) -> bytes | None:
        return await self._either(lambda state: state.get(key))

    async def put(self, key: str, value: bytes, seconds: float) -> None:
        await self._either(lambda state: state.put(key, value, seconds))

    async def lease(self, pool: str, holder: str, places: int, seconds: float) -> float:
        return await self._either(lambda state: state.lease(pool, holder, places, seconds))

    async def release(self, pool: str, holder: str) -> None:
        await self._either(lambda state: state.release(pool, holder))

    async def _either(self, operation: Callable[[SharedState], Awaitable[T]]) -> T:
        # A burst waits here. Let through, it would exhaust the client's connections and pass for an outage.
        async with self._turns:
            if time.monotonic() >= self._resting_until:
                try:
                    async with asyncio.timeout(_PATIENCE_SECONDS):
                        return await operation(self._primary)
                except (RedisError, OSError) as error:
                    if time.monotonic() >= self._resting_until:
                        logger.warning("Redis failed (%s): the database stands in for it.", type(error).__name__)
                    self._resting_until = time.monotonic() + _REST_SECONDS
        return await operation(self._standby)


def _milliseconds(seconds: float) -> int:
    return max(1, round(seconds * 1000))
