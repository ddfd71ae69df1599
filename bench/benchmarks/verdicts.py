"""The jury's accuracy and confidence on skewed verdicts and on battles.

The jury is fitted on each data set's first half, and decides its second half.
"""

from collections import Counter, defaultdict
from statistics import fmean

import jurybox
from bench import simulated
from bench.rows import Result, accuracy, credit, decide, decided_and_wrong, errors_among_decided, halves
from bench.run import Row, Run

# The least accuracy, a `max_error`, and the least share decided at that `max_error`.
TARGETS = {
    "hanna_pass_5": (0.670, 0.2, 0),
    "mentalalign_pass_4": (0.765, 0.2, 0.5),
    "nq301_3": (0.855, 0.15, 0.55),
    "khan_15": (0.950, 0.15, 0.9),
    "arena_3": (0.560, 0.2, 0),
}
NO_TARGET = 0, 0.2, 0
MOST_GAP = 0.05


def worst_confidence_gap(results: list[Result], rows: list[Row], fewest_wins: int) -> float:
    """Return the largest gap between mean confidence and accuracy, among the labels that win often enough."""
    gaps = defaultdict(list)
    for result, row in zip(results, rows, strict=True):
        gaps[result["winner"]].append(result["confidence"] - credit(result, row))
    return max(abs(fmean(own)) for own in gaps.values() if len(own) >= fewest_wins)


def measure(run: Run) -> None:
    data_sets = run.data_sets(*TARGETS, simulate=simulated.verdicts)
    headings = "File", "Commonest label", "`jury`", "Worst label's confidence is off by"
    run.table(*headings, "`max_error`", "Decided", "Of those, wrong")
    for name, rows in data_sets.items():
        least_accuracy, max_error, least_decided = TARGETS.get(name, NO_TARGET)
        history, unseen = halves(rows)
        jury = jurybox.Panel(history).fit()
        results, errors = decide(unseen, jury), errors_among_decided(unseen, jury, max_error)
        reached, gap = accuracy(results, unseen), worst_confidence_gap(results, unseen, run.size(100, tiny=10))
        run.row(
            f"`{name}`",
            f"{max(Counter(row['gold'] for row in unseen).values()) / len(unseen):.1%}",
            f"**{reached:.1%}**",
            f"{gap:.3f}",
            max_error,
            *decided_and_wrong(errors, len(unseen)),
            is_met=reached >= least_accuracy and gap <= MOST_GAP and len(errors) >= least_decided * len(unseen),
        )
