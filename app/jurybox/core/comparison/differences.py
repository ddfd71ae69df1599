"""Measures the difference between two systems on one criterion: by the judges alone, and corrected by the outcomes.

An item that a system left unanswered takes the worst value, so it never helps that system. But an item for which the
base has no row may only have been added to the test set, and must not hide a fall. So where there are such items,
each figure is the lower of two: with every unanswered item at the worst, and on the items that both systems have.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jurybox.core.comparison.common_judges import CommonJudges
from jurybox.core.comparison.pairing import ItemPair
from jurybox.core.comparison.shapes import Difference
from jurybox.core.estimates.estimation import Estimator
from jurybox.core.estimates.quantities import ItemValues, Quantity
from jurybox.core.record.fairness import FEWEST_OUTCOMES
from jurybox.core.record.groups import FEWEST_GROUPS
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.gains import paired_gain
from jurybox.core.stats.intervals import student
from jurybox.core.stats.sampling import Design


@dataclass(frozen=True)
class Differences:
    """Works out the differences between two systems on one criterion.

    `risk` is the chance that one of its intervals may miss.
    """

    record: PanelRecord
    quantity: Quantity
    values: ItemValues
    pairs: Sequence[ItemPair]
    judges: CommonJudges
    risk: float

    @cached_property
    def base_pairs(self) -> list[ItemPair]:
        """Return the pairs in which the base has a vote, which are the test set."""
        return [pair for pair in self.pairs if pair.base.votes]

    @cached_property
    def changes(self) -> list[float]:
        """Return the new system's mean vote less the base's, for each of `base_pairs`."""
        return [pair.new.mean(self.values.bounds.low) - pair.base.mean() for pair in self.base_pairs]

    @cached_property
    def changes_by_name(self) -> list[tuple[float, str]]:
        """Return the change and the name of each pair in which the base has a row, with unanswered items the worst."""
        worst = self.values.bounds.low
        pairs = (pair for pair in self.pairs if pair.base.rows)
        return [(pair.new.mean(worst) - pair.base.mean_of_rows(worst), pair.name) for pair in pairs]

    @cached_property
    def on_base_items(self) -> Difference:
        """Return the judges' difference over the items that the base answered."""
        return self._mean_change(self.base_pairs, self.changes)

    @cached_property
    def judged(self) -> Difference:
        """Return the judges' difference, with every unanswered item at the worst value, and no gain from added ones."""
        worst = self.values.bounds.low
        answered = [pair for pair in self.pairs if pair.base.votes or pair.new.votes]
        on_all = self._mean_change(answered, [pair.new.mean(worst) - pair.base.mean(worst) for pair in answered])
        if not any(pair.base.absent for pair in answered):
            return on_all
        shared = [pair for pair in answered if pair.base.rows and pair.new.rows]
        changes = [pair.new.mean_of_rows(worst) - pair.base.mean_of_rows(worst) for pair in shared]
        return self._within_bounds(*map(min, _figures(on_all), _figures(self._mean_change(shared, changes))))

    def corrected(self, base: str, new: str) -> tuple[Difference | None, int]:
        """Return the difference by the fair outcomes and 0, or else None and how many more outcomes it takes."""
        is_item = np.zeros(len(self.record), bool)
        is_item[[at for pair in self.base_pairs for at in pair.base.elections | pair.new.elections]] = True
        estimate = Estimator(self.record, self.quantity, self.values._replace(is_item=is_item)).estimate(base)
        systems = {row["system"]: row for row in estimate["systems"]}
        fair, row = [systems[name]["fair"] for name in (base, new)], systems[new]
        difference, interval = row.get("difference"), row.get("difference_interval")
        if difference is None or interval is None or row["estimate"] is None:
            return None, sum(max(FEWEST_OUTCOMES - count, 0) for count in fair) or FEWEST_GROUPS
        freedom = max(min(fair) - 2, 1)
        widening = student(freedom, self.risk) / student(freedom)
        low, high = (difference + (end - difference) * widening for end in interval)
        unanswered = sum(pair.new.unanswered for pair in self.base_pairs)
        lost = (row["estimate"] - self.values.bounds.low) * unanswered / (unanswered + row["items"])
        # The items that only the new system has move these figures as far as they move the judges'.
        moves = np.subtract(_figures(self.judged), _figures(self.on_base_items))
        return self._within_bounds(*(np.array([difference, low, high]) - lost + moves).tolist()), 0

    def _mean_change(self, pairs: Sequence[ItemPair], changes: Sequence[float]) -> Difference:
        """Return the mean of the pairs' changes, with Student's paired interval over their independent units."""
        unit, step = np.array([pair.unit for pair in pairs]), self.values.bounds.step
        gain = paired_gain(Design(np.ones(len(pairs)), unit), np.array(changes) / step, np.zeros(len(pairs)))
        freedom = max(len(np.unique(unit)) - 1, 1)
        reach = student(freedom, self.risk) * gain.standard_error * ((freedom + 1) / freedom) ** 0.5
        return self._within_bounds(gain.mean * step, (gain.mean - reach) * step, (gain.mean + reach) * step)

    def _within_bounds(self, *figures: float) -> Difference:
        """Return a difference and the ends of its interval, cut to the most that two systems can differ."""
        most = self.values.bounds.high - self.values.bounds.low
        difference, low, high = (min(max(figure, -most), most) for figure in figures)
        return Difference(difference=difference, interval=(min(low, difference), max(high, difference)))


def _figures(difference: Difference) -> tuple[float, float, float]:
    """Return a difference and the two ends of its interval."""
    return difference["difference"], *difference["interval"]
