"""A benchmark's request and its report are records of the audit log. Only its state is in the job's row."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from jurybox.core.errors import quote
from jurybox.core.rule_comparison import BenchmarkReport
from jurybox.features.elections.kept_labels import kept_label
from jurybox.features.panels.monitoring import store as snapshots
from jurybox.features.panels.monitoring.store import Snapshot
from jurybox.infra import clock
from jurybox.infra.errors import Gone, NotFound, Unavailable
from jurybox.infra.jobs import store as jobs
from jurybox.infra.jobs.store import Job
from jurybox.infra.storage import chain
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry, LogRecord
from jurybox.infra.storage.tables import audit_log

REQUEST = "benchmark"
REPORT = "benchmark_report"

MOST_WAITING = 100


class StoredBenchmark(NamedTuple):
    """A benchmark's job, when it was requested, and its report once it is done."""

    job: Job
    created_at: datetime
    report: BenchmarkReport | None


def add(connection: Connection, request: Entry, kind: str, panel: str, caller: Caller) -> None:
    """Log a benchmark's request and queue its job.

    Raise `Repeat` where the idempotency key has been used, and `Unavailable` where too many benchmarks are waiting.
    """
    if jobs.count_unfinished(connection, kind) >= MOST_WAITING:
        raise Unavailable(f"{MOST_WAITING} benchmarks are waiting already. Try again once some are done.", 60)
    jobs.add(connection, request.subject, kind, panel)
    chain.extend(connection, Write(caller, [request], memo=request.subject))


def add_report(
    connection: Connection,
    job: Job,
    report: BenchmarkReport,
    failures: Sequence[str],
    caller: Caller,
    snapshot: Snapshot,
) -> None:
    """Log a benchmark's report, and save the gauges that come from it.

    `failures` are notes on the members' failed seats. They may quote replies, so they go when the text is erased.
    """
    contents, textless = {**report, "notes": [*report["notes"], *failures]}, _textless(connection, job.panel, report)
    entry = Entry.of(REPORT, job.id, contents, textless=None if textless == contents else textless)
    snapshots.save(connection, snapshot)
    chain.extend(connection, Write(caller, [entry]))


def _textless(connection: Connection, panel: str, report: BenchmarkReport) -> Mapping[str, object]:
    """Return a report without its account of the questions' answers, and with a stand-in for any that it names."""
    commonest = report.get("commonest_label")
    textless = {name: value for name, value in report.items() if name != "reading"}
    if commonest is None or (kept := kept_label(connection, panel, commonest["label"])) == commonest["label"]:
        return textless
    summary = report["summary"].replace(quote(commonest["label"]), quote(kept))
    return textless | {"commonest_label": {**commonest, "label": kept}, "summary": summary}


def find(connection: Connection, benchmark_id: str) -> StoredBenchmark:
    """Return a benchmark by its id, or raise NotFound or Gone. Its questions are left unread, since callers poll."""
    log = audit_log.c
    asked = select(log.created_at).where(log.subject == benchmark_id, log.kind == REQUEST)
    created_at = connection.scalar(asked) if clock.is_id(benchmark_id) else None
    if created_at is None:
        raise NotFound(f"There is no benchmark with the id {quote(benchmark_id)}.")
    job = jobs.find(connection, benchmark_id)
    if job is None:
        raise Gone(f"The benchmark {benchmark_id} was erased.")
    report = record_of(connection, benchmark_id, REPORT).contents() if job.status == "done" else None
    return StoredBenchmark(job, created_at, report)


def record_of(connection: Connection, benchmark_id: str, kind: str) -> LogRecord:
    """Return the audit log's record of a benchmark's request or of its report, as `kind` says."""
    (record,) = chain.records_where(connection, audit_log.c.subject == benchmark_id, audit_log.c.kind == kind)
    return record
