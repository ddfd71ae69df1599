"""Identifies candidates by name, for panels whose elections share a few labels.

A name is its position in `names.candidates`.
"""

from collections.abc import Collection
from string import ascii_uppercase

import numpy as np

from jurybox.core.record.arrays import Indices
from jurybox.core.record.outcome_shares import outcome_shares
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.tasks.vocabulary import MOST_LABELS


def shared_labels(record: PanelRecord) -> Indices | None:
    """Return the few names that all elections draw their candidates from, or None where there are many names."""
    named = np.flatnonzero(np.bincount(record.candidate_names))
    return named if 0 < len(named) <= MOST_LABELS else None


def are_letters(names: Collection[str]) -> bool:
    """Tell whether the names are A, B, C and so on, which stand for other answers in every election."""
    return sorted(names) == list(ascii_uppercase[: len(names)])


def chosen_names(record: PanelRecord) -> Indices:
    """Return the name of the candidate that each seat chose, or `NONE` unless it chose exactly one."""
    starts, choice = record.candidate_starts.astype(np.int32), record.seats.choice
    names, plain = np.full(len(choice), NONE, dtype=np.int32), choice >= 0
    names[plain] = record.candidate_names[(starts[record.seat_election] + choice)[plain]]
    return names


def split_names(record: PanelRecord) -> Indices:
    """Return the name of the candidate in each row of `record.splits`."""
    seat, candidate = record.splits
    return np.asarray(record.candidate_names[record.candidate_starts[record.seat_election[seat]] + candidate])


def fixed_labels_of(record: PanelRecord) -> dict[str, int]:
    """Return the labels that mean the same in every election, each with its number in `names.candidates`.

    They include any that only an outcome gave. There are none where the names are many, or are an ensemble's letters.
    """
    truth = outcome_shares(record).name
    named = np.flatnonzero(np.bincount(np.concatenate([record.candidate_names, truth[truth != NONE]])))
    if len(named) > MOST_LABELS or record.elections.lettered.any():
        return {}
    return {record.names.candidates[at]: at for at in named.tolist()}
