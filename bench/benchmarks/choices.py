"""The jury's accuracy on choices, beside plurality's and the best judge's.

The jury is fitted on each data set's first half, and decides its second half.
"""

from statistics import fmean
from typing import NamedTuple

import jurybox
from bench import simulated
from bench.rows import CHOICES, accuracy, calibration_error, decide, decided_and_wrong, errors_among_decided, halves
from bench.run import Row, Run


class Target(NamedTuple):
    """What the jury must reach when it is fitted on `history` rows, or on half of the data set if that is None."""

    accuracy: float = 0
    most_calibration_error: float = 1
    least_decided: float = 0
    history: int | None = None


TARGETS = {
    "mmlu_pro_9": [Target(0.735, 0.025, least_decided=0.35), Target(0.727, history=300)],
    "mmlu_probs_9": [Target(0.789, 0.025)],
    "lsat_stated_11": [Target(0.948)],
    "llmbar_6": [Target(0.929)],
    "preferences_8": [Target(0.755)],
    "crowd_rte": [Target(0.932)],
}
MOST_SHORTFALL = 0.003  # or one row, where that is more
MAX_ERROR = 0.1


def baselines(rows: list[Row], best_judge: str | None) -> tuple[str, str]:
    """Format the accuracy of plurality, and that of one judge whose failed seats count as wrong."""
    report = jurybox.Panel(rows).report()
    alone = [judge["accuracy"] * judge["labelled"] for judge in report["judges"] if judge["voter"] == best_judge]
    return f"{report['plurality_accuracy']:.1%}", f"{alone[0] / report['labelled']:.1%}" if alone else ""


def measure(run: Run) -> None:
    data_sets = run.data_sets(*CHOICES, simulate=simulated.choices)
    headings = "File", "History", "Method", "Plurality", "Best judge", "`jury`", "Calibration error"
    run.table(*headings, f"Decided at `max_error` {MAX_ERROR}", "Of those, wrong")
    for name, rows in data_sets.items():
        for target in TARGETS.get(name, [Target()]):
            history, unseen = halves(rows)
            jury = jurybox.Panel(history[: target.history]).fit()
            results, errors = decide(unseen, jury), errors_among_decided(unseen, jury, MAX_ERROR)
            reached, gap = accuracy(results, unseen), calibration_error(results, unseen)
            is_met = reached >= target.accuracy - max(MOST_SHORTFALL, 1 / len(unseen))
            is_met &= gap <= target.most_calibration_error
            if target.least_decided:
                is_met &= len(errors) >= target.least_decided * len(unseen) and fmean(errors) <= MAX_ERROR
            run.row(
                f"`{name}`",
                f"{len(history[: target.history]):,}",
                f"`{jury.summary()['method']}`",
                *baselines(unseen, jury.summary()["best_judge"]),
                f"**{reached:.1%}**",
                f"{gap:.3f}",
                *decided_and_wrong(errors, len(unseen)),
                is_met=is_met,
            )
