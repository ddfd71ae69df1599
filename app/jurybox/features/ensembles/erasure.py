"""Clears old replies from the cache for a redaction, since the cache does not know which elections they went into."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from redis import RedisError
from redis.asyncio import Redis
from sqlalchemy import Connection, delete, select

from jurybox.features.elections.annotations import ANNOTATION, OUTCOME
from jurybox.features.elections.entries import ELECTION
from jurybox.features.ensembles.settings import EnsembleSettings
from jurybox.features.ensembles.shared_state import Operation, Put, Store
from jurybox.features.ensembles.store import model_values
from jurybox.features.panels.imports.store import IMPORT
from jurybox.features.panels.indexes import SAMPLE_ABANDONMENTS, SAMPLE_ANSWERS, SAMPLES
from jurybox.features.polls.store import LATE_BALLOT, POLL
from jurybox.infra import clock
from jurybox.infra.errors import CopiesRemain
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage.records import FORMAT, LogRecord

_REPLY = "reply:"
_REPLIES_IN_REDIS = f"jurybox:models:{_REPLY}*"
_SCANNED_AT_ONCE = 1_000
_IN_REDIS = "replies in redis:"
"""The start of the key of the database's note that Redis holds replies. The rest is their lifetime, in seconds."""
_NOTE_RENEWED_SECONDS = 60
_CALLS_NO_MODEL = frozenset(
    {OUTCOME, ANNOTATION, POLL, LATE_BALLOT, IMPORT, SAMPLES.kind, SAMPLE_ANSWERS.kind, SAMPLE_ABANDONMENTS.kind}
)
"""The kinds of record for which jurybox never calls a model. A kind that is not listed is taken to call one."""


class RedisUseNoted:
    """A store that notes in the database that it caches replies in Redis, before it does so.

    A redaction that was not told of Redis can then tell that it has left copies there.
    """

    def __init__(self, redis: Store, database: Store) -> None:
        self._redis, self._database = redis, database
        self._renew_at = 0.0

    async def run(self, operations: Sequence[Operation]) -> list[Any]:
        """Run the operations in Redis. If they store a reply, first renew the note, at most once a minute."""
        if (now := time.monotonic()) >= self._renew_at:
            puts = (each for each in operations if isinstance(each, Put) and each.key.startswith(_REPLY))
            if lifetime := max((put.seconds for put in puts), default=0):
                await self._database.run([Put(f"{_IN_REDIS}{lifetime}", b"", lifetime + _NOTE_RENEWED_SECONDS)])
                self._renew_at = now + _NOTE_RENEWED_SECONDS
        return await self._redis.run(operations)


class CacheErasure:
    """The service that clears the cache of models' replies after a redaction."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._lifetime = timedelta(seconds=EnsembleSettings.load().cache_ttl_seconds)
        runtime.log.after_erasing(self._forget_replies, _may_have_cached_replies)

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
        elif until := await self._runtime.database.read(_in_redis_until, cutoff):
            raise CopiesRemain(
                f"a server has cached models' replies in Redis, which holds them until {until:%Y-%m-%d %H:%M} UTC. "
                "Set JURYBOX_REDIS_URL as the server has it."
            )


def _may_have_cached_replies(record: LogRecord) -> bool:
    """Tell whether jurybox may have called a model for a record. Where the record cannot show that, it may have.

    An ensemble's election shows its `usage`, even once its text is erased. An election with a parent is a review's,
    unless it is a recount.
    """
    if record.kind in _CALLS_NO_MODEL:
        return False
    if record.kind != ELECTION or record.format != FORMAT or record.payload is None or record.has_edited_contents():
        return True
    shown = record.contents().get("shown", {})
    return "usage" in shown or (record.parent is not None and "recount_of" not in shown)


def _in_redis_until(connection: Connection, cutoff: datetime) -> datetime | None:
    """Return when the last reply that a server cached in Redis before the cutoff expires, or None if all have."""
    notes = select(model_values.c.key, model_values.c.expires_at).where(model_values.c.key.startswith(_IN_REDIS))
    ends = (
        min(expires_at, cutoff + timedelta(seconds=float(key.removeprefix(_IN_REDIS))))
        for key, expires_at in connection.execute(notes)
    )
    return max((end for end in ends if end > clock.now()), default=None)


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
