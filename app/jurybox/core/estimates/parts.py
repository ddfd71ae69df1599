"""The figures of one system, or of all together, and the working behind them."""

from dataclasses import dataclass

from jurybox.core.estimates.correction import Span
from jurybox.core.estimates.quantities import Bounds
from jurybox.core.estimates.shapes import Figures
from jurybox.core.record.arrays import Indices
from jurybox.core.stats.intervals import Z_TWO_SIDED
from jurybox.core.voting.names import counted

FEWEST_OUTCOMES = 20
FEWEST_GROUPS = 5


@dataclass(slots=True)
class Part:
    figures: Figures
    labelled: Indices
    """The elections that have a fair outcome."""
    units: Indices
    """Of all its items."""
    labelled_units: int
    span: Span | None = None
    variance: float = 0.0
    """Of its fair outcomes."""

    def settle(self, span: Span, bounds: Bounds) -> None:
        self.span = span
        value, (low, high) = span.within(bounds)
        worth = self.variance * (2 * Z_TWO_SIDED / (high - low)) ** 2 if self.variance else self.figures["fair"]
        self.figures.update({"estimate": value, "interval": (low, high), "outcomes_worth": max(round(worth), 1)})

    def lacks(self) -> str | None:
        """The fair outcomes that an estimate still takes."""
        if (outcomes := FEWEST_OUTCOMES - self.figures["fair"]) > 0:
            return f"{outcomes} more"
        if (groups := FEWEST_GROUPS - self.labelled_units) > 0:
            return f"some in {counted(groups, 'more group')}"
        return None
