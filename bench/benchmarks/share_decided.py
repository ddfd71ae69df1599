"""The share of a panel's items that `max_error` decides, with 100 random outcomes or 300 from `certify` samples.

Each figure is a mean over draws of the outcomes. The last column counts the fits whose error on the whole data set is
above their rate.
"""

from collections.abc import Iterator

import numpy as np

from bench import simulated
from bench.partly_labelled import PartlyLabelled, record_of
from bench.rows import VERDICTS
from bench.run import Run
from jurybox.core.jury.block_vote import predictions
from jurybox.core.jury.calibration import Calibration
from jurybox.core.record.panel_record import PanelRecord

RATES = 0.1, 0.15, 0.2
MOST_ROWS = 4_000


def fit_on_random(record: PanelRecord, seed: int) -> Iterator[Calibration]:
    """Yield, for each rate, the same fit on 100 random outcomes."""
    panel = PartlyLabelled(record, np.random.default_rng(seed))
    panel.label_at_random(100)
    yield from [panel.fit()] * len(RATES)


def fit_on_certify_samples(record: PanelRecord, seed: int) -> Iterator[Calibration]:
    """Yield, for each rate, a fit on a `certify` sample of 100 and then another of 200."""
    for rate in RATES:
        panel = PartlyLabelled(record, np.random.default_rng(seed))
        panel.label_to_certify(100, rate)
        panel.label_to_certify(200, rate)
        yield panel.fit()


def decided_and_broken(calibration: Calibration, rate: float, record: PanelRecord) -> tuple[float, bool]:
    """Return the share of the record that is decided at this rate, and whether more than the rate of that is wrong."""
    model, step = calibration.model_for(rate)
    if step is None:
        return 0.0, False
    winner, confidence = predictions(model, record)
    is_decided = confidence >= step.threshold
    return float(is_decided.mean()), bool((winner != record.elections.truth)[is_decided].mean() > rate)


def measure(run: Run) -> None:
    data_sets = run.data_sets(*VERDICTS, "mmlu_pro_9", simulate=simulated.verdicts)
    records = {name: record_of(rows[:MOST_ROWS]) for name, rows in data_sets.items()}
    for heading, fits, targets in (
        ("100 random outcomes", fit_on_random, (0.2, 0.3, 0.44)),
        ("300 from `certify` samples", fit_on_certify_samples, (0.35, 0.52, 0.7)),
    ):
        run.table(heading, *(f"Decided at {rate}" for rate in RATES), "Error above the rate")
        shares = []
        for name, record in records.items():
            found = np.array(
                [
                    [
                        decided_and_broken(each, rate, record)
                        for each, rate in zip(fits(record, seed), RATES, strict=True)
                    ]
                    for seed in range(run.size(40, tiny=1))
                ]
            )
            shares.append(found[..., 0].mean(axis=0))
            broken = f"{found[..., 1].sum():.0f} of {found[..., 1].size}"
            run.row(f"`{name}`", *(f"{share:.0%}" for share in shares[-1]), broken)
        means = np.mean(shares, axis=0)
        run.row("Mean", *(f"{share:.1%}" for share in means), "", is_met=bool((means >= targets).all()))
