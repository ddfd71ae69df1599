"""Corrects the judges' mean by a few outcomes: the regression estimator, known too as PPI++."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from jurybox.core.estimates.quantities import Bounds
from jurybox.core.record.arrays import Floats, Indices
from jurybox.core.stats.intervals import Z_TWO_SIDED, Interval, score_interval
from jurybox.core.stats.sampling import Design, togetherness

_MOST_LEVERAGE = 0.75
_IN_WHOLE_GROUPS = 0.1
"""The `togetherness` above which outcomes are taken to have been drawn by groups."""


class Corrected(NamedTuple):
    """An estimate, in a form that can be added to another that shares its groups."""

    value: float
    units: Indices
    influence: Floats
    """What each item adds to the estimate's error."""
    freedom: float
    unseen_below: float
    unseen_above: float
    """How far the estimate would rise, or for `unseen_below` fall, for mistakes too rare for the outcomes to have met.
    """
    label_influence: Floats
    """The part of `influence` that comes from labelling only some of the items."""
    allows_for_groups: bool = True
    """False where only the drawing of the outcomes is unsure, and they were drawn one by one."""

    @classmethod
    def of(cls, vote: Floats, outcome: Floats, design: Design, bounds: Bounds, *, is_finite: bool) -> Self:
        """Estimate the mean outcome of all items, by regressing the labelled items' outcomes on the judges' votes.

        The estimate is mean(outcome) − slope · (labelled items' mean vote − all items' mean vote). Labelled items are
        those that have a weight, and they must lie in at least three units.

        Where the population `is_finite`, the error is that of these very items' mean. A labelled item then adds its
        residual times √(1 − its chance of being drawn), and the others add nothing.
        """
        assert design.units is not None
        is_labelled = design.weights > 0
        sample, truth = design[is_labelled], outcome[is_labelled]
        share = sample.weights / sample.weights.sum()
        vote = _centre_votes(vote)
        is_census = is_labelled.all() and not np.ptp(share)  # Its offset is 0, and rounding must not move its mean.
        offset, mean = 0.0 if is_census else float(share @ vote[is_labelled]), float(sample.mean(truth) or 0)
        sample_vote = vote[is_labelled] - offset
        spread = share @ sample_vote**2 or np.inf
        # The judges may sway the estimate only forwards, and no further than across the scale.
        steepest = (bounds.high - bounds.low) / (np.ptp(vote) or np.inf)
        slope = float(np.clip(share @ (sample_vote * (truth - mean)) / spread, 0, steepest))
        value, residual = mean - slope * offset, truth - mean - slope * sample_vote
        # Each outcome also moves the estimate through the slope, where that is free: Särndal's g-weights.
        pull = share * (1 - offset * sample_vote / spread) if 0 < slope < steepest else share

        chance = np.minimum(1 / (share * len(vote)), 1)
        unlabelled = 1 - float(is_labelled.mean())
        by_groups = (
            not is_finite
            or togetherness(is_labelled, np.full(len(vote), 1 - unlabelled), design.units) > _IN_WHOLE_GROUPS
        )
        units = design.units if by_groups else np.arange(len(vote))
        stretch, freedom = _small_sample_terms(share, units[is_labelled], effective_units(units))
        influence, label_influence = slope * vote / len(vote), np.zeros(len(vote))
        influence[is_labelled] += pull * residual * stretch
        label_influence[is_labelled] = pull * residual * stretch * np.sqrt((1 - chance) * (unlabelled > 0))
        size = Design(sample.weights, units[is_labelled]).effective_size(sample.weights * residual)
        unseen = Z_TWO_SIDED**2 / (size + Z_TWO_SIDED**2) * (unlabelled if is_finite else 1)
        below = np.clip(value + slope * vote.max() - bounds.low, 0, bounds.step)
        above = np.clip(bounds.high - value - slope * vote.min(), 0, bounds.step)
        influence = label_influence if is_finite else influence
        unseen_ends = unseen * float(below), unseen * float(above)
        return cls(value, design.units, influence, freedom, *unseen_ends, label_influence, by_groups)

    @classmethod
    def sum_of(cls, terms: Iterable[tuple[float, Self]]) -> Self:
        """Add up estimates, each times a factor. The degrees of freedom are Welch's."""
        parts = [part._scaled_by(factor) for factor, part in terms]
        variances = np.array([part.influence @ part.influence for part in parts])
        freedoms = np.array([part.freedom for part in parts])
        welch = variances.sum() ** 2 / (variances**2 @ (1 / freedoms)) if variances.any() else freedoms.min()
        units = np.concatenate([part.units for part in parts])
        return cls(
            sum(part.value for part in parts),
            units,
            np.concatenate([part.influence for part in parts]),
            min(float(welch), len(np.unique(units)) - 1),
            max(part.unseen_below for part in parts),
            max(part.unseen_above for part in parts),
            np.concatenate([part.label_influence for part in parts]),
            any(part.allows_for_groups for part in parts),
        )

    def interval(self, bounds: Bounds, *, is_difference: bool) -> Interval:
        """Return the estimate's 95% interval, widened for mistakes that the outcomes may not have met."""
        by_unit = Design(self.influence, self.units).by_unit(self.influence)
        # Outcomes are drawn item by item, so groups whose errors happen to cancel must not narrow a mean's interval.
        is_wider = self.allows_for_groups and by_unit @ by_unit >= self.influence @ self.influence
        terms = by_unit if is_difference or is_wider else self.influence
        low, high = score_interval(self.value, terms, self.freedom, is_share=bounds.is_share and not is_difference)
        return min(low, self.value - self.unseen_below), max(high, self.value + self.unseen_above)

    def share_from_labelling(self) -> float:
        """Return the share of the estimate's variance that labelling every item would remove."""
        design = Design(self.influence, self.units)
        whole, part = design.by_unit(self.influence), design.by_unit(self.label_influence)
        return min(float(part @ part) / (float(whole @ whole) or np.inf), 1.0)

    def _scaled_by(self, factor: float) -> Self:
        """Return the estimate multiplied by a factor, which may be negative."""
        unseen = self.unseen_below * abs(factor), self.unseen_above * abs(factor)
        below, above = unseen if factor > 0 else unseen[::-1]
        return self._replace(
            value=factor * self.value,
            influence=factor * self.influence,
            unseen_below=below,
            unseen_above=above,
            label_influence=factor * self.label_influence,
        )


class EstimateRange(NamedTuple):
    """An estimate from the answered items, and the same with the skipped items at either end of the scale."""

    answered: Corrected
    least: Corrected
    most: Corrected

    @classmethod
    def of(cls, vote: Floats, outcome: Floats, design: Design, bounds: Bounds, *, is_finite: bool) -> Self:
        """Estimate the mean outcome in all three ways. An item that has a weight and no outcome was skipped."""
        is_missing = np.isnan(outcome)
        answered = Corrected.of(
            vote, outcome, Design(design.weights * ~is_missing, design.units), bounds, is_finite=is_finite
        )
        if not design.weights[is_missing].any():
            return cls(answered, answered, answered)
        least, most = (
            Corrected.of(vote, np.where(is_missing, end, outcome), design, bounds, is_finite=is_finite)
            for end in bounds[:2]
        )
        return cls(answered, least, most)

    @classmethod
    def sum_of(cls, terms: list[tuple[float, Self]]) -> Self:
        """Add up ranges, each times a factor. A negative factor swaps a range's least and most."""
        return cls(
            Corrected.sum_of((factor, span.answered) for factor, span in terms),
            Corrected.sum_of((factor, span.least if factor > 0 else span.most) for factor, span in terms),
            Corrected.sum_of((factor, span.most if factor > 0 else span.least) for factor, span in terms),
        )

    def within(self, bounds: Bounds, *, is_difference: bool = False) -> tuple[float, Interval]:
        """Return the estimate, and an interval that spans the whole range, both cut to what the bounds allow."""
        low, high = (bounds.low - bounds.high, bounds.high - bounds.low) if is_difference else bounds[:2]
        value = min(max(self.answered.value, low), high)
        lowest = self.least.interval(bounds, is_difference=is_difference)
        highest = lowest if self.most is self.least else self.most.interval(bounds, is_difference=is_difference)
        return value, (max(min(lowest[0], value), low), min(max(highest[1], value), high))


def effective_units(units: Indices) -> float:
    """Return how many groups of one size these items' groups are worth (Kish)."""
    return Design(np.unique(units, return_counts=True)[1].astype(float), None).size


def _small_sample_terms(share: Floats, units: Indices, most_units: float) -> tuple[Floats, float]:
    """Return the factor by which each residual understates its error, and the degrees of freedom.

    The fit leans towards heavy outcomes and large groups, and a variance that rests on a few of them is unsure.
    """
    distinct, unit = np.unique(units, return_inverse=True)
    leverage = np.minimum(np.bincount(unit, share)[unit] + 1 / len(distinct), _MOST_LEVERAGE)
    evenness = (share @ share) ** 2 / (share**2 @ share**2) / len(share)  # Satterthwaite's, for each outcome.
    return 1 / np.sqrt(1 - leverage), max(min(float(evenness * len(distinct)), most_units) - 2, 1)


def _centre_votes(vote: Floats) -> Floats:
    """Subtract the mean vote from each item's. An item on which every judge failed is taken for an average one."""
    is_known = ~np.isnan(vote)
    if not is_known.any() or not np.ptp(vote[is_known]):
        return np.zeros(len(vote))
    return np.where(is_known, vote - vote[is_known].mean(), 0)
