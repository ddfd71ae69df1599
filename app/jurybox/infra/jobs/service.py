"""The service that decides which process runs jobs, and when."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal

from pydantic import Field
from sqlalchemy import Connection

from jurybox.infra import clock
from jurybox.infra.jobs import metrics, store
from jurybox.infra.jobs.attempt import Attempt, Work
from jurybox.infra.process_pool import ProcessPool
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import EnvironmentSettings

if TYPE_CHECKING:
    from jurybox.infra.jobs.broker import Broker

Lane = Literal["requested", "monitoring"]

_JOBS_AT_ONCE: dict[Lane, int] = {"requested": 2, "monitoring": 1}
"""How many jobs of each lane a process runs at once.

Separate lanes keep an hour of model calls from holding up the metrics, and the metrics from holding up a caller.
"""

_POLLS_PER_LEASE = 3
_LEASES_OF_SILENCE = 2
_LONGEST_LEASE_SECONDS = 3600

logger = logging.getLogger(__name__)


class JobSettings(EnvironmentSettings):
    job_lease_seconds: float = Field(default=15, ge=1, le=_LONGEST_LEASE_SECONDS)


class Jobs:
    """The runner of jobs. A worker always runs them; `serve` does while no worker is alive, so none waits for ever."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._lease_seconds = JobSettings.load().job_lease_seconds
        self._silence_seconds = _LEASES_OF_SILENCE * self._lease_seconds
        self._started = time.monotonic()
        self._clock_offset: float | None = None
        self._is_worker = False
        self._work: dict[str, Work] = {}
        self._lanes: dict[str, Lane] = {}
        self._wake_ups: defaultdict[Lane | None, asyncio.Event] = defaultdict(asyncio.Event)
        for lane, slots in _JOBS_AT_ONCE.items():
            for _ in range(slots):
                compute = ProcessPool(processes=1, max_queue=0)
                runtime.on_close(compute.close)
                runtime.every(0, partial(self._run_when_due, lane, compute))
        runtime.every(self._lease_seconds / _POLLS_PER_LEASE, self._follow_the_clock)
        runtime.log.on_erase(self._erase_monitoring_jobs)
        runtime.stored_metrics.append(partial(self._database.read, metrics.read_stored, self._work.keys()))

    @cached_property
    def broker(self) -> "Broker | None":
        """The broker for wake-up messages, created on first use, or None if no Redis is configured."""
        if self._runtime.settings.redis_url is None:
            return None
        from jurybox.infra.jobs.broker import Broker

        broker = Broker(self._runtime.settings.redis_url.get_secret_value())
        self._runtime.on_close(partial(asyncio.to_thread, broker.close))
        return broker

    def declare(self, kind: str, lane: Lane, work: Work) -> None:
        """Register a kind of job, with the lane that it runs in and the function that does its work."""
        self._work[kind], self._lanes[kind] = work, lane
        metrics.start_series(kind)

    def become_worker(self) -> None:
        """Make this process a worker, which always runs jobs and records a heartbeat. Call it before chores start."""
        self._is_worker = True
        self._runtime.every(self._lease_seconds / _POLLS_PER_LEASE, partial(self._database.write, store.beat))
        for kind in self._work:
            self.wake(kind)

    async def _has_worker(self) -> bool:
        """Return whether any worker has recorded a heartbeat recently."""
        seen_at = await self._database.read(store.last_beat)
        return seen_at is not None and abs(clock.now() - seen_at).total_seconds() < self._silence_seconds

    async def runs_here(self) -> bool:
        """Return whether this process should run jobs now: it is a worker, or no worker is alive or likely starting."""
        if self._is_worker:
            return True
        # Where there is Redis there is usually a worker, which may still be starting.
        is_early = self._runtime.redis is not None and time.monotonic() - self._started < self._silence_seconds
        return not is_early and not await self._has_worker()

    async def why_waiting(self) -> str | None:
        """Return a message for the caller of a queued job if no process is taking jobs, or else None."""
        if await self._has_worker() or await self.runs_here():
            return None
        return (
            "No worker is running. Start `jurybox worker`, or wait: "
            f"the server runs jobs itself after {self._silence_seconds:g} seconds with none."
        )

    async def announce(self, kind: str) -> None:
        """Wake this process and a worker, after a job's row is committed. Otherwise it waits for a poll."""
        self.wake(kind)
        if self.broker:
            await asyncio.to_thread(self.broker.send, kind)

    def wake(self, kind: str) -> None:
        """Make this process look at once for due jobs in the lane of this kind of job."""
        self._wake_ups[self._lanes.get(kind)].set()

    async def _run_when_due(self, lane: Lane, compute: ProcessPool) -> None:
        """Wait for a wake-up or for the polling interval, and then run the lane's due jobs one after another.

        Polling finds the jobs whose wake-up message was lost, whose worker died, or whose delay has passed.
        """
        with suppress(TimeoutError):
            async with asyncio.timeout(self._lease_seconds / _POLLS_PER_LEASE):
                await self._wake_ups[lane].wait()
        self._wake_ups[lane].clear()
        kinds = self._kinds_in(lane)
        while await self.runs_here() and (job := await self._database.write(store.claim, kinds, self._lease_seconds)):
            await Attempt(self._runtime, job, compute, self._lease_seconds).run(self._work[job.kind])

    def _kinds_in(self, lane: Lane) -> list[str]:
        """Return the kinds of job that run in a lane."""
        return [kind for kind, its_lane in self._lanes.items() if its_lane == lane]

    async def _follow_the_clock(self) -> None:
        """Shorten the jobs' waits if the system clock has jumped back.

        A wait that was set while the clock ran ahead would otherwise be longer by the size of the jump.
        """
        offset = clock.now().timestamp() - time.monotonic()
        if self._clock_offset is None:  # The clock may have gone back before this process started.
            await self._database.write(store.shorten_waits, _LONGEST_LEASE_SECONDS)
        elif (jump := self._clock_offset - offset) > self._lease_seconds:
            logger.warning("The clock went back by %.0f seconds, so the jobs' waits are cut short.", jump)
            await self._database.write(store.shorten_waits, self._lease_seconds)
        self._clock_offset = offset

    def _erase_monitoring_jobs(self, connection: Connection, _subjects: Sequence[str]) -> None:
        """Delete all monitoring jobs during a redaction, because their rows name panels that may now be erased.

        The jobs that are still needed are queued again.
        """
        store.erase_kinds(connection, self._kinds_in("monitoring"))
