"""The ways of weighing a panel, and the choice between them on elections that each did not see."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from jurybox.core.jury.block_vote import jury_credits
from jurybox.core.jury.fitting.design_matrix import DesignMatrix, Fold
from jurybox.core.jury.fitting.joint import joint
from jurybox.core.jury.fitting.track import TrackRecords
from jurybox.core.jury.model import Method
from jurybox.core.jury.weights import Weights
from jurybox.core.record.arrays import Floats
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.best_judge import best_judge
from jurybox.core.stats.intervals import Gain

Unseen = Sequence[tuple[Weights, PanelRecord]]
"""Elections, each with weights that never saw them."""


def equal(matrices: Sequence[DesignMatrix]) -> Weights:
    """The same weight for every judge."""
    track = TrackRecords(matrices)
    return track.weights(dict.fromkeys(track.ballots, 1.0), {}, average=1.0)


def best_judge_alone(matrices: Sequence[DesignMatrix]) -> Weights:
    """All of the weight for the judge that was right most often."""
    track = TrackRecords(matrices)
    best = best_judge(track.right)
    return track.weights({voter: float(voter == best) for voter in track.ballots}, {}, average=0.0)


def log_odds(matrices: Sequence[DesignMatrix]) -> Weights:
    """The weights that would be best if judges erred independently."""
    track = TrackRecords(matrices)
    judges = {voter: track.gain(voter) * weight for voter, weight in track.log_odds().items()}
    return track.weights(judges, {}, average=track.average_log_odds)


METHODS: dict[Method, Callable[[Sequence[DesignMatrix]], Weights]] = {
    "joint": joint,
    "log_odds": log_odds,
    "equal": equal,
    "best_judge": best_judge_alone,
}


@dataclass(frozen=True, slots=True)
class Trial:
    """A method under cross-validation, and what it earned on each election."""

    method: Method
    unseen: Unseen
    credits: Floats


def cross_validate(method: Method, folds: Sequence[Fold], always: Fold = ()) -> Trial:
    """Hold out each fold in turn, and fit on the others and on `always`. There is at least one election."""
    unseen: list[tuple[Weights, PanelRecord]] = []
    for fold in filter(None, folds):
        weights = METHODS[method]([matrix for other in (always, *folds) if other is not fold for matrix in other])
        unseen += [(weights, matrix.record) for matrix in fold]
    return Trial(method, unseen, np.concatenate([jury_credits(weights, record) for weights, record in unseen]))


def choose(trials: Mapping[Method, Trial]) -> Trial:
    """The joint fit, unless another method is clearly better: on a short history the top score is mostly luck."""
    default = trials["joint"]
    better = [trial for trial in trials.values() if Gain.of(trial.credits, over=default.credits).is_clear]
    return max(better, key=lambda trial: trial.credits.sum(), default=default)


def fit_weights(folds: Sequence[Fold]) -> tuple[Weights, Trial, dict[Method, Trial]]:
    """The chosen method's weights on all of the folds, its trial, and every method's."""
    trials = {method: cross_validate(method, folds) for method in METHODS}
    chosen = choose(trials)
    return METHODS[chosen.method]([matrix for fold in folds for matrix in fold]), chosen, trials
