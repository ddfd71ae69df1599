"""How often a certified error rate is exceeded, in simulation: the figures of docs/jury.md.

python -m bench.guarantee [KIND...]

Histories are drawn from a known population, so each calibration's true error is counted, not estimated. A row that
rejects the promise makes the exit status 1.
"""

from dataclasses import replace
from enum import StrEnum
from random import Random
from typing import Annotated

import typer
from scipy.stats import binomtest

from bench.tables import table
from jurybox.core.jury.fitting.fit import fit
from jurybox.core.record.building import record_of
from jurybox.core.stats.intervals import RISK
from tests.core.jury.panels import simulated
from tests.core.jury.populations import drawn, error_among_decided, labelled_by_every_means, verdicts
from tests.core.jury.test_guarantee import JURORS

POPULATION, OUTCOMES, GROUP = 24_000, 1_000, 8
RATES = 0.1, 0.15, 0.2


class Kind(StrEnum):
    SYMMETRIC = "symmetric"
    SKEWED = "skewed"
    GROUPED = "grouped"
    SELECTED = "selected"


def true_errors(kind: Kind, calibrations: int) -> list[list[float | None]]:
    """Of each calibration, at each rate."""
    random, size, found = Random(0), GROUP if kind == Kind.GROUPED else 1, []
    if kind == Kind.SYMMETRIC:
        population = [replace(each, topic=None) for each in simulated(POPULATION, JURORS, candidates="AB")]
    else:
        population = verdicts(POPULATION, size=size)
    everything = record_of(population)
    for _ in range(calibrations):
        if kind == Kind.SELECTED:
            history = labelled_by_every_means(drawn(population, 2 * OUTCOMES, random), OUTCOMES, random)
        else:
            history = record_of(drawn(population, OUTCOMES, random, size))
        calibration = fit(history)
        found.append([error_among_decided(calibration, rate, everything) for rate in RATES])
    return found


def main(kinds: Annotated[list[Kind] | None, typer.Argument()] = None, calibrations: int = 100) -> None:
    with table("Panel", "`max_error`", "Certified", "True error above it", "Binomial test, p") as printed:
        for kind in kinds or Kind:
            for rate, errors in zip(RATES, zip(*true_errors(kind, calibrations), strict=True), strict=True):
                certified = [error for error in errors if error is not None]
                broken = sum(error > rate for error in certified)
                p = binomtest(broken, calibrations, RISK, alternative="greater").pvalue
                printed.row(kind, rate, f"{len(certified)} of {calibrations}", broken, f"{p:.2f}", is_met=p > 0.05)


if __name__ == "__main__":
    typer.run(main)
