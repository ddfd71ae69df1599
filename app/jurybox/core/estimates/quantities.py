"""Defines the quantity to estimate, and gives its value for each item, by the judges and by the outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Literal, NamedTuple

import numpy as np

from jurybox.core.errors import InvalidInput
from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.record.blocks import blocks
from jurybox.core.record.outcome_shares import outcome_shares, share_of_label
from jurybox.core.record.panel_record import NONE, PanelRecord, spelt_as_in
from jurybox.core.record.vote_shares import grade_moments, has_unreadable_ballots
from jurybox.core.stats.credit import TIE_TOLERANCE, plurality_winners
from jurybox.core.tasks.vocabulary import MOST_LABELS, Vocabulary

Population = Literal["similar", "items"]
"""What an estimate's interval is for: more items like the panel's, or these very items."""

STEPS_IN_A_SCALE = 4


@dataclass(frozen=True, slots=True)
class Quantity:
    """The share of a `label`; or else the mean grade, or the share of grades `at_least` so high."""

    label: str | None = None
    criterion: str | None = None
    at_least: float | None = None
    population: Population = "similar"

    def __post_init__(self) -> None:
        if self.population not in ("similar", "items"):
            raise InvalidInput.at(("population",), f"Expected 'similar' or 'items', not {self.population!r}.")


class Bounds(NamedTuple):
    """The range that an item's value can take."""

    low: float = 0.0
    high: float = 1.0
    step: float = 1.0
    """The size of one mistake: a wrong label, or a point on a five-point scale."""

    @property
    def is_share(self) -> bool:
        """Tell whether every outcome is at one end of the range or the other."""
        return self.step == self.high - self.low


class ItemValues(NamedTuple):
    """A quantity as a number for each election, by the judges and by the outcome. It is NaN where there is none."""

    is_item: Flags
    """Flags on the elections that the quantity is about. Only their values are sure to have been worked out."""
    judged: Floats
    """The value by the judges' plurality, or by their mean grade."""
    vote: Floats
    """The judges' mean vote, which says more than their decision."""
    outcome: Floats
    bounds: Bounds
    label: int | None = None
    """The position in `names.candidates` of the label whose share this is."""

    def take(self, elections: Indices) -> "ItemValues":
        """Return the values of the elections at these positions, to go with `PanelRecord.take`."""
        judged, vote, outcome = (column[elections] for column in (self.judged, self.vote, self.outcome))
        return ItemValues(self.is_item[elections], judged, vote, outcome, self.bounds, self.label)


def values_of(record: PanelRecord, quantity: Quantity) -> ItemValues:
    """Work out a quantity's value on each election, by the judges and by the outcome.

    Where the record lacks the label, criterion or grades asked for, raise InvalidInput that says what it has.
    """
    is_item = np.ones(len(record), bool)
    if quantity.criterion is not None:
        criteria = record.elections.criterion
        is_item = criteria == position_in("criterion", quantity.criterion, record.names.criteria, criteria)
    if quantity.label is None:
        return _values_of_grades(record, is_item & ~np.isnan(record.elections.low), quantity.at_least)
    if quantity.at_least is not None:
        raise InvalidInput.at(("at_least",), "`at_least` is a threshold on grades, so it cannot be used with `label`.")
    candidates = record.candidate_names[np.repeat(is_item, record.elections.candidates)]
    outcomes = outcome_shares(record)
    named = np.concatenate([candidates, outcomes.name[is_item[outcomes.election]]])
    return _values_of_label(record, is_item, position_in("label", quantity.label, record.names.candidates, named))


def position_in(kind: str, name: str, names: Sequence[str], column: Indices, field: str | None = None) -> int:
    """Return the number of a name that the column uses, or raise InvalidInput that lists those that it does use.

    The fault is at `field`, which is by default the kind of name.
    """
    used: dict[str, int] = {names[at]: at for at in np.unique(column[column != NONE]).tolist()}
    if name not in used and (label := Vocabulary(list(used)).label_of(name) if kind == "label" else None):
        return used[label]
    if (name := spelt_as_in(list(used), name)) not in used:
        raise InvalidInput.at(
            (field or kind,), f"These elections have no {kind} {name!r}. They have {_quote_names(list(used))}."
        )
    return used[name]


def _values_of_label(record: PanelRecord, is_item: Flags, label: int) -> ItemValues:
    """Return the values for a label's share: whether it won each election, and its shares of the votes and of the
    outcome.
    """
    columns, is_it = record.elections, record.candidate_names == label
    stands = np.bincount(np.repeat(np.arange(len(record)), columns.candidates)[is_it], minlength=len(record)) > 0
    judged, vote = np.full((2, len(record)), np.nan)
    items = np.flatnonzero(is_item)
    for block in blocks(record.take(is_item)):  # One criterion may be a small part of the record.
        elections, totals = items[block.elections], block.totals
        its = is_it[record.candidate_starts[elections, None] + np.arange(block.candidates)]
        winners = plurality_winners(totals)
        judged[elections] = (winners & its).sum(axis=1) / winners.sum(axis=1)
        vote[elections] = (totals * its).sum(axis=1) / totals.sum(axis=1)
    outcome = np.where(record.has_outcome, share_of_label(record, label), np.nan)
    is_choice = np.isnan(columns.low) & ~has_unreadable_ballots(record)
    return ItemValues(is_item & (stands | (columns.open_ended & is_choice)), judged, vote, outcome, Bounds(), label)


def _values_of_grades(record: PanelRecord, is_item: Flags, at_least: float | None) -> ItemValues:
    """Return the values for the mean grade or, with `at_least`, for the share of grades that reach it.

    Raise InvalidInput unless the flagged elections have one criterion and one scale.
    """
    columns = record.elections
    if not is_item.any():
        labels = [record.names.candidates[at] for at in np.unique(record.candidate_names)]
        raise InvalidInput.at(("label",), f"These elections have no grades, so name a label: {_quote_names(labels)}.")
    if len(criteria := np.unique(columns.criterion[is_item])) > 1:
        names = [record.names.criteria[at] for at in criteria if at != NONE]
        raise InvalidInput.at(("criterion",), f"Say which criterion's grades to estimate: {_quote_names(names)}.")
    if np.ptp(columns.low[is_item]) or np.ptp(columns.high[is_item]):
        raise InvalidInput.at(("criterion",), "These grades are on several scales. Give each a criterion of its own.")
    low, high = float(columns.low[is_item][0]), float(columns.high[is_item][0])
    mean, _ = grade_moments(record)
    if at_least is None:
        return ItemValues(is_item, mean, mean, columns.true_grade, Bounds(low, high, (high - low) / STEPS_IN_A_SCALE))
    if not (isfinite(at_least) and low <= at_least <= high):
        raise InvalidInput.at(("at_least",), f"{at_least:g} is outside the scale, which runs from {low:g} to {high:g}.")
    judged = np.where(np.isnan(mean), np.nan, mean >= at_least - TIE_TOLERANCE * (high - low))
    outcome = np.where(np.isnan(columns.true_grade), np.nan, columns.true_grade >= at_least)
    return ItemValues(is_item, judged, mean, outcome, Bounds())


def _quote_names(names: Sequence[str]) -> str:
    """Quote the first few names for a message, and say how many more there are."""
    more = f" and {len(names) - MOST_LABELS:,} more" if len(names) > MOST_LABELS else ""
    return ", ".join(map(repr, names[:MOST_LABELS])) + more or "none"
