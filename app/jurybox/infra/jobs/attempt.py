"""One attempt at a job: keeping its lease, and recording how it ended."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from jurybox.core.errors import InvalidInput
from jurybox.infra.errors import Problem, Unavailable
from jurybox.infra.jobs import metrics, store
from jurybox.infra.jobs.store import Effect, Job, LeaseLost
from jurybox.infra.process_pool import ProcessPool
from jurybox.infra.runtime import Runtime

Work = Callable[["Attempt"], Coroutine[Any, Any, Effect | None]]
"""Does a job, perhaps for the second time. It returns the change that stores its result, and does not make it."""

_RENEWALS_A_LEASE = 10
_REST_PER_SECOND_WORKED = 10
_REST_AFTER_FAILURE_SECONDS = 600

logger = logging.getLogger(__name__)


class Attempt:
    def __init__(self, runtime: Runtime, job: Job, compute: ProcessPool, lease_seconds: float) -> None:
        self.job = job
        self.compute = compute
        """A process of its own, so that no job delays a request and any can be stopped."""
        self.progress = 0.0
        """The work sets this, and it is stored with each renewal of the lease."""
        self._database = runtime.database
        self._lease_seconds = lease_seconds

    async def run(self, work: Work) -> None:
        started = time.monotonic()
        try:
            outcome = await self._settle(work, started)
        except LeaseLost:
            outcome = "lost"
        except asyncio.CancelledError:
            with suppress(LeaseLost, Unavailable):  # Then the lease runs out.
                await self._database.write(store.release, self.job)
            raise
        metrics.attempt_ended(self.job.kind, outcome, time.monotonic() - started)
        logger.info("Attempt %d at the %s job %s: %s.", self.job.attempts, self.job.kind, self.job.id, outcome)

    async def _settle(self, work: Work, started: float) -> metrics.Outcome:
        if self.job.attempts > store.MOST_ATTEMPTS:
            return await self._give_up(self.job.error or "")
        try:
            effect = await self._under_lease(work)
            rest = _REST_PER_SECOND_WORKED * (time.monotonic() - started)
            await self._database.write(store.finish, self.job, effect, rest)
        except LeaseLost:
            raise
        except Unavailable as outage:
            return await self._try_later(str(outage))
        except (InvalidInput, Problem) as refusal:
            return await self._give_up(str(refusal))
        except Exception as error:
            logger.exception("The job %s failed.", self.job.id)
            return await self._try_later(f"jurybox failed with {type(error).__name__}. The worker's log has the place.")
        return "done"

    async def _under_lease(self, work: Work) -> Effect | None:
        working = asyncio.create_task(work(self))
        try:
            while not (await asyncio.wait([working], timeout=self._lease_seconds / _RENEWALS_A_LEASE))[0]:
                with suppress(Unavailable):  # The lease may outlast the outage, and `finish` checks it anyway.
                    await self._database.write(store.renew, self.job, self._lease_seconds, self.progress)
            return working.result()
        finally:
            if working.cancel():
                await asyncio.gather(working, return_exceptions=True)

    async def _try_later(self, cause: str) -> metrics.Outcome:
        if self.job.attempts >= store.MOST_ATTEMPTS:
            return await self._give_up(cause)
        await self._database.write(store.retry, self.job, cause, self.job.attempts * self._lease_seconds / 3)
        return "retried"

    async def _give_up(self, cause: str) -> metrics.Outcome:
        storable = cause.replace("\0", r"\x00")
        await self._database.write(store.fail, self.job, storable, _REST_AFTER_FAILURE_SECONDS)
        return "failed"
