"""Decides which outcomes are fair, and how much each weighs.

An outcome is fair where its item's chance of being labelled is known, and it weighs the inverse of that chance. The
chance is known in three cases: a random sample drew the item, nearly all of its kind were labelled, or the caller says
that the items were chosen at random. The votes cannot show how items were chosen, so nothing else is assumed.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.voting.names import fold

FEWEST_OUTCOMES = 20
"""No estimate rests on fewer outcomes than this."""


class Basis(IntEnum):
    """Why an item has its outcome, which decides what figures may rest on that outcome."""

    UNLABELLED = 0
    UNKNOWN = 1
    """Nobody has said how the item was chosen."""
    RANDOM = 2
    """The caller says that the item was chosen at random."""
    OUTCOME = 3
    """The caller says that the item was chosen by its outcome, as one of fifty good examples is."""
    SELECTED = 4
    """The item was chosen by its votes, or by a sample that is fair only for another figure."""
    SAMPLE = 5
    """A random sample reached the item."""
    COMPLETE = 6
    """Nearly all items of its import, or of its system, have an outcome."""
    BLANK = 7
    """The item is one of the few that lack an outcome among those, and it may have been left out for any reason."""

    @classmethod
    def of(cls, chosen_by: str | None) -> "Basis":
        """Return the basis that a value of the option `chosen_by` declares. Any other value declares none."""
        return cls.RANDOM if chosen_by == "random" else cls.OUTCOME if chosen_by == "outcome" else cls.UNKNOWN


class Draw(NamedTuple):
    """A random sample, as far as it has been answered. Items are identified by their elections' keys."""

    reached: Indices
    """The sample's items, up to the last one that was answered."""
    prompted: Indices
    """The items whose outcomes were given in answer to the sample."""
    population: int
    """The number of items that the sample could have drawn."""
    through: int
    """The sample could not draw an item whose first election has a later key than this."""
    systems: tuple[str, ...] = ()
    criterion: str | None = None
    """`systems` and `criterion` are those that the sample was narrowed to, where that left some item out."""
    apart: Sequence[int] = ()
    """The first keys of the items that were drawn at a rate of their own, as a second stratum."""
    reached_apart: Sequence[int] = ()
    """The items of `reached` that are in that stratum."""
    stated_chances: Floats | None = None
    """Each item's chance, by its key, where exported rows state that in place of the sample's design."""
    topic: str | None = None
    """The topic that the sample was narrowed to, where that left some item out."""
    unavailable: Sequence[tuple[int, int]] = ()
    """The first and last of each run of first keys whose items could not be drawn, since their text was erased."""

    @property
    def is_narrowed(self) -> bool:
        """Tell whether the sample left out other systems, criteria or topics, and so is fair only for its own."""
        return bool(self.systems) or self.criterion is not None or self.topic is not None

    def chances(self, key: Indices, first_key: Indices) -> Floats:
        """Return each item's chance of having been reached, which is the share of its own stratum that was."""
        if self.stated_chances is not None:
            return self.stated_chances[key]
        is_apart = np.isin(first_key, self.apart) | np.isin(key, self.reached_apart)
        apart = len(self.reached_apart) / max(len(self.apart), 1)
        others = (len(self.reached) - len(self.reached_apart)) / max(self.population - len(self.apart), 1)
        is_eligible = np.isin(key, self.reached) | ((first_key <= self.through) & ~self._is_unavailable(first_key))
        return np.where(is_eligible, np.where(is_apart, apart, others), 0.0)

    def _is_unavailable(self, first_key: Indices) -> Flags:
        """Flag the first keys that lie within one of the `unavailable` runs."""
        edges = (np.array(self.unavailable, np.int64).reshape(-1, 2) + np.array([0, 1])).ravel()
        return np.asarray(np.searchsorted(edges, first_key, side="right") % 2 == 1)


class Labelling(NamedTuple):
    """What is known of how some items came to be labelled. `ElectionColumns` explains each column."""

    key: Indices
    first_key: Indices
    has_outcome: Flags
    selected: Flags
    chosen_by: Indices
    complete: Flags
    escalated: Flags


class Fairness(NamedTuple):
    """The columns of a record that follow from its `Labelling` and its samples. `ElectionColumns` explains each."""

    fair: Flags
    weight: Floats
    skipped: Flags
    covered: Flags
    basis: Indices


def assess(items: Labelling, draws: Sequence[Draw], unread: int = 0) -> Fairness:
    """Work out which outcomes are fair for figures about all these items together, and the weight of each.

    An item's chance of being labelled is 1 - Π(1 - p), over the chance p that each way of choosing gave it, and its
    weight is the inverse (Horvitz and Thompson). `unread` is the number of the panel's items that are not among these.
    """
    reached, prompted = np.zeros((2, len(items.key)), bool)
    chance_of_missing = np.where(items.complete, 0.0, 1.0)
    for draw in draws:
        prompted |= np.isin(items.key, draw.prompted)
        if len(draw.reached) and not draw.is_narrowed:
            reached |= np.isin(items.key, draw.reached)
            chance_of_missing *= 1 - draw.chances(items.key, items.first_key)
    declared = np.select(
        [~items.has_outcome, items.selected | prompted], [Basis.UNLABELLED, Basis.SELECTED], items.chosen_by
    )
    is_random = declared == Basis.RANDOM
    in_random_pool = is_random.any() & ~items.complete & ~_escalations_left_out(items.escalated, declared)
    chance_of_missing[in_random_pool] *= 1 - is_random[in_random_pool].sum() / max(in_random_pool.sum() + unread, 1)
    basis = np.select([~items.has_outcome, items.complete, reached], [declared, Basis.COMPLETE, Basis.SAMPLE], declared)
    if (items.complete & items.has_outcome & ~reached & (items.chosen_by != Basis.RANDOM)).any():
        basis[items.complete & ~items.has_outcome & ~reached] = Basis.BLANK
    fair, skipped = np.isin(basis, [Basis.RANDOM, Basis.SAMPLE, Basis.COMPLETE]), reached & ~items.has_outcome
    weight = np.zeros(len(fair))
    weight[fair | skipped] = 1 / (1 - chance_of_missing[fair | skipped]) if (reached | items.complete).any() else 1
    covered = (chance_of_missing < 1) | in_random_pool if fair.any() else np.ones(len(fair), bool)
    return Fairness(fair, weight, skipped, covered, basis.astype(np.int8))


def within(draws: Sequence[Draw], system: str | None, criterion: str | None) -> tuple[Draw, ...]:
    """Return the samples as they apply to one system or criterion. One drawn from just that is no longer narrowed."""
    return tuple(
        draw._replace(
            systems=() if any(_is_same(own, system) for own in draw.systems) else draw.systems,
            criterion=None if _is_same(draw.criterion, criterion) else draw.criterion,
        )
        for draw in draws
    )


def within_topic(draws: Sequence[Draw], topic: str | None) -> tuple[Draw, ...]:
    """Return the samples as they apply to one topic. One drawn from just that topic is no longer narrowed by it."""
    return tuple(draw._replace(topic=None) if draw.topic == topic else draw for draw in draws)


def _escalations_left_out(escalated: Flags, declared: Indices) -> Flags:
    """Flag the escalated items, if the outcomes that were chosen at random cannot stand for them.

    A task's `chosen_by` does not cover escalations. Where that is why none of their outcomes counts as random, the
    random ones are a sample of the other items alone.
    """
    theirs = declared[escalated]
    return escalated & (Basis.UNKNOWN in theirs and Basis.RANDOM not in theirs)


def _is_same(name: str | None, other: str | None) -> bool:
    """Tell whether two optional names are equal, ignoring case and Unicode form."""
    return (name and fold(name)) == (other and fold(other))
