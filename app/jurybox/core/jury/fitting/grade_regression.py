"""The regression behind a learned grade: a Bayesian ridge that starts from the judges' mean.

    outcome = mean + a line in the mean + a line for the criterion + each judge's weight * its distance from the mean

Criteria's intercepts, their slopes and judges' weights each shrink as far as the data suggest.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from jurybox.core.jury.grades import GradeModel, GraderTerms, Line
from jurybox.core.record.arrays import Flags, Floats, Indices, total_by
from jurybox.core.record.panel_record import PanelRecord

_MOST_WEIGHTED_JUDGES = 50
_MOST_CRITERIA = 50
_IMAGINED_GRADES = 2  # at the leniency that would otherwise be assumed
_ROUNDS = 20
_MIDDLE = 0.5
# First guesses, in shares of the scale: of the shared line, of criteria's lines, of judges' weights, and of the errors.
_SPREADS = 0.3, 0.5, 0.1, 0.2, 0.1
_NOISE = 0.2


def is_graded(record: PanelRecord) -> Flags:
    """Flag the elections in which some judge gave a grade."""
    return np.bincount(record.seat_election[record.grades.seat], minlength=len(record)) > 0


def graded(record: PanelRecord) -> PanelRecord:
    """Return the elections that can teach a grade: those with an outcome and at least one judge's grade."""
    return record.take(~np.isnan(record.elections.true_grade) & is_graded(record))


@dataclass(frozen=True, eq=False)
class GradeTable:
    """A record's grades and outcomes, as shares of their scales. Criterion 0 is none, and the others follow."""

    record: PanelRecord
    election: Indices
    voter: Indices
    grade: Floats
    criterion: Indices
    outcome: Floats
    width: Floats

    @classmethod
    def of(cls, record: PanelRecord) -> Self:
        """Collect a record's grades and outcomes, and rescale them to run from 0 to 1."""
        columns, (seat, grade) = record.elections, record.grades
        election, width = record.seat_election[seat], columns.high - columns.low
        share, outcome = (grade - columns.low[election]) / width[election], (columns.true_grade - columns.low) / width
        return cls(record, election, record.seats.voter[seat], share, columns.criterion + 1, outcome, width)

    @property
    def judges(self) -> Indices:
        """Return how many judges graded each election."""
        return np.bincount(self.election, minlength=len(self.record))

    def means(self, grades: Floats) -> Floats:
        """Return each election's mean of a value that is given for each grade. It is 0 where nobody graded the
        election.
        """
        return np.asarray(total_by(self.election, grades, len(self.record)) / np.maximum(self.judges, 1))

    def squared_errors(self, values: Floats) -> Floats:
        """Return the squared distance of each election's value from its outcome, in the scale's own units."""
        return np.square((values - self.outcome) * self.width)

    def values(self, model: GradeModel) -> Floats:
        """Return the value that rule `jury` gives each election. It is the plain mean where the model knows none of the
        judges. It must agree with `GradeModel.value`, which decides.
        """
        names = self.record.names
        lines = [model.overall, *(model.criteria.get(name, model.overall) for name in names.criteria)]
        weight, leniency = np.zeros(len(names.voters)), np.full((len(lines), len(names.voters)), np.nan)
        for number, voter in enumerate(names.voters):
            if judge := model.judges.get(voter):
                weight[number] = judge.weight
                leniency[:, number] = [line.leniencies.get(voter, judge.leniency) for line in lines]
        even = self.grade - leniency[self.criterion[self.election], self.voter]
        is_known = ~np.isnan(even)
        election, even = self.election[is_known], even[is_known]
        judges = np.bincount(election, minlength=len(self.record))
        mean = total_by(election, even, len(judges)) / np.maximum(judges, 1)
        own = total_by(election, weight[self.voter[is_known]] * (even - mean[election]), len(judges))
        intercept, slope = np.array([(line.intercept, line.slope) for line in lines])[self.criterion].T
        return np.where(judges > 0, np.clip(intercept + slope * mean + own, 0, 1), self.means(self.grade))


class GradeDesign:
    """The features of a table's elections. Leniencies are learned from the grades alone."""

    def __init__(self, table: GradeTable) -> None:
        self._table, record = table, table.record
        self._leniency, self._pairs, self._on_criteria, even = _leniencies(table)
        self.mean = table.means(even)
        self.distance = even - self.mean[table.election]
        self._criteria = _commonest(table.criterion[table.criterion > 0], _MOST_CRITERIA)
        self._weighted = _commonest(table.voter, _MOST_WEIGHTED_JUDGES)

        centred, on_criterion = self.mean[:, None] - _MIDDLE, table.criterion[:, None] == self._criteria
        distances = np.zeros((len(record), len(self._weighted)))
        has_weight = np.isin(table.voter, self._weighted)
        cells = table.election[has_weight], np.searchsorted(self._weighted, table.voter[has_weight])
        np.add.at(distances, cells, self.distance[has_weight])
        families = np.ones_like(centred), centred, on_criterion, on_criterion * centred, distances
        self.features: Floats = np.hstack(families)
        self._family = np.repeat(np.arange(len(families)), [columns.shape[1] for columns in families])

    def posterior(self) -> "GradePosterior":
        """Fit the ridge regression on the elections that have outcomes, which may be none, and return its posterior."""
        known = ~np.isnan(self._table.outcome)
        features, target = self.features[known], (self._table.outcome - self.mean)[known]
        gram, moment, guess = features.T @ features, features.T @ target, np.square(_SPREADS)
        variance, noise = guess, _NOISE**2
        for _ in range(_ROUNDS):
            covariance = np.linalg.inv(gram / noise + np.diag(1 / variance[self._family]))
            mode = covariance @ moment / noise
            # MacKay's update, with each first guess counted as one more observation.
            determined = total_by(self._family, 1 - np.diag(covariance) / variance[self._family], len(guess))
            variance = (total_by(self._family, mode**2, len(guess)) + guess) / (determined + 1)
            squares = float(np.sum((target - features @ mode) ** 2))
            noise = (squares + _NOISE**2) / (len(target) - determined.sum() + 1)
        return GradePosterior(mode, covariance, noise)

    def model(self) -> GradeModel:
        """Return the most probable model of grades, under the names of its judges and criteria."""
        names, mode = self._table.record.names, self.posterior().mode
        (level,), (tilt,), levels, tilts, weights = (mode[self._family == family].tolist() for family in range(5))
        weight_of = dict(zip(self._weighted.tolist(), weights, strict=True))
        judges = {
            names.voters[voter]: GraderTerms(float(self._leniency[voter]), weight_of.get(voter, 0.0))
            for voter in np.unique(self._table.voter).tolist()
        }

        def line(criterion: int, own_level: float, own_tilt: float) -> Line:
            """Return one criterion's line, from its own offsets to the shared intercept and slope."""
            its_pairs = self._pairs // len(names.voters) == criterion
            voters = [names.voters[voter] for voter in self._pairs[its_pairs] % len(names.voters)]
            leniencies = dict(zip(voters, self._on_criteria[its_pairs].tolist(), strict=True))
            return Line(level + own_level - (tilt + own_tilt) * _MIDDLE, 1 + tilt + own_tilt, leniencies)

        own = zip(self._criteria.tolist(), levels, tilts, strict=True)
        return GradeModel(judges, line(0, 0.0, 0.0), {names.criteria[each[0] - 1]: line(*each) for each in own})


class GradePosterior(NamedTuple):
    """The mode and covariance of the parameters, in the order of a design's features, and the variance left over."""

    mode: Floats
    covariance: Floats
    noise: float


def _leniencies(table: GradeTable) -> tuple[Floats, Indices, Floats, Floats]:
    """Estimate how far each judge grades above the others.

    Return each voter's overall leniency, the pairs of a criterion and a voter, each pair's leniency, and the grades
    less those.

    Each round compares a judge with the others as they were last corrected, so it does not matter who sat with whom.
    """
    voters, grade = len(table.record.names.voters), table.grade
    pairs, pair = np.unique(
        table.criterion[table.election].astype(np.int64) * voters + table.voter, return_inverse=True
    )
    has_company = table.judges[table.election] > 1
    seats, pair_seats = total_by(table.voter, has_company, voters), total_by(pair, has_company, len(pairs))
    overall, own = np.zeros(voters), np.zeros(len(pairs))
    for _ in range(_ROUNDS):
        above = (grade - table.means(grade - own[pair])[table.election]) * has_company
        overall = total_by(table.voter, above, voters) / np.maximum(seats, 1)
        own = (total_by(pair, above, len(pairs)) + _IMAGINED_GRADES * overall[pairs % voters]) / (
            pair_seats + _IMAGINED_GRADES
        )
    return overall, pairs, own, grade - own[pair]


def _commonest(numbers: Indices, most: int) -> Indices:
    """Return the `most` commonest of some numbers, in ascending order."""
    values, times = np.unique(numbers, return_counts=True)
    return np.sort(values[np.argsort(-times, kind="stable")[:most]])
