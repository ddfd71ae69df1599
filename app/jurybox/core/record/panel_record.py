"""Holds a panel's record as columns: one row for each election, one for each seat, and side tables for what is rare."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices, ranges, rows_owned_by, starts_of, total_by
from jurybox.core.record.fairness import Draw, Fairness, Labelling, assess, within, within_topic
from jurybox.core.voting.names import fold

NO_OUTCOME = -2
"""The code for no outcome in the column `truth`, which otherwise holds a candidate's position or `ELSEWHERE`."""

SPLIT, NO_CHOICE, ABSTAINED, FAILED, UNHEARD = -1, -2, -3, -4, -5
"""The codes in the column `choice` for a seat that chose no single candidate. `NO_CHOICE` is a ballot that was counted,
but cannot be read as a choice.
"""

NONE = -1
"""The code for no name in a column of names, and for a draw in the column of sittings' winners."""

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
    people: list[str]


class ElectionColumns(NamedTuple):
    """The columns that have one entry for each election, oldest first. A number that does not apply is NaN."""

    key: Indices
    """The election's position in its source: the audit log, or a file's rows."""
    first_key: Indices
    """The key of the first election that judged the same version of the item."""
    is_latest: Flags
    """False for an earlier version of an item, which is kept only because a fit can learn from its outcome."""
    time: Floats
    """When the election was asked, in seconds since 1970."""
    truth: Indices
    """The outcome, as a position among the election's candidates, `ELSEWHERE` or `NO_OUTCOME`."""
    truth_name: Indices
    """The outcome's position in `Names.candidates`, even where `truth` is `ELSEWHERE`."""
    true_grade: Floats
    is_conflict: Flags
    """True where people have answered, and no answer has a majority. The item has an outcome, which is the shares of
    their answers, but its `truth` is `NO_OUTCOME`, so that nothing learns from it."""
    selected: Flags
    """True where the outcome was asked for after looking at the votes. A random sample may still make it fair."""
    chosen_by: Indices
    """How the caller says that the item was chosen for labelling: the `Basis` `RANDOM`, `OUTCOME` or `UNKNOWN`."""
    complete: Flags
    """True where nearly all items of the item's import, or of its system in the whole panel, have an outcome."""
    escalated: Flags
    basis: Indices
    """The `Basis` on which the outcome counts in figures about this whole record."""
    fair: Flags
    """True where the election has an outcome on which figures about this whole record may rest."""
    weight: Floats
    """The inverse of a fair or skipped item's chance of being labelled, up to a common factor. Others have 0."""
    skipped: Flags
    """True where a random sample has been answered past the item, and the item has no outcome."""
    covered: Flags
    """True where the fair outcomes represent the item: false only if it had no chance of being among them."""
    seats: Indices
    candidates: Indices
    """`seats` and `candidates` are the election's numbers of seats and of candidates."""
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
    """The columns that have one entry for each seat, with the elections' seats laid end to end."""

    voter: Indices
    choice: Indices


class Splits(NamedTuple):
    """The candidates that share each `SPLIT` choice equally."""

    seat: Indices
    candidate: Indices


class Probabilities(NamedTuple):
    """The probabilities that seats gave to candidates, without the zeros."""

    seat: Indices
    candidate: Indices
    probability: Floats


class Sittings(NamedTuple):
    """The comparisons that seats made of two candidates, with the pair in the order shown."""

    seat: Indices
    first: Indices
    second: Indices
    winner: Indices


class Grades(NamedTuple):
    """The grades that seats gave, each on its election's scale."""

    seat: Indices
    grade: Floats


class ServedModels(NamedTuple):
    """The model that answered for a seat, where its endpoint named one."""

    seat: Indices
    model: Indices


class CandidateFacts(NamedTuple):
    """The length and author of every candidate, in each election that described any candidate."""

    election: Indices
    length: Floats
    author: Indices


class AnnotationColumns(NamedTuple):
    """People's answers, with those to one election in the order in which the people first answered."""

    election: Indices
    person: Indices
    candidate: Indices
    name: Indices
    grade: Floats
    """`candidate`, `name` and `grade` hold the answer as `truth`, `truth_name` and `true_grade` hold an outcome."""


SideTable = TypeVar(
    "SideTable", Splits, Probabilities, Sittings, Grades, ServedModels, CandidateFacts, AnnotationColumns
)
"""A table that only some seats or elections have rows in. It is sorted by its first column, the rows' owner."""


@dataclass(frozen=True, eq=False)
class PanelRecord:
    """A panel's items, each counted once, with their votes and outcomes as NumPy columns.

    Treat the arrays as immutable: `take` and `with_seats` give changed copies.
    """

    names: Names
    elections: ElectionColumns
    seats: SeatColumns
    candidate_names: Indices
    """Each candidate's position in `names.candidates`, with the elections' candidates laid end to end."""
    splits: Splits
    probabilities: Probabilities
    sittings: Sittings
    grades: Grades
    served_models: ServedModels
    facts: CandidateFacts
    annotations: AnnotationColumns
    draws: tuple[Draw, ...] = ()

    def __len__(self) -> int:
        return len(self.elections.key)

    @cached_property
    def seat_starts(self) -> Indices:
        """Return the position of each election's first seat, followed by the total number of seats."""
        return starts_of(self.elections.seats)

    @cached_property
    def candidate_starts(self) -> Indices:
        """Return where each election's candidates begin in `candidate_names`, followed by their total number."""
        return starts_of(self.elections.candidates)

    @cached_property
    def seat_election(self) -> Indices:
        """Return, for each seat, the position of its election."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.elections.seats)

    @cached_property
    def is_choice(self) -> Flags:
        """Flag each seat whose ballot was counted and can be read as a choice."""
        return self.seats.choice >= SPLIT

    @cached_property
    def has_vote(self) -> Flags:
        """Flag each seat that gave a choice or a grade."""
        voted = self.is_choice.copy()
        voted[self.grades.seat] = True
        return voted

    @cached_property
    def turnout(self) -> Indices:
        """Return, for each election, the number of counted ballots that can be read as a choice."""
        return self.count_seats(self.is_choice)

    @cached_property
    def has_outcome(self) -> Flags:
        """Flag each election that has an outcome, whether a choice, a grade or a conflict."""
        own = self.elections
        labelled: Flags = (own.truth != NO_OUTCOME) | ~np.isnan(own.true_grade) | own.is_conflict
        return labelled

    @cached_property
    def judge_topics(self) -> tuple[list[tuple[str, str | None]], Indices]:
        """Return the distinct pairs of a voter and a topic, and each seat's position among those pairs."""
        voters, topics = self.names.voters, [None, *self.names.topics]
        topic = self.elections.topic[self.seat_election] + 1
        pairs, position = np.unique(self.seats.voter.astype(np.int64) * len(topics) + topic, return_inverse=True)
        return [(voters[pair // len(topics)], topics[pair % len(topics)]) for pair in pairs.tolist()], position

    def given_answers(self) -> tuple[Indices, Indices, Indices]:
        """Return the election, the candidate and the name of every election's outcome, and then of every annotation."""
        own, people = self.elections, self.annotations
        election = np.append(np.arange(len(self)), people.election)
        return election, np.append(own.truth, people.candidate), np.append(own.truth_name, people.name)

    def with_given_answers(self, candidate: Indices, name: Indices) -> Self:
        """Return the record with these columns in place of the last two of `given_answers`."""
        own, people = slice(len(self)), slice(len(self), None)
        return replace(
            self,
            elections=self.elections._replace(truth=candidate[own], truth_name=name[own]),
            annotations=self.annotations._replace(candidate=candidate[people], name=name[people]),
        )

    def count_seats(self, counted: Flags) -> Indices:
        """Count the flagged seats of each election."""
        return np.bincount(self.seat_election[counted], minlength=len(self))

    def per_voter(self, values: Floats | Flags | Indices) -> Floats:
        """Sum one value for each seat into a total for each voter, in the order of `names.voters`."""
        totals = np.zeros(len(self.names.voters))
        for start in range(0, len(values), _SEATS_AT_ONCE):
            part = slice(start, start + _SEATS_AT_ONCE)
            totals += total_by(self.seats.voter[part], values[part], len(totals))
        return totals

    def take(self, wanted: Indices | Flags) -> Self:
        """Return a record of the flagged elections, or of those at these positions in this order. `names` is kept."""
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
            annotations=_owned_by(self.annotations, elections),
        )

    def with_seats(self, kept: Flags) -> Self:
        """Return a record of the same elections, as if only the flagged seats had been asked."""
        elections = self.elections._replace(seats=self.count_seats(kept))
        return replace(self._only_seats(np.flatnonzero(kept)), elections=elections)

    def labelled(self) -> Self:
        """Return the elections that a jury can learn from: those with a right answer and at least one choice."""
        return self.take((self.elections.truth != NO_OUTCOME) & (self.turnout > 0))

    def latest(self, most: int) -> Self:
        """Return a record of only the last `most` elections."""
        return self.take(np.arange(len(self)) >= len(self) - most)

    def latest_versions(self) -> Self:
        """Return the record without the earlier versions of its items, as estimates and samples see it."""
        return self.take(self.elections.is_latest)

    def filtered(self, topic: str | None = None, since: float | None = None, criterion: str | None = None) -> Self:
        """Return the elections of one topic and criterion that were asked at or after `since`. None is no filter."""
        passes = np.ones(len(self), dtype=bool) if since is None else self.elections.time >= since
        if topic is not None:
            passes &= _is_named(topic, self.names.topics, self.elections.topic)
        return self.take(passes).as_of_topic(topic).narrowed(criterion=criterion)

    def as_of_topic(self, topic: str | None) -> Self:
        """Return a record whose elections all have one topic, with any sample drawn from that topic counted as fair."""
        is_sampled = topic is not None and any(draw.topic == topic for draw in self.draws)
        return self.with_draws(within_topic(self.draws, topic)) if is_sampled else self

    def narrowed(self, system: str | None = None, criterion: str | None = None) -> Self:
        """Return the elections of one system or criterion. A sample drawn from just those is then fair too."""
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

    def with_draws(self, draws: Sequence[Draw], unread: int = 0) -> Self:
        """Return the record with its outcomes' fairness and weights worked out, given these random samples.

        `unread` is the number of the panel's items that the record leaves out.
        """
        fairness = assess(self._labelling, draws, unread)
        return replace(self, elections=self.elections._replace(**fairness._asdict()), draws=tuple(draws))

    def fairness_of(self, items: Indices, system: str | None, criterion: str | None) -> Fairness:
        """Work out the fairness of the elections at these positions, for a figure about this system and criterion."""
        return assess(
            Labelling._make(column[items] for column in self._labelling), within(self.draws, system, criterion)
        )

    def chunks(self, elections: int) -> Iterator[Self]:
        """Yield the record in order, in parts of at most this many elections."""
        for start in range(0, len(self), elections):
            yield self.take(np.arange(start, min(start + elections, len(self))))

    @property
    def _labelling(self) -> Labelling:
        """Return the columns that say how the items came to be labelled."""
        own = self.elections
        return Labelling(
            own.key, own.first_key, self.has_outcome, own.selected, own.chosen_by, own.complete, own.escalated
        )

    def _only_seats(self, seats: Indices) -> Self:
        """Cut the seat columns and side tables down to these seats. The caller must update the election columns."""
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
    """Flag the entries of a column that stand for `name`. The column holds positions in `names`."""
    flags: Flags = column == names.index(name) if name in names else np.zeros(len(column), dtype=bool)
    return flags


def _owned_by(table: SideTable, wanted: Indices) -> SideTable:
    """Return a side table's rows whose owners are in `wanted`, with each owner renumbered to its position there."""
    columns: list[Any] = list(table)
    rows, owners = rows_owned_by(columns[0], wanted)
    return type(table)(owners, *(column[rows] for column in columns[1:]))
