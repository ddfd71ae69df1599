"""The figures of each seat that several parts of the report share."""

from itertools import groupby
from operator import itemgetter

import numpy as np

from jurybox.core.record.arrays import Flags, Indices
from jurybox.core.record.panel_record import NO_CHOICE, NO_OUTCOME, PanelRecord
from jurybox.core.stats.credit import seat_credits
from jurybox.core.stats.labels import chosen_names, shared_labels, split_names
from jurybox.core.stats.sampling import Design, only_fair_outcomes


class Ballots:
    """A record's ballots that read as a choice. Every array but those of elections has one entry for each seat.

    A ballot's `label` stands for the names that it chose, so one that is split between two candidates agrees only with
    one that is split the same way. Its `record` has only the fair outcomes.
    """

    def __init__(self, record: PanelRecord) -> None:
        self.record = record = only_fair_outcomes(record)
        self.design = Design.of(record)
        self.label = _labels(record)
        self.credit = seat_credits(record)
        has_truth = record.elections.truth != NO_OUTCOME
        self.is_labelled: Flags = record.is_choice & has_truth[record.seat_election]
        self.is_unreadable: Flags = (record.turnout == 0) & (record.count_seats(record.seats.choice == NO_CHOICE) > 0)
        """For each election: it has counted ballots, and none of them reads as a choice."""
        self.is_scored: Flags = has_truth & ~self.is_unreadable
        """For each election: it counts towards an accuracy."""
        self.classes = shared_labels(record)
        seats = np.flatnonzero(self.is_labelled).astype(np.int32)
        self.labelled_seats = rows_by_voter(record, seats, record.seats.voter[seats])
        """For each voter."""


def rows_by_voter(record: PanelRecord, rows: Indices, voter: Indices) -> list[Indices]:
    """These rows in their order, as one array for each of the record's voters."""
    ends = np.cumsum(np.bincount(voter, minlength=len(record.names.voters)))
    return np.split(rows.astype(np.int32, copy=False)[np.argsort(voter, kind="stable")], ends[:-1])


def _labels(record: PanelRecord) -> Indices:
    labels = chosen_names(record)
    known: dict[frozenset[int], int] = {}
    splits = zip(record.splits.seat.tolist(), split_names(record).tolist(), strict=True)
    for seat, parts in groupby(splits, key=itemgetter(0)):
        labels[seat] = len(record.names.candidates) + known.setdefault(frozenset(name for _, name in parts), len(known))
    return labels
