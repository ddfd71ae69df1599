"""Builds the series that are tested for drift: each judge's figures, beside those of the judges that it sat with."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import nlargest
from itertools import combinations
from typing import NamedTuple

import numpy as np

from jurybox.core.drift.change_point import FEWEST_BALLOTS, JudgeSeries, rough_shift
from jurybox.core.drift.shapes import Signal
from jurybox.core.drift.voting_pattern import JudgeChoices, choices_of_answers, choices_of_labels, departures
from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.record.panel_record import FAILED, NONE, SPLIT, UNHEARD, PanelRecord
from jurybox.core.stats.credit import seat_credits
from jurybox.core.stats.labels import chosen_names, shared_labels

MOST_WATCHED = 50
MOST_PEERS = 8

_MOST_LABELS_TESTED = 2
_MINOR_SHARE = 0.25
"""The share of the risk that most signals get. The pattern of a judge's choices tells most, and gets a whole share."""
_FAILURES_SHARE = 1e-3
"""The share of the risk for failures. It is small since they come in bursts, which the test takes to be independent."""


class WatchedSeries(NamedTuple):
    """A series to test, and the figure to show for each of its elections."""

    signal: Signal
    series: JudgeSeries
    shown: Floats
    share_of_risk: float = 1.0
    label: str | None = None
    is_relative: bool = False
    """Whether the values already allow for the peers' votes, so that they cannot be compared with the peers' figures.
    """


class _Figure:
    """One figure of a judge, or of a pair of judges, in each election. It is NaN where there is none."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self.present: Flags = ~np.isnan(values)
        filled = np.where(self.present, values, 0)
        self.deviations: Floats = (filled - filled.sum() / max(self.present.sum(), 1)) * self.present
        """Each value less the figure's own mean, so that a judge that joins or leaves does not move a mean of these."""


class JudgeSignals:
    """Builds the series to test for each of a record's busiest judges.

    A judge is given by its position in `voters`, which lists the busiest first.
    """

    def __init__(self, record: PanelRecord) -> None:
        self._record = record
        seated = record.per_voter(record.seats.choice != UNHEARD)
        seated[0] = 0  # Anonymous ballots are no one judge's.
        busiest = np.argsort(-seated, kind="stable")[:MOST_WATCHED]
        self.voters: Indices = busiest[seated[busiest] >= 2 * FEWEST_BALLOTS]
        self._judge = np.full(len(seated), NONE)
        self._judge[self.voters] = np.arange(len(self.voters))
        self._similarities: dict[tuple[int, int], _Figure] = {}

    def leanings(self, judge: int, peers: Sequence[int]) -> Iterator[WatchedSeries]:
        """Yield the series of how often the judge gives the labels that shifted most, and of how high it grades.

        A judge with no peers has nothing to test, since a shift might then come from the items.
        """
        peers = peers[:MOST_PEERS]
        rates = {label: self._series_beside_peers(figures, judge, peers) for label, figures in self._labels.items()}
        for label, series in nlargest(_MOST_LABELS_TESTED, rates.items(), key=lambda each: rough_shift(each[1])):
            yield WatchedSeries("label_rate", series, series.values[:, 0], _MINOR_SHARE / len(self._labels), label)
        if len(self._record.grades.seat) and peers:
            series, columns = self._series_beside_peers(self._grades, judge, peers), self._record.elections
            others = np.nanmean([self._grades[peer].values[series.elections] for peer in peers], axis=0)
            above = (series.values[:, 0] - others) * (columns.high - columns.low)[series.elections]
            yield WatchedSeries("leniency", series, above, _MINOR_SHARE)

    def agreements(self, judge: int, peers: Sequence[int]) -> Iterator[WatchedSeries]:
        """Yield the series of how often the judge agrees with its peers and, for choices, with which and on what."""
        if not (peers := peers[:MOST_PEERS]):
            return
        own = [self._similarity(judge, peer) for peer in peers]
        mean, is_heard = self._mean_deviation(own)
        among_peers = self._mean_deviation(self._similarity(*pair) for pair in combinations(peers, 2))[0]
        at = np.flatnonzero(is_heard)
        shown = np.nanmean([figure.values[at] for figure in own], axis=0)
        yield WatchedSeries("agreement", JudgeSeries(at, mean[at, None], among_peers[at, None]), shown, _MINOR_SHARE)

        has_chosen = self._choices[judge, at] != NONE
        if len(peers) > 1 and len(at := at[has_chosen]) >= 2 * FEWEST_BALLOTS:
            values, weights = departures(self._choices_at(at, judge, peers))
            labels = (self._mean_deviation(figures[peer] for peer in peers)[0] for figures in self._labels.values())
            series = JudgeSeries(at, values, np.column_stack([among_peers, *labels])[at], weights)
            yield WatchedSeries("agreement", series, shown[has_chosen], is_relative=True)

    def results(self, judge: int, peers: Sequence[int]) -> Iterator[WatchedSeries]:
        """Yield the series of the judge's failures, which count even if every judge fails, and of its accuracy."""
        at = np.flatnonzero(~np.isnan(self._failures[judge]))
        failed = self._failures[judge, at]
        yield WatchedSeries(
            "failures", JudgeSeries(at, failed[:, None], np.zeros((len(at), 1))), failed, _FAILURES_SHARE
        )
        at = np.flatnonzero(self._credits[judge].present)
        credits = self._credits[judge].values[at]
        theirs = self._mean_deviation(self._credits[peer] for peer in peers[:MOST_PEERS])[0]
        yield WatchedSeries("accuracy", JudgeSeries(at, credits[:, None], theirs[at, None]), credits, _MINOR_SHARE)

    def _series_beside_peers(self, figures: Sequence[_Figure], judge: int, peers: Sequence[int]) -> JudgeSeries:
        """Return the judge's figure beside its peers' mean deviation, in the elections where both exist."""
        theirs, is_heard = self._mean_deviation(figures[peer] for peer in peers)
        at = np.flatnonzero(figures[judge].present & is_heard)
        return JudgeSeries(at, figures[judge].values[at, None], theirs[at, None])

    def _mean_deviation(self, figures: Iterable[_Figure]) -> tuple[Floats, Flags]:
        """Return, for each election, the mean deviation of the figures that are present, and whether any is."""
        total, heard = np.zeros(len(self._record)), np.zeros(len(self._record), np.uint8)
        for figure in figures:
            total += figure.deviations
            heard += figure.present
        return total / np.maximum(heard, 1), heard > 0

    def _choices_at(self, elections: Indices, judge: int, peers: Sequence[int]) -> JudgeChoices:
        """Return the choices of the judge and its peers in these elections, as numbered options."""
        own, theirs = self._choices[judge, elections], self._choices[list(peers)][:, elections].T
        columns, has_ties = self._record.elections, bool(len(self._record.splits.seat))
        if self._labels:
            return choices_of_labels(own, theirs, len(self._labels) + has_ties)
        return choices_of_answers(
            own, theirs, np.where(columns.open_ended, np.inf, columns.candidates + has_ties)[elections]
        )

    def _similarity(self, first: int, second: int) -> _Figure:
        """Return how alike two judges vote in each election.

        Two choices give 1 or 0. Two grades give 1 less their distance as a share of the scale.
        """
        pair = min(first, second), max(first, second)
        if pair not in self._similarities:
            one, other = self._choices[first], self._choices[second]
            choices = np.where((one == NONE) | (other == NONE), np.nan, one == other)
            grades = 1 - np.abs(self._grades[first].values - self._grades[second].values)
            self._similarities[pair] = _Figure(np.fmax(choices, grades))
        return self._similarities[pair]

    @cached_property
    def _choices(self) -> Indices:
        """Return a table of each judge's choice in each election, with `NONE` where it made none.

        A choice is a position among the panel's labels or, where it has none, among all candidates' names. A tie is
        last.
        """
        record, labels = self._record, shared_labels(self._record)
        chosen = np.where(record.seats.choice == SPLIT, len(record.names.candidates), chosen_names(record))
        seats = np.flatnonzero(chosen != NONE)
        table = self._by_judge_and_election(
            seats, chosen[seats] if labels is None else labels.searchsorted(chosen[seats])
        )
        return np.where(np.isnan(table), NONE, table).astype(np.int32)

    @cached_property
    def _labels(self) -> dict[str, list[_Figure]]:
        """Return, for each of the panel's labels and each judge, whether the judge gave that label in each election."""
        labels, names = shared_labels(self._record), self._record.names.candidates
        return {
            names[label]: [_Figure(np.where(own == NONE, np.nan, own == at)) for own in self._choices]
            for at, label in enumerate(() if labels is None else labels)
        }

    @cached_property
    def _grades(self) -> list[_Figure]:
        """Return each judge's grade in each election, as a share of the scale."""
        seat, grade = self._record.grades
        election, columns = self._record.seat_election[seat], self._record.elections
        shares = (grade - columns.low[election]) / (columns.high - columns.low)[election]
        return [_Figure(own) for own in self._by_judge_and_election(seat, shares)]

    @cached_property
    def _failures(self) -> Floats:
        """Return a table of whether each judge's seat failed in each election, with NaN where it was not asked."""
        choice = self._record.seats.choice
        return self._by_judge_and_election(np.flatnonzero(choice != UNHEARD), choice[choice != UNHEARD] == FAILED)

    @cached_property
    def _credits(self) -> list[_Figure]:
        """Return how right each judge's choice was, from 0 to 1, in each election that has a fair outcome."""
        record = self._record
        seats = np.flatnonzero(record.is_choice & record.elections.fair[record.seat_election])
        return [_Figure(own) for own in self._by_judge_and_election(seats, seat_credits(record)[seats])]

    def _by_judge_and_election(self, seats: Indices, values: Floats | Flags | Indices) -> Floats:
        """Arrange one value for each seat as a table with a row for each judge and a column for each election."""
        table, judge = (
            np.full((len(self.voters), len(self._record)), np.nan),
            self._judge[self._record.seats.voter[seats]],
        )
        table[judge[judge != NONE], self._record.seat_election[seats[judge != NONE]]] = values[judge != NONE]
        return table
