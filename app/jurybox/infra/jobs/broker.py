"""Messages over Dramatiq and Redis that tell the workers that a job is waiting. A message may be lost without harm."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import dramatiq
from dramatiq.brokers.redis import RedisBroker
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

_QUEUE = "jobs"
_ACTOR = "start_job"
_TIMEOUT_SECONDS = 1
_LONGEST_PAUSE_MILLISECONDS = 250

logger = logging.getLogger(__name__)


class Broker:
    """A connection to the Redis queue of wake-up messages, for sending them or listening for them."""

    def __init__(self, url: str) -> None:
        self._client = Redis.from_url(
            url, socket_connect_timeout=_TIMEOUT_SECONDS, socket_timeout=_TIMEOUT_SECONDS, retry=Retry(NoBackoff(), 1)
        )
        # No middleware: retries and time limits follow the job's row, which a flush of Redis leaves alone.
        self._broker = RedisBroker(client=self._client, namespace="jurybox:dramatiq", middleware=[])  # type: ignore[no-untyped-call]

    def send(self, kind: str) -> None:
        """Tell a worker that a job of this kind is waiting. If Redis is unavailable, only log a warning."""
        try:
            self._broker.enqueue(dramatiq.Message(_QUEUE, _ACTOR, args=(kind,), kwargs={}, options={}))
        except RedisError:
            logger.warning("Redis is unavailable, so a job waits until a worker next looks in the database.")

    @contextmanager
    def listening(self, wake: Callable[[str], object]) -> Iterator[None]:
        """Listen for messages within a `with` block, and call `wake` on this event loop with each one's kind of job."""
        loop = asyncio.get_running_loop()

        @dramatiq.actor(broker=self._broker, actor_name=_ACTOR, queue_name=_QUEUE)
        def start_job(kind: str) -> None:
            loop.call_soon_threadsafe(wake, kind)

        worker = dramatiq.Worker(self._broker, worker_threads=1, worker_timeout=_LONGEST_PAUSE_MILLISECONDS)
        worker.start()
        try:
            yield
        finally:
            worker.stop(timeout=1_000 * _TIMEOUT_SECONDS)

    def close(self) -> None:
        """Close the broker's Redis client."""
        self._client.close()
