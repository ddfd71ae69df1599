"""How soon a changed judge is named, and how often an unchanged one is: the figures of docs/accuracy.md.

python -m bench.drift swapped DATA   mmlu_pro_9's best model gives way to its weakest, or nothing changes
python -m bench.drift lenient DATA   each judge of DATA/verdicts and DATA/grades in turn goes easy, or none does
python -m bench.drift others FILE... each judge in turn gives way to the next, or none does

Every run shuffles the rows and hides their outcomes.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from bench.estimates import keeping_outcomes, read
from jurybox.core.drift import find_drift
from jurybox.core.record.panel_record import FAILED, PanelRecord
from jurybox.core.stats.labels import chosen_names

app = typer.Typer(help=__doc__)

BEST, WEAKEST = "gemini-1.5-pro-002", "Qwen1.5-72B-Chat"
CALIBRATED_ON, LONGEST = 2_000, 10_000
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


def with_swap(record: PanelRecord, leaver: str, newcomer: str, at: int) -> PanelRecord:
    """The newcomer has no seat until `at`, and from then on votes under the leaver's name."""
    old, new = map(record.names.voters.index, (leaver, newcomer))
    voter, is_later = record.seats.voter, record.seat_election >= at
    renamed = replace(record, seats=record.seats._replace(voter=np.where(voter == new, old, voter)))
    return renamed.with_seats(voter != np.where(is_later, old, new))


def without_failures(record: PanelRecord) -> PanelRecord:
    return record.with_seats(record.seats.choice != FAILED)


def answered_by(record: PanelRecord, voter: str) -> PanelRecord:
    is_its = record.seats.voter == record.names.voters.index(voter)
    return record.take(record.count_seats(is_its & record.is_choice) > 0)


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


def has_false_alarm(record: PanelRecord, baseline: int, every: int) -> bool:
    looks = range(every, min(len(record) - baseline + every - 1, LONGEST) + 1, every)
    return bool(first_alarm(record, baseline, looks)[0])


@app.command()
def swapped(data: Path, shuffles: int = 20, every: int = 500) -> None:
    """The newcomer fails one seat in five, which gives it away. So the swap is also tried with no failure to see."""
    whole = read(data / "votes" / "mmlu_pro_9.jsonl")
    records = [shuffled(whole, seed) for seed in range(shuffles)]
    changed = [with_swap(record, BEST, WEAKEST, CALIBRATED_ON) for record in records]
    for name, runs in (
        ("Swapped, within 500 elections", changed),
        (
            "With no failed seat, within 500 of its ballots",
            [without_failures(answered_by(run, BEST)) for run in changed],
        ),
        ("With no failed seat, within 500 elections", list(map(without_failures, changed))),
    ):
        print(f"{name}: {summary([first_alarm(run, CALIBRATED_ON, SOON) for run in runs], [BEST] * shuffles)}")
    false = sum(has_false_alarm(with_swap(run, BEST, WEAKEST, len(run)), CALIBRATED_ON, every) for run in records)
    print(f"Unchanged: an alarm in {false} of {shuffles} shuffles, looking every {every} elections for {LONGEST:,}")


@app.command()
def lenient(data: Path, shuffles: int = 20, every: int = 500) -> None:
    for path in sorted([*data.glob("verdicts/*.jsonl"), *data.glob("grades/*.jsonl")]):
        compare(path, shuffles, every, made_lenient)


@app.command()
def others(files: list[Path], shuffles: int = 20, every: int = 500) -> None:
    def swap(record: PanelRecord, judge: int, at: int, _: int) -> PanelRecord:
        voters = record.names.voters
        return without_failures(with_swap(record, voters[judge], voters[1 + judge % (len(voters) - 1)], at))

    for path in files:
        compare(path, shuffles, every, swap)


def compare(path: Path, shuffles: int, every: int, change: Callable[[PanelRecord, int, int, int], PanelRecord]) -> None:
    """`change` takes the record, the judge, the first election to change and a seed."""
    whole = read(path)
    baseline, voters = min(CALIBRATED_ON, len(whole) // 2), whole.names.voters
    judges, alarms, false = [1 + seed % (len(voters) - 1) for seed in range(shuffles)], [], 0
    for seed, judge in enumerate(judges):
        record = shuffled(whole, seed)
        alarms.append(first_alarm(change(record, judge, baseline, seed), baseline, SOON))
        false += has_false_alarm(record, baseline, every)
    print(f"{path.stem}: {summary(alarms, [voters[judge] for judge in judges])}. Unchanged: an alarm in {false}")


if __name__ == "__main__":
    app()
