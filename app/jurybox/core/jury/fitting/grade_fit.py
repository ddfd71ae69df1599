"""Fits a panel's grades, with errors from held-out outcomes for the conformal interval."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jurybox.core.jury.fitting.grade_regression import GradeDesign, GradeTable
from jurybox.core.jury.fitting.splitting import split
from jurybox.core.jury.grades import Errors, GradeCalibration, GradeModel, HeldOutGrades
from jurybox.core.record.arrays import Floats, Indices, total_by
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.folds import FOLDS, units
from jurybox.core.stats.sampling import Design

_MOST_STORED_ERRORS = 500
_IMAGINED_ERRORS = 30  # of the overall size, on each criterion
_LEAST_VARIANCE = 1e-12


class HeldOutValues(NamedTuple):
    """The fair elections, with values from fits that never saw their groups, and those fits' mean outcomes."""

    table: GradeTable
    learned: Floats
    constant: Floats

    def rmse(self, values: Floats) -> float:
        """Return the root mean squared error of some values, with each outcome weighted by its inverse chance of being
        drawn.
        """
        return float(np.sqrt(np.average(self.table.squared_errors(values), weights=self.table.record.elections.weight)))


def fit_grade_model(record: PanelRecord) -> GradeModel:
    """Fit the model of grades alone on graded elections. With none, the model knows no judge."""
    return GradeDesign(GradeTable.of(record)).model()


def fit_grades(record: PanelRecord) -> GradeCalibration:
    """Fit the model of grades on one or more graded elections, and measure its errors by cross-validation."""
    design, fair = GradeDesign(table := GradeTable.of(record)), record.elections.fair
    scales = sorted(set(zip(record.elections.low.tolist(), record.elections.high.tolist(), strict=True)))
    calibration = GradeCalibration(len(record), int(fair.sum()), tuple(scales), design.model(), None, None)
    if len(np.unique(units(record)[fair])) < 2:
        return calibration
    found = held_out_values(record, split(record, FOLDS).hands)
    noise = float(np.sum(design.distance**2) / max(len(table.grade) - len(record), 1))
    errors = _error_distribution(found, noise * calibration.model.overall.slope**2)
    gains, tested = (
        found.table.squared_errors(found.constant) - found.table.squared_errors(found.learned),
        found.table.record,
    )
    gain = Design.of(tested).average(gains).interval
    rmse, of_mean, of_constant = map(found.rmse, (found.learned, found.table.means(found.table.grade), found.constant))
    return replace(
        calibration, errors=errors, held_out=HeldOutGrades(rmse, of_mean, of_constant, bool(gain and gain[0] > 0))
    )


def held_out_values(record: PanelRecord, hands: Sequence[Indices]) -> HeldOutValues:
    """Predict each hand's fair grades from a fit on all the rest of the record. Some hand must have a fair outcome."""
    tests, learned, constant = [], [], []
    for hand in hands:
        if len(test := hand[record.elections.fair[hand]]):
            seen = GradeTable.of(record.take(~np.isin(np.arange(len(record)), hand)))
            unseen = GradeTable.of(record.take(test))
            tests.append(test)
            learned.append(unseen.values(GradeDesign(seen).model()))
            constant.append(_mean_outcomes(seen)[unseen.criterion])
    table = GradeTable.of(record.take(np.concatenate(tests)))
    return HeldOutValues(table, np.concatenate(learned), np.concatenate(constant))


def _mean_outcomes(table: GradeTable) -> Floats:
    """Return each criterion's mean fair outcome.

    One imagined outcome at the overall mean serves a criterion with none.
    """
    fair, criteria = table.record.elections.fair, len(table.record.names.criteria) + 1
    totals, counts = (total_by(table.criterion, values, criteria) for values in (table.outcome * fair, fair))
    return np.asarray((totals + (totals.sum() + 0.5) / (counts.sum() + 1)) / (counts + 1))


def _error_distribution(found: HeldOutValues, judge_variance: float) -> Errors:
    """Summarise the held-out errors, from which a conformal interval is made: variances and sorted sizes."""
    table, record = found.table, found.table.record
    misses, criteria = np.abs(found.learned - table.outcome), [None, *record.names.criteria]
    variance = max(float(np.mean(misses**2)), _LEAST_VARIANCE)
    squares, counts = total_by(table.criterion, np.square(misses), len(criteria)), np.bincount(table.criterion)
    on_criteria = {
        name: float((squares[number] + _IMAGINED_ERRORS * variance) / (count + _IMAGINED_ERRORS))
        for number, count in enumerate(counts)
        if count and (name := criteria[number]) is not None
    }
    errors = Errors(
        (), (), len(np.unique(units(record))), variance, on_criteria, judge_variance, table.judges.mean().item()
    )
    elections = zip(table.criterion.tolist(), table.judges.tolist(), strict=True)
    sizes = misses / [errors.spread(criteria[criterion], judges) for criterion, judges in elections]
    order = np.argsort(sizes)
    shares = np.cumsum(record.elections.weight[order]) / record.elections.weight.sum()
    kept = np.unique(np.linspace(0, len(order) - 1, _MOST_STORED_ERRORS).round().astype(np.int64))
    return replace(errors, sizes=tuple(sizes[order][kept].tolist()), shares=tuple(shares[kept].tolist()))
