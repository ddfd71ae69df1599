"""Joins the logs that are read together into one list of runs, each with a system name of its own."""

from collections import Counter
from collections.abc import Sequence

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.recorded.logs.lm_eval import apply_totals
from jurybox.core.formats.recorded.logs.runs import EvaluationLog, LoggedRun
from jurybox.core.voting.names import fold


def join_logs(logs: Sequence[EvaluationLog], notes: Notes) -> list[LoggedRun]:
    """Return the logs' runs, without those that a retry superseded, and pass their warnings on to `notes`."""
    runs = [run for log in logs for run in log.runs]
    if not runs:
        raise InvalidInput.at(
            (), "This file holds a run's totals and no samples. Give the samples_*.jsonl beside it too."
        )
    apply_totals(runs, [totals for log in logs for totals in log.totals])
    latest = {run.id: run.recency for run in sorted(runs, key=lambda run: run.recency)}
    if any(run.recency < latest[run.id] for run in runs):
        notes.warn("A run was retried, so only its latest log was read.")
    runs = [run for run in runs if run.recency == latest[run.id]]
    _number_reruns(runs, notes)
    for run in runs:
        for warning in run.warnings:
            notes.warn(warning)
    return runs


def _number_reruns(runs: Sequence[LoggedRun], notes: Notes) -> None:
    """Add `(run 2)` and so on to the system of each later run of one task that would have an earlier one's name.

    Copies of one run, such as a log that was scored again, keep one name.
    """
    uses: Counter[tuple[str, str | None]] = Counter()
    systems: dict[str, str] = {}
    for run in sorted(runs, key=lambda run: run.recency):
        if run.id not in systems:
            uses[key := (fold(run.system), run.task)] += 1
            systems[run.id] = run.system if uses[key] == 1 else f"{run.system} (run {uses[key]})"
            if uses[key] > 1:
                notes.warn(f"{quote(run.system)} was run more than once, so its later runs were numbered.")
        run.system = systems[run.id]
