"""What is watched in each judge, as series beside those of the judges that it sat with."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import nlargest
from itertools import combinations
from typing import NamedTuple

import numpy as np

from jurybox.core.drift.change_point import SHORTEST, Series, rough_shift
from jurybox.core.drift.shapes import Signal
from jurybox.core.drift.voting_pattern import Choices, among_answers, among_labels, departures
from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.record.panel_record import FAILED, NONE, SPLIT, UNHEARD, PanelRecord
from jurybox.core.stats.credit import seat_credits
from jurybox.core.stats.labels import chosen_names, shared_labels

MOST_WATCHED = 50
MOST_PEERS = 8

_MOST_LABELS_TESTED = 2
_MINOR_SHARE = 0.25
"""Of the risk. The pattern of its choices, which tells most, has a whole share."""
_FAILURES_SHARE = 1e-3
"""Failures come in bursts, which the test takes for independent events."""


class Watched(NamedTuple):
    """A series to test, and the figure to show for each of its elections."""

    signal: Signal
    series: Series
    shown: Floats
    share_of_risk: float = 1.0
    label: str | None = None
    is_relative: bool = False
    """Whether the values already allow for the peers, and so are no figure to set beside theirs."""


class _Figure:
    """Of one judge or one pair in each election, NaN where there is none."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self.present: Flags = ~np.isnan(values)
        filled = np.where(self.present, values, 0)
        self.deviations: Floats = (filled - filled.sum() / max(self.present.sum(), 1)) * self.present
        """From its own mean, so that a judge's joining or leaving does not move the others' figure."""


class Signals:
    """A judge is a position in `voters`, which lists the busiest first."""

    def __init__(self, record: PanelRecord) -> None:
        self._record = record
        seated = record.per_voter(record.seats.choice != UNHEARD)
        seated[0] = 0  # Anonymous ballots are no one judge's.
        busiest = np.argsort(-seated, kind="stable")[:MOST_WATCHED]
        self.voters: Indices = busiest[seated[busiest] >= 2 * SHORTEST]
        self._judge = np.full(len(seated), NONE)
        self._judge[self.voters] = np.arange(len(self.voters))
        self._similarities: dict[tuple[int, int], _Figure] = {}

    def leanings(self, judge: int, peers: Sequence[int]) -> Iterator[Watched]:
        """How often it gives each label, and how high it grades. With no peers, that may be the items' doing."""
        peers = peers[:MOST_PEERS]
        rates = {label: self._beside(figures, judge, peers) for label, figures in self._labels.items()}
        for label, series in nlargest(_MOST_LABELS_TESTED, rates.items(), key=lambda each: rough_shift(each[1])):
            yield Watched("label_rate", series, series.values[:, 0], _MINOR_SHARE / len(self._labels), label)
        if len(self._record.grades.seat) and peers:
            series, columns = self._beside(self._grades, judge, peers), self._record.elections
            others = np.nanmean([self._grades[peer].values[series.elections] for peer in peers], axis=0)
            above = (series.values[:, 0] - others) * (columns.high - columns.low)[series.elections]
            yield Watched("leniency", series, above, _MINOR_SHARE)

    def agreements(self, judge: int, peers: Sequence[int]) -> Iterator[Watched]:
        """How often it sides with its peers and, in choices, with which of them and on what."""
        if not (peers := peers[:MOST_PEERS]):
            return
        own = [self._similarity(judge, peer) for peer in peers]
        mean, is_heard = self._mean_deviation(own)
        among_peers = self._mean_deviation(self._similarity(*pair) for pair in combinations(peers, 2))[0]
        at = np.flatnonzero(is_heard)
        shown = np.nanmean([figure.values[at] for figure in own], axis=0)
        yield Watched("agreement", Series(at, mean[at, None], among_peers[at, None]), shown, _MINOR_SHARE)

        has_chosen = self._choices[judge, at] != NONE
        if len(peers) > 1 and len(at := at[has_chosen]) >= 2 * SHORTEST:
            values, weights = departures(self._choices_at(at, judge, peers))
            labels = (self._mean_deviation(figures[peer] for peer in peers)[0] for figures in self._labels.values())
            series = Series(at, values, np.column_stack([among_peers, *labels])[at], weights)
            yield Watched("agreement", series, shown[has_chosen], is_relative=True)

    def results(self, judge: int, peers: Sequence[int]) -> Iterator[Watched]:
        """Its failures, which count even where every judge fails with it, and its accuracy."""
        at = np.flatnonzero(~np.isnan(self._failures[judge]))
        failed = self._failures[judge, at]
        yield Watched("failures", Series(at, failed[:, None], np.zeros((len(at), 1))), failed, _FAILURES_SHARE)
        at = np.flatnonzero(self._credits[judge].present)
        credits = self._credits[judge].values[at]
        theirs = self._mean_deviation(self._credits[peer] for peer in peers[:MOST_PEERS])[0]
        yield Watched("accuracy", Series(at, credits[:, None], theirs[at, None]), credits, _MINOR_SHARE)

    def _beside(self, figures: Sequence[_Figure], judge: int, peers: Sequence[int]) -> Series:
        theirs, is_heard = self._mean_deviation(figures[peer] for peer in peers)
        at = np.flatnonzero(figures[judge].present & is_heard)
        return Series(at, figures[judge].values[at, None], theirs[at, None])

    def _mean_deviation(self, figures: Iterable[_Figure]) -> tuple[Floats, Flags]:
        """In each election, and whether any of them was there."""
        total, heard = np.zeros(len(self._record)), np.zeros(len(self._record), np.uint8)
        for figure in figures:
            total += figure.deviations
            heard += figure.present
        return total / np.maximum(heard, 1), heard > 0

    def _choices_at(self, elections: Indices, judge: int, peers: Sequence[int]) -> Choices:
        own, theirs = self._choices[judge, elections], self._choices[list(peers)][:, elections].T
        columns, has_ties = self._record.elections, bool(len(self._record.splits.seat))
        if self._labels:
            return among_labels(own, theirs, len(self._labels) + has_ties)
        return among_answers(
            own, theirs, np.where(columns.open_ended, np.inf, columns.candidates + has_ties)[elections]
        )

    def _similarity(self, first: int, second: int) -> _Figure:
        """1 or 0 for two choices; for two grades, 1 less their distance as a share of the scale."""
        pair = min(first, second), max(first, second)
        if pair not in self._similarities:
            one, other = self._choices[first], self._choices[second]
            choices = np.where((one == NONE) | (other == NONE), np.nan, one == other)
            grades = 1 - np.abs(self._grades[first].values - self._grades[second].values)
            self._similarities[pair] = _Figure(np.fmax(choices, grades))
        return self._similarities[pair]

    @cached_property
    def _choices(self) -> Indices:
        """Positions among the panel's labels or, where it has none, among all candidates' names. A tie comes last."""
        record, labels = self._record, shared_labels(self._record)
        chosen = np.where(record.seats.choice == SPLIT, len(record.names.candidates), chosen_names(record))
        seats = np.flatnonzero(chosen != NONE)
        table = self._spread(seats, chosen[seats] if labels is None else labels.searchsorted(chosen[seats]))
        return np.where(np.isnan(table), NONE, table).astype(np.int32)

    @cached_property
    def _labels(self) -> dict[str, list[_Figure]]:
        labels, names = shared_labels(self._record), self._record.names.candidates
        return {
            names[label]: [_Figure(np.where(own == NONE, np.nan, own == at)) for own in self._choices]
            for at, label in enumerate(() if labels is None else labels)
        }

    @cached_property
    def _grades(self) -> list[_Figure]:
        """As shares of the scale."""
        seat, grade = self._record.grades
        election, columns = self._record.seat_election[seat], self._record.elections
        shares = (grade - columns.low[election]) / (columns.high - columns.low)[election]
        return [_Figure(own) for own in self._spread(seat, shares)]

    @cached_property
    def _failures(self) -> Floats:
        choice = self._record.seats.choice
        return self._spread(np.flatnonzero(choice != UNHEARD), choice[choice != UNHEARD] == FAILED)

    @cached_property
    def _credits(self) -> list[_Figure]:
        record = self._record
        seats = np.flatnonzero(record.is_choice & record.elections.fair[record.seat_election])
        return [_Figure(own) for own in self._spread(seats, seat_credits(record)[seats])]

    def _spread(self, seats: Indices, values: Floats | Flags | Indices) -> Floats:
        """Figures of seats, as judges against elections."""
        table, judge = (
            np.full((len(self.voters), len(self._record)), np.nan),
            self._judge[self._record.seats.voter[seats]],
        )
        table[judge[judge != NONE], self._record.seat_election[seats[judge != NONE]]] = values[judge != NONE]
        return table
