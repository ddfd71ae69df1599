"""Summaries of each election's votes, as one number for each election."""

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices, total_by
from jurybox.core.record.blocks import blocks
from jurybox.core.record.panel_record import NO_CHOICE, PanelRecord


def vote_shares(record: PanelRecord, labels: Indices) -> tuple[Floats, Floats]:
    """Return each election's share of votes for each of these labels, and the share of its leading candidate.

    `labels` are positions in `names.candidates`. An election in which nobody made a choice has NaN.
    """
    shares, leading = np.full((len(record), len(labels)), np.nan), np.full(len(record), np.nan)
    for block in blocks(record):
        names = record.candidate_names[record.candidate_starts[block.elections, None] + np.arange(block.candidates)]
        own = block.totals / block.totals.sum(axis=1, keepdims=True)
        shares[block.elections] = np.einsum("ec,ecl->el", own, names[:, :, None] == labels)
        leading[block.elections] = own.max(axis=1)
    return shares, leading


def has_unreadable_ballots(record: PanelRecord) -> Flags:
    """Flag the elections that have counted ballots, none of which reads as a choice."""
    return np.asarray((record.turnout == 0) & (record.count_seats(record.seats.choice == NO_CHOICE) > 0))


def grade_moments(record: PanelRecord) -> tuple[Floats, Floats]:
    """Return the mean and the standard deviation of each election's grades. Both are NaN where it has none."""
    election, grade = record.seat_election[record.grades.seat], record.grades.grade
    turnout = np.bincount(election, minlength=len(record))
    count = np.where(turnout, turnout, np.nan)
    mean = total_by(election, grade, len(record)) / count
    return mean, np.sqrt(total_by(election, (grade - mean[election]) ** 2, len(record)) / count)
