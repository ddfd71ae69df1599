"""Whether a new fit should replace the active calibration."""

import numpy as np
from typing_extensions import TypedDict

from jurybox.core.jury.block_vote import jury_credits
from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.fitting.design_matrix import fold_of
from jurybox.core.jury.fitting.labels import with_labels_declared
from jurybox.core.jury.fitting.methods import cross_validate
from jurybox.core.jury.model import Method
from jurybox.core.record.arrays import Indices
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.folds import FOLDS, deal
from jurybox.core.stats.intervals import Gain


class RefitComparison(TypedDict):
    """A refit against the active calibration. With no new outcomes the figures are null, and `no_worse` is false."""

    elections: int
    active_accuracy: float | None
    refit_accuracy: float | None
    gain_interval: tuple[float, float] | None
    no_worse: bool


def compare_refit(active: Calibration, method: Method, history: PanelRecord, fresh_keys: Indices) -> RefitComparison:
    """Would a refit by `method` be no worse than the active calibration, which has not seen the fresh outcomes?

    Each fresh election is scored by a fit on the earlier ones and on the fresh elections of the other folds.
    """
    record = with_labels_declared(history.labelled())
    is_fresh = np.isin(record.elections.key, fresh_keys)
    fresh = record.take(is_fresh)
    if not len(fresh):
        return RefitComparison(
            elections=0, active_accuracy=None, refit_accuracy=None, gain_interval=None, no_worse=False
        )
    folds = [fold_of(fresh.take(hand)) for hand in deal(fresh, FOLDS)]
    refit = cross_validate(method, folds, always=fold_of(record.take(~is_fresh)))
    current = np.concatenate([jury_credits(active.model.weights, unseen) for _, unseen in refit.unseen])
    gain = Gain.of(refit.credits, over=current)
    return RefitComparison(
        elections=len(fresh),
        active_accuracy=float(current.mean()),
        refit_accuracy=float(refit.credits.mean()),
        gain_interval=gain.interval,
        no_worse=gain.mean >= 0,
    )
