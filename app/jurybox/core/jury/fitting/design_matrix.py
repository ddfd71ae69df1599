"""Labelled elections as the rows of a regression, whose size follows the votes cast and not voters times candidates."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from jurybox.core.jury.block_vote import evidence
from jurybox.core.jury.fitting.labels import label_places, true_labels
from jurybox.core.jury.fitting.softmax import Alternatives, alternatives, end_to_end
from jurybox.core.record.arrays import Floats, Indices, total_by
from jurybox.core.record.blocks import blocks
from jurybox.core.record.observation import ELSEWHERE
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.stats.credit import seat_credits

_ELECTIONS_A_MATRIX = 5_000  # small enough that the solver's temporaries stay in the cache, however long the history
_OPEN_ENDED_ANSWERS = 10  # how many a guesser is taken to choose from


class JudgeTopic(NamedTuple):
    """A judge on a topic."""

    voter: str
    topic: str | None


class ByLabel(NamedTuple):
    """A matrix's rows and votes by label. Labels are numbered as by `label_places`.

    `row_label` and `row_system` have an entry for each row, and the other columns one for each vote.
    """

    row_label: Indices
    row_system: Indices  # a position in the record's names
    voter: Indices
    election: Indices  # a position in the matrix's `rows.starts`
    row: Indices  # of the candidate that it is for
    said: Indices
    truth: Indices
    share: Floats


@dataclass(frozen=True, slots=True)
class DesignMatrix:
    """Some labelled elections as the rows of a regression. They are all fair or all selected.

    A row is a candidate, and a cell is the evidence of one vote for one row.

    With `labels`, every candidate has a row of its own, and the joint fit learns terms for them. It also learns
    how common each label is for each of `systems`.
    """

    record: PanelRecord
    rows: Alternatives
    elsewhere_rows: Indices
    ballots: Counter[JudgeTopic]
    right: dict[JudgeTopic, float]
    hedged: dict[JudgeTopic, float]  # how much less its ballots said than plain choices would have
    right_by_guessing: float  # summed over the elections
    cell_row: Indices
    cell_seat: Indices  # a position in `ballots`
    cell_evidence: Floats
    cell_right: Floats  # how right the cell's vote was
    labels: tuple[str, ...]
    systems: tuple[str, ...]
    by_label: ByLabel | None

    @property
    def is_fair(self) -> bool:
        """Tell whether the outcomes are fair, so that judges' own accuracies may rest on them."""
        return bool(self.record.elections.fair[0])

    def cells_by(self, columns: Mapping[str, int]) -> tuple[Floats, Indices, Indices]:
        """Return the values, rows and columns of sparse features: a column for each of these voters, then each label's
        base.
        """
        column = np.array([columns.get(seat.voter, -1) for seat in self.ballots])[self.cell_seat]
        label = self.by_label.row_label if self.by_label else np.zeros(0, np.int64)
        own, based = column >= 0, np.flatnonzero(label < len(self.labels))
        return (
            np.append(self.cell_evidence[own], np.ones(len(based))),
            np.append(self.cell_row[own], based),
            np.append(column[own], len(columns) + label[based]),
        )

    @classmethod
    def of(cls, record: PanelRecord, labels: Sequence[str], systems: Sequence[str]) -> Self:
        """Build the matrix of one or more labelled elections."""
        rows, elsewhere_rows, (cell_row, cell_seat, cell_evidence), hedged = _rows_and_cells(record, bool(labels))
        pairs, pair_of_seat = record.judge_topics
        right, cast = seat_credits(record), total_by(pair_of_seat, record.is_choice, len(pairs))
        voted = np.flatnonzero(cast)
        keys = [JudgeTopic(*pairs[at]) for at in voted]

        def by_pair(values: Floats) -> dict[JudgeTopic, float]:
            """Sum a figure of each seat for each judge and topic."""
            return dict(zip(keys, total_by(pair_of_seat, values, len(pairs))[voted].tolist(), strict=True))

        sizes = np.where(record.elections.open_ended, _OPEN_ENDED_ANSWERS, np.maximum(record.elections.candidates, 2))
        return cls(
            record,
            rows,
            elsewhere_rows,
            Counter(dict(zip(keys, map(int, cast[voted]), strict=True))),
            by_pair(right),
            by_pair(hedged),
            float((1 / sizes).sum()),
            cell_row,
            (np.cumsum(cast > 0) - 1)[pair_of_seat[cell_seat]],
            cell_evidence,
            right[cell_seat],
            tuple(labels),
            tuple(systems),
            _votes_by_label(record, rows, labels) if labels else None,
        )


Fold = Sequence[DesignMatrix]
"""The matrices of one fold of a cross-validation."""


def fold_of(record: PanelRecord, labels: Sequence[str] = (), systems: Sequence[str] = ()) -> list[DesignMatrix]:
    """Build the matrices of a record's labelled elections, the fair ones first.

    With no such elections, there are none.
    """
    record = record.labelled()
    kinds = record.take(record.elections.fair), record.take(~record.elections.fair)
    return [DesignMatrix.of(chunk, labels, systems) for kind in kinds for chunk in kind.chunks(_ELECTIONS_A_MATRIX)]


def _votes_by_label(record: PanelRecord, rows: Alternatives, labels: Sequence[str]) -> ByLabel:
    """Work out the label of each row, and the voter, label, outcome and share of each vote."""
    places, truths = label_places(record, labels), true_labels(record, labels)
    row_label, votes, done = np.full(len(rows.copies), len(labels)), [], 0
    row_system = np.full(len(rows.copies), NONE)
    for block in blocks(record):
        candidates = np.arange(block.candidates)
        label = places[record.candidate_starts[block.elections, None] + candidates]
        own_rows = rows.starts[done : done + len(label), None] + candidates
        row_label[own_rows], row_system[own_rows] = label, record.elections.system[block.elections, None]
        election, seat, chosen = where = np.nonzero(block.shares)
        voter, truth = record.seats.voter[block.seats[election, seat]], truths[block.elections[election]]
        row = rows.starts[done + election] + chosen
        votes.append((voter, done + election, row, label[election, chosen], truth, block.shares[where]))
        done += len(label)
    return ByLabel(row_label, row_system, *map(np.concatenate, zip(*votes, strict=True)))


def _rows_and_cells(
    record: PanelRecord, keeps_all_apart: bool
) -> tuple[Alternatives, Indices, tuple[Indices, Indices, Floats], Floats]:
    """Lay out a record's candidates as rows, and its votes as cells.

    Return the rows, those that stand for "elsewhere", each cell's row, seat and evidence, and how much each seat
    hedged. Unless it `keeps_all_apart`, an election's candidates with no votes share a row.
    """
    parts, elsewhere_rows, cells, first_row = [], [], [], 0
    hedged = np.zeros(len(record.seats.voter))
    for block in blocks(record):
        said, truth = evidence(block), block.truth
        supported, has_elsewhere = (
            np.asarray(said.any(axis=1) | keeps_all_apart),
            block.open_ended | (truth == ELSEWHERE),
        )
        rows, row_of = alternatives(supported, block.candidates - supported.sum(axis=1), has_elsewhere, truth)
        election, seat, candidate = where = np.nonzero(said)
        parts.append(rows)
        elsewhere_rows.append(first_row + row_of[has_elsewhere, ELSEWHERE])
        cells.append((first_row + row_of[election, candidate], block.seats[election, seat], said[where]))
        first_row += len(rows.copies)
        stated = np.unique(block.rows_in(record.probabilities.seat)[1])
        hedged[block.seats.ravel()[stated]] = 1 - _emphasis(said.reshape(-1, block.candidates)[stated])
    cell_row, cell_seat, cell_evidence = map(np.concatenate, zip(*cells, strict=True))
    return end_to_end(parts), np.concatenate(elsewhere_rows), (cell_row, cell_seat, cell_evidence), hedged


def _emphasis(said: Floats) -> Floats:
    """Return how far each vote's favourite stands above the mean of the other candidates: 1 for a plain choice."""
    favourite = said.max(axis=1)
    return np.asarray(favourite - (said.sum(axis=1) - favourite) / max(said.shape[1] - 1, 1))
