"""A learned grade, and an interval around it. Everything is in shares of the scale, from 0 at its low end to 1."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from jurybox.core.stats.credit import TIE_TOLERANCE

Scale = tuple[float, float]


class GraderTerms(NamedTuple):
    """What was learned of one judge: how far it grades above the others, and the weight of its distance from their
    mean.
    """

    leniency: float
    weight: float


@dataclass(frozen=True, slots=True)
class Line:
    """The line from the judges' mean to the outcome, on one criterion. Its `leniencies` replace the judges' overall
    ones.
    """

    intercept: float
    slope: float
    leniencies: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class GradeModel:
    """A fitted model that turns the judges' grades of an item into one value.

    Each grade loses its judge's leniency before the mean is taken, so the value does not follow who is absent.
    """

    judges: Mapping[str, GraderTerms]
    overall: Line
    criteria: Mapping[str, Line]

    def value(self, grades: Sequence[tuple[str, float]], criterion: str | None) -> float:
        """Return the learned grade, from one or more grades by judges that the model knows."""
        line = self.overall if criterion is None else self.criteria.get(criterion, self.overall)
        even = [grade - line.leniencies.get(voter, self.judges[voter].leniency) for voter, grade in grades]
        mean = fmean(even)
        own = sum(self.judges[voter].weight * (grade - mean) for (voter, _), grade in zip(grades, even, strict=True))
        return min(max(line.intercept + line.slope * mean + own, 0.0), 1.0)


@dataclass(frozen=True, slots=True)
class Errors:
    """How far held-out values lay from their outcomes, each in units of its election's `spread`.

    `shares[i]` of them were at most `sizes[i]`. They came from `units` independent groups or elections.
    """

    sizes: tuple[float, ...]
    shares: tuple[float, ...]
    units: int
    variance: float
    criteria: Mapping[str, float]
    """The variance on each criterion, in place of the overall one."""
    judge_variance: float
    """What one judge's own noise adds. A mean of fewer than `usual_judges` keeps more of it."""
    usual_judges: float

    def spread(self, criterion: str | None, judges: int) -> float:
        """Return the size of a typical error on a criterion, where this many judges graded the item."""
        variance = self.variance if criterion is None else self.criteria.get(criterion, self.variance)
        return sqrt(variance + self.judge_variance * max(1 / judges - 1 / self.usual_judges, 0))

    def quantile(self, coverage: float) -> float | None:
        """Return the conformal quantile of the errors for this coverage, or None with too few units.

        It allows for the next outcome being the worst.
        """
        place = bisect_left(self.shares, coverage * (1 + 1 / self.units) - TIE_TOLERANCE)
        return self.sizes[place] if place < len(self.sizes) else None


class HeldOutGrades(NamedTuple):
    """Root mean squared errors, in the scales' own units. `constant_rmse` is that of each criterion's mean outcome."""

    rmse: float
    mean_rmse: float
    constant_rmse: float
    beats_constant: bool


@dataclass(frozen=True, slots=True)
class GradeCalibration:
    """What a panel's graded outcomes taught, on these `scales`. Errors and figures need two fair units."""

    outcomes: int
    fair: int
    scales: tuple[Scale, ...]
    model: GradeModel
    errors: Errors | None
    held_out: HeldOutGrades | None
