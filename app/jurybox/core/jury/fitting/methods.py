"""The ways of weighing a panel, and the choice between them on elections that each did not see."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from jurybox.core.jury.fitting.design_matrix import Table, records_of
from jurybox.core.jury.fitting.joint import joint
from jurybox.core.jury.fitting.track import TrackRecords
from jurybox.core.jury.intervals import Gain
from jurybox.core.jury.model import Method
from jurybox.core.jury.records import Observation
from jurybox.core.jury.weights import Weights

Fold = Sequence[Table]


def equal(tables: Sequence[Table]) -> Weights:
    """The same weight for every judge."""
    track = TrackRecords(tables)
    return track.weights(dict.fromkeys(track.ballots, 1.0), {}, average=1.0)


def best_judge(tables: Sequence[Table]) -> Weights:
    """All of the weight for the judge that was right most often."""
    track = TrackRecords(tables)
    judges = dict.fromkeys(track.ballots, 0.0)
    if judges:
        judges[track.best_judge()] = 1.0
    return track.weights(judges, {}, average=0.0)


def log_odds(tables: Sequence[Table]) -> Weights:
    """The weights that would be best if judges erred independently."""
    track = TrackRecords(tables)
    judges = {voter: track.gain(voter) * weight for voter, weight in track.log_odds().items()}
    return track.weights(judges, {}, average=track.average_log_odds)


METHODS: dict[Method, Callable[[Sequence[Table]], Weights]] = {
    "joint": joint,
    "log_odds": log_odds,
    "equal": equal,
    "best_judge": best_judge,
}


@dataclass(frozen=True, slots=True)
class Trial:
    """A method under cross-validation: each election with weights that never saw it, and what they earned."""

    method: Method
    unseen: list[tuple[Weights, Observation]]
    credits: list[float]


def cross_validate(method: Method, folds: Sequence[Fold], always: Fold = ()) -> Trial:
    """Hold out each fold in turn, and fit on the others and on `always`."""
    unseen: list[tuple[Weights, Observation]] = []
    for fold in filter(None, folds):
        weights = METHODS[method]([table for other in (always, *folds) if other is not fold for table in other])
        unseen += [(weights, record) for record in records_of(fold)]
    return Trial(method, unseen, [weights.credit(record) for weights, record in unseen])


def choose(trials: dict[Method, Trial]) -> Trial:
    """The joint fit, unless another method is clearly better: on a short history the top score is mostly luck."""
    default = trials["joint"]
    better = [trial for trial in trials.values() if Gain.of(trial.credits, over=default.credits).is_clear]
    return max(better, key=lambda trial: sum(trial.credits), default=default)
