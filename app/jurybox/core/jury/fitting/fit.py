"""The one procedure that turns a panel's record into a calibration."""

from collections.abc import Mapping, Sequence

import numpy as np

from jurybox.core.errors import InvalidInput
from jurybox.core.jury.calibration import Calibration, HeldOut
from jurybox.core.jury.fitting.certify import certify
from jurybox.core.jury.fitting.design_matrix import Fold, fold_of
from jurybox.core.jury.fitting.held_out_replay import fit_safe_lead, fit_scale
from jurybox.core.jury.fitting.labels import with_labels_declared
from jurybox.core.jury.fitting.methods import Trial, fit_weights
from jurybox.core.jury.fitting.track import TrackRecords
from jurybox.core.jury.model import Method, Model
from jurybox.core.jury.weights import Weights
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.best_judge import best_judge, credits_alone
from jurybox.core.stats.credit import plurality_credits
from jurybox.core.stats.folds import FOLDS, deal
from jurybox.core.stats.intervals import Gain


def fit(history: PanelRecord) -> Calibration:
    """Fit one model on every outcome, and one on half of them, which the other half certifies.

    The same history, in the same order, gives the same calibration. One with no outcomes is refused.
    """
    record = with_labels_declared(history.labelled())
    if not len(record):
        raise InvalidInput.at((), "A calibration needs outcomes, and no election with a vote in it has one yet.")
    hands = deal(record, 2 * FOLDS)
    halves = [fold_of(record.take(hand)) for hand in hands]
    folds = [[*seen, *kept_back] for seen, kept_back in zip(halves[::2], halves[1::2], strict=True)]
    model, trials = _fit_model(folds)
    held_out = _held_out(model.method, trials, folds) if len(record) > 1 else None
    guarded, _ = _fit_model(halves[::2])
    certificate = certify(guarded, record.take(np.concatenate(hands[::2])), record.take(np.concatenate(hands[1::2])))
    return Calibration(len(record), model, guarded, certificate, held_out)


def _fit_model(folds: Sequence[Fold]) -> tuple[Model, dict[Method, Trial]]:
    weights, chosen, trials = fit_weights(folds)
    return Model(chosen.method, weights, fit_scale(chosen.unseen), fit_safe_lead(chosen.unseen)), trials


def _held_out(method: Method, trials: Mapping[Method, Trial], folds: Sequence[Fold]) -> HeldOut:
    credits, unseen = trials[method].credits, trials["best_judge"].unseen
    plurality = np.concatenate([plurality_credits(record) for _, record in unseen])
    alone = np.concatenate([credits_alone(record, _only_judge(weights)) for weights, record in unseen])
    track = TrackRecords([matrix for fold in folds for matrix in fold])
    best = best_judge(track.right)
    is_regular = best is not None and 2 * track.ballots[best] >= track.elections
    return HeldOut(
        methods={name: float(trial.credits.mean()) for name, trial in trials.items()},
        plurality=float(plurality.mean()),
        gain_over_plurality=Gain.of(credits, over=plurality).interval,
        best_judge=best if is_regular else None,
        best_judge_accuracy=float(alone.mean()) if is_regular else None,
        gain_over_best_judge=Gain.of(credits, over=alone).interval if is_regular else None,
    )


def _only_judge(weights: Weights) -> str | None:
    return next((voter for voter, judge in weights.judges.items() if judge.weight), None)
