"""Which outcomes are fair, and how much each weighs, given the random samples that have been answered."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.voting.names import fold


class Draw(NamedTuple):
    """A random (`measure`) sample, as far as it has been answered. Items are identified by their elections' keys."""

    reached: Indices
    """The sample's items, up to the last one that was answered."""
    prompted: Indices
    """The sample's items whose outcomes came after the sample was drawn."""
    population: int
    """The number of items that the sample could have drawn."""
    through: int
    """The sample could not draw an item whose first election has a later key than this."""
    system: str | None = None
    criterion: str | None = None

    @property
    def is_narrowed(self) -> bool:
        """Tell whether the sample left out other systems or criteria, and so is fair only for its own."""
        return self.system is not None or self.criterion is not None


class Fairness(NamedTuple):
    """The four columns of a record that depend on its random samples. `ElectionColumns` explains each."""

    fair: Flags
    weight: Floats
    skipped: Flags
    covered: Flags


def assess(key: Indices, first_key: Indices, has_outcome: Flags, selected: Flags, draws: Sequence[Draw]) -> Fairness:
    """Work out which outcomes are fair for figures about all these elections together, and the weight of each.

    An outcome is fair where a random sample reached its item, or where it was neither `selected` nor prompted by a
    narrowed sample. A reached item weighs 1 / (1 - Π(1 - reached / population)), over the samples that could draw it.
    """
    assumed = has_outcome & ~selected
    reached, chance_of_missing = np.zeros(len(key), bool), np.ones(len(key))
    for draw in draws:
        if draw.is_narrowed:
            assumed &= ~np.isin(key, draw.prompted)
        elif len(draw.reached):
            assumed &= ~np.isin(key, np.intersect1d(draw.prompted, draw.reached))
            its_items = np.isin(key, draw.reached)
            reached |= its_items
            chance_of_missing[its_items | (first_key <= draw.through)] *= 1 - len(draw.reached) / draw.population
    weight = np.zeros(len(key))
    weight[reached] = 1 / (1 - chance_of_missing[reached])
    # Nothing says how these were chosen. Each counts as much as a drawn one does on average.
    weight[assumed & ~reached] = weight[reached].mean() if reached.any() else 1
    rests_on_samples = reached.any() and not assumed.any()
    covered = chance_of_missing < 1 if rests_on_samples else np.ones(len(key), bool)
    return Fairness(assumed | (reached & has_outcome), weight, reached & ~has_outcome, covered)


def within(draws: Sequence[Draw], system: str | None, criterion: str | None) -> tuple[Draw, ...]:
    """Return the samples as they apply to one system or criterion. One drawn from just that is no longer narrowed."""
    return tuple(
        draw._replace(
            system=None if _is_same(draw.system, system) else draw.system,
            criterion=None if _is_same(draw.criterion, criterion) else draw.criterion,
        )
        for draw in draws
    )


def _is_same(name: str | None, other: str | None) -> bool:
    """Tell whether two optional names are equal, ignoring case and Unicode form."""
    return (name and fold(name)) == (other and fold(other))
