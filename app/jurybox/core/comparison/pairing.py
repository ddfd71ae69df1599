"""Pairs the items of two systems, and finds those that only one of them answered."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import isnan
from statistics import fmean

from jurybox.core.record.arrays import Floats
from jurybox.core.record.blank_responses import AnsweredItem
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.folds import units
from jurybox.core.voting import Item

ItemOf = Callable[[int], AnsweredItem]
"""A function that returns an election's item, given the election's key in the record, which keeps no ids."""


@dataclass(slots=True)
class Answers:
    """One system's items within a pair."""

    ids: set[str] = field(default_factory=set)
    elections: dict[int, str | None] = field(default_factory=dict)
    """The id of each item that has a vote, by its position in the record."""
    votes: list[float] = field(default_factory=list)
    """The judges' mean vote on each of `elections`."""
    rows: int = 0
    """The number of items that the system has, including those with no vote or a blank response."""
    absent: int = 0
    """The number of items that only the other system has."""
    unjudged: int = 0
    """The number of `rows` that have a response, but on which every judge failed."""

    @property
    def unanswered(self) -> int:
        """Return the number of items that are absent, have no vote, or have a blank response."""
        return self.rows + self.absent - len(self.votes)

    def mean(self, worst: float | None = None) -> float:
        """Return the mean vote. Unanswered items count as the value `worst`, or without it are left out."""
        return fmean(self.votes if worst is None else self.votes + [worst] * self.unanswered)

    def mean_of_rows(self, worst: float) -> float:
        """Return the mean vote on the items that are not absent. Those that are unanswered count as `worst`."""
        return fmean(self.votes + [worst] * (self.rows - len(self.votes)))


@dataclass(slots=True)
class ItemPair:
    """The items of both systems that share a group or, with no group, an id."""

    name: str
    unit: int
    """The independent unit of the pair. Pairs that ask the same question share one."""
    base: Answers = field(default_factory=Answers)
    new: Answers = field(default_factory=Answers)

    @property
    def is_complete(self) -> bool:
        """Tell whether both systems have an item with a vote."""
        return bool(self.base.votes and self.new.votes)

    def without_unjudged(self) -> "ItemPair | None":
        """Return the pair without the responses on which every judge failed, or None if a system has no others."""
        if any(0 < answers.unjudged == answers.rows for answers in (self.base, self.new)):
            return None
        base, new = (replace(each, rows=each.rows - each.unjudged, unjudged=0) for each in (self.base, self.new))
        return replace(self, base=base, new=new)

    def revote(self, votes: Floats) -> None:
        """Take the items' mean votes from another count, which has one vote for each election of the record."""
        for answers in self.base, self.new:
            answers.votes = votes[list(answers.elections)].tolist()


def pair_name(item: Item) -> str | None:
    """Return the name by which an item is paired: its group, or else its id."""
    return item.group or item.item


def pair_items(record: PanelRecord, votes: Floats, base: int, item_of: ItemOf) -> list[ItemPair]:
    """Pair the items of a record that holds two systems and one criterion. `base` is the base system's number.

    Items with no group and no id are paired where the record has grouped them, as it does those with one question.
    """
    pairs: dict[str | int, ItemPair] = {}
    columns = record.elections.key.tolist(), record.elections.system.tolist(), units(record).tolist(), votes.tolist()
    unnamed: defaultdict[int, str] = defaultdict(lambda: f"item {len(pairs) + 1}")
    for position, (key, system, unit, vote) in enumerate(zip(*columns, strict=True)):
        item, has_response = item_of(key)
        name = pair_name(item)
        pair = pairs.setdefault(name or unit, ItemPair(name or unnamed[unit], unit))
        answers = pair.base if system == base else pair.new
        if item.item:
            answers.ids.add(item.item)
        answers.rows += 1
        if isnan(vote):
            answers.unjudged += has_response is True
        elif has_response is not False:  # A blank response is unanswered, whatever the judges made of it.
            answers.elections[position] = item.item
            answers.votes.append(vote)
    for pair in pairs.values():
        _count_absent(pair.base, pair.new)
        _count_absent(pair.new, pair.base)
    return list(pairs.values())


def _count_absent(answers: Answers, other: Answers) -> None:
    """Set the number of a pair's items that only the other system has.

    Systems that share no id in a group name their items differently, so their ids show nothing to be absent.
    """
    if answers.ids & other.ids:
        answers.absent = len(other.ids - answers.ids)
    elif not answers.rows:
        answers.absent = other.rows
