"""Holds the figures of one system, or of all together, and the working behind them."""

from dataclasses import dataclass

from jurybox.core.estimates.correction import EstimateRange
from jurybox.core.estimates.quantities import Bounds
from jurybox.core.estimates.shapes import Figures
from jurybox.core.record.arrays import Indices
from jurybox.core.record.fairness import FEWEST_OUTCOMES
from jurybox.core.record.groups import FEWEST_GROUPS
from jurybox.core.stats.intervals import Z_TWO_SIDED
from jurybox.core.voting.names import counted


@dataclass(slots=True)
class SystemEstimate:
    """The figures of one system, or of all systems together, with the working behind them."""

    figures: Figures
    labelled: Indices
    """The elections that have a fair outcome."""
    units: Indices
    """The independent unit of each of its items."""
    labelled_units: int
    span: EstimateRange | None = None
    variance: float = 0.0
    """The variance of its fair outcomes."""
    examples: int = 0
    """The number of its outcomes that were chosen by outcome."""
    blanks: int = 0
    """The number of its skipped items that no sample drew, but that lack an outcome where nearly all have one."""

    @property
    def rests_on_examples(self) -> bool:
        """Tell whether the figures come from examples that were chosen by outcome, for want of fair outcomes."""
        return self.span is None and self.figures["interval"] is not None

    def set_estimate(self, span: EstimateRange, bounds: Bounds) -> None:
        """Fill in the estimate, its interval, and how many outcomes alone would give an interval as narrow."""
        self.span = span
        value, (low, high) = span.within(bounds)
        is_unsure = self.variance and high > low
        worth = self.variance * (2 * Z_TWO_SIDED / (high - low)) ** 2 if is_unsure else self.figures["fair"]
        self.figures.update({"estimate": value, "interval": (low, high), "outcomes_worth": max(round(worth), 1)})

    def outcomes_lacking(self) -> str | None:
        """Say in words how many more fair outcomes or groups an estimate needs, or return None where it has enough."""
        if (outcomes := FEWEST_OUTCOMES - self.figures["fair"]) > 0:
            return f"{outcomes} more"
        if (groups := FEWEST_GROUPS - self.labelled_units) > 0:
            return f"outcomes in {counted(groups, 'more group')}"
        return None
