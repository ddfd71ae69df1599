"""Candidates by name, for panels whose elections share a few labels. A name is its position in `names.candidates`."""

from collections.abc import Collection
from string import ascii_uppercase

import numpy as np

from jurybox.core.record.arrays import Floats, Indices, total_by
from jurybox.core.record.observation import ELSEWHERE
from jurybox.core.record.panel_record import NONE, PanelRecord

MOST_LABELS = 12


def shared_labels(record: PanelRecord) -> Indices | None:
    """The few names that all elections draw their candidates from; None where each has its own."""
    named = np.flatnonzero(np.bincount(record.candidate_names))
    return named if 0 < len(named) <= MOST_LABELS else None


def are_letters(names: Collection[str]) -> bool:
    """Whether they are A, B, C and so on, which stand for other answers in every election."""
    return sorted(names) == list(ascii_uppercase[: len(names)])


def chosen_names(record: PanelRecord) -> Indices:
    """For each seat, the name that it chose; `NONE` unless it chose just one."""
    starts, choice = record.candidate_starts.astype(np.int32), record.seats.choice
    names, plain = np.full(len(choice), NONE, dtype=np.int32), choice >= 0
    names[plain] = record.candidate_names[(starts[record.seat_election] + choice)[plain]]
    return names


def split_names(record: PanelRecord) -> Indices:
    """The name in each row of `record.splits`."""
    seat, candidate = record.splits
    return record.candidate_names[record.candidate_starts[record.seat_election[seat]] + candidate]


def shares_for(record: PanelRecord, label: int, chosen: Indices) -> Floats:
    """How much of each seat's choice went to a label. `chosen` is from `chosen_names`."""
    shares = (chosen == label).astype(np.float64)
    split, row, ways = np.unique(record.splits.seat, return_inverse=True, return_counts=True)
    shares[split] = total_by(row, split_names(record) == label, len(split)) / ways
    return shares


def truth_names(record: PanelRecord) -> Indices:
    """For each election, the name of its outcome, or `NONE`.

    An answer that no voter gave has no name in the record. Of two labels, it is the one that they did not give.
    """
    truth, starts = record.elections.truth, record.candidate_starts[:-1]
    names, known = np.full(len(record), NONE, dtype=np.int32), truth >= 0
    names[known] = record.candidate_names[(starts + truth)[known]]
    if (labels := shared_labels(record)) is not None and len(labels) == 2:
        other = (truth == ELSEWHERE) & (record.elections.candidates == 1)
        names[other] = labels.sum() - record.candidate_names[starts[other]]
    return names
