"""Finds the systems and criteria in which nearly every item has an outcome, so that no choice of items matters."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from jurybox.core.voting.names import fold

COMPLETE_PERCENT = 90


class Stratum(NamedTuple):
    """The items of one system on one criterion. Names are folded and escaped, so that any database can store them."""

    system: str
    criterion: str


@lru_cache(maxsize=4096)
def stratum_of(system: str | None, criterion: str | None) -> Stratum:
    """Return the stratum of an item that has this system and this criterion."""
    return Stratum(ascii(system and fold(system)), ascii(criterion and fold(criterion)))


class LabelledCounts:
    """Counts the items of each stratum, and those of them that have an outcome."""

    def __init__(self) -> None:
        self._items = Counter[Stratum | str]()
        self._labelled = Counter[Stratum | str]()

    def add(self, stratum: Stratum, is_labelled: bool, items: int = 1) -> None:
        """Count some items of one stratum, which either all have an outcome or all lack one."""
        for part in stratum, stratum.system:
            self._items[part] += items
            self._labelled[part] += items * is_labelled

    def complete_strata(self) -> set[Stratum]:
        """Return the strata in which at least 90% of the items have an outcome, or of their system's items do."""
        complete = {
            part for part, items in self._items.items() if 100 * self._labelled[part] >= COMPLETE_PERCENT * items
        }
        return {part for part in self._items if isinstance(part, Stratum) and {part, part.system} & complete}

    def partial_strata(self) -> set[Stratum]:
        """Return the strata that have some outcomes, but too few to be complete."""
        return {part for part in +self._labelled if isinstance(part, Stratum)} - self.complete_strata()
