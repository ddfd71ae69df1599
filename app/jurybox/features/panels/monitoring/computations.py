"""Taking a panel's snapshots. These are queries for a job's own process."""

from collections import Counter

from sqlalchemy import Connection, select

from jurybox import __version__
from jurybox.core.errors import InvalidInput
from jurybox.core.jury.records import Observation
from jurybox.core.jury.report import report
from jurybox.core.rule_comparison import Origin, Progress, Report, score_cases
from jurybox.features.elections.store import elections
from jurybox.features.panels.history import History
from jurybox.features.panels.monitoring import gauges, store
from jurybox.features.panels.monitoring.store import Snapshot
from jurybox.infra import clock
from jurybox.infra.storage.tables import audit_log

RECENT_ELECTIONS = 100
RECENT_OUTCOMES = 200
MOST_SCORED_UNASKED = 20_000


def snapshot_report(connection: Connection, panel: str) -> Snapshot:
    snapshot = store.begin(connection, panel, "report")
    history = History(connection, panel)
    status_of = _statuses(connection, panel)
    records: list[Observation] = []
    statuses: Counter[str] = Counter()
    is_simulated = False
    for case in history.cases():
        records.append(case.record)
        statuses[status_of.get(case.election_id, "erased")] += 1
        is_simulated |= case.is_simulated
    labelled = [record for record in records if record.truth is not None]
    reports = gauges.Reports(report(records), report(records[-RECENT_ELECTIONS:]), report(labelled[-RECENT_OUTCOMES:]))
    return snapshot._replace(samples=gauges.of_reports(reports, statuses, is_simulated))


def snapshot_rules(connection: Connection, panel: str) -> Snapshot:
    """An empty one where nothing can be scored, so that it is not tried again before the next outcome."""
    empty = store.begin(connection, panel, "rules")
    try:
        return score_panel(connection, panel, latest=MOST_SCORED_UNASKED)[1]
    except InvalidInput:
        return empty


def score_panel(
    connection: Connection, panel: str, latest: int | None = None, progress: Progress | None = None
) -> tuple[Report, Snapshot]:
    snapshot = store.begin(connection, panel, "rules")
    scored = score_cases(History(connection, panel).labelled_cases(latest), origin(f"panel {panel}"), progress=progress)
    return scored, snapshot._replace(samples=gauges.of_results(scored["results"]))


def origin(source: str) -> Origin:
    return Origin(source, clock.rfc3339(clock.now()), __version__)


def _statuses(connection: Connection, panel: str) -> dict[str, str]:
    index = elections.c
    query = select(audit_log.c.subject, index.status).join(elections, index.sequence == audit_log.c.sequence)
    return {row.subject: row.status for row in connection.execute(query.where(index.panel == panel))}
