"""What the estimate of a pass rate does when the labelled items were not drawn at random, and when they were.

For each habit it counts the estimates given by default, and how often the test finds the items unlike the rest.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bench import simulated
from bench.benchmarks.estimates import Trial, trial
from bench.benchmarks.intervals_of_items import whole_groups
from bench.records import keeping_outcomes, read_record
from bench.rows import VERDICTS
from bench.run import Run
from jurybox.core.estimates import Quantity
from jurybox.core.estimates.estimation import Estimator
from jurybox.core.estimates.shapes import Figures
from jurybox.core.record.arrays import Flags, Indices
from jurybox.core.record.fairness import Basis
from jurybox.core.stats.representative import is_unlike_the_rest

LEAST_HELD = 0.92
MOST_FALSE_ALARMS = 0.01

Habit = Callable[[Trial, np.random.Generator], Indices]


def balanced(each: Trial, random: np.random.Generator, of_each: int = 50) -> Indices:
    """Pick as many good examples as bad ones."""
    return np.concatenate([random.permutation(np.flatnonzero(each.values.outcome == y))[:of_each] for y in (0, 1)])


def disputed(each: Trial, random: np.random.Generator) -> Indices:
    """Pick 100 of the items on which the judges differ."""
    return random.permutation(np.flatnonzero(each.values.vote % 1 > 0))[:100]


def closest(each: Trial, random: np.random.Generator) -> Indices:
    """Pick the 100 closest votes, which are those that a jury escalates."""
    return np.lexsort((random.random(len(each.record)), abs(each.values.vote - 0.5)))[:100]


HABITS: dict[str, Habit] = {"fifty and fifty": balanced, "disputes": disputed, "escalations": closest}
RANDOM_WAYS: dict[str, Habit] = {
    "30 items": lambda each, random: random.permutation(len(each.record))[:30],
    "100 items": lambda each, random: random.permutation(len(each.record))[:100],
    "400 items": lambda each, random: random.permutation(len(each.record))[:400],
    "5 groups": lambda each, random: whole_groups(each, 5, random),
    "25 groups": lambda each, random: whole_groups(each, 25, random),
}


def flags_at(each: Trial, positions: Indices) -> Flags:
    """Flag the trial's items at these positions."""
    return np.isin(np.arange(len(each.record)), positions)


def overall(each: Trial, labelled: Indices, chosen_by: Basis) -> Figures:
    """Return the overall estimate when only these items have outcomes, and this is what is said of their choosing."""
    record = keeping_outcomes(each.record, flags_at(each, labelled))
    record = replace(record, elections=record.elections._replace(chosen_by=np.full(len(record), chosen_by)))
    return Estimator(record.with_draws(()), each.quantity, each.values).estimate()["overall"]


def share_flagged(each: Trial, habit: Habit, draws: int, random: np.random.Generator) -> float:
    """Return how often the test finds the items that a habit picks unlike the rest."""
    return float(np.mean([is_unlike_the_rest(each.record, flags_at(each, habit(each, random))) for _ in range(draws)]))


def measure(run: Run) -> None:
    random, draws = np.random.default_rng(0), run.size(500, tiny=2)
    data = run.data_sets(*VERDICTS, simulate=simulated.verdicts)
    trials = [trial(name, read_record(rows), Quantity("pass")) for name, rows in data.items()]

    run.table("Verdicts", "Habit", "Estimates given by default", "Found unlike the rest")
    for each in trials:
        for name, habit in HABITS.items():
            given = sum(overall(each, habit(each, random), Basis.UNKNOWN)["estimate"] is not None for _ in range(5))
            run.row(
                each.name,
                name,
                given,
                f"{share_flagged(each, habit, max(draws // 10, 1), random):.0%}",
                is_met=not given,
            )

    run.table("With chosen_by=outcome", "Examples of each label", "Held", "Mean width")
    for each in trials:
        for size in 15, 50:
            found = [overall(each, balanced(each, random, size), Basis.OUTCOME)["interval"] for _ in range(draws)]
            low, high = np.array([interval or (np.nan, np.nan) for interval in found]).T
            held = np.mean((low <= each.values.outcome.mean()) & (each.values.outcome.mean() <= high))
            run.row(each.name, size, f"{held:.1%}", f"{np.mean(high - low):.3f}", is_met=held >= LEAST_HELD)

    run.table("False alarms on", *RANDOM_WAYS)
    for each in trials:
        rates = [share_flagged(each, way, draws, random) for way in RANDOM_WAYS.values()]
        run.row(each.name, *(f"{rate:.1%}" for rate in rates), is_met=max(rates) <= MOST_FALSE_ALARMS)
