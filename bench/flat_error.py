"""The hardest panel for a certificate: whatever the votes, the best decision errs just more often than is asked.

Every certificate for such a panel is false, so they need only be counted.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.stats import binomtest

from bench import simulated
from bench.partly_labelled import PartlyLabelled, record_of
from bench.run import Run
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.folds import units
from jurybox.core.stats.intervals import RISK

MAX_ERROR, TRUE_ERROR = 0.15, 0.155
_ITEMS = 1_000
_CORRELATION = 0.2  # between the errors of two items of one group
_LENIENCIES = {"a": 0.0, "b": 0.5, "c": 1.0}

Labelling = Callable[[PartlyLabelled], object]


def count_false_certificates(label: Labelling, fits: int, group_size: int = 1) -> int:
    """Count the fits that certify `MAX_ERROR`, each on new outcomes of which `label` reveals some."""
    random, found = np.random.default_rng(0), 0
    votes = record_of(simulated.verdicts(_ITEMS, _LENIENCIES, group_size=group_size))
    for _ in range(fits):
        label(panel := PartlyLabelled(_with_new_outcomes(votes, random), random))
        found += panel.fit().certificate.step_for(MAX_ERROR) is not None
    return found


def print_row(run: Run, name: str, label: Labelling, group_size: int = 1) -> None:
    """Print how many fits certify falsely. The row misses its target if that is clearly more than 5%.

    It also misses if none does, since a fit that can certify nothing would pass trivially.
    """
    fits = run.size(1_000, tiny=2)
    found = count_false_certificates(label, fits, group_size)
    p = binomtest(found, fits, RISK, alternative="greater").pvalue
    run.row(name, f"{found} of {fits:,}", f"{p:.2f}", is_met=p > RISK and found > 0)


def _with_new_outcomes(record: PanelRecord, random: np.random.Generator) -> PanelRecord:
    """Give each election the outcome that most judges chose, or with the chance `TRUE_ERROR` the other one."""
    unit, spread = units(record), 1 / _CORRELATION - 1
    chance = random.beta(TRUE_ERROR * spread, (1 - TRUE_ERROR) * spread, unit.max() + 1)[unit]
    majority = record.seats.choice.reshape(len(record), -1).mean(axis=1) > 0.5
    truth = (majority ^ (random.random(len(record)) < chance)).astype(np.int32)
    name = record.candidate_names[record.candidate_starts[:-1] + truth]
    return replace(record, elections=record.elections._replace(truth=truth, truth_name=name))
