"""Takes a panel's snapshots, in a job's own process. Each reads a bounded window, however long the record is."""

from collections import Counter
from functools import partial

from sqlalchemy import Connection

from jurybox import __version__
from jurybox.core.drift import Drift, find_drift
from jurybox.core.drift.detection import WINDOW as DRIFT_WINDOW
from jurybox.core.errors import InvalidInput
from jurybox.core.estimates.trends import recent_estimates
from jurybox.core.jury.report import report
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.rule_comparison import BenchmarkReport, Origin, score_cases
from jurybox.core.stats.representative import measurable
from jurybox.features.panels.monitoring import gauges, store
from jurybox.features.panels.monitoring.store import Snapshot
from jurybox.features.panels.observations import loading
from jurybox.features.panels.observations.store import Cursor
from jurybox.infra import clock
from jurybox.infra.jobs import store as job_store
from jurybox.infra.jobs.store import Job
from jurybox.infra.storage.database import Database

WINDOW = 20_000
"""The gauges read this many of the latest items, and the items of this many of the latest outcomes."""

RECENT_ELECTIONS = 100
RECENT_OUTCOMES = 200
RECENT_OF_A_SYSTEM = 200


async def snapshot_report(database: Database, panel: str) -> Snapshot:
    """Take the snapshot of the gauges that come from the panel's report."""

    def read(connection: Connection, cursor: Cursor) -> tuple[PanelRecord, Counter[str], Cursor]:
        record = loading.record_in(connection, panel, loading.Window(WINDOW, WINDOW, _baseline(calibrated_at)))
        return record, loading.statuses_of(connection, record), cursor

    snapshot = await database.read(store.begin, panel, "report")
    calibrated_at = await database.read(store.calibrated_at, panel)
    record, statuses, cursor = await loading.read_current(database, panel, read)
    measured = measurable(record)
    recently_labelled = measured.take(measured.elections.fair).latest(RECENT_OUTCOMES)
    reports = gauges.GaugeReports(
        report(record, calibrated_at), report(record.latest(RECENT_ELECTIONS)), report(recently_labelled)
    )
    samples = gauges.of_reports(reports, statuses, cursor.elections, cursor.labelled)
    samples += gauges.of_estimates(recent_estimates(record.latest(WINDOW), RECENT_OF_A_SYSTEM, gauges.MOST_SYSTEMS))
    samples += gauges.of_escalations(*await database.read(store.waiting_escalations, panel))
    return snapshot._replace(samples=samples)


async def snapshot_drift(database: Database, panel: str) -> Snapshot:
    """Take the snapshot that names the panel's drifting judges, for the replies of rule `jury`."""
    snapshot = await database.read(store.begin, panel, "drift")
    return snapshot._replace(samples=gauges.of_drift(await current_drift(database, panel)))


async def current_drift(database: Database, panel: str) -> list[Drift]:
    """Find the panel's drift from its record as it stands now."""
    calibrated_at = await database.read(store.calibrated_at, panel)
    record, _ = await loading.load_record(database, panel, loading.Window(WINDOW, 0, _baseline(calibrated_at)))
    return find_drift(record, calibrated_at)


async def snapshot_rules(database: Database, panel: str) -> Snapshot:
    """Take the snapshot of how well each rule does on the panel's latest outcomes.

    If nothing can be scored the snapshot is empty, so that it is not tried again before the next outcome.
    """
    empty = await database.read(store.begin, panel, "rules")
    try:
        return (await score_panel(database, panel, latest=WINDOW))[1]
    except InvalidInput:
        return empty


async def score_panel(
    database: Database, panel: str, latest: int | None = None, job: Job | None = None
) -> tuple[BenchmarkReport, Snapshot]:
    """Score every rule on the panel's outcomes, or on the `latest` of them. Return the report and its snapshot.

    Progress is written straight to the row of the job, if there is one.
    """

    def score(connection: Connection) -> BenchmarkReport:
        progress = partial(job_store.note_progress, connection, job) if job else None
        return score_cases(loading.cases_at(connection, places), origin(f"panel {panel}"), progress=progress)

    snapshot = await database.read(store.begin, panel, "rules")
    places = await loading.read_current(
        database, panel, lambda connection, _: loading.labelled_places(connection, panel, latest)
    )
    scored = await database.read(score)
    return scored, snapshot._replace(samples=gauges.of_results(scored["results"]))


def _baseline(calibrated_at: float | None) -> tuple[float, int] | None:
    """Return the time and number of the elections to read as drift's baseline, however old the calibration is."""
    return None if calibrated_at is None else (calibrated_at, min(DRIFT_WINDOW, WINDOW))


def origin(source: str) -> Origin:
    """Return a benchmark report's note of where its votes came from, with the present time and version."""
    return Origin(source, clock.rfc3339(clock.now()), __version__)
