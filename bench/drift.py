"""Trials of the search for drift, on records in which one judge is made to change."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from bench.records import keeping_outcomes, read_record
from bench.run import Row, Run
from jurybox.core.drift import find_drift
from jurybox.core.record.panel_record import FAILED, PanelRecord

HEADINGS = "Trial", "Named alone within 500", "After so many elections", "Another judge named", "False alarms"

Change = Callable[[PanelRecord, str, int, int], PanelRecord]
"""A function that makes a judge change. It takes the record, the judge, the first election to alter and a seed."""

_MOST_CALIBRATED_ON, _LONGEST_WATCH, _WATCH_EVERY = 2_000, 10_000, 500
_EARLY_LOOKS = range(50, 501, 50)


def print_trial(
    run: Run,
    name: str,
    rows: list[Row],
    change: Change,
    *,
    shuffles: int,
    judge: str | None = None,
    unchanged: Callable[[PanelRecord], PanelRecord] | None = lambda record: record,
) -> None:
    """Print how soon a changed judge is named, and how often an alarm is raised where nothing has changed.

    Each shuffle hides the outcomes, calibrates on its first rows, and then changes `judge`, or else the next judge in
    turn. `unchanged` prepares the record in which false alarms are counted; with None they are not counted.
    """
    whole = read_record(rows)
    baseline, judges = min(_MOST_CALIBRATED_ON, len(whole) // 2), whole.names.voters[1:]
    delays, wrongly_named, false_alarms = [], 0, 0
    for seed in range(shuffles):
        record, culprit = _shuffled(whole, seed), judge or judges[seed % len(judges)]
        delay, named = _first_alarm(change(record, culprit, baseline, seed), baseline, _EARLY_LOOKS)
        delays += [delay] if named == {culprit} else []
        wrongly_named += bool(named - {culprit})
        if unchanged:
            last_look = min(len(record) - baseline + _WATCH_EVERY - 1, _LONGEST_WATCH)
            looks = range(_WATCH_EVERY, last_look + 1, _WATCH_EVERY)
            false_alarms += bool(_first_alarm(unchanged(record), baseline, looks)[1])
    after = f"{min(delays)} to {max(delays)}" if delays else ""
    run.row(name, f"{len(delays)} of {shuffles}", after, wrongly_named, false_alarms if unchanged else "")


def with_swap(record: PanelRecord, leaver: str, newcomer: str, at: int) -> PanelRecord:
    """Return the record in which the newcomer has no seat until election `at`, and then votes as the leaver."""
    old, new = map(record.names.voters.index, (leaver, newcomer))
    voter, is_later = record.seats.voter, record.seat_election >= at
    renamed = replace(record, seats=record.seats._replace(voter=np.where(voter == new, old, voter)))
    return renamed.with_seats(voter != np.where(is_later, old, new))


def without_failed_seats(record: PanelRecord) -> PanelRecord:
    return record.with_seats(record.seats.choice != FAILED)


def _shuffled(record: PanelRecord, seed: int) -> PanelRecord:
    """Return the record in a random order and with no outcomes. Each election's time is its new position."""
    record = record.take(np.random.default_rng(seed).permutation(len(record)))
    record = replace(record, elections=record.elections._replace(time=np.arange(len(record), dtype=float)))
    return keeping_outcomes(record, np.zeros(len(record), bool)).with_draws(())


def _first_alarm(record: PanelRecord, baseline: int, looks: Iterable[int]) -> tuple[int, set[str]]:
    """Return the first of the looks, in elections after the baseline, that finds drift, and the judges that it names.

    Where none does, return 0 and no judges.
    """
    for later in looks:
        if found := find_drift(record.take(np.arange(min(baseline + later, len(record)))), baseline - 1):
            return later, {drift["voter"] for drift in found}
    return 0, set()
