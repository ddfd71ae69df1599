"""Labelled elections as the rows of a regression, whose size follows the votes cast and not voters times candidates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from jurybox.core.jury.block_vote import evidence
from jurybox.core.jury.fitting.softmax import Alternatives, alternatives, end_to_end
from jurybox.core.record.arrays import Floats, Indices, total_by
from jurybox.core.record.blocks import blocks
from jurybox.core.record.observation import ELSEWHERE
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.credit import seat_credits

_ELECTIONS_A_MATRIX = 5_000  # small enough that the solver's temporaries stay in the cache, however long the history
_OPEN_ENDED_ANSWERS = 10  # how many a guesser is taken to choose from


class JudgeTopic(NamedTuple):
    """A judge on a topic."""

    voter: str
    topic: str | None


@dataclass(frozen=True, slots=True)
class DesignMatrix:
    """Some elections. A cell is the evidence of one vote for one row."""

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

    @classmethod
    def of(cls, record: PanelRecord) -> Self:
        """The matrix of one or more labelled elections."""
        rows, elsewhere_rows, (cell_row, cell_seat, cell_evidence), hedged = _rows_and_cells(record)
        pairs, pair_of_seat = record.judge_topics
        right, cast = seat_credits(record), total_by(pair_of_seat, record.is_choice, len(pairs))
        voted = np.flatnonzero(cast)
        keys = [JudgeTopic(*pairs[at]) for at in voted]

        def by_pair(values: Floats) -> dict[JudgeTopic, float]:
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
        )


Fold = Sequence[DesignMatrix]


def fold_of(record: PanelRecord) -> list[DesignMatrix]:
    """The matrices of some labelled elections, in order; none where there are no elections."""
    return [DesignMatrix.of(chunk) for chunk in record.chunks(_ELECTIONS_A_MATRIX)]


def _rows_and_cells(record: PanelRecord) -> tuple[Alternatives, Indices, tuple[Indices, Indices, Floats], Floats]:
    """The rows, those that stand for "elsewhere", each cell's row, seat and evidence, and how much each seat hedged."""
    parts, elsewhere_rows, cells, first_row = [], [], [], 0
    hedged = np.zeros(len(record.seats.voter))
    for block in blocks(record):
        said, truth = evidence(block), block.truth
        supported, has_elsewhere = np.asarray(said.any(axis=1)), block.open_ended | (truth == ELSEWHERE)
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
    """How far each vote's favourite stands above the mean of the rest: 1 for a plain choice."""
    favourite = said.max(axis=1)
    return np.asarray(favourite - (said.sum(axis=1) - favourite) / max(said.shape[1] - 1, 1))
