"""Which process runs jobs, and when."""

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

_AT_ONCE: dict[Lane, int] = {"requested": 2, "monitoring": 1}
"""Lanes keep an hour of model calls from holding up the metrics, and the metrics from holding up a caller."""

_POLLS_PER_LEASE = 3
_LEASES_OF_SILENCE = 2
_LONGEST_LEASE_SECONDS = 3600

logger = logging.getLogger(__name__)


class JobSettings(EnvironmentSettings):
    job_lease_seconds: float = Field(default=15, ge=1, le=_LONGEST_LEASE_SECONDS)


class Jobs:
    """A worker always runs jobs. `serve` runs them while no worker is alive, so that none waits for ever."""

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
        for lane, slots in _AT_ONCE.items():
            for _ in range(slots):
                compute = ProcessPool(processes=1, max_queue=0)
                runtime.on_close(compute.close)
                runtime.every(0, partial(self._run_when_due, lane, compute))
        runtime.every(self._lease_seconds / _POLLS_PER_LEASE, self._follow_the_clock)
        runtime.log.on_erase(self._erase_monitoring)
        runtime.stored_metrics.append(partial(self._database.read, metrics.stored, self._work.keys()))

    @cached_property
    def broker(self) -> "Broker | None":
        if self._runtime.settings.redis_url is None:
            return None
        from jurybox.infra.jobs.broker import Broker

        broker = Broker(self._runtime.settings.redis_url.get_secret_value())
        self._runtime.on_close(partial(asyncio.to_thread, broker.close))
        return broker

    def declare(self, kind: str, lane: Lane, work: Work) -> None:
        self._work[kind], self._lanes[kind] = work, lane
        metrics.announce(kind)

    def become_worker(self) -> None:
        """Before the chores start: run jobs whoever else does, and let `serve` know."""
        self._is_worker = True
        self._runtime.every(self._lease_seconds / _POLLS_PER_LEASE, partial(self._database.write, store.beat))
        for kind in self._work:
            self.wake(kind)

    async def _has_worker(self) -> bool:
        seen_at = await self._database.read(store.last_beat)
        return seen_at is not None and abs(clock.now() - seen_at).total_seconds() < self._silence_seconds

    async def runs_here(self) -> bool:
        if self._is_worker:
            return True
        # Where there is Redis there is usually a worker, which may still be starting.
        is_early = self._runtime.redis is not None and time.monotonic() - self._started < self._silence_seconds
        return not is_early and not await self._has_worker()

    async def why_waiting(self) -> str | None:
        """What to tell the caller of a queued job, where nobody is taking jobs."""
        if await self._has_worker() or await self.runs_here():
            return None
        return (
            "No worker is running. Start `jurybox worker`, or wait: "
            f"the server runs jobs itself after {self._silence_seconds:g} seconds with none."
        )

    async def announce(self, kind: str) -> None:
        """Say that a job's row has been committed. It only spares the job the wait until someone next looks."""
        self.wake(kind)
        if self.broker:
            await asyncio.to_thread(self.broker.send, kind)

    def wake(self, kind: str) -> None:
        self._wake_ups[self._lanes.get(kind)].set()

    async def _run_when_due(self, lane: Lane, compute: ProcessPool) -> None:
        """Poll the table, in case a wake-up message was lost, a worker died or a delay has passed."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self._lease_seconds / _POLLS_PER_LEASE):
                await self._wake_ups[lane].wait()
        self._wake_ups[lane].clear()
        kinds = self._kinds_in(lane)
        while await self.runs_here() and (job := await self._database.write(store.claim, kinds, self._lease_seconds)):
            await Attempt(self._runtime, job, compute, self._lease_seconds).run(self._work[job.kind])

    def _kinds_in(self, lane: Lane) -> list[str]:
        return [kind for kind, its_lane in self._lanes.items() if its_lane == lane]

    async def _follow_the_clock(self) -> None:
        """Waits that were set while the clock ran ahead would last as long as it had jumped."""
        offset = clock.now().timestamp() - time.monotonic()
        if self._clock_offset is None:  # It may have gone back before this process started.
            await self._database.write(store.shorten_waits, _LONGEST_LEASE_SECONDS)
        elif (jump := self._clock_offset - offset) > self._lease_seconds:
            logger.warning("The clock went back by %.0f seconds, so the jobs' waits are cut short.", jump)
            await self._database.write(store.shorten_waits, self._lease_seconds)
        self._clock_offset = offset

    def _erase_monitoring(self, connection: Connection, _subjects: Sequence[str]) -> None:
        """Their rows name panels, which may be gone now. Those that are still needed are queued again."""
        store.erase_kinds(connection, self._kinds_in("monitoring"))
