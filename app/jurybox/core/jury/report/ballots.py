"""The figures of each seat that several parts of the report share."""

import numpy as np

from jurybox.core.record.arrays import Flags, Indices
from jurybox.core.record.panel_record import NO_OUTCOME, PanelRecord
from jurybox.core.record.vote_shares import has_unreadable_ballots
from jurybox.core.stats.chance import categorise_votes
from jurybox.core.stats.credit import seat_credits
from jurybox.core.stats.labels import shared_labels
from jurybox.core.stats.sampling import Design, only_fair_outcomes


class Ballots:
    """A record's ballots that read as a choice, with the figures of each that several parts of the report use.

    Its `record` has only the fair outcomes. Every array but those of elections has one entry for each seat.
    """

    def __init__(self, record: PanelRecord) -> None:
        self.record = record = only_fair_outcomes(record)
        self.design = Design.of(record)
        self.categories = categorise_votes(record)
        self.credit = seat_credits(record)
        has_truth = (record.elections.truth != NO_OUTCOME) | record.elections.is_conflict
        self.is_labelled: Flags = record.is_choice & has_truth[record.seat_election]
        self.is_unreadable: Flags = has_unreadable_ballots(record)
        """Flags on the elections that have counted ballots, none of which reads as a choice."""
        self.is_scored: Flags = has_truth & ~self.is_unreadable
        """Flags on the elections that count towards an accuracy."""
        self.classes = None if self.categories.has_changing_candidates else shared_labels(record)
        """The few names that all elections draw their labels from, or None where there are no such labels."""
        seats = np.flatnonzero(self.is_labelled).astype(np.int32)
        self.labelled_seats = rows_by_voter(record, seats, record.seats.voter[seats])
        """The positions of each voter's seats that made a choice and have a fair outcome."""


def rows_by_voter(record: PanelRecord, rows: Indices, voter: Indices) -> list[Indices]:
    """Split rows by their voters, keeping their order. Return one array for each of the record's voters."""
    ends = np.cumsum(np.bincount(voter, minlength=len(record.names.voters)))
    return np.split(rows.astype(np.int32, copy=False)[np.argsort(voter, kind="stable")], ends[:-1])
