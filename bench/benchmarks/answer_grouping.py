"""How much grouping free-text answers by meaning helps plurality.

Each row's `graded` says which judges were right. A winning group scores the share of its answers that were graded
right, and tied winners share the question equally. The groups that mix right and wrong answers are listed last.
"""

from statistics import fmean

from bench import simulated
from bench.rows import request_for
from bench.run import Row, Run
from jurybox import tally

GradedAnswer = tuple[str, bool]


def score(row: Row, matching: str) -> tuple[float, list[list[GradedAnswer]]]:
    """Return plurality's score on the row, and the groups of answers that hold both right and wrong ones."""
    result = tally(request_for(row, "plurality", matching=matching))
    graded = [(answer, bool(row["graded"].get(judge))) for judge, answer in row["votes"].items()]
    groups = {name: [graded[at] for at in group] for name, group in result["details"].get("groups", {}).items()}
    shares = {name: fmean(is_right for _, is_right in group) for name, group in groups.items()}
    earned = fmean(shares[winner] for winner in result["winners"]) if result["winners"] else 0
    return earned, [groups[name] for name, share in shares.items() if 0 < share < 1]


def measure(run: Run) -> None:
    (rows,) = run.data_sets("odyssey_9", simulate=simulated.answers).values()
    scored = {matching: [score(row, matching) for row in rows] for matching in ("exact", "normalised")}
    run.table("`matching`", "Accuracy", "Mixed groups")
    for matching, found in scored.items():
        run.row(f"`{matching}`", f"{fmean(earned for earned, _ in found):.2%}", sum(len(mixed) for _, mixed in found))
    for row, (_, mixed) in zip(rows, scored["normalised"], strict=True):
        for group in mixed:
            print(row["id"], f"gold {row['gold']!r}:", sorted(set(group)))
