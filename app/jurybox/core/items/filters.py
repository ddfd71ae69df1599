"""Finds the items on which the judges differ, or on which one of them or their plurality is wrong."""

from typing import NamedTuple

import numpy as np

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.estimates.quantities import STEPS_IN_A_SCALE
from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.record.blocks import blocks
from jurybox.core.record.panel_record import NO_OUTCOME, PanelRecord
from jurybox.core.record.vote_shares import grade_moments
from jurybox.core.stats.credit import TIE_TOLERANCE, plurality_credits, seat_credits

PANEL = "panel"
"""The value of the filter `wrong` that stands for the judges together."""


class ItemFilter(NamedTuple):
    """The conditions that an item must all meet to be listed. None is no condition."""

    system: str | None = None
    criterion: str | None = None
    topic: str | None = None
    since: float | None = None
    """The earliest time at which the item may have been asked, in seconds since 1970."""
    disputed: bool | None = None
    wrong: str | None = None
    """A judge's name, or `PANEL`."""

    @property
    def looks_at_votes(self) -> bool:
        """Tell whether the filter picks items by their votes, so that their outcomes are no fair sample."""
        return self.disputed is not None or self.wrong is not None

    def apply(self, record: PanelRecord) -> PanelRecord:
        """Return the part of the record that meets every condition."""
        record = record.filtered(self.topic, self.since, self.criterion).narrowed(self.system)
        if self.disputed is not None:
            record = record.take(is_disputed(record) == self.disputed)
        if self.wrong == PANEL:
            return record.take(is_panel_wrong(record))
        if self.wrong is not None:
            is_judge = np.array([voter == self.wrong for voter in record.names.voters])[record.seats.voter]
            return record.take(record.count_seats(is_judge & is_seat_wrong(record)) > 0)
        return record

    def unknown_judge(self) -> InvalidInput:
        """Make the refusal of a `wrong` that names none of the panel's judges."""
        return InvalidInput.at(["wrong"], f"No judge is called {quote(self.wrong)}. Name a judge, or {PANEL!r}.")


def is_disputed(record: PanelRecord) -> Flags:
    """Flag the elections in which two judges gave different choices or grades."""
    disputed: Flags = grade_moments(record)[1] > TIE_TOLERANCE
    for block in blocks(record):
        mean = block.totals / block.is_choice.sum(axis=1, keepdims=True)
        differs = (np.abs(block.shares - mean[:, None]) > TIE_TOLERANCE).any(axis=2)
        disputed[block.elections] |= (differs & block.is_choice).any(axis=1)
    return disputed


def is_seat_wrong(record: PanelRecord) -> Flags:
    """Flag the seats whose choice was not the outcome alone, or whose grade missed it by a quarter of the scale.

    Nobody is wrong in a conflict, where it is not known what is right.
    """
    wrong: Flags = (
        record.is_choice & (record.elections.truth != NO_OUTCOME)[record.seat_election] & (seat_credits(record) < 1)
    )
    seat, grade = record.grades
    wrong[seat] = _misses_outcome(record, record.seat_election[seat], grade)
    return wrong


def is_panel_wrong(record: PanelRecord) -> Flags:
    """Flag the elections whose plurality was not the outcome alone, or whose mean grade missed it as a seat's can."""
    by_choices = (record.elections.truth != NO_OUTCOME) & (record.turnout > 0) & (plurality_credits(record) < 1)
    by_grades = _misses_outcome(record, np.arange(len(record)), grade_moments(record)[0])
    return np.where(np.isnan(record.elections.low), by_choices, by_grades)


def worst_items(record: PanelRecord, most: int) -> PanelRecord:
    """Return up to `most` items: the panel's mistakes, those with most judges wrong first, and then its disputes."""
    is_wrong = is_panel_wrong(record)
    kept = np.flatnonzero(is_wrong | is_disputed(record))
    order = np.lexsort((-record.count_seats(is_seat_wrong(record))[kept], ~is_wrong[kept]))
    return record.take(kept[order[:most]])


def _misses_outcome(record: PanelRecord, elections: Indices, grades: Floats) -> Flags:
    """Flag the grades that lie a quarter of the scale or more from their elections' outcomes, where those are known."""
    columns = record.elections
    step = (columns.high - columns.low)[elections] / STEPS_IN_A_SCALE
    return np.asarray(np.abs(grades - columns.true_grade[elections]) >= step - TIE_TOLERANCE)
