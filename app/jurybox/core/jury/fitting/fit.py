"""The one procedure that turns a panel's history into a calibration."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from typing_extensions import TypedDict

from jurybox.core.errors import InvalidInput
from jurybox.core.jury.calibration import Calibration, HeldOut
from jurybox.core.jury.fitting.certify import certify
from jurybox.core.jury.fitting.design_matrix import deal, records_of
from jurybox.core.jury.fitting.held_out_replay import fit_safe_lead, fit_scale
from jurybox.core.jury.fitting.labels import with_labels_declared
from jurybox.core.jury.fitting.methods import METHODS, Fold, Trial, choose, cross_validate
from jurybox.core.jury.fitting.track import TrackRecords
from jurybox.core.jury.intervals import Gain
from jurybox.core.jury.model import Method, Model
from jurybox.core.jury.records import Observation, labelled, plurality_credit
from jurybox.core.jury.weights import Weights

FOLDS = 5


class RefitComparison(TypedDict):
    """A refit against the active calibration. With no new outcomes the figures are null, and `no_worse` is false."""

    elections: int
    active_accuracy: float | None
    refit_accuracy: float | None
    gain_interval: tuple[float, float] | None
    no_worse: bool


def fit(history: Iterable[Observation]) -> Calibration:
    """Fit one model on every outcome, and one on half of them, which the other half certifies.

    The same history, in the same order, gives the same calibration. One with no outcomes is refused.
    """
    records = with_labels_declared(labelled(history))
    if not records:
        raise InvalidInput.at((), "A calibration needs outcomes, and no election with a vote in it has one yet.")
    hands = deal(records, 2 * FOLDS)
    seen, kept_back = hands[::2], hands[1::2]
    folds = [[*ours, *theirs] for ours, theirs in zip(seen, kept_back, strict=True)]
    model, trials = _fit_model(folds)
    held_out = _held_out(model.method, trials, folds) if len(records) > 1 else None
    guarded, _ = _fit_model(seen)
    certificate = certify(guarded, _records(seen), _records(kept_back))
    return Calibration(len(records), model, guarded, certificate, held_out)


def compare_refit(active: Calibration, seen: Iterable[Observation], fresh: Iterable[Observation]) -> RefitComparison:
    """Would fitting again be no worse than the active calibration, which has seen nothing of `fresh`?

    Each fresh election is scored by a refit on `seen` and on the fresh elections of the other folds.
    """
    records = labelled(fresh)
    if not records:
        return RefitComparison(
            elections=0, active_accuracy=None, refit_accuracy=None, gain_interval=None, no_worse=False
        )
    everything = with_labels_declared(records + labelled(seen))
    folds, (earlier,) = deal(everything[: len(records)], FOLDS), deal(everything[len(records) :], 1)
    refit = cross_validate("joint", folds, always=earlier)
    current = [active.model.weights.credit(record) for _, record in refit.unseen]
    gain = Gain.of(refit.credits, over=current)
    return RefitComparison(
        elections=len(records),
        active_accuracy=fmean(current),
        refit_accuracy=fmean(refit.credits),
        gain_interval=gain.interval,
        no_worse=gain.mean >= 0,
    )


def _fit_model(folds: Sequence[Fold]) -> tuple[Model, dict[Method, Trial]]:
    trials = {method: cross_validate(method, folds) for method in METHODS}
    chosen = choose(trials)
    weights = METHODS[chosen.method]([table for fold in folds for table in fold])
    return Model(chosen.method, weights, fit_scale(chosen.unseen), fit_safe_lead(chosen.unseen)), trials


def _held_out(method: Method, trials: dict[Method, Trial], folds: Sequence[Fold]) -> HeldOut:
    plurality = [plurality_credit(record) for _, record in trials[method].unseen]
    track = TrackRecords([table for fold in folds for table in fold])
    best = track.best_judge()
    alone = [_credit_alone(weights, record) for weights, record in trials["best_judge"].unseen]
    is_regular = 2 * track.ballots[best] >= track.elections
    return HeldOut(
        methods={name: fmean(trial.credits) for name, trial in trials.items()},
        plurality=fmean(plurality),
        gain_over_plurality=Gain.of(trials[method].credits, over=plurality).interval,
        best_judge=best if is_regular else None,
        best_judge_accuracy=fmean(alone) if is_regular else None,
        gain_over_best_judge=Gain.of(trials[method].credits, over=alone).interval if is_regular else None,
    )


def _credit_alone(weights: Weights, record: Observation) -> float:
    """How right the one weighted judge was: not at all, where it did not vote."""
    right = [vote.share_of(record.truth) for vote in record.votes if weights.judge(vote.voter, None).weight]
    return fmean(right or [0.0])


def _records(folds: Sequence[Fold]) -> list[Observation]:
    return records_of(table for fold in folds for table in fold)
