"""Presents a record as dense arrays of bounded size, so that a statistic is a few lines along an axis."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices, rows_owned_by
from jurybox.core.record.panel_record import PanelRecord

_CELLS = 200_000  # small enough for the processor's cache


@dataclass(frozen=True, eq=False)
class Block:
    """Elections that have equally many seats and candidates. Axes are election, then seat, then candidate."""

    record: PanelRecord
    elections: Indices
    seats: Indices
    """The position in the record of each election's seats. `elections` holds positions in the record too."""
    candidates: int

    @property
    def truth(self) -> Indices:
        """Return each election's outcome, coded as in `ElectionColumns.truth`."""
        return self.record.elections.truth[self.elections]

    @property
    def is_conflict(self) -> Flags:
        """Flag each election whose annotators have no majority."""
        return self.record.elections.is_conflict[self.elections]

    @cached_property
    def annotator_shares(self) -> Floats:
        """Return the share of each election's annotators who gave each candidate. Axes are election, then candidate."""
        rows, election = rows_owned_by(self.record.annotations.election, self.elections)
        candidate, shares = self.record.annotations.candidate[rows], np.zeros((len(self.elections), self.candidates))
        np.add.at(shares, (election, np.maximum(candidate, 0)), (candidate >= 0) / np.bincount(election)[election])
        return shares

    @property
    def open_ended(self) -> Flags:
        """Flag each election whose candidates were not declared, so that all of them may be wrong."""
        return self.record.elections.open_ended[self.elections]

    @cached_property
    def choice(self) -> Indices:
        """Return each seat's chosen candidate, or its negative code where it chose no single one."""
        return self.record.seats.choice[self.seats]

    @cached_property
    def is_choice(self) -> Flags:
        """Flag each seat whose ballot was counted and can be read as a choice."""
        return self.record.is_choice[self.seats]

    @cached_property
    def shares(self) -> Floats:
        """Return the share of each seat's choice that went to each candidate."""
        choice, shares = self.choice.ravel(), np.zeros((self.seats.size, self.candidates))
        plain = np.flatnonzero(choice >= 0)
        shares[plain, choice[plain]] = 1
        rows, seat = self.rows_in(self.record.splits.seat)
        shares[seat, self.record.splits.candidate[rows]] = 1 / np.bincount(seat)[seat]
        return shares.reshape(*self.seats.shape, self.candidates)

    @cached_property
    def totals(self) -> Floats:
        """Return each candidate's shares summed over the seats. Axes are election, then candidate."""
        return np.asarray(np.einsum("esc->ec", self.shares))  # Several times faster than `sum` along a short axis.

    def rows_in(self, seat_column: Indices) -> tuple[Indices, Indices]:
        """Return this block's rows of a side table, and each row's position among the block's flattened seats."""
        return rows_owned_by(seat_column, self.seats.ravel())


def blocks(record: PanelRecord) -> Iterator[Block]:
    """Split the elections that have at least one choice into blocks of equal shape and bounded size."""
    voted = np.flatnonzero(record.turnout)
    seats, candidates = record.elections.seats[voted], record.elections.candidates[voted]
    order = np.lexsort((candidates, seats))
    changes = np.flatnonzero(np.diff(seats[order]) | np.diff(candidates[order])) + 1
    for alike in np.split(order, changes) if len(order) else ():
        height, width = int(seats[alike[0]]), int(candidates[alike[0]])
        step = max(_CELLS // (height * width), 1)
        for start in range(0, len(alike), step):
            elections = voted[alike[start : start + step]]
            yield Block(record, elections, record.seat_starts[elections, None] + np.arange(height), width)
