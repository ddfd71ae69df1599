"""Fifty taught outcomes against a hundred random ones: the figures of docs/accuracy.md.

python -m bench.teaching FILE...

Outcomes are chosen from each file's first half, and juries scored on its second; at most 2,000 rows of each are read.
"""

from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
import typer

from bench.tables import table
from jurybox.core.jury.block_vote import jury_credits
from jurybox.core.jury.fitting.fit import fit
from jurybox.core.jury.fitting.grade_regression import GradeTable, graded
from jurybox.core.record.building import record_of
from jurybox.core.record.cases import read_cases
from jurybox.core.record.from_contest import observe
from jurybox.core.record.panel_record import PanelRecord
from tests.core.jury.populations import showing, taught

MOST_ROWS, MOST_LOSS = 2_000, 0.005


def halves(path: Path) -> list[PanelRecord]:
    lines = path.read_bytes().splitlines()
    parts = lines[: len(lines) // 2], lines[len(lines) // 2 :]
    cases = (read_cases(b"\n".join(part[:MOST_ROWS])) for part in parts)
    return [record_of(observe(case.contest, case.truth) for case in own if case.truth is not None) for own in cases]


def score(history: PanelRecord, unseen: PanelRecord) -> float:
    """An accuracy or, for grades, a root mean squared error."""
    calibration = fit(history)
    if calibration.grades is None:
        return float(jury_credits(calibration.model.weights, unseen).mean())
    grades = GradeTable.of(graded(unseen))
    return float(np.sqrt(grades.squared_errors(grades.values(calibration.grades.model)).mean()))


def main(files: list[Path], seeds: int = 10) -> None:
    gains = []
    with table("File", "Five rounds of ten, taught", "100 at random") as printed:
        for path in files:
            history, unseen = halves(path)
            samples = (Random(seed).sample(range(len(history)), 100) for seed in range(seeds))
            random = fmean(score(showing(history, [], sample), unseen) for sample in samples)
            chosen = fmean(score(showing(history, taught(history, 5, 10, seed)), unseen) for seed in range(seeds))
            if len(graded(unseen)):
                printed.row(f"`{path.stem}`, RMSE", f"{chosen:.3f}", f"{random:.3f}", is_met=True)
            else:
                printed.row(f"`{path.stem}`", f"{chosen:.1%}", f"{random:.1%}", is_met=True)
                gains.append(chosen - random)
        if gains:
            printed.row("Mean gain in points", f"{100 * fmean(gains):+.2f}", "", is_met=fmean(gains) >= -MOST_LOSS)


if __name__ == "__main__":
    typer.run(main)
