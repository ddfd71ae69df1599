"""How often an error rate is certified, and how often it is then exceeded.

Histories are drawn from a known population, so each calibration's true error is counted, not estimated. The
populations are simulated. With --data they are the data sets instead, and each history is half as long as its data set.
A row misses its target if it rejects the guarantee, or if most calibrations do not certify even the loosest rate.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from random import Random

from scipy.stats import binomtest

import jurybox
from bench import simulated
from bench.labelling import HiddenOutcomes
from bench.rows import CHOICES, VERDICTS, labelled, request_for
from bench.run import Row, Run
from bench.serving import NO_MONITORING, serving
from bench.simulated import Juror

RATES = 0.1, 0.15, 0.2, 0.25
RISK = 0.05
"""The share of calibrations whose true error the guarantee allows to be above the certified rate."""
JURORS = Juror("a", 0.8), Juror("b", 0.75), Juror("c", 0.7, "twins"), Juror("d", 0.7, "twins"), Juror("e", 0.65)


def draw_history(population: list[Row], size: int, random: Random) -> list[Row]:
    """Return about `size` rows, drawn in whole groups and with replacement. Each draw is a new item or group."""
    groups = defaultdict(list)
    for number, row in enumerate(population):
        groups[row.get("group", number)].append(row | {"id": None})
    drawn = random.choices(list(groups.values()), k=size * len(groups) // len(population))
    return [
        row | ({"group": f"draw-{at}"} if "group" in row else {}) for at, group in enumerate(drawn) for row in group
    ]


def fit_on_fair_outcomes(population: list[Row], outcomes: int, random: Random) -> jurybox.Jury:
    """Fit a jury on a random history in which every election has its outcome."""
    return jurybox.Panel(draw_history(population, outcomes, random)).fit()


def fit_on_mixed_outcomes(client: jurybox.Client, population: list[Row], outcomes: int, random: Random) -> jurybox.Jury:
    """Fit a jury on 50 taught outcomes, those of the most divided 15% of elections, and a random half of them all."""
    history = draw_history(population, 2 * outcomes, random)
    panel = HiddenOutcomes(client, history)
    for _ in range(2):
        panel.answer_sample("teach", 25, random.getrandbits(32))
    leads = [max(Counter(row["votes"].values()).values()) for row in history]
    panel.answer_selected(sorted(range(len(history)), key=leads.__getitem__)[: len(history) * 15 // 100])
    panel.answer_sample("measure", outcomes, random.getrandbits(32))
    return panel.fit()


def true_error(jury: jurybox.Jury, rate: float, distinct_rows: list[tuple[Row, int]]) -> float | None:
    """Return the share of the jury's decisions under `max_error` that are wrong, or None if it does not certify it.

    The population is given as its distinct rows, each with how often it occurs.
    """
    decided = wrong = 0
    for row, count in distinct_rows:
        result = jurybox.tally(request_for(row, "jury", max_error=rate), jury=jury)
        if result["winner"]:
            decided, wrong = decided + count, wrong + count * (result["winner"] != row["gold"])
    return wrong / decided if decided else None


def print_rows(run: Run, name: str, population: list[Row], outcomes: int, fit: Callable[..., jurybox.Jury]) -> None:
    """Fit many juries on histories from the population, and print for each rate how many certify it and break it."""
    random = Random(0)
    juries = [fit(population, outcomes, random) for _ in range(run.size(60, tiny=1))]
    counts = Counter(json.dumps(row | {"id": None, "group": None}) for row in population)
    distinct_rows = [(json.loads(row), count) for row, count in counts.items()]
    for rate in RATES:
        certified = [error for jury in juries if (error := true_error(jury, rate, distinct_rows)) is not None]
        broken = sum(error > rate for error in certified)
        p = binomtest(broken, len(juries), RISK, alternative="greater").pvalue
        is_trivial = rate == RATES[-1] and 2 * len(certified) <= len(juries)
        run.row(
            name, rate, f"{len(certified)} of {len(juries)}", broken, f"{p:.2f}", is_met=p > 0.05 and not is_trivial
        )


def measure(run: Run) -> None:
    run.table("Histories", "`max_error`", "Certified", "True error above it", "Binomial test, p")
    if run.data:
        for name, rows in run.data_sets(*CHOICES, *VERDICTS, simulate=simulated.verdicts).items():
            print_rows(run, f"`{name}`", labelled(rows), len(labelled(rows)) // 2, fit_on_fair_outcomes)
        return
    size, outcomes = run.size((24_000, 1_000), tiny=(800, 200))
    equal = [row | {"topic": None} for row in simulated.choices(size, *JURORS, candidates="AB")]
    print_rows(run, "Equal judges", equal, outcomes, fit_on_fair_outcomes)
    print_rows(run, "Skewed labels, lenient judges", simulated.verdicts(size), outcomes, fit_on_fair_outcomes)
    print_rows(run, "In groups of eight", simulated.verdicts(size, group_size=8), outcomes, fit_on_fair_outcomes)
    with serving(**NO_MONITORING) as (_, client, _):
        fit = partial(fit_on_mixed_outcomes, client)
        print_rows(run, "Beside selected outcomes", simulated.verdicts(size), outcomes, fit)
