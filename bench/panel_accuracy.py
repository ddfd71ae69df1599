"""Rule `jury` and the panel report through a real server: the figures of docs/accuracy.md.

python -m bench.panel_accuracy held-out FOLDER    calibrate on each file's first half, and decide the second
python -m bench.panel_accuracy reports FOLDER     the report on whole files, beside values worked out elsewhere

FOLDER holds the recorded votes, or a folder `votes` of them. A figure that misses its mark makes the exit status 1.
"""

import json
from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Any

import krippendorff
import numpy as np
import typer

from bench.panel_api import Panel
from bench.polls import calibration_error, credit, serving
from bench.tables import table
from jurybox.core.formats.recorded import RecordedRow, read_recorded

app = typer.Typer(help=__doc__)

# The file, the rows of history (None for half), the accuracy of release 0.1.0, and the most calibration error.
TRIALS = (
    ("mmlu_pro_9", None, 0.735, 0.025),
    ("mmlu_pro_9", 300, 0.727, 1),
    ("mmlu_probs_9", None, 0.789, 0.025),
    ("lsat_stated_11", None, 0.948, 1),
    ("llmbar_6", None, 0.929, 1),
    ("preferences_8", None, 0.755, 1),
    ("crowd_rte", None, 0.932, 1),
)
MOST_LOSS = 0.003  # or one row, where that is more
MAX_ERROR, LEAST_DECIDED = 0.1, 0.35

# The judge (None for the panel), the field, and its value to the digits that are known.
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
PLAIN_CHOICES = ("mmlu_pro_9", "crowd_rte")


def lines_of(folder: Path, name: str) -> list[bytes]:
    votes = folder / "votes" if (folder / "votes").is_dir() else folder
    return (votes / f"{name}.jsonl").read_bytes().splitlines(keepends=True)


def credits(elections: list[dict[str, Any]], rows: list[RecordedRow]) -> list[float]:
    return [credit(election["winners"], row.gold) for election, row in zip(elections, rows, strict=True)]


@app.command()
def held_out(folder: Path) -> None:
    headings = "File", "History", "Method", "Plurality", "Best judge", "0.1.0", "`jury`", "Calibration error"
    with serving() as http, table(*headings, f"Decided at `max_error` {MAX_ERROR}", "Of those, wrong") as printed:
        for number, (name, history, released, most_error) in enumerate(TRIALS):
            lines = lines_of(folder, name)
            half = len(lines) // 2
            panel, unseen = Panel(http, f"trial-{number}"), b"".join(lines[half:])
            panel.import_history(b"".join(lines[: history or half]))
            calibration, rows = panel.fit(), list(read_recorded(unseen))

            elections = panel.elect(rows, "jury")
            earned = credits(elections, rows)
            error = calibration_error(
                [(each["confidence"], right) for each, right in zip(elections, earned, strict=True)]
            )
            guarded = panel.elect(rows, "jury", max_error=MAX_ERROR)
            wrong = [each["winner"] != row.gold for each, row in zip(guarded, rows, strict=True) if each["winner"]]
            is_met = fmean(earned) >= released - max(MOST_LOSS, 1 / len(rows)) and error <= most_error
            if (name, history) == ("mmlu_pro_9", None):
                is_met &= len(wrong) >= LEAST_DECIDED * len(rows) and fmean(wrong) <= MAX_ERROR
            printed.row(
                f"`{name}`",
                f"{history or half:,}",
                f"`{calibration['method']}`",
                *baselines(Panel(http, f"second-half-{name}"), unseen, calibration["best_judge"]),
                f"{released:.1%}",
                f"**{fmean(earned):.1%}**",
                f"{error:.3f}",
                f"{len(wrong) / len(rows):.1%}" if wrong else "None",
                f"{fmean(wrong):.1%}" if wrong else "",
                is_met=is_met,
            )


def baselines(panel: Panel, lines: bytes, best_judge: str | None) -> tuple[str, str]:
    """The accuracy of plurality and of one judge, to whom a failed seat is a wrong answer."""
    panel.import_history(lines)
    report = panel.report()
    alone = [judge["accuracy"] * judge["labelled"] for judge in report["judges"] if judge["voter"] == best_judge]
    return f"{report['plurality_accuracy']:.1%}", f"{alone[0] / report['labelled']:.1%}" if alone else ""


@app.command()
def reports(folder: Path) -> None:
    with serving() as http, table("File", "Figure", "Known", "Reported") as printed:
        for name, known in KNOWN.items():
            panel, lines = Panel(http, name), lines_of(folder, name)
            panel.import_history(b"".join(lines))
            report = panel.report()
            entries = {None: report} | {judge["voter"]: judge for judge in report["judges"]}
            alpha = [(None, "alpha", f"{reference_alpha(lines):.9f}")] if name in PLAIN_CHOICES else []
            for judge, field, value in (*known, *alpha):
                found = f"{entries[judge][field]:.{len(value.partition('.')[2])}f}"
                figure = f"`{field}` of {judge}" if judge else f"`{field}`"
                printed.row(f"`{name}`", figure, value, found, is_met=found == value)


def reference_alpha(lines: list[bytes]) -> float:
    tallies = [Counter(filter(None, json.loads(line)["votes"].values())) for line in lines]
    labels = sorted(set().union(*tallies))
    counts = np.array([[tally[label] for label in labels] for tally in tallies])
    return krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")


if __name__ == "__main__":
    app()
