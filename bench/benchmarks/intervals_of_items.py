"""How wide the interval for `population=items` is with 100 outcomes, and what a `compare` sample saves.

The share of the outcomes that a `compare` sample needs is the size at which its interval of a difference is as wide as
that from two separate samples, over their total size. A squared width is linear in 1 / size, so two sizes fix the line.
The ratio of squared widths at one size would not do, since neither population's line passes through 0.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from bench import simulated
from bench.benchmarks.estimates import Trial, trial
from bench.records import keeping_outcomes, read_record
from bench.rows import GRADES, VERDICTS
from bench.run import Row, Run
from jurybox.core.estimates import Estimate, Quantity
from jurybox.core.estimates.estimation import Estimator
from jurybox.core.jury.samples import SampleOrder, draw_sample
from jurybox.core.record.arrays import Indices
from jurybox.core.stats.folds import units

OUTCOMES = 100
LEAST_HELD = 0.93
WIDEST = {"khan_15": 0.075, "nq301_3": 0.130, "hanna_5": 0.220}
MOST_SHARE_NEEDED = 0.8
SMALLER = 0.6
"""The size of the second `compare` sample, as a share of the first."""


def simulated_pairs(count: int) -> list[Row]:
    """Return simulated verdicts on two systems' answers to the same prompts."""
    return [row | {"system": "ab"[at % 2], "group": str(at // 2)} for at, row in enumerate(simulated.verdicts(count))]


def estimate_from(each: Trial, drawn: Indices, versus: str | None = None) -> Estimate:
    """Return the trial's estimate when only the items at these positions have their outcomes."""
    record = keeping_outcomes(each.record, np.isin(np.arange(len(each.record)), drawn))
    return Estimator(record, each.quantity, each.values).estimate(versus)


def held_and_width(each: Trial, samples: list[Indices]) -> tuple[float, float]:
    """Return how often the intervals from these samples hold the mean of all the outcomes, and their mean width."""
    low, high = np.array([estimate_from(each, drawn)["overall"]["interval"] or (np.nan,) * 2 for drawn in samples]).T
    truth = each.values.outcome.mean()
    return float(np.mean((low <= truth) & (truth <= high))), float(np.mean(high - low))


def whole_groups(each: Trial, groups: int, random: np.random.Generator) -> Indices:
    """Return the positions of the items of some groups that are drawn at random."""
    unit = units(each.record)
    return np.flatnonzero(np.isin(unit, random.permutation(np.unique(unit))[:groups]))


def compare_saving(each: Trial, draws: int, random: np.random.Generator) -> tuple[float, float]:
    """Return the share of the outcomes that a `compare` sample needs, and how often its interval holds."""
    pairs, system = list(combinations(range(len(each.record.names.systems)), 2)), each.record.elections.system
    squares, held = np.zeros(3), 0
    for at in random.integers(len(pairs), size=draws):
        pair, names = each.narrowed(np.isin(system, pairs[at])), [each.record.names.systems[one] for one in pairs[at]]
        base, other = (np.flatnonzero(pair.record.elections.system == one) for one in pairs[at])
        paired, _ = draw_sample(
            pair.record, SampleOrder("compare", OUTCOMES, int(random.integers(2**32)), systems=names)
        )
        apart = np.concatenate([random.permutation(items)[: len(paired) // 2] for items in (base, other)])
        smaller = paired[: 2 * round(SMALLER * len(paired) / 2)]  # A sample lists each pair together.
        intervals = [
            estimate_from(pair, drawn, names[0])["systems"][1].get("difference_interval") or (np.nan,) * 2
            for drawn in (paired, smaller, apart)
        ]
        squares += np.ptp(intervals, axis=1) ** 2
        held += (
            intervals[0][0] <= pair.values.outcome[other].mean() - pair.values.outcome[base].mean() <= intervals[0][1]
        )
    whole, part, separate = squares
    return float(1 / (1 + (1 / SMALLER - 1) * (separate - whole) / (part - whole))), held / draws


def measure(run: Run) -> None:
    random, draws, trials = np.random.default_rng(0), run.size(500, tiny=2), []
    for name, rows in run.data_sets(*VERDICTS, *GRADES, simulate=simulated_pairs).items():
        record = read_record(rows)
        criteria = record.names.criteria if "scale" in rows[0] else []
        criterion = next((each for each in criteria if each.lower() == "coherence"), next(iter(criteria), None))
        trials.append(trial(name, record, Quantity(None if criteria else "pass", criterion, population="items")))

    run.table("Outcomes drawn from", "Held", "Mean width", "Held with 25 whole groups")
    for each in trials:
        held, width = held_and_width(each, [random.permutation(len(each.record))[:OUTCOMES] for _ in range(draws)])
        in_groups, _ = held_and_width(each, [whole_groups(each, 25, random) for _ in range(draws // 2)])
        is_met = held >= LEAST_HELD and width <= WIDEST.get(each.name, np.inf)
        run.row(
            f"{each.name} {each.quantity.criterion or ''}",
            f"{held:.1%}",
            f"{width:.3f}",
            f"{in_groups:.1%}",
            is_met=is_met,
        )

    run.table("A compare sample of", "Population", "Share of the outcomes needed", "Held")
    for population in "items", "similar":
        shares = []
        for each in (each for each in trials if len(each.record.names.systems) > 1):
            share, held = compare_saving(
                each._replace(quantity=replace(each.quantity, population=population)), draws // 2, random
            )
            shares.append(share)
            run.row(each.name, population, f"{share:.2f}", f"{held:.1%}")
        if shares:
            run.row("The mean", population, f"{np.mean(shares):.2f}", "", is_met=np.mean(shares) <= MOST_SHARE_NEEDED)
