"""The one procedure that turns a panel's record into a calibration."""

from collections.abc import Mapping

import numpy as np

from jurybox.core.errors import InvalidInput
from jurybox.core.jury.calibration import Calibration, CommonestLabel, HeldOut
from jurybox.core.jury.certificate import Certificate
from jurybox.core.jury.fitting.certify import certify
from jurybox.core.jury.fitting.grade_fit import fit_grades
from jurybox.core.jury.fitting.grade_regression import graded
from jurybox.core.jury.fitting.held_out_replay import fit_safe_lead, fit_scale
from jurybox.core.jury.fitting.labels import commonest_label, fixed_labels, with_labels_declared
from jurybox.core.jury.fitting.methods import Contenders, Trial
from jurybox.core.jury.fitting.splitting import Split, split
from jurybox.core.jury.model import ChoiceModel, WeighingMethod
from jurybox.core.jury.weights import Weights
from jurybox.core.record.arrays import Floats, Indices
from jurybox.core.record.panel_record import NO_OUTCOME, PanelRecord
from jurybox.core.stats.best_judge import best_judge, credits_alone
from jurybox.core.stats.content_order import in_content_order, thinned
from jurybox.core.stats.credit import plurality_credits, seat_credits
from jurybox.core.stats.folds import FOLDS, units
from jurybox.core.stats.gains import paired_gain
from jurybox.core.stats.intervals import Interval
from jurybox.core.stats.representative import is_presumed, measurable
from jurybox.core.stats.sampling import Design

MOST_RANKED = 5_000
"""A certificate ranks confidence among at most this many items, which fixes each share to within about a point."""


def fit(history: PanelRecord, population: PanelRecord | None = None) -> Calibration:
    """Fit a calibration on a panel's outcomes: a model of choices, its cross-fitted certificate, and a model of grades.

    The certificate ranks confidence among the items of `population`, labelled or not, which by default is the history.

    The same history, in any order, gives the same calibration. One with no outcomes is refused.
    """
    history = measurable(history)
    columns, grades = history.elections, in_content_order(graded(history))
    counts_as_error = columns.skipped | (columns.is_conflict & columns.fair)
    is_used = ((columns.truth != NO_OUTCOME) | counts_as_error) & (history.turnout > 0)
    record = in_content_order(with_labels_declared(history.take(is_used)))
    is_settled = record.elections.truth != NO_OUTCOME
    is_test = is_settled & record.elections.fair
    outcomes, fair = int(is_settled.sum()), int(is_test.sum())
    if not outcomes and not len(grades):
        hint = " A conflict teaches nothing until it is settled." * bool(columns.is_conflict.any())
        raise InvalidInput.at(
            (),
            "A calibration needs outcomes, and no election that has votes has an outcome yet. Label some "
            f"items first.{hint}",
        )
    folds, spare = split(record, FOLDS)
    contenders = Contenders(record, Split(folds, spare))
    trial = contenders.trial(contenders.method)
    model = ChoiceModel(trial.method, contenders.weights(), fit_scale(trial.unseen), fit_safe_lead(trial.unseen))
    certificate = Certificate(0, (), is_cross_fitted=True)
    if fair and not is_presumed(history):
        # A fold that has no weights of its own holds only skipped items and conflicts, on which any decision is wrong.
        held_out = [
            (trial.without.get(number, model.weights), fold[record.elections.weight[fold] > 0])
            for number, fold in enumerate(folds)
        ]
        certificate = certify(model, record, held_out, _items_to_rank(population or history) or record)
    tests = [fold[is_test[fold]] for fold in folds]
    conflicts = [fold[record.elections.is_conflict[fold]] for fold in folds]
    is_testable = len(np.unique(units(record)[is_test])) > 1
    return Calibration(
        outcomes,
        model,
        None,
        certificate,
        _held_out_accuracies(model.method, contenders.trials(), record, tests, conflicts) if is_testable else None,
        format=3,
        selected=outcomes - fair,
        is_presumed=is_presumed(history),
        grades=fit_grades(grades) if len(grades) else None,
    )


def _items_to_rank(population: PanelRecord) -> PanelRecord:
    """Return the items among which a certificate ranks confidence: those with a choice that fair outcomes represent."""
    columns = population.elections
    items = population.take(columns.is_latest & columns.covered & (population.turnout > 0))
    return with_labels_declared(thinned(items, MOST_RANKED))


def _held_out_accuracies(
    method: WeighingMethod,
    trials: Mapping[WeighingMethod, Trial],
    record: PanelRecord,
    tests: list[Indices],
    conflicts: list[Indices],
) -> HeldOut:
    """Measure the cross-validated accuracy of each method, and the gain of `method` over each baseline.

    `tests` are the fair and settled elections of each fold, which is the order of the trials' credits. `conflicts` are
    each fold's fair conflicts. They count by their shares, since the hardest items would otherwise be left out.
    """
    of_folds = {number: record.take(own) for number, own in enumerate(conflicts) if len(own)}
    trials = {name: trial.also_scoring(of_folds) for name, trial in trials.items()}
    tested, credits = record.take(np.concatenate([*tests, *conflicts])), trials[method].credits
    design = Design.of(tested)

    def accuracy(earned: Floats) -> float:
        """Return the weighted mean of some credits."""
        return float(np.average(earned, weights=design.weights))

    def gain_over(earned: Floats) -> Interval:
        """Return the interval of the chosen method's gain over a baseline's credits."""
        return paired_gain(design, credits, earned).interval

    plurality = plurality_credits(tested)
    alone = np.concatenate([credits_alone(own, _only_judge(weights)) for weights, own in trials["best_judge"].unseen])
    ballots = dict(zip(tested.names.voters, tested.per_voter(tested.is_choice), strict=True))
    right = dict(zip(tested.names.voters, tested.per_voter(seat_credits(tested)), strict=True))
    best = best_judge({voter: total for voter, total in right.items() if ballots[voter]})
    is_regular = best is not None and 2 * ballots[best] >= len(tested)
    commonest = None
    if labels := fixed_labels(record):
        label, constant = commonest_label(tested, labels)
        commonest = CommonestLabel(label, accuracy(constant), gain_over(constant))
    return HeldOut(
        methods={name: accuracy(trial.credits) for name, trial in trials.items()},
        plurality=accuracy(plurality),
        gain_over_plurality=gain_over(plurality),
        best_judge=best if is_regular else None,
        best_judge_accuracy=accuracy(alone) if is_regular else None,
        gain_over_best_judge=gain_over(alone) if is_regular else None,
        interval=design.rate(credits).interval,
        commonest_label=commonest,
    )


def _only_judge(weights: Weights) -> str | None:
    """Return the judge to whom method `best_judge` gave all of the weight, or None where nobody has any."""
    return next((voter for voter, judge in weights.judges.items() if judge.weight), None)
