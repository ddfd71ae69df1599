"""The chore that erases the text of records once they are older than `JURYBOX_TEXT_RETENTION_DAYS`."""

import logging
import time
from datetime import datetime, timedelta

from pydantic import Field

from jurybox.infra import clock
from jurybox.infra.errors import CopiesRemain
from jurybox.infra.jobs.service import Jobs
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import EnvironmentSettings
from jurybox.infra.storage.dropped_work import DroppedWork
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.redaction import rewrite_sqlite_files
from jurybox.infra.storage.text_erasure import count_in_old_format, describe_old_format, expire_text, holds_text_before

RUN_EVERY = timedelta(hours=1)

_ACTOR = Caller("jurybox:retention")
_CHECK_SECONDS = 60
_SECONDS_A_DAY = 86_400

logger = logging.getLogger(__name__)


class RetentionSettings(EnvironmentSettings):
    """The setting for how long records keep their text. By default they keep it for ever."""

    text_retention_days: int | None = Field(default=None, ge=1, le=36_500)

    def cutoff(self) -> datetime | None:
        """Return the time before which text is due to be erased, or None where it is kept for ever."""
        return None if self.text_retention_days is None else clock.now() - timedelta(days=self.text_retention_days)


class Retention:
    """The service that erases old text every hour, in whichever processes run jobs."""

    def __init__(self, runtime: Runtime) -> None:
        self._log = runtime.log
        self._jobs = runtime.service(Jobs)
        self._settings = RetentionSettings.load()
        self._next_run = self._next_rewrite = self._next_warning = 0.0
        self._has_left_scraps = False
        if self._settings.text_retention_days:
            runtime.every(_CHECK_SECONDS, self._run_when_due)

    async def run(self) -> None:
        """Erase the text that is due, and warn of any that had to be left and of any waiting work that was dropped."""
        if (cutoff := self._settings.cutoff()) is None:
            return
        self._has_left_scraps |= await self._log.database.read(holds_text_before, cutoff)
        dropped = DroppedWork(self._log)
        try:
            done = await expire_text(self._log, _ACTOR, cutoff, dropped)
            self._has_left_scraps |= done.erased > 0
            await self._rewrite_files_daily()
        except CopiesRemain as copies:
            logger.warning("Copies of erased text may remain, so erasing runs again in an hour: %s", copies.cause)
            self._has_left_scraps = True
            return
        finally:
            for sentence in await dropped.describe():
                logger.warning(sentence)
        if done.erased:
            logger.info("Erased the text of %d records.", done.erased)
        if done.in_use:
            logger.warning("Old text is kept until %d open polls or benchmarks have ended.", len(done.in_use))
        await self._warn_of_old_format_daily(cutoff)

    async def _run_when_due(self) -> None:
        """Call `run` if this process runs jobs now, and has not done so for an hour."""
        if time.monotonic() >= self._next_run and await self._jobs.runs_here():
            await self.run()
            self._next_run = time.monotonic() + RUN_EVERY.total_seconds()

    async def _rewrite_files_daily(self) -> None:
        """Rewrite SQLite's files if text has been erased since they last were. That holds up writers, so it is rare."""
        if self._has_left_scraps and time.monotonic() >= self._next_rewrite:
            await rewrite_sqlite_files(self._log.database)
            self._has_left_scraps, self._next_rewrite = False, time.monotonic() + _SECONDS_A_DAY

    async def _warn_of_old_format_daily(self, cutoff: datetime) -> None:
        """Warn of the records that are due and can only be erased whole. Counting them reads the whole log."""
        if time.monotonic() >= self._next_warning:
            self._next_warning = time.monotonic() + _SECONDS_A_DAY
            if records := await count_in_old_format(self._log, cutoff):
                logger.warning(describe_old_format(records))
