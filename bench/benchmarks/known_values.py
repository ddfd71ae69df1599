"""The report on whole data sets, beside values that were worked out elsewhere.

Krippendorff's alpha is checked against the `krippendorff` package.
"""

from collections import Counter
from collections.abc import Iterator

import krippendorff
import numpy as np

import jurybox
from bench import simulated
from bench.rows import GRADES
from bench.run import Row, Run

# The judge (None for the whole panel), the report's field, and its value to the digits that are known.
KNOWN = {
    "mmlu_pro_9": (
        (None, "plurality_accuracy", "0.6916"),
        ("gemini-1.5-pro-002", "accuracy", "0.7031"),
        (None, "error_correlation", "0.451"),
        (None, "effective_size", "1.95"),
    ),
    "mmlu_probs_9": ((None, "plurality_accuracy", "0.7451"),),
    "lsat_stated_11": ((None, "plurality_accuracy", "0.7486"),),
    "llmbar_6": (("Falcon", "first_slot_rate", "0.776"), ("GPT-4", "first_slot_rate", "0.512")),
    "vicuna80_5": (
        ("bard", "first_slot_rate", "0.812"),
        ("claude", "first_slot_rate", "0.362"),
        ("gpt-4", "own_win_rate", "0.856"),
        ("gpt-4", "self_preference", "0.133"),
    ),
    "crowd_rte": ((None, "dawid_skene_accuracy", "0.9275"),),
}


def reference_alphas(rows: list[Row]) -> Iterator[tuple[None, str, str]]:
    """Yield the `krippendorff` package's alphas as entries like those of `KNOWN`, for grades and for plain choices."""
    votes = [[vote for vote in row["votes"].values() if vote is not None] for row in rows]
    if "swapped" in rows[0] or any(isinstance(vote, dict) for cast in votes for vote in cast):
        return
    tallies = list(map(Counter, votes))
    values = sorted(set().union(*tallies))
    counts = np.array([[tally[value] for value in values] for tally in tallies])
    levels = {"alpha": "interval", "ordinal_alpha": "ordinal"} if "scale" in rows[0] else {"alpha": "nominal"}
    for field, level in levels.items():
        alpha = krippendorff.alpha(value_counts=counts, value_domain=values, level_of_measurement=level)
        yield None, field, f"{alpha:.9f}"


def measure(run: Run) -> None:
    data_sets = run.data_sets(*KNOWN, *GRADES, simulate=simulated.choices)
    run.table("File", "Figure", "Known", "Reported")
    for name, rows in data_sets.items():
        report = jurybox.Panel(rows).report()
        entries = {None: report["grades"] or report} | {judge["voter"]: judge for judge in report["judges"]}
        for judge, field, known in (*KNOWN.get(name, ()), *reference_alphas(rows)):
            reported = f"{entries[judge][field]:.{len(known.partition('.')[2])}f}"
            figure = f"`{field}` of {judge}" if judge else f"`{field}`"
            run.row(f"`{name}`", figure, known, reported, is_met=reported == known)
