"""How often an error rate is certified, and how often it is then exceeded: the figures of docs/accuracy.md.

python -m bench.guarantee simulated [KIND...]   equal judges, or lenient judges of skewed labels
python -m bench.guarantee resampled FILE...     recorded votes; each history is half as long as its file

Histories are drawn from a known population, so each calibration's true error is counted, not estimated. The exit
status is 1 where a row rejects the promise, or where most calibrations certify not even the loosest rate.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import islice
from pathlib import Path
from random import Random
from typing import Annotated

import typer
from scipy.stats import binomtest

from bench.tables import Table, table
from jurybox.core.jury.fitting.fit import fit
from jurybox.core.record.building import record_of
from jurybox.core.record.observation import Observation
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.intervals import RISK
from tests.core.jury import panels
from tests.core.jury.populations import drawn, error_among_decided, labelled_by_every_means, verdicts
from tests.core.jury.test_guarantee import JURORS

app = typer.Typer(help=__doc__)

POPULATION, OUTCOMES, GROUP = 24_000, 1_000, 8
RATES = 0.1, 0.15, 0.2, 0.25
HEADINGS = "Panel", "`max_error`", "Certified", "True error above it", "Binomial test, p"


class Kind(StrEnum):
    SYMMETRIC = "symmetric"
    SKEWED = "skewed"
    GROUPED = "grouped"
    SELECTED = "selected"


def population_of(kind: Kind) -> list[Observation]:
    if kind == Kind.SYMMETRIC:
        return [replace(each, topic=None) for each in panels.simulated(POPULATION, JURORS, candidates="AB")]
    return verdicts(POPULATION, size=GROUP if kind == Kind.GROUPED else 1)


def histories(population: Sequence[Observation], outcomes: int, *, selects: bool = False) -> Iterator[PanelRecord]:
    random = Random(0)
    while True:
        if selects:
            yield labelled_by_every_means(drawn(population, 2 * outcomes, random), outcomes, random)
        else:
            yield record_of(drawn(population, outcomes, random))


def add_rows(printed: Table, name: str, population: Sequence[Observation], fitted_on: Iterable[PanelRecord]) -> None:
    everything, calibrations = record_of(population), list(map(fit, fitted_on))
    for rate in RATES:
        errors = [error_among_decided(calibration, rate, everything) for calibration in calibrations]
        certified = [error for error in errors if error is not None]
        broken = sum(error > rate for error in certified)
        p = binomtest(broken, len(errors), RISK, alternative="greater").pvalue
        is_trivial = rate == RATES[-1] and 2 * len(certified) <= len(errors)
        cells = name, rate, f"{len(certified)} of {len(errors)}", broken, f"{p:.2f}"
        printed.row(*cells, is_met=p > 0.05 and not is_trivial)


@app.command()
def simulated(kinds: Annotated[list[Kind] | None, typer.Argument()] = None, calibrations: int = 60) -> None:
    with table(*HEADINGS) as printed:
        for kind in kinds or Kind:
            population = population_of(kind)
            endless = histories(population, OUTCOMES, selects=kind == Kind.SELECTED)
            add_rows(printed, kind, population, islice(endless, calibrations))


@app.command()
def resampled(files: list[Path], calibrations: int = 40) -> None:
    with table(*HEADINGS) as printed:
        for file in files:
            population = [each for each in panels.recorded(file) if each.truth is not None]
            endless = histories(population, len(population) // 2)
            add_rows(printed, f"`{file.stem}`", population, islice(endless, calibrations))


if __name__ == "__main__":
    app()
