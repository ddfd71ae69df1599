"""The ways of weighing a panel, and the choice between them on elections that each did not see."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap

import numpy as np

from jurybox.core.jury.block_vote import jury_credits
from jurybox.core.jury.fitting.design_matrix import DesignMatrix, Fold, fold_of
from jurybox.core.jury.fitting.joint import joint, log_evidence
from jurybox.core.jury.fitting.labels import fixed_labels
from jurybox.core.jury.fitting.splitting import Split, fair_part
from jurybox.core.jury.fitting.track import TrackRecords
from jurybox.core.jury.model import WeighingMethod
from jurybox.core.jury.weights import Weights
from jurybox.core.record.arrays import Floats
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.stats.best_judge import best_judge
from jurybox.core.stats.gains import paired_gain
from jurybox.core.stats.sampling import Design

Unseen = Sequence[tuple[Weights, PanelRecord]]
"""Elections, each with weights that never saw them."""

_MOST_ELECTIONS_TO_WEIGH_LABELS = 3_000  # a lean that so many do not show is too slight to matter
_MOST_SYSTEM_TERMS = 200
_CLEAR_EVIDENCE = 1.0  # in log-likelihood


def equal(matrices: Sequence[DesignMatrix]) -> Weights:
    """Return the same weight for every judge."""
    track = TrackRecords(matrices)
    return track.weights(dict.fromkeys(track.ballots, 1.0), {}, average=1.0)


def best_judge_alone(matrices: Sequence[DesignMatrix]) -> Weights:
    """Return weights that give everything to the judge that was right most often."""
    track = TrackRecords.of_fair(matrices)
    best = best_judge(track.right)
    return track.weights({voter: float(voter == best) for voter in track.ballots}, {}, average=0.0)


def log_odds(matrices: Sequence[DesignMatrix]) -> Weights:
    """Return the log-odds of each judge's accuracy as its weight, which is best where judges err independently."""
    track = TrackRecords.of_fair(matrices)
    judges = {voter: track.gain(voter) * weight for voter, weight in track.log_odds().items()}
    return track.weights(judges, {}, average=track.average_log_odds)


METHODS: dict[WeighingMethod, Callable[[Sequence[DesignMatrix]], Weights]] = {
    "joint": joint,
    "log_odds": log_odds,
    "equal": equal,
    "best_judge": best_judge_alone,
}


@dataclass(frozen=True, slots=True)
class Trial:
    """One method's cross-validation: each fold with the weights that never saw it, and the credit on each election."""

    method: WeighingMethod
    unseen: Unseen
    credits: Floats
    without: Mapping[int, Weights]
    """The weights that were fitted without each fold, by the fold's number. A fold with no fair outcome has none."""

    def also_scoring(self, of_folds: Mapping[int, PanelRecord]) -> "Trial":
        """Return the trial with some elections that taught nothing scored after its own, each by its fold's weights."""
        any_weights = next(iter(self.without.values()))
        more = [(self.without.get(number, any_weights), record) for number, record in of_folds.items()]
        credits = np.concatenate([self.credits, *starmap(jury_credits, more)])
        return Trial(self.method, [*self.unseen, *more], credits, self.without)


def helpful_terms(record: PanelRecord) -> tuple[list[str], list[str]]:
    """Return the fixed labels, and the systems, whose terms clearly improve the prediction of unseen outcomes.

    Either list may be empty. A system's terms say how common each label is among its items, so they need the labels.
    """
    record = record.labelled()
    if not len(record) or not (labels := fixed_labels(record)):
        return [], []
    some = record.take(np.arange(0, len(record), -(-len(record) // _MOST_ELECTIONS_TO_WEIGH_LABELS)))
    choices: list[tuple[list[str], list[str]]] = [([], []), (labels, [])]
    if len(systems := _busiest_systems(record, _MOST_SYSTEM_TERMS // len(labels))) > 1:
        choices.append((labels, systems))
    merits = [log_evidence(fold_of(some, *terms)) - _CLEAR_EVIDENCE * step for step, terms in enumerate(choices)]
    return choices[int(np.argmax(merits))]


def _busiest_systems(record: PanelRecord, most: int) -> list[str]:
    """Return the `most` systems that have the most elections in the record, and among equals the first by name."""
    system = record.elections.system
    used, counts = np.unique(system[system != NONE], return_counts=True)
    return [record.names.systems[at] for at in used[np.argsort(-counts, kind="stable")[:most]].tolist()]


def cross_validate(method: WeighingMethod, folds: Sequence[Fold], always: Fold = ()) -> Trial:
    """Hold out each fold in turn, fit on the others and on `always`, and score its fair outcomes."""
    unseen: list[tuple[Weights, PanelRecord]] = []
    without: dict[int, Weights] = {}
    for number, fold in enumerate(folds):
        if tests := [matrix.record for matrix in fold if matrix.is_fair]:
            others = [matrix for other in (always, *folds) if other is not fold for matrix in other]
            without[number] = METHODS[method](others)
            unseen += [(without[number], record) for record in tests]
    credits = np.concatenate([[], *(jury_credits(weights, record) for weights, record in unseen)])
    return Trial(method, unseen, credits, without)


def choose(trials: Mapping[WeighingMethod, Trial], design: Design) -> Trial:
    """Return the joint fit's trial, unless another method is clearly better: on a short history the top score is mostly
    luck.
    """
    default = trials["joint"]
    if not len(default.credits):
        return default
    better = [trial for trial in trials.values() if paired_gain(design, trial.credits, default.credits).is_clear]
    return max(better, key=lambda trial: design.weights @ trial.credits, default=default)


class Contenders:
    """All methods of weighing, competing on some parts of a record. Each hand is a fold, and trials run only when
    needed.
    """

    def __init__(self, record: PanelRecord, parts: Split) -> None:
        self._labels, systems = helpful_terms(record.take(np.concatenate([*parts.hands, parts.spare])))
        self._spare, *self._folds = [
            fold_of(record.take(part), self._labels, systems) for part in (parts.spare, *parts.hands)
        ]
        self._design = Design.of(fair_part(record.take(np.concatenate(parts.hands)).labelled()))
        self._trials: dict[WeighingMethod, Trial] = {}

    def trial(self, method: WeighingMethod) -> Trial:
        """Cross-validate one method, or return its earlier trial."""
        if method not in self._trials:
            self._trials[method] = cross_validate(method, self._folds, self._spare)
        return self._trials[method]

    def trials(self) -> dict[WeighingMethod, Trial]:
        """Cross-validate every method, and return the trials by name."""
        return {method: self.trial(method) for method in METHODS}

    @cached_property
    def method(self) -> WeighingMethod:
        """Choose the method by cross-validation. Where label terms help, it is always `joint`.

        The others know no labels: they would be as sure of a lenient panel's "pass" as of its "fail".
        """
        return "joint" if self._labels else choose(self.trials(), self._design).method

    def weights(self) -> Weights:
        """Fit the chosen method's weights on all of the parts."""
        return METHODS[self.method]([matrix for fold in (self._spare, *self._folds) for matrix in fold])
