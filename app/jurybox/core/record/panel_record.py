"""A panel's record as columns: one row for each election, one for each seat, and side tables for what is rare."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices, ranges, rows_owned_by, starts_of, total_by
from jurybox.core.record.fairness import Draw, assess, within
from jurybox.core.voting.names import fold

NO_OUTCOME = -2
"""In the column `truth`, beside a candidate's position and `ELSEWHERE`."""

SPLIT, NO_CHOICE, ABSTAINED, FAILED, UNHEARD = -1, -2, -3, -4, -5
"""In the column `choice`, beside a candidate's position. `NO_CHOICE` was counted, but does not read as a choice."""

NONE = -1
"""In a column of names, where there is no name; as a sitting's winner, a draw."""

ITEM_COLUMNS = {"topic": "topics", "system": "systems", "group": "groups", "criterion": "criteria"}
"""The fields of an `Item` that are columns of `ElectionColumns`, each with its list in `Names`. Ids take too much
memory to keep."""

_SEATS_AT_ONCE = 1_000_000  # A sum copies both of its columns, at 16 bytes a seat.


class Names(NamedTuple):
    """What the numbers in the columns of names stand for. Voters are sorted, and the first is `ANONYMOUS`."""

    voters: list[str]
    candidates: list[str]
    authors: list[str]
    topics: list[str]
    systems: list[str]
    groups: list[str]
    criteria: list[str]
    served_models: list[str]


class ElectionColumns(NamedTuple):
    """Oldest first. A number that does not apply is NaN."""

    key: Indices
    """Its place where it came from: in the audit log, or among a file's rows."""
    first_key: Indices
    """The key of the first election of its version."""
    is_latest: Flags
    """False for an earlier version of an item, which is on the record only because its outcome still teaches."""
    time: Floats
    """When it was asked, in seconds since 1970."""
    truth: Indices
    truth_name: Indices
    """Among the candidates' names, even where it is `ELSEWHERE`."""
    true_grade: Floats
    selected: Flags
    """It has an outcome, which was asked for after looking at the votes. A random sample may still make it fair."""
    fair: Flags
    """It has an outcome on which figures about this whole record may rest."""
    weight: Floats
    """For one that is fair or skipped, the inverse of its chance of being drawn; otherwise 0. With no samples, 1."""
    skipped: Flags
    """A random sample has reached it, and it has no outcome."""
    covered: Flags
    """The fair outcomes speak for it. False only where they all come from samples that could not have drawn it."""
    seats: Indices
    candidates: Indices
    """How many rows it has in each of those tables."""
    open_ended: Flags
    lettered: Flags
    has_scores: Flags
    simulated: Flags
    topic: Indices
    system: Indices
    group: Indices
    criterion: Indices
    low: Floats
    high: Floats


class SeatColumns(NamedTuple):
    """Election after election."""

    voter: Indices
    choice: Indices


class Splits(NamedTuple):
    """The candidates that share each `SPLIT` choice equally."""

    seat: Indices
    candidate: Indices


class Probabilities(NamedTuple):
    """Distributions, without their zeros."""

    seat: Indices
    candidate: Indices
    probability: Floats


class Sittings(NamedTuple):
    """Comparisons of two candidates, in the order shown."""

    seat: Indices
    first: Indices
    second: Indices
    winner: Indices


class Grades(NamedTuple):
    """Numbers on the election's scale."""

    seat: Indices
    grade: Floats


class ServedModels(NamedTuple):
    """The model that answered for a seat, where its endpoint named one."""

    seat: Indices
    model: Indices


class CandidateFacts(NamedTuple):
    """Every candidate of each election that described any."""

    election: Indices
    length: Floats
    author: Indices


SideTable = TypeVar("SideTable", Splits, Probabilities, Sittings, Grades, ServedModels, CandidateFacts)
"""Each is sorted by its first column, the row that owns the entry."""


@dataclass(frozen=True, eq=False)
class PanelRecord:
    """Each item once. Treat the arrays as immutable: `take` and `with_seats` give changed copies."""

    names: Names
    elections: ElectionColumns
    seats: SeatColumns
    candidate_names: Indices
    """Election after election."""
    splits: Splits
    probabilities: Probabilities
    sittings: Sittings
    grades: Grades
    served_models: ServedModels
    facts: CandidateFacts
    draws: tuple[Draw, ...] = ()

    def __len__(self) -> int:
        return len(self.elections.key)

    @cached_property
    def seat_starts(self) -> Indices:
        """Each election's first seat, and then the number of seats."""
        return starts_of(self.elections.seats)

    @cached_property
    def candidate_starts(self) -> Indices:
        """Likewise, in `candidate_names`."""
        return starts_of(self.elections.candidates)

    @cached_property
    def seat_election(self) -> Indices:
        """For each seat, the position of its election."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.elections.seats)

    @cached_property
    def is_choice(self) -> Flags:
        """For each seat, whether its ballot was counted and reads as a choice."""
        return self.seats.choice >= SPLIT

    @cached_property
    def turnout(self) -> Indices:
        """The number of such ballots in each election."""
        return self.count_seats(self.is_choice)

    @cached_property
    def has_outcome(self) -> Flags:
        """For each election."""
        labelled: Flags = (self.elections.truth != NO_OUTCOME) | ~np.isnan(self.elections.true_grade)
        return labelled

    @cached_property
    def judge_topics(self) -> tuple[list[tuple[str, str | None]], Indices]:
        """The distinct pairs of a voter and a topic, and each seat's position among them."""
        voters, topics = self.names.voters, [None, *self.names.topics]
        topic = self.elections.topic[self.seat_election] + 1
        pairs, position = np.unique(self.seats.voter.astype(np.int64) * len(topics) + topic, return_inverse=True)
        return [(voters[pair // len(topics)], topics[pair % len(topics)]) for pair in pairs.tolist()], position

    def count_seats(self, counted: Flags) -> Indices:
        """For each election, how many of its seats are flagged."""
        return np.bincount(self.seat_election[counted], minlength=len(self))

    def per_voter(self, values: Floats | Flags | Indices) -> Floats:
        """Sum a figure of each seat, in the order of `names.voters`."""
        totals = np.zeros(len(self.names.voters))
        for start in range(0, len(values), _SEATS_AT_ONCE):
            part = slice(start, start + _SEATS_AT_ONCE)
            totals += total_by(self.seats.voter[part], values[part], len(totals))
        return totals

    def take(self, wanted: Indices | Flags) -> Self:
        """Some elections: those flagged, or those at these positions in this order. The names stay as they are."""
        if wanted.dtype == bool and wanted.all():
            return self
        elections = np.arange(len(self))[wanted]
        columns = ElectionColumns._make(column[elections] for column in self.elections)
        candidates = ranges(self.candidate_starts[elections], columns.candidates)
        return replace(
            self._only_seats(ranges(self.seat_starts[elections], columns.seats)),
            elections=columns,
            candidate_names=self.candidate_names[candidates],
            facts=_owned_by(self.facts, elections),
        )

    def with_seats(self, kept: Flags) -> Self:
        """The same elections, as if only these seats had been asked."""
        elections = self.elections._replace(seats=self.count_seats(kept))
        return replace(self._only_seats(np.flatnonzero(kept)), elections=elections)

    def labelled(self) -> Self:
        """The elections that can teach a jury something: those with an outcome and at least one choice."""
        return self.take((self.elections.truth != NO_OUTCOME) & (self.turnout > 0))

    def latest(self, most: int) -> Self:
        """The last elections."""
        return self.take(np.arange(len(self)) >= len(self) - most)

    def latest_versions(self) -> Self:
        """Return the record without the earlier versions of its items, as estimates and samples see it."""
        return self.take(self.elections.is_latest)

    def filtered(self, topic: str | None = None, since: float | None = None, criterion: str | None = None) -> Self:
        """The elections of one topic and criterion, asked at or after a time."""
        passes = np.ones(len(self), dtype=bool) if since is None else self.elections.time >= since
        if topic is not None:
            passes &= _is_named(topic, self.names.topics, self.elections.topic)
        return self.take(passes).narrowed(criterion=criterion)

    def narrowed(self, system: str | None = None, criterion: str | None = None) -> Self:
        """The elections of one system or criterion. For them, a sample that was narrowed to it is fair too."""
        if system is None and criterion is None:
            return self
        passes = np.ones(len(self), dtype=bool)
        if system is not None:
            system = spelt_as_in(self.names.systems, system)
            passes &= _is_named(system, self.names.systems, self.elections.system)
        if criterion is not None:
            criterion = spelt_as_in(self.names.criteria, criterion)
            passes &= _is_named(criterion, self.names.criteria, self.elections.criterion)
        return self.take(passes).with_draws(within(self.draws, system, criterion))

    def with_draws(self, draws: Sequence[Draw]) -> Self:
        """The same elections, with the outcomes that these samples make fair."""
        columns = self.elections
        fairness = assess(columns.key, columns.first_key, self.has_outcome, columns.selected, draws)
        return replace(self, elections=columns._replace(**fairness._asdict()), draws=tuple(draws))

    def chunks(self, elections: int) -> Iterator[Self]:
        """The record in order, so many elections at a time."""
        for start in range(0, len(self), elections):
            yield self.take(np.arange(start, min(start + elections, len(self))))

    def _only_seats(self, seats: Indices) -> Self:
        return replace(
            self,
            seats=SeatColumns._make(column[seats] for column in self.seats),
            splits=_owned_by(self.splits, seats),
            probabilities=_owned_by(self.probabilities, seats),
            sittings=_owned_by(self.sittings, seats),
            grades=_owned_by(self.grades, seats),
            served_models=_owned_by(self.served_models, seats),
        )


def spelt_as_in(names: Sequence[str], name: str) -> str:
    """Return the record's spelling of a system or criterion, or the name as it is where the record lacks it."""
    return name if name in names else next((each for each in names if fold(each) == fold(name)), name)


def _is_named(name: str, names: list[str], column: Indices) -> Flags:
    flags: Flags = column == names.index(name) if name in names else np.zeros(len(column), dtype=bool)
    return flags


def _owned_by(table: SideTable, wanted: Indices) -> SideTable:
    columns: list[Any] = list(table)
    rows, owners = rows_owned_by(columns[0], wanted)
    return type(table)(owners, *(column[rows] for column in columns[1:]))
