"""What is watched in each judge, as series beside those of the judges that it sat with."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from jurybox.core.drift.change_point import SHORTEST, Series
from jurybox.core.drift.shapes import Signal
from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.record.panel_record import FAILED, NONE, UNHEARD, PanelRecord
from jurybox.core.stats.credit import seat_credits
from jurybox.core.stats.labels import chosen_names, shared_labels

MOST_WATCHED = 50
MOST_PEERS = 8


class Watched(NamedTuple):
    """A series to test, and the figure to show for each of its elections."""

    signal: Signal
    series: Series
    shown: Floats
    share_of_risk: float = 1.0
    label: str | None = None


class _Table:
    """A figure of each judge in each election, NaN where there is none."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self.present: Flags = ~np.isnan(values)
        filled = np.where(self.present, values, 0)
        means = filled.sum(axis=1, keepdims=True) / np.maximum(self.present.sum(axis=1, keepdims=True), 1)
        self.deviations: Floats = (filled - means) * self.present
        """From each judge's own mean, so that one's joining or leaving does not move the others' figure."""

    def mean_deviation(self, judges: Sequence[int]) -> tuple[Floats, Flags]:
        """In each election, and whether any of them was there."""
        heard = self.present[list(judges)].sum(axis=0)
        return self.deviations[list(judges)].sum(axis=0) / np.maximum(heard, 1), heard > 0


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
        self._similarities: dict[tuple[int, int], Floats] = {}

    def leanings(self, judge: int, peers: Sequence[int]) -> Iterator[Watched]:
        """How often it gives each label, and how high it grades. With no peers, that may be the items' doing."""
        peers = peers[:MOST_PEERS]
        for label, table in self._labels.items():
            series = self._beside(table, judge, peers)
            yield Watched("label_rate", series, series.values[:, 0], 1 / len(self._labels), label)
        if len(self._record.grades.seat):
            series, columns = self._beside(self._grades, judge, peers), self._record.elections
            others = self._grades.values[list(peers)][:, series.elections]
            above = series.values[:, 0] - np.nanmean(others, axis=0) if others.size else np.empty(0)
            yield Watched("leniency", series, above * (columns.high - columns.low)[series.elections])

    def agreements(self, judge: int, peers: Sequence[int]) -> Iterator[Watched]:
        """With the peers on average, and with each: another model may agree as often, but with other judges."""
        if not (peers := peers[:MOST_PEERS]):
            return
        own = _Table(np.array([self._similarity(judge, peer) for peer in peers]))
        mean, is_heard = own.mean_deviation(range(len(peers)))
        theirs = _Table(np.array([self._similarity(*pair) for pair in combinations(peers, 2)]).reshape(-1, len(mean)))
        elections = np.flatnonzero(is_heard)
        among_peers = theirs.mean_deviation(range(len(theirs.values)))[0][elections]
        shown = np.nanmean(own.values[:, elections], axis=0)
        yield Watched("agreement", Series(elections, mean[elections, None], among_peers), shown)
        if len(peers) > 1:
            yield Watched("agreement", Series(elections, own.deviations.T[elections], among_peers), shown)

    def results(self, judge: int, peers: Sequence[int]) -> Iterator[Watched]:
        """Its failures, which count even where every judge fails with it, and its accuracy."""
        elections = np.flatnonzero(~np.isnan(self._failures[judge]))
        failed = self._failures[judge, elections]
        yield Watched("failures", Series(elections, failed[:, None], np.zeros(len(elections))), failed)
        elections = np.flatnonzero(self._credits.present[judge])
        credits, theirs = self._credits.values[judge, elections], self._credits.mean_deviation(peers[:MOST_PEERS])[0]
        yield Watched("accuracy", Series(elections, credits[:, None], theirs[elections]), credits)

    @staticmethod
    def _beside(table: _Table, judge: int, peers: Sequence[int]) -> Series:
        theirs, is_heard = table.mean_deviation(peers)
        elections = np.flatnonzero(table.present[judge] & is_heard)
        return Series(elections, table.values[judge, elections, None], theirs[elections])

    def _similarity(self, first: int, second: int) -> Floats:
        """1 or 0 for two choices; for two grades, 1 less their distance as a share of the scale."""
        pair = min(first, second), max(first, second)
        if pair not in self._similarities:
            choices = 1 - np.sign(np.abs(self._choices[first] - self._choices[second]))
            grades = 1 - np.abs(self._grades.values[first] - self._grades.values[second])
            self._similarities[pair] = np.fmax(choices, grades)
        return self._similarities[pair]

    @cached_property
    def _choices(self) -> Floats:
        chosen = chosen_names(self._record)
        return self._spread(np.flatnonzero(chosen != NONE), chosen[chosen != NONE])

    @cached_property
    def _labels(self) -> dict[str, _Table]:
        labels, names = shared_labels(self._record), self._record.names.candidates
        return {names[at]: _Table(1 - np.sign(np.abs(self._choices - at))) for at in (() if labels is None else labels)}

    @cached_property
    def _grades(self) -> _Table:
        """As shares of the scale."""
        seat, grade = self._record.grades
        election, columns = self._record.seat_election[seat], self._record.elections
        return _Table(self._spread(seat, (grade - columns.low[election]) / (columns.high - columns.low)[election]))

    @cached_property
    def _failures(self) -> Floats:
        choice = self._record.seats.choice
        return self._spread(np.flatnonzero(choice != UNHEARD), choice[choice != UNHEARD] == FAILED)

    @cached_property
    def _credits(self) -> _Table:
        record = self._record
        seats = np.flatnonzero(record.is_choice & record.elections.fair[record.seat_election])
        return _Table(self._spread(seats, seat_credits(record)[seats]))

    def _spread(self, seats: Indices, values: Floats | Flags | Indices) -> Floats:
        """Figures of seats, as judges against elections."""
        table, judge = (
            np.full((len(self.voters), len(self._record)), np.nan),
            self._judge[self._record.seats.voter[seats]],
        )
        table[judge[judge != NONE], self._record.seat_election[seats[judge != NONE]]] = values[judge != NONE]
        return table
