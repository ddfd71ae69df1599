"""A jury fitted on five `teach` samples of ten outcomes, against one fitted on 100 random outcomes.

Outcomes come from each data set's first half, and juries are scored on its second. At most 2,000 rows of each are used.
"""

from math import sqrt
from random import Random
from statistics import fmean

import jurybox
from bench import simulated
from bench.labelling import HiddenOutcomes
from bench.rows import CHOICES, GRADES, VERDICTS, accuracy, decide, halves, labelled
from bench.run import Row, Run
from bench.serving import NO_MONITORING, serving

MOST_ROWS, ROUNDS, MOST_LOSS = 2_000, 5, 0.005


def fit_on_taught_outcomes(client: jurybox.Client, history: list[Row], seed: int) -> jurybox.Jury:
    """Fit a jury on the outcomes that rounds of ten `teach` items ask for."""
    panel = HiddenOutcomes(client, history)
    for number in range(ROUNDS):
        panel.answer_sample("teach", 10, seed * ROUNDS + number)
    return panel.fit()


def fit_on_random_outcomes(history: list[Row], seed: int) -> jurybox.Jury:
    """Fit a jury on the whole history's votes, and the outcomes of 100 random rows."""
    drawn = set(Random(seed).sample(range(len(history)), 100))
    return jurybox.Panel([row if at in drawn else row | {"gold": None} for at, row in enumerate(history)]).fit()


def score(jury: jurybox.Jury, rows: list[Row]) -> float:
    """Return the jury's accuracy on the rows or, for grades, its root mean squared error."""
    results = decide(rows, jury)
    if "scale" not in rows[0]:
        return accuracy(results, rows)
    pairs = zip(results, rows, strict=True)
    return sqrt(fmean((result["value"] - row["gold"]) ** 2 for result, row in pairs if result["value"] is not None))


def measure(run: Run) -> None:
    data_sets = run.data_sets(*CHOICES, *VERDICTS, "arena_3", *GRADES, simulate=simulated.choices)
    seeds, gains = range(run.size(10, tiny=1)), []
    run.table("File", "Five rounds of ten, taught", "100 at random")
    with serving(**NO_MONITORING) as (_, client, _):
        for name, rows in data_sets.items():
            history, unseen = (labelled(half[:MOST_ROWS]) for half in halves(rows))
            taught = fmean(score(fit_on_taught_outcomes(client, history, seed), unseen) for seed in seeds)
            random = fmean(score(fit_on_random_outcomes(history, seed), unseen) for seed in seeds)
            if "scale" in rows[0]:
                run.row(f"`{name}`, RMSE", f"{taught:.3f}", f"{random:.3f}")
            else:
                run.row(f"`{name}`", f"{taught:.1%}", f"{random:.1%}")
                gains.append(taught - random)
    if gains:
        run.row("Mean gain in points", f"{100 * fmean(gains):+.2f}", "", is_met=fmean(gains) >= -MOST_LOSS)
