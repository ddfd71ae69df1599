"""The figures of each seat that several parts of the report share."""

from itertools import groupby
from operator import itemgetter

import numpy as np

from jurybox.core.record.arrays import Flags, Indices
from jurybox.core.record.panel_record import NO_CHOICE, NO_OUTCOME, NONE, PanelRecord
from jurybox.core.stats.credit import seat_credits

_MOST_CLASSES = 12


class Ballots:
    """A record's ballots that read as a choice. Every array but those of elections has one entry for each seat.

    A ballot's `label` stands for the names that it chose, so one that is split between two candidates agrees only with
    one that is split the same way.
    """

    def __init__(self, record: PanelRecord) -> None:
        self.record = record
        self.label = _labels(record)
        self.credit = seat_credits(record)
        has_truth = record.elections.truth != NO_OUTCOME
        self.is_labelled: Flags = record.is_choice & has_truth[record.seat_election]
        self.is_unreadable: Flags = (record.turnout == 0) & (record.count_seats(record.seats.choice == NO_CHOICE) > 0)
        """For each election: it has counted ballots, and none of them reads as a choice."""
        self.is_scored: Flags = has_truth & ~self.is_unreadable
        """For each election: it counts towards an accuracy."""
        named = np.flatnonzero(np.bincount(record.candidate_names))
        self.classes: Indices | None = named if 0 < len(named) <= _MOST_CLASSES else None
        """The few names that all elections draw their candidates from; None where each has its own."""


def _labels(record: PanelRecord) -> Indices:
    starts, choice = record.candidate_starts.astype(np.int32), record.seats.choice
    labels, plain = np.full(len(choice), NONE, dtype=np.int32), choice >= 0
    labels[plain] = record.candidate_names[(starts[record.seat_election] + choice)[plain]]

    seats, candidates = record.splits
    names = record.candidate_names[starts[record.seat_election[seats]] + candidates]
    known: dict[frozenset[int], int] = {}
    for seat, parts in groupby(zip(seats.tolist(), names.tolist(), strict=True), key=itemgetter(0)):
        labels[seat] = len(record.names.candidates) + known.setdefault(frozenset(name for _, name in parts), len(known))
    return labels
