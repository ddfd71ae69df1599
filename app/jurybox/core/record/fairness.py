"""Which outcomes are fair, and how much each weighs, given the random samples that have been answered."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.voting.names import fold


class Draw(NamedTuple):
    """A `measure` sample, as far as it has been answered. Items go by their elections' keys."""

    reached: Indices
    """Its items up to the last that was answered."""
    prompted: Indices
    """Its items whose outcomes came after it was drawn."""
    population: int
    """How many items it could have drawn."""
    through: int
    """It could draw no item whose first election has a later key."""
    system: str | None = None
    criterion: str | None = None

    @property
    def is_narrowed(self) -> bool:
        """Whether it left out other systems or criteria, and so is fair only for its own."""
        return self.system is not None or self.criterion is not None


class Fairness(NamedTuple):
    """`ElectionColumns` explains these."""

    fair: Flags
    weight: Floats
    skipped: Flags
    covered: Flags


def assess(key: Indices, first_key: Indices, has_outcome: Flags, selected: Flags, draws: Sequence[Draw]) -> Fairness:
    """For figures about all of these elections together."""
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
    """The draws as one system or criterion sees them: one that was narrowed to just that leaves nothing out."""
    return tuple(
        draw._replace(
            system=None if _is_same(draw.system, system) else draw.system,
            criterion=None if _is_same(draw.criterion, criterion) else draw.criterion,
        )
        for draw in draws
    )


def _is_same(name: str | None, other: str | None) -> bool:
    return (name and fold(name)) == (other and fold(other))
