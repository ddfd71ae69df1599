"""How soon a changed judge is named, and how often an unchanged one is: the figures of docs/monitoring.md.

python -m bench.drift swapped DATA   mmlu_pro_9's best model gives way to its weakest, or nothing changes
python -m bench.drift lenient DATA   each judge of DATA/verdicts and DATA/grades in turn goes easy, or none does

Every run shuffles the rows and hides their outcomes.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from bench.estimates import keeping_outcomes, read
from jurybox.core.drift import find_drift
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.labels import chosen_names

app = typer.Typer(help=__doc__)

BEST, WEAKEST = "gemini-1.5-pro-002", "Qwen1.5-72B-Chat"
CALIBRATED_ON = 2_000
SOON = range(50, 501, 50)


def shuffled(record: PanelRecord, seed: int) -> PanelRecord:
    """An election's time is its position."""
    record = record.take(np.random.default_rng(seed).permutation(len(record)))
    record = replace(record, elections=record.elections._replace(time=np.arange(len(record), dtype=float)))
    return keeping_outcomes(record, np.zeros(len(record), bool)).with_draws(())


def first_alarm(record: PanelRecord, baseline: int, looks: Iterable[int]) -> tuple[int, set[str]]:
    """How many elections after the calibration, and of whom; 0 for none."""
    for later in looks:
        if found := find_drift(record.take(np.arange(min(baseline + later, len(record)))), baseline - 1):
            return later, {drift["voter"] for drift in found}
    return 0, set()


def with_swap(record: PanelRecord, at: int) -> PanelRecord:
    best, weakest = map(record.names.voters.index, (BEST, WEAKEST))
    voter, is_later = record.seats.voter, record.seat_election >= at
    renamed = replace(record, seats=record.seats._replace(voter=np.where(voter == weakest, best, voter)))
    return renamed.with_seats(voter != np.where(is_later, best, weakest))


def made_lenient(record: PanelRecord, voter: int, at: int, seed: int) -> PanelRecord:
    """It passes half of what it would have failed, and grades one point higher."""
    seats, (graded, grade) = record.seats, record.grades
    is_changed = (seats.voter == voter) & (record.seat_election >= at)
    if len(grade):
        raised = np.minimum(grade + is_changed[graded], record.elections.high[record.seat_election[graded]])
        return replace(record, grades=record.grades._replace(grade=raised))
    is_changed &= chosen_names(record) == record.names.candidates.index("fail")
    is_changed &= np.random.default_rng(seed).random(len(is_changed)) < 0.5
    return replace(record, seats=seats._replace(choice=np.where(is_changed, 1 - seats.choice, seats.choice)))


def summary(alarms: list[tuple[int, set[str]]], culprits: list[str]) -> str:
    delays = [delay for (delay, named), culprit in zip(alarms, culprits, strict=True) if named == {culprit}]
    others = sum(bool(named - {culprit}) for (_, named), culprit in zip(alarms, culprits, strict=True))
    after = f", after {min(delays)} to {max(delays)} elections" if delays else ""
    return f"named alone in {len(delays)} of {len(alarms)}{after}; another judge in {others}"


@app.command()
def swapped(data: Path, shuffles: int = 20, every: int = 250) -> None:
    whole = read(data / "votes" / "mmlu_pro_9.jsonl")
    records = [shuffled(whole, seed) for seed in range(shuffles)]
    changed = [with_swap(record, CALIBRATED_ON) for record in records]
    answered = [record.with_seats(record.is_choice) for record in changed]
    for name, runs in ("Swapped", changed), ("Swapped, less failed seats", answered):
        print(f"{name}: {summary([first_alarm(run, CALIBRATED_ON, SOON) for run in runs], [BEST] * shuffles)}")
    looks = range(every, 10_001, every)
    false = sum(bool(first_alarm(with_swap(record, len(record)), CALIBRATED_ON, looks)[0]) for record in records)
    print(f"Unchanged: an alarm in {false} of {shuffles} shuffles, looking every {every} elections for 10,000")


@app.command()
def lenient(data: Path, shuffles: int = 20) -> None:
    for path in sorted([*data.glob("verdicts/*.jsonl"), *data.glob("grades/*.jsonl")]):
        whole = read(path)
        baseline, judges = min(CALIBRATED_ON, len(whole) // 2), whole.names.voters[1:]
        alarms, false = [], 0
        for seed in range(shuffles):
            record = shuffled(whole, seed)
            alarms.append(first_alarm(made_lenient(record, 1 + seed % len(judges), baseline, seed), baseline, SOON))
            false += bool(first_alarm(record, baseline, range(200, min(len(whole) - baseline, 4_000) + 1, 200))[0])
        culprits = [judges[seed % len(judges)] for seed in range(shuffles)]
        print(f"{path.stem}: {summary(alarms, culprits)}. Unchanged: an alarm in {false}")


if __name__ == "__main__":
    app()
