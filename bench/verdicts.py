"""Rule `jury` on skewed verdicts and on grades, through a real server: the figures of docs/accuracy.md.

python -m bench.verdicts labels FOLDER    FOLDER holds `verdicts` and `pairs`
python -m bench.verdicts grades FOLDER    FOLDER holds `grades`
python -m bench.verdicts alphas FOLDER    the report's, on those whole files, beside the `krippendorff` package's

Each file's first half is history, and its second is posted with no gold. A missed mark makes the exit status 1.
"""

import json
from collections import Counter, defaultdict
from math import isclose, sqrt
from pathlib import Path
from random import Random
from statistics import fmean

import krippendorff
import numpy as np
import typer

import jurybox
from bench.panel_api import Panel
from bench.polls import credit, serving
from bench.tables import table
from jurybox.core.formats.recorded import RecordedRow, read_recorded

app = typer.Typer(help=__doc__)

# The file, the least accuracy, a `max_error`, and the least share decided at it.
VERDICTS = (
    ("verdicts/hanna_pass_5", 0.670, 0.2, 0),
    ("verdicts/mentalalign_pass_4", 0.765, 0.2, 0.5),
    ("verdicts/nq301_3", 0.855, 0.15, 0.55),
    ("verdicts/khan_15", 0.950, 0.15, 0.9),
    ("pairs/arena_3", 0.560, 0.2, 0),
)
MOST_GAP, FEWEST_WINS = 0.05, 100

# The file, and the most RMSE as a share of the judges' mean's: with all outcomes, and with a few.
GRADES = (("grades/hanna_5", 0.81, 0.87), ("grades/mentalalign_4", 0.86, 0.91))
FEW, DRAWS, ROWS_A_DRAW = 100, 10, 1_000


def halves(folder: Path, name: str) -> tuple[list[bytes], list[RecordedRow]]:
    lines = (folder / f"{name}.jsonl").read_bytes().splitlines(keepends=True)
    unseen = read_recorded(b"".join(lines[len(lines) // 2 :]))
    return lines[: len(lines) // 2], [row for row in unseen if row.gold is not None]


def fitted(panel: Panel, lines: list[bytes]) -> Panel:
    panel.import_history(b"".join(lines))
    panel.fit()
    return panel


@app.command()
def labels(folder: Path) -> None:
    headings = "File", "Commonest label", "`jury`", "Worst label's confidence is off by"
    with serving() as http, table(*headings, "`max_error`", "Decided", "Of those, wrong") as printed:
        for name, least_accuracy, max_error, least_decided in VERDICTS:
            history, rows = halves(folder, name)
            panel = fitted(Panel(http, Path(name).name), history)
            earned, gaps = [], defaultdict(list)
            for election, row in zip(panel.elect(rows, "jury"), rows, strict=True):
                earned.append(credit(election["winners"], row.gold))
                gaps[election["winner"]].append(election["confidence"] - earned[-1])
            gap = max(abs(fmean(own)) for own in gaps.values() if len(own) >= FEWEST_WINS)
            guarded = zip(panel.elect(rows, "jury", max_error=max_error), rows, strict=True)
            wrong = [election["winner"] != row.gold for election, row in guarded if election["winner"]]
            printed.row(
                f"`{panel.name}`",
                f"{max(Counter(row.gold for row in rows).values()) / len(rows):.1%}",
                f"**{fmean(earned):.1%}**",
                f"{gap:.3f}",
                max_error,
                f"{len(wrong) / len(rows):.1%}" if wrong else "None",
                f"{fmean(wrong):.1%}" if wrong else "",
                is_met=fmean(earned) >= least_accuracy and gap <= MOST_GAP and len(wrong) >= least_decided * len(rows),
            )


def graded_by(panel: Panel, rows: list[RecordedRow]) -> tuple[float, float, float]:
    """The RMSE of the judges' mean, the jury's as a share of it, and how many outcomes the intervals hold."""
    plain, learned, held = [], [], []
    for election, row in zip(panel.elect(rows, "jury"), rows, strict=True):
        if election["value"] is not None:
            gold, ballots = float(row.gold), row.request()["profile"]["ballots"]
            plain.append((fmean(float(each["estimate"]) for each in ballots if "estimate" in each) - gold) ** 2)
            learned.append((election["value"] - gold) ** 2)
            held.append(election["interval"][0] <= gold <= election["interval"][1])
    return sqrt(fmean(plain)), sqrt(fmean(learned) / fmean(plain)), fmean(held)


@app.command()
def grades(folder: Path) -> None:
    headings = "File", "Outcomes", "RMSE of the judges' mean", "`jury`, as a share of it", "Held by the 90% interval"
    with serving() as http, table(*headings) as printed:
        for name, most, most_with_few in GRADES:
            (history, rows), stem, random = halves(folder, name), Path(name).name, Random(0)
            whole = [graded_by(fitted(Panel(http, stem), history), rows)]
            panels = [fitted(Panel(http, f"{stem}-{draw}"), random.sample(history, FEW)) for draw in range(DRAWS)]
            few = [graded_by(panel, random.sample(rows, ROWS_A_DRAW)) for panel in panels]
            for outcomes, found, mark in (len(history), whole, most), (FEW, few, most_with_few):
                plain, share, held = map(fmean, zip(*found, strict=True))
                cells = f"`{stem}`", f"{outcomes:,}", f"{plain:.3f}", f"**{share:.3f}**", f"{held:.1%}"
                printed.row(*cells, is_met=share <= mark and 0.87 <= held <= 0.94)


@app.command()
def alphas(folder: Path) -> None:
    with table("File", "Figure", "`krippendorff`", "Reported") as printed:
        for name, *_ in GRADES:
            file = folder / f"{name}.jsonl"
            votes = [json.loads(line)["votes"] for line in file.read_bytes().splitlines()]
            matrix = np.array([[each.get(voter) for each in votes] for voter in set().union(*votes)], dtype=float)
            found = jurybox.Panel.read(file).report()["grades"]
            for field, level in ("alpha", "interval"), ("ordinal_alpha", "ordinal"):
                known = krippendorff.alpha(matrix, level_of_measurement=level)
                cells = f"`{file.stem}`", f"`{field}`", f"{known:.9f}", f"{found[field]:.9f}"
                printed.row(*cells, is_met=isclose(known, found[field]))


if __name__ == "__main__":
    app()
