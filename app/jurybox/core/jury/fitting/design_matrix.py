"""Labelled elections as flat arrays, whose size follows the votes cast and not voters times candidates."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, Self

import numpy as np

from jurybox.core.jury.fitting.softmax import Alternatives, Floats, Indices
from jurybox.core.jury.records import ELSEWHERE, Observation
from jurybox.core.jury.weighted_vote import evidence

_TABLE_ROWS = 2_000  # small enough that the solver's temporaries stay in the cache, whatever the history's length
_OPEN_ENDED_ANSWERS = 10  # how many a guesser is taken to choose from


class Seat(NamedTuple):
    """A judge on a topic."""

    voter: str
    topic: str | None


@dataclass(frozen=True, slots=True)
class Table:
    """Some elections. A cell is the evidence of one vote for one row."""

    records: Sequence[Observation]
    rows: Alternatives
    elsewhere_rows: Indices
    ballots: Counter[Seat]
    right: dict[Seat, float]
    hedged: dict[Seat, float]  # how much less its ballots said than plain choices would have
    right_by_guessing: float  # summed over the elections
    cell_row: Indices
    cell_seat: Indices  # a position in `ballots`
    cell_evidence: Floats
    cell_right: Floats  # how right the cell's vote was

    @classmethod
    def of(cls, records: Sequence[Observation]) -> Self:
        """The table of some labelled elections."""
        seats: dict[Seat, int] = {}
        ballots: Counter[Seat] = Counter()
        right: dict[Seat, float] = defaultdict(float)
        hedged: dict[Seat, float] = defaultdict(float)
        starts, truths, elsewhere_rows, cell_row, cell_seat = (array("i") for _ in range(5))
        copies, cell_evidence, cell_right = (array("d") for _ in range(3))
        for record in records:
            start = len(copies)
            row_of: dict[int | None, int] = {}
            for vote in record.votes:
                if not vote.shares:
                    continue
                seat, was_right = Seat(vote.voter, record.topic), vote.share_of(record.truth)
                position = seats.setdefault(seat, len(seats))
                ballots[seat] += 1
                right[seat] += was_right
                said = evidence(vote)
                if vote.distribution:
                    hedged[seat] += 1 - _emphasis([strength for _, strength in said], len(record.candidates))
                for candidate, strength in said:
                    cell_row.append(row_of.setdefault(candidate, start + len(row_of)))
                    cell_seat.append(position)
                    cell_evidence.append(strength)
                    cell_right.append(was_right)
            unsupported, unsupported_row = len(record.candidates) - len(row_of), start + len(row_of)
            copies.extend([1] * len(row_of) + ([unsupported] if unsupported else []))
            if record.open_ended or record.truth == ELSEWHERE:
                row_of[ELSEWHERE] = len(copies)
                elsewhere_rows.append(len(copies))
                copies.append(1)
            starts.append(start)
            truths.append(row_of.get(record.truth, unsupported_row))
        rows = Alternatives(np.array(starts), np.array(truths), np.array(copies))
        return cls(
            records,
            rows,
            np.array(elsewhere_rows),
            ballots,
            right,
            hedged,
            sum(map(_chance, records)),
            np.array(cell_row),
            np.array(cell_seat),
            np.array(cell_evidence),
            np.array(cell_right),
        )


def _emphasis(strengths: Sequence[float], candidates: int) -> float:
    """How far a vote's favourite stands above the mean of the rest: 1 for a plain choice."""
    favourite = max(strengths)
    return favourite - (sum(strengths) - favourite) / max(candidates - 1, 1)


def _chance(record: Observation) -> float:
    return 1 / (_OPEN_ENDED_ANSWERS if record.open_ended else max(len(record.candidates), 2))


def deal(records: Sequence[Observation], hands: int) -> list[list[Table]]:
    """Deal the elections, shuffled but always alike, into even hands. Some are empty if there are too few."""
    shuffled = Random(0).sample(records, len(records))
    dealt = [shuffled[hand::hands] for hand in range(hands)]
    return [[Table.of(hand[at : at + _TABLE_ROWS]) for at in range(0, len(hand), _TABLE_ROWS)] for hand in dealt]


def records_of(tables: Iterable[Table]) -> list[Observation]:
    """The elections of some tables, in order."""
    return [record for table in tables for record in table.records]
