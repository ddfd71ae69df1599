"""The error of the jury's grades beside that of the judges' mean, and how often its intervals hold.

The jury is fitted on each data set's first half, or on 100 rows of that half, and grades the second half.
"""

from math import inf, sqrt
from random import Random
from statistics import fmean

import jurybox
from bench import simulated
from bench.rows import decide, halves
from bench.run import Row, Run

# The most RMSE as a share of the judges' mean's: with all outcomes, and with a few.
TARGETS = {"hanna_5": (0.81, 0.87), "mentalalign_4": (0.86, 0.91)}
FEW, ROWS_A_DRAW = 100, 1_000


def fit_and_score(history: list[Row], unseen: list[Row]) -> tuple[float, float, float]:
    """Return the RMSE of the judges' mean, the jury's as a share of it, and the share of outcomes in its intervals."""
    plain, learned, held = [], [], []
    for result, row in zip(decide(unseen, jurybox.Panel(history).fit()), unseen, strict=True):
        if result["value"] is not None:
            plain.append((fmean(vote for vote in row["votes"].values() if vote is not None) - row["gold"]) ** 2)
            learned.append((result["value"] - row["gold"]) ** 2)
            held.append(result["interval"][0] <= row["gold"] <= result["interval"][1])
    return sqrt(fmean(plain)), sqrt(fmean(learned) / fmean(plain)), fmean(held)


def measure(run: Run) -> None:
    data_sets = run.data_sets(*TARGETS, simulate=simulated.grades)
    run.table("File", "Outcomes", "RMSE of the judges' mean", "`jury`, as a share of it", "Held by the 90% interval")
    for name, rows in data_sets.items():
        (history, unseen), random = halves(rows), Random(0)
        short_histories = [random.sample(history, FEW) for _ in range(run.size(10, tiny=2))]
        few = [fit_and_score(each, random.sample(unseen, min(ROWS_A_DRAW, len(unseen)))) for each in short_histories]
        trials = (len(history), [fit_and_score(history, unseen)]), (FEW, few)
        for (outcomes, scores), most_share in zip(trials, TARGETS.get(name, (inf, inf)), strict=True):
            plain, share, held = map(fmean, zip(*scores, strict=True))
            cells = f"`{name}`", f"{outcomes:,}", f"{plain:.3f}", f"**{share:.3f}**", f"{held:.1%}"
            run.row(*cells, is_met=share <= most_share and 0.87 <= held <= 0.94)
