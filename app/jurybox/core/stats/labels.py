"""Candidates by name, for panels whose elections share a few labels. A name is its position in `names.candidates`."""

from collections.abc import Collection
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from jurybox.core.record.arrays import Indices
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
    return np.asarray(record.candidate_names[record.candidate_starts[record.seat_election[seat]] + candidate])


def with_one_spelling(record: PanelRecord) -> PanelRecord:
    """Where a few labels are free text, `Pass` in one election and `pass` in another take the commoner spelling."""
    truth, names = record.elections.truth_name, record.names.candidates
    times = np.bincount(np.concatenate([record.candidate_names, truth[truth != NONE]]), minlength=len(names))
    used = [at for at in np.argsort(times, kind="stable").tolist() if times[at]]
    spellings = {names[at].casefold(): at for at in used}
    if len(spellings) == len(used) or len(spellings) > MOST_LABELS:
        return record
    spelt = np.array([*(spellings.get(name.casefold(), NONE) for name in names), NONE], np.int32)
    elections = record.elections._replace(truth_name=spelt[truth])
    return replace(record, elections=elections, candidate_names=spelt[record.candidate_names])


def fixed_labels_of(record: PanelRecord) -> dict[str, int]:
    """Those that mean the same in every election, with any that only an outcome gave. Empty where there are none."""
    truth = record.elections.truth_name
    named = np.flatnonzero(np.bincount(np.concatenate([record.candidate_names, truth[truth != NONE]])))
    if len(named) > MOST_LABELS or record.elections.lettered.any():
        return {}
    return {record.names.candidates[at]: at for at in named.tolist()}
