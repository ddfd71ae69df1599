"""Clears old replies from the cache for a redaction, since the cache does not know which elections they went into."""

from datetime import datetime, timedelta

from redis import RedisError
from redis.asyncio import Redis
from sqlalchemy import Connection, delete

from jurybox.features.ensembles.settings import EnsembleSettings
from jurybox.features.ensembles.store import model_values
from jurybox.infra import clock
from jurybox.infra.errors import CopiesRemain
from jurybox.infra.runtime import Runtime

_REPLY = "reply:"
_REPLIES_IN_REDIS = f"jurybox:models:{_REPLY}*"
_SCANNED_AT_ONCE = 1_000


class CacheErasure:
    """The service that clears the cache of models' replies after a redaction."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._lifetime = timedelta(seconds=EnsembleSettings.load().cache_ttl_seconds)
        runtime.log.after_erasing(self._forget_replies)

    async def _forget_replies(self, cutoff: datetime) -> None:
        """Delete the replies that were cached before the cutoff, from the database and from Redis.

        Only a reply's expiry tells its age. One that expires too late for that was cached under another setting, and
        goes too.
        """
        spared = cutoff + self._lifetime, clock.now() + self._lifetime
        await self._runtime.database.write(_forget_in_database, *spared)
        if self._runtime.redis:
            try:
                await _forget_in_redis(self._runtime.redis, *spared)
            except RedisError:
                raise CopiesRemain("Redis, which caches models' replies, does not answer. Start it.") from None


def _forget_in_database(connection: Connection, first_spared: datetime, last_spared: datetime) -> None:
    """Delete the database's cached replies, except those that expire between the two times."""
    is_spared = model_values.c.expires_at.between(first_spared, last_spared)
    connection.execute(delete(model_values).where(model_values.c.key.startswith(_REPLY), ~is_spared))


async def _forget_in_redis(redis: Redis, first_spared: datetime, last_spared: datetime) -> None:
    """Delete Redis's cached replies, except those that expire between the two times."""
    async for key in redis.scan_iter(_REPLIES_IN_REDIS, _SCANNED_AT_ONCE):
        asked_at = clock.now()  # Before the answer, so that a slow one can only make a reply seem older.
        if not first_spared <= asked_at + timedelta(milliseconds=await redis.pttl(key)) <= last_spared:
            await redis.delete(key)
