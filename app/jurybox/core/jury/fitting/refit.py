"""Deciding whether a new fit should replace the active calibration."""

from typing import NotRequired

import numpy as np
from typing_extensions import TypedDict

from jurybox.core.jury.block_vote import jury_credits
from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.fitting.design_matrix import fold_of
from jurybox.core.jury.fitting.grade_fit import held_out_values
from jurybox.core.jury.fitting.grade_regression import graded
from jurybox.core.jury.fitting.labels import with_labels_declared
from jurybox.core.jury.fitting.methods import cross_validate
from jurybox.core.jury.fitting.splitting import Split
from jurybox.core.jury.model import ChoiceModel
from jurybox.core.record.arrays import Indices
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.folds import FOLDS, deal
from jurybox.core.stats.gains import paired_gain
from jurybox.core.stats.sampling import Design


class RefitComparison(TypedDict):
    """A refit against the active calibration, on the fair outcomes since. With none, `no_worse` is false.

    Accuracies are of choices and errors of grades, each null where there are no such outcomes.
    """

    elections: int
    active_accuracy: float | None
    refit_accuracy: float | None
    gain_interval: tuple[float, float] | None
    active_rmse: NotRequired[float | None]
    refit_rmse: NotRequired[float | None]
    no_worse: bool


def compare_refit(
    active: Calibration, refit: ChoiceModel, history: PanelRecord, fresh_keys: Indices
) -> RefitComparison:
    """Compare a fit like `refit` with the active calibration, on the fresh outcomes that the active one has not seen.

    Each fresh election is scored by a fit on every outcome outside its own fold.
    """
    found = RefitComparison(
        elections=0,
        active_accuracy=None,
        refit_accuracy=None,
        gain_interval=None,
        active_rmse=None,
        refit_rmse=None,
        no_worse=False,
    )
    gains = []
    choices, grades = with_labels_declared(history.labelled()), graded(history)
    if parts := _fresh_folds(choices, fresh_keys):
        labels = refit.weights.leans.labels if refit.weights.leans else ()
        earlier, *folds = [fold_of(choices.take(part), labels) for part in (parts.spare, *parts.hands)]
        trial = cross_validate(refit.method, folds, always=earlier)
        current = np.concatenate([jury_credits(active.model.weights, unseen) for _, unseen in trial.unseen])
        tested = choices.take(np.concatenate(parts.hands))
        weight = tested.elections.weight
        gain = paired_gain(Design.of(tested), trial.credits, current)
        found["elections"] += len(tested)
        found["active_accuracy"] = float(np.average(current, weights=weight))
        found["refit_accuracy"] = float(np.average(trial.credits, weights=weight))
        found["gain_interval"] = gain.interval
        gains.append(gain.mean)
    if parts := _fresh_folds(grades, fresh_keys):
        values = held_out_values(grades, parts.hands)
        table = values.table
        before = values.rmse(table.values(active.grades.model) if active.grades else table.means(table.grade))
        after = values.rmse(values.learned)
        found["elections"] += len(table.record)
        found["active_rmse"], found["refit_rmse"] = before, after
        gains.append(before - after)
    found["no_worse"] = bool(gains) and min(gains) >= 0
    return found


def _fresh_folds(record: PanelRecord, fresh_keys: Indices) -> Split | None:
    """Split the fresh fair outcomes into folds, with all others as the spare. Return None where none is fresh and fair.

    The active calibration may have seen earlier outcomes of the same groups, so the refit sees them too.
    """
    is_fresh = np.isin(record.elections.key, fresh_keys) & record.elections.fair
    fresh = np.flatnonzero(is_fresh)
    hands = [fresh[hand] for hand in deal(record.take(fresh), FOLDS)]
    return Split(hands, np.flatnonzero(~is_fresh)) if len(fresh) else None
