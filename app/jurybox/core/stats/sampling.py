"""Means over elections that are not a simple random sample: they weigh unequally, and come in groups."""

from dataclasses import dataclass, replace
from math import sqrt
from typing import NamedTuple, Self

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices, total_by
from jurybox.core.record.panel_record import NO_OUTCOME, NONE, PanelRecord
from jurybox.core.stats.folds import units
from jurybox.core.stats.intervals import Z_TWO_SIDED, Interval, score_interval, student, wilson

_NO_VARIANCE = 1e-18


class Measured(NamedTuple):
    """A mean and its interval. Both are None where there was nothing to measure."""

    mean: float | None = None
    interval: Interval | None = None


@dataclass(frozen=True, slots=True)
class Design:
    """The sampling design of some elections: each one's weight, and its independent unit.

    With equal weights and no groups, its figures are the textbook ones. Index it to get the design of fewer elections.
    """

    weights: Floats
    units: Indices | None
    """Each election's independent unit, or None where every election is independent."""

    @classmethod
    def of(cls, record: PanelRecord) -> Self:
        """Return the design of all of a record's elections.

        An election with no fair outcome has no weight, so index the result by those that have one.
        """
        weight = record.elections.weight
        return cls(weight / (weight.max(initial=0) or 1), units(record) if record.names.groups else None)

    def __getitem__(self, elections: Indices | Flags) -> Self:
        return type(self)(self.weights[elections], None if self.units is None else self.units[elections])

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def size(self) -> float:
        """Return how many equally weighted elections these are worth, were they independent (Kish's effective size)."""
        return _kish_size(self.weights)

    def mean(self, values: Floats | Flags) -> float | None:
        """Return the weighted mean of one value for each election, or None with no elections."""
        return float((self.weights * values).sum() / self.weights.sum()) if len(self) else None

    def by_unit(self, values: Floats) -> Floats:
        """Sum the elections' values within each independent unit."""
        if self.units is None:
            return values
        distinct, unit = np.unique(self.units, return_inverse=True)
        return total_by(unit, values, len(distinct))

    def rate(self, credits: Floats) -> Measured:
        """Return the mean credit, with Wilson's interval at the number of independent trials that the elections are
        worth.
        """
        if (mean := self.mean(credits)) is None:
            return Measured()
        size = self.effective_size(self.weights * (credits - mean))
        return Measured(mean, wilson(mean * size, size))

    def average(self, values: Floats) -> Measured:
        """Return the weighted mean of values that have no bounds, with its interval.

        One unit alone gives no interval.
        """
        if (mean := self.mean(values)) is None:
            return Measured()
        influence = self.by_unit(self.weights * (values - mean)) / self.weights.sum()
        if (count := len(influence)) < 2:
            return Measured(mean)
        return Measured(mean, score_interval(mean, influence * sqrt(count / (count - 1)), count - 1))

    def effective_size(self, deviations: Floats) -> float:
        """Return how many independent elections these are worth, from how their weighted deviations move together in
        groups.
        """
        together = self.by_unit(deviations)
        if (count := len(together)) == len(self):
            return self.size
        # With nothing that varies, nothing shows that a group is worth more than one election.
        least, apart = _kish_size(self.by_unit(self.weights)), float(deviations @ deviations)
        if count == 1 or apart < _NO_VARIANCE:
            return least
        effect = float(together @ together) / apart * count / (count - 1) * (student(count - 1) / Z_TWO_SIDED) ** 2
        return max(self.size / max(effect, 1), least)


def only_fair_outcomes(record: PanelRecord) -> PanelRecord:
    """Return the same elections with every outcome removed that is not fair."""
    columns = record.elections
    if (columns.fair == record.has_outcome).all():
        return record
    truth = np.where(columns.fair, columns.truth, NO_OUTCOME)
    true_grade = np.where(columns.fair, columns.true_grade, np.nan)
    name = np.where(columns.fair, columns.truth_name, NONE)
    columns = columns._replace(truth=truth, truth_name=name, true_grade=true_grade)
    return replace(record, elections=columns._replace(is_conflict=columns.is_conflict & columns.fair))


def togetherness(chosen: Flags, rate: Floats, unit: Indices) -> float:
    """Return how far the items of a unit were chosen together: 0 for one by one, and 1 for whole units.

    It is the correlation of being chosen within units, cut to that range. `rate` is each item's chance of being chosen.
    """
    expected = growth_within_units(np.sqrt(rate * (1 - rate)), unit, 2)
    return min(max(growth_within_units(chosen - rate, unit, 2) / max(expected, _NO_VARIANCE), 0), 1)


def growth_within_units(values: Floats, unit: Indices, power: int) -> float:
    """Return how much the sum of a power of the values grows if they are first added up within each unit."""
    return float((total_by(unit, values, 0) ** power).sum() - (values**power).sum())


def _kish_size(weights: Floats) -> float:
    """Return Kish's effective sample size of some weights: (Σw)² / Σw²."""
    return float(weights.sum() ** 2 / (weights @ weights))
