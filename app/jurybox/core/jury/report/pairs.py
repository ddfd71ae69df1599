"""Judges two at a time: how alike they vote, how much they err together, and what that leaves a panel worth."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from jurybox.core.jury.report.agreement import agreement_and_kappa
from jurybox.core.jury.report.ballots import Ballots
from jurybox.core.jury.report.shapes import AccuracyDifference, EffectiveSize, Pair
from jurybox.core.record.arrays import Flags, Floats, Indices, ranges
from jurybox.core.record.panel_record import NONE
from jurybox.core.stats.folds import units
from jurybox.core.stats.gains import paired_gain
from jurybox.core.stats.intervals import Interval

MOST_PAIRED = 200
"""Pairs grow with the square of the voters, so only the busiest are paired."""

MOST_LISTED_PAIRS = 5_000

_GROUPS = 128
_RESAMPLES = 400
_RESAMPLES_AT_ONCE = 50
_SHORT_HISTORY = 20
_NO_VARIANCE = 1e-9


class JudgePairs:
    """Every pair of the busiest judges, each over the elections in which both voted."""

    def __init__(self, ballots: Ballots) -> None:
        self._ballots, self._record = ballots, (record := ballots.record)
        labelled, cast = record.per_voter(ballots.is_labelled), record.per_voter(record.is_choice)
        labelled[0] = cast[0] = 0  # Anonymous ballots are no one judge's.
        voted = np.flatnonzero(cast)
        self._voters = np.sort(voted[np.lexsort((-cast[voted], -labelled[voted]))[:MOST_PAIRED]])
        self.omitted = len(voted) - len(self._voters)
        self.judges = int(np.count_nonzero(labelled))
        """The number of judges that cast a ballot that has an outcome, paired or not."""
        columns = np.full(len(cast), NONE, dtype=np.int16)
        columns[self._voters] = np.arange(len(self._voters))
        self._column: Indices = np.where(record.is_choice, columns[record.seats.voter], NONE)
        self._a, self._b = np.triu_indices(len(self._voters), 1)

    def effective_size(self) -> EffectiveSize:
        """Return the mean error correlation, and how many independent voters the judges are worth.

        Every figure is None where no pair has a correlation.
        """
        defined = ~np.isnan(self._correlations)
        if not defined.any():
            return EffectiveSize(error_correlation=None, effective_size=None, effective_size_interval=None)
        correlation = float(self._correlations[defined].mean())
        return EffectiveSize(
            error_correlation=correlation,
            effective_size=independent_judges(self.judges, correlation),
            effective_size_interval=self._bootstrap_interval(correlation, self._moments[:, :, defined]),
        )

    def listed(self) -> tuple[list[Pair], int]:
        """Return the figures of the pairs that met most often, in order of name, and how many more pairs there are."""
        labelled = self._count_meetings(self._ballots.is_labelled)
        meetings = labelled + self._count_meetings(~self._ballots.is_labelled)
        met = np.flatnonzero(meetings)
        listed = np.sort(met[np.argsort(-meetings[met], kind="stable")[:MOST_LISTED_PAIRS]])
        names = self._record.names.voters
        pairs = []
        label, stratum = self._ballots.categories.of_seat, self._ballots.categories.stratum
        for at, (first, second) in zip(listed, self._seats_in_common(listed), strict=True):
            agreement, kappa = agreement_and_kappa(label[first], label[second], stratum)
            correlation = float(self._correlations[at])
            pairs.append(
                Pair(
                    a=names[self._voters[self._a[at]]],
                    b=names[self._voters[self._b[at]]],
                    elections=len(first),
                    labelled=int(labelled[at]),
                    agreement=agreement,
                    kappa=kappa,
                    error_correlation=None if np.isnan(correlation) else correlation,
                    **self._accuracy_difference(first, second),
                )
            )
        return pairs, len(met) - len(pairs)

    def _accuracy_difference(self, first: Indices, second: Indices) -> AccuracyDifference:
        """Compare two judges' accuracies where there is an outcome, given their seats in the same elections."""
        is_labelled = self._ballots.is_labelled[first]
        first, second = first[is_labelled], second[is_labelled]
        a, b = self._ballots.credit[first], self._ballots.credit[second]
        gain = paired_gain(self._ballots.design[self._record.seat_election[first]], a, b) if len(a) else None
        return AccuracyDifference(
            accuracy_difference=gain.mean if gain else None,
            accuracy_difference_interval=gain.interval if gain else None,
            mends=int(np.count_nonzero(a > b)),
            breaks=int(np.count_nonzero(a < b)),
        )

    def _count_meetings(self, seats: Flags) -> Floats:
        """Count, for each pair, the elections in which both judges have one of the flagged seats."""
        counts, elections = np.zeros(len(self._a)), len(self._record)
        # A count needs no random groups, and runs of elections are quicker to gather.
        for _, present, _ in self._grouped_tables(seats, np.arange(elections) * _GROUPS // max(elections, 1)):
            counts += (present.T @ present)[self._a, self._b]
        return counts

    def _seats_in_common(self, pairs: Indices) -> Iterator[tuple[Indices, Indices]]:
        """Yield, for each of these pairs in order, the two judges' seats in the elections where both voted."""
        election = self._record.seat_election
        seats = [np.flatnonzero(self._column == column).astype(np.int32) for column in range(len(self._voters))]
        for a in np.unique(self._a[pairs]):
            own = np.full(len(self._record), NONE, dtype=np.int32)
            own[election[seats[a]]] = seats[a]
            for b in self._b[pairs[self._a[pairs] == a]]:
                first = own[election[seats[b]]]
                yield first[first != NONE], seats[b][first != NONE]

    @cached_property
    def _correlations(self) -> Floats:
        """Return the correlation of each pair's errors, or NaN where it has none."""
        return pearson(self._moments.sum(axis=0))

    @cached_property
    def _moments(self) -> Floats:
        """Return, for each random group of labelled elections, the six sums behind each pair's correlation."""
        weights, tables = (
            self._ballots.design.weights,
            self._grouped_tables(self._ballots.is_labelled, units(self._record)),
        )
        moments = [pair_moments(present, wrong, weights[members]) for members, present, wrong in tables]
        return np.array(moments).reshape(len(moments), 6, len(self._a))

    def _grouped_tables(self, wanted: Flags, unit: Indices) -> Iterator[tuple[Indices, Floats, Floats]]:
        """Deal the elections of these seats into random groups of equally many units, and yield each group's tables.

        A group gives its elections, and two tables of elections against judges: who voted, and how wrong they were.
        """
        record, chosen = self._record, wanted & (self._column >= 0)
        elections = np.flatnonzero(record.count_seats(chosen))
        distinct, unit = np.unique(unit[elections], return_inverse=True)
        group = (np.random.default_rng(0).permutation(len(distinct)) % _GROUPS)[unit]
        for number in range(min(len(distinct), _GROUPS)):
            members = elections[group == number]
            sizes = record.elections.seats[members]
            seats, row = ranges(record.seat_starts[members], sizes), np.repeat(np.arange(len(members)), sizes)
            row, seats = row[chosen[seats]], seats[chosen[seats]]
            present, wrong = np.zeros((2, len(members), len(self._voters)))
            present[row, self._column[seats]] = 1
            wrong[row, self._column[seats]] = 1 - self._ballots.credit[seats]
            yield members, present, wrong

    def _bootstrap_interval(self, correlation: float, moments: Floats) -> Interval | None:
        """Return a bootstrap interval for the effective number of judges.

        Resampling random groups of elections estimates the same spread as resampling elections, at a fixed cost. It is
        None where the judges might cancel each other's errors outright, so that there is no upper end, and where every
        resample of a short history gave the same figure, which would pass for certainty.
        """
        groups = len(moments)
        draws = np.random.default_rng(0).multinomial(groups, np.full(groups, 1 / groups), _RESAMPLES)
        means = []
        for some in np.split(draws, _RESAMPLES // _RESAMPLES_AT_ONCE):
            resampled = pearson(np.tensordot(some, moments, 1).astype(np.float64, copy=False).swapaxes(0, 1))
            means += [np.nanmean(row) for row in resampled if not np.isnan(row).all()]
        low, middle, high = np.quantile(means, [0.025, 0.5, 0.975])
        # Pairs that seldom met drop out of some resamples, which shifts them all; the spread is what is kept.
        least = independent_judges(self.judges, min(correlation + float(high - middle), 1.0))
        most = independent_judges(self.judges, correlation - float(middle - low))
        if least is None or most is None or (most - least < _NO_VARIANCE and groups < _SHORT_HISTORY):
            return None
        return least, most


def independent_judges(judges: float, correlation: float) -> float | None:
    """Return how many independent judges these are worth: n / (1 + (n − 1) · correlation), Kish's effective size.

    It is None where errors are so opposed that it has no meaning.
    """
    spread = 1 + (judges - 1) * correlation
    return judges / spread if spread > _NO_VARIANCE else None


def pair_moments(present: Floats, values: Floats, weights: Floats) -> Floats:
    """Return the six sums that `pearson` takes for each pair of judges, from tables of elections against judges.

    The sums of separate elections can be added.
    """
    a, b = np.triu_indices(present.shape[1], 1)
    weighted = present * weights[:, None]
    meetings, sums, squares = present.T @ weighted, values.T @ weighted, (values**2).T @ weighted
    products = values.T @ (values * weights[:, None])
    return np.array([meetings[a, b], sums[a, b], sums[b, a], squares[a, b], squares[b, a], products[a, b]])


def pearson(moments: Floats) -> Floats:
    """Return Pearson's correlations from the sums of `pair_moments`, with NaN where either side never varied."""
    count, first, second, first_squares, second_squares, products = moments
    first_spread, second_spread = count * first_squares - first**2, count * second_squares - second**2
    varies = np.minimum(first_spread, second_spread) > _NO_VARIANCE * count**2
    scale = np.sqrt(np.where(varies, first_spread * second_spread, np.nan))
    correlations: Floats = np.clip((count * products - first * second) / scale, -1, 1)
    return correlations
