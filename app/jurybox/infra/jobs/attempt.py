"""One attempt at a job, which keeps the job's lease while it works and records how it ended."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from jurybox.core.errors import InvalidInput
from jurybox.infra import tracing
from jurybox.infra.errors import Problem, Unavailable
from jurybox.infra.jobs import metrics, store
from jurybox.infra.jobs.store import Effect, Job, LeaseLost
from jurybox.infra.process_pool import ProcessPool
from jurybox.infra.runtime import Runtime

Work = Callable[["Attempt"], Coroutine[Any, Any, Effect | None]]
"""A function that does a job, perhaps for the second time. It returns the change that stores its result, unapplied."""

_RENEWALS_PER_LEASE = 10
_REST_PER_SECOND_WORKED = 10
"""How long a finished job rests, as a multiple of the time that it took. A chore is not queued again until then."""
_REST_AFTER_FAILURE_SECONDS = 600

logger = logging.getLogger(__name__)


class Attempt:
    """One run of a job that this process has leased. The job's work function receives it as its argument."""

    def __init__(self, runtime: Runtime, job: Job, compute: ProcessPool, lease_seconds: float) -> None:
        self.job = job
        self.compute = compute
        """A process for this attempt alone, so that no job delays a request and any job can be stopped."""
        self.progress = 0.0
        """The share of the job that is done. The work sets it, and each renewal of the lease stores it."""
        self._database = runtime.database
        self._lease_seconds = lease_seconds

    async def run(self, work: Work) -> None:
        """Do the job's work, and store, count and log how it ended. If cancelled, put the job back in the queue."""
        started = time.monotonic()
        try:
            about: dict[str, str | int] = {"jurybox.job.id": self.job.id, "jurybox.job.attempt": self.job.attempts}
            with tracing.span(f"job {self.job.kind}", about) as span:
                ending = await self._run_and_record(work, started)
                if span and ending != "done":
                    span.fail(ending)
        except LeaseLost:
            ending = "lost"
        except asyncio.CancelledError:
            with suppress(LeaseLost, Unavailable):  # If the job cannot be released, its lease will run out.
                await self._database.write(store.release, self.job)
            raise
        metrics.count_attempt(self.job.kind, ending, time.monotonic() - started)
        logger.info("Attempt %d at the %s job %s: %s.", self.job.attempts, self.job.kind, self.job.id, ending)

    async def _run_and_record(self, work: Work, started: float) -> metrics.Ending:
        """Do the work, store its result or its failure, and return how the attempt ended.

        An outage or an unexpected error is retried later. Invalid input or another refusal fails the job at once.
        """
        if self.job.attempts > store.MOST_ATTEMPTS:
            return await self._give_up(self.job.error or "")
        try:
            effect = await self._run_renewing_lease(work)
            rest = _REST_PER_SECOND_WORKED * (time.monotonic() - started)
            await self._database.write(store.finish, self.job, effect, rest)
        except LeaseLost:
            raise
        except Unavailable as outage:
            return await self._retry_or_give_up(str(outage))
        except (InvalidInput, Problem) as refusal:
            return await self._give_up(str(refusal))
        except Exception as error:
            logger.exception("The job %s failed.", self.job.id)
            return await self._retry_or_give_up(
                f"jurybox failed with {type(error).__name__}. The worker's log says where."
            )
        return "done"

    async def _run_renewing_lease(self, work: Work) -> Effect | None:
        """Await the work while renewing the job's lease. If the lease is lost, cancel it and raise `LeaseLost`."""
        working = asyncio.create_task(work(self))
        try:
            while not (await asyncio.wait([working], timeout=self._lease_seconds / _RENEWALS_PER_LEASE))[0]:
                with suppress(Unavailable):  # The lease may outlast the outage, and `finish` checks it anyway.
                    await self._database.write(store.renew, self.job, self._lease_seconds, self.progress)
            return working.result()
        finally:
            if working.cancel():
                await asyncio.gather(working, return_exceptions=True)

    async def _retry_or_give_up(self, cause: str) -> metrics.Ending:
        """Queue the job again after a delay, or mark it as failed if it has used all of its attempts."""
        if self.job.attempts >= store.MOST_ATTEMPTS:
            return await self._give_up(cause)
        await self._database.write(store.retry, self.job, cause, self.job.attempts * self._lease_seconds / 3)
        return "retried"

    async def _give_up(self, cause: str) -> metrics.Ending:
        """Mark the job as failed, with `cause` as its error."""
        storable = cause.replace("\0", r"\x00")
        await self._database.write(store.fail, self.job, storable, _REST_AFTER_FAILURE_SECONDS)
        return "failed"
