"""Decides whether a new fit should replace the active calibration."""

from typing import Annotated, NotRequired

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.jury.block_vote import jury_credits, predictions
from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.certificate import LISTED_RATES
from jurybox.core.jury.fitting.design_matrix import fold_of
from jurybox.core.jury.fitting.grade_fit import held_out_values
from jurybox.core.jury.fitting.grade_regression import graded
from jurybox.core.jury.fitting.labels import with_labels_declared
from jurybox.core.jury.fitting.methods import cross_validate
from jurybox.core.jury.fitting.splitting import Split
from jurybox.core.record.arrays import Indices
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.folds import FOLDS, deal
from jurybox.core.stats.gains import paired_gain
from jurybox.core.stats.sampling import Design

_LEAST_LOSS = 0.1  # of all items: a smaller fall in the share decided is never much less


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
    certifies_less: NotRequired[
        Annotated[
            list[float],
            Field(
                description="The error rates at which the refit decides far fewer elections. If there are any, "
                "`no_worse` is false."
            ),
        ]
    ]
    no_worse: bool


def compare_refit(
    active: Calibration, refit: Calibration, history: PanelRecord, fresh_keys: Indices
) -> RefitComparison:
    """Compare a refit with the active calibration, on the fresh outcomes that the active one has not seen.

    Each fresh election is scored by a fit like `refit` on every outcome outside its own fold.
    """
    found = RefitComparison(
        elections=0,
        active_accuracy=None,
        refit_accuracy=None,
        gain_interval=None,
        active_rmse=None,
        refit_rmse=None,
        certifies_less=[],
        no_worse=False,
    )
    gains = []
    choices, grades = with_labels_declared(history.labelled()), graded(history)
    if parts := _fresh_folds(choices, fresh_keys):
        leans = refit.model.weights.leans
        labels = leans.labels if leans else ()
        systems = [name for name in choices.names.systems if leans and leans.of_system(name)]
        earlier, *folds = [fold_of(choices.take(part), labels, systems) for part in (parts.spare, *parts.hands)]
        trial = cross_validate(refit.model.method, folds, always=earlier)
        current = np.concatenate([jury_credits(active.model.weights, unseen) for _, unseen in trial.unseen])
        tested = choices.take(np.concatenate(parts.hands))
        weight = tested.elections.weight
        gain = paired_gain(Design.of(tested), trial.credits, current)
        found["elections"] += len(tested)
        found["active_accuracy"] = float(np.average(current, weights=weight))
        found["refit_accuracy"] = float(np.average(trial.credits, weights=weight))
        found["gain_interval"] = gain.interval
        found["certifies_less"] = [rate for rate in LISTED_RATES if _certifies_much_less(active, refit, rate, tested)]
        gains.append(gain.mean)
    if parts := _fresh_folds(grades, fresh_keys):
        values = held_out_values(grades, parts.hands)
        table = values.table
        before = values.rmse(table.values(active.grades.model) if active.grades else table.means(table.grade))
        after = values.rmse(values.learned)
        found["elections"] += len(table.record)
        found["active_rmse"], found["refit_rmse"] = before, after
        gains.append(before - after)
    found["no_worse"] = bool(gains) and min(gains) >= 0 and not found["certifies_less"]
    return found


def _certifies_much_less(active: Calibration, refit: Calibration, rate: float, fresh: PanelRecord) -> bool:
    """Tell whether, at this error rate, a refit decides under half of what the active calibration does.

    A guarantee that no longer holds is no loss. That is so where a judge has changed since the active calibration, or
    where its decisions on the `fresh` outcomes clearly err more often than the rate.
    """
    before, after = (each.certificate.share_decided(rate) for each in (active, refit))
    model, step = active.model_for(rate)
    if step is None or active.stale or after >= min(before / 2, before - _LEAST_LOSS):
        return False
    winner, confidence = predictions(model, fresh)
    is_decided, is_wrong = confidence >= step.threshold, winner != fresh.elections.truth
    error = Design.of(fresh)[is_decided].rate(is_wrong[is_decided].astype(np.float64)).interval
    return error is None or error[0] <= rate


def _fresh_folds(record: PanelRecord, fresh_keys: Indices) -> Split | None:
    """Split the fresh fair outcomes into folds, with all others as the spare. Return None where none is fresh and fair.

    The active calibration may have seen earlier outcomes of the same groups, so the refit sees them too.
    """
    is_fresh = np.isin(record.elections.key, fresh_keys) & record.elections.fair
    fresh = np.flatnonzero(is_fresh)
    hands = [fresh[hand] for hand in deal(record.take(fresh), FOLDS)]
    return Split(hands, np.flatnonzero(~is_fresh)) if len(fresh) else None
