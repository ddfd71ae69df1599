"""The limit on each key's requests in a minute."""

import math
import time
from collections import Counter
from collections.abc import Callable

from redis import RedisError
from redis.asyncio import Redis

from jurybox.infra.errors import RateLimited

_WINDOW_SECONDS = 60


class RateLimit:
    """A count of each API key's requests in the current minute of the clock.

    With Redis the count covers all processes. Without it, or while it is down, each process counts alone.
    """

    def __init__(self, per_minute: int, redis: Redis | None, seconds: Callable[[], float] = time.time) -> None:
        self._per_minute = per_minute
        self._redis = redis
        self._seconds = seconds
        self._window = 0.0
        self._local_counts: Counter[str] = Counter()
        self._redis_failed = False

    async def charge(self, key_name: str) -> None:
        """Count one request by a key, and raise `RateLimited` if the key has passed its limit for this minute."""
        window, elapsed = divmod(self._seconds(), _WINDOW_SECONDS)
        if window != self._window:
            self._window, self._local_counts, self._redis_failed = window, Counter(), False
        self._local_counts[key_name] += 1
        if max(self._local_counts[key_name], await self._count_in_redis(key_name)) > self._per_minute:
            raise RateLimited(
                f"This key has passed its limit of {self._per_minute} requests a minute "
                "(JURYBOX_RATE_LIMIT_PER_MINUTE).",
                math.ceil(_WINDOW_SECONDS - elapsed),
            )

    async def _count_in_redis(self, key_name: str) -> int:
        """Add one to a key's shared count for this minute and return the count, or 0 if Redis cannot be used."""
        if self._redis is None or self._redis_failed:
            return 0
        counter = f"jurybox:requests:{self._window:.0f}:{key_name}"
        commands = self._redis.pipeline()
        commands.incr(counter)
        commands.expire(counter, 2 * _WINDOW_SECONDS)
        try:
            seen, _ = await commands.execute()
        except RedisError:
            self._redis_failed = True  # Skip Redis for the rest of this minute, so that no other request waits on it.
            return 0
        return int(seen)
