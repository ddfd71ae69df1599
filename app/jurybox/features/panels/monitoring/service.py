"""Notices which panels have changed, and runs the jobs that take their snapshots and refit them."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from datetime import timedelta
from functools import partial
from typing import Any

from pydantic import Field, NonNegativeInt

from jurybox.core.drift import was_restarted
from jurybox.features.panels.calibrations.service import Calibrations
from jurybox.features.panels.computations import REFIT_WINDOW
from jurybox.features.panels.monitoring import snapshots, store
from jurybox.features.panels.monitoring.store import Part, Snapshot
from jurybox.features.panels.observations import store as observations
from jurybox.features.panels.observations.service import Observations
from jurybox.infra import clock
from jurybox.infra.cache import LruCache
from jurybox.infra.jobs import store as job_store
from jurybox.infra.jobs.attempt import Attempt
from jurybox.infra.jobs.service import Jobs
from jurybox.infra.jobs.store import Effect
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import EnvironmentSettings
from jurybox.infra.storage import chain
from jurybox.infra.storage.database import Database
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import RecordKind
from jurybox.infra.storage.redaction import REDACTION

logger = logging.getLogger(__name__)

_REFIT = "refit"
_SNAPSHOTS: dict[Part, Callable[[Database, str], Coroutine[Any, Any, Snapshot]]] = {
    "report": snapshots.snapshot_report,
    "rules": snapshots.snapshot_rules,
    "drift": snapshots.snapshot_drift,
}
_GAUGED: tuple[Part, ...] = ("report", "rules")
_ACTOR = Caller("jurybox:refit")

_REFIT_SHARE = 0.1
"""A refit waits until this share of the outcomes that it would read are new, since every refit is logged for good."""
_REFRESHES_BEFORE_REFIT = 4
"""A refit waits this many refresh periods, so that whoever has just imported a history can calibrate it first."""
_FINISHED_JOBS_KEPT = timedelta(days=1)
_CACHED_PANELS = 1_024


class MonitoringSettings(EnvironmentSettings):
    """The environment's settings for snapshots and automatic refits."""

    panel_refresh_seconds: float = Field(default=15, ge=0.1, le=86_400)
    max_metric_panels: int = Field(default=25, ge=0, le=1_000)
    refit_outcomes: NonNegativeInt = 100


class Monitoring:
    """The service that queues and runs the snapshots and automatic refits of panels."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._observations = runtime.service(Observations)
        self._settings = MonitoringSettings.load()
        self._jobs = runtime.service(Jobs)
        self._calibrations = runtime.service(Calibrations)
        self._fresh_through = 0
        self._checked_for_refits_through = 0
        self._may_need_refit: set[str] = set()
        self._open_drift: LruCache[str, list[str]] = LruCache(_CACHED_PANELS)
        for part in _SNAPSHOTS:
            self._jobs.declare(part, "monitoring", partial(self._snapshot, part))
        self._jobs.declare(_REFIT, "monitoring", self._refit)
        runtime.log.declare(RecordKind(REDACTION, erase=store.erase, is_erasable=False))
        runtime.log.on_erase_text(store.erase_text)
        runtime.stored_metrics.append(partial(self._database.read, store.exposed, self._settings.max_metric_panels))
        runtime.every(0, self._survey_when_due)

    async def survey(self) -> None:
        """Queue the snapshots and refits that are due.

        Any number of processes may do so at once, since a panel has at most one job of each kind.
        """
        through = await self._database.read(chain.end_of_log)
        if self._settings.max_metric_panels or self._settings.refit_outcomes:
            await self._observations.follow()
        if through != self._fresh_through and not await self._queue_snapshots():
            self._fresh_through = through
            cutoff = clock.now() - _FINISHED_JOBS_KEPT
            await self._database.write(job_store.forget_finished, [*_SNAPSHOTS, _REFIT], cutoff)
        if self._settings.refit_outcomes:
            await self._queue_refits(through)

    async def _survey_when_due(self) -> None:
        """Wait for one refresh period, and then survey the panels if this process runs jobs."""
        await asyncio.sleep(self._settings.panel_refresh_seconds)
        if await self._jobs.runs_here():
            await self.survey()

    async def _queue_snapshots(self) -> bool:
        """Queue a job for each stale snapshot, and drop those no longer needed. Return whether any was stale."""
        panels = await self._database.read(observations.largest_panels, self._settings.max_metric_panels)
        if len(panels) == self._settings.max_metric_panels:
            await self._database.write(store.keep_only, panels)
        if withdrawn := await self._database.read(store.withdrawn):
            await self._database.write(store.forget, withdrawn)
        parts = [(panel, part) for part in _GAUGED for panel in panels]
        stale = [(panel, part) for panel, part in parts if not await self._database.read(store.is_fresh, panel, part)]
        stale += [(panel, "drift") for panel in await self._database.read(store.stale_drift)]
        for panel, part in stale:
            if await self._database.write(job_store.add_chore, part, panel, 0):
                await self._jobs.announce(part)
        return bool(stale)

    async def _queue_refits(self, through: int) -> None:
        """Queue a delayed refit for each panel that has enough new outcomes. `through` is the end of the log."""
        if through != self._checked_for_refits_through:
            since, fewest = self._checked_for_refits_through, self._settings.refit_outcomes
            self._may_need_refit.update(await self._database.read(observations.labelled_panels, since, fewest))
            self._checked_for_refits_through = through
        delay = _REFRESHES_BEFORE_REFIT * self._settings.panel_refresh_seconds
        for panel in sorted(self._may_need_refit):
            if await self._needs_refit(panel):
                await self._database.write(job_store.add_chore, _REFIT, panel, delay)
            else:
                self._may_need_refit.discard(panel)

    async def _needs_refit(self, panel: str) -> bool:
        """Return whether enough of the panel's outcomes, in number and as a share, are newer than its latest fit."""
        new = await self._calibrations.outcomes_since_fit(panel)
        if not 0 < min(self._settings.refit_outcomes, REFIT_WINDOW) <= new:
            return False
        cursor = await self._database.read(observations.cursor_of, panel)
        return new >= _REFIT_SHARE * min(cursor.labelled, REFIT_WINDOW)

    async def _snapshot(self, part: Part, attempt: Attempt) -> Effect | None:
        """Run a snapshot job, and return the write that stores the snapshot, or None if the stored one is fresh."""
        if await self._database.read(store.is_fresh, attempt.job.panel, part):  # A benchmark got there first.
            return None
        work = self._runtime.with_database(_SNAPSHOTS[part], attempt.job.panel)
        return partial(store.save, snapshot=await attempt.compute.run(work))

    async def _refit(self, attempt: Attempt) -> None:
        """Run a refit job. It is safe to repeat, because once a refit is stored no outcome is new."""
        if await self._needs_refit(attempt.job.panel) and not await self._has_open_drift(attempt):
            await self._calibrations.refit(attempt.job.panel, _ACTOR, attempt.compute)

    async def _has_open_drift(self, attempt: Attempt) -> bool:
        """Return whether a judge of the job's panel has changed, and its record has not been restarted.

        A refit would then blend the judge's two records and end the alarm. The drift is found afresh, because the
        snapshot may be older than the outcomes that made the refit due.
        """
        panel = attempt.job.panel
        stamp = (await self._database.read(store.begin, panel, "drift")).stamp
        if (voters := self._open_drift.get(panel, stamp)) is None:
            drift = await attempt.compute.run(self._runtime.with_database(snapshots.current_drift, panel))
            voters = sorted({each["voter"] for each in drift if not was_restarted(each)})
            self._open_drift.put(panel, voters, stamp)
            if voters:
                logger.warning("The panel %s is not refitted, because a judge has changed. See its report.", panel)
        return bool(voters)
