"""Running totals, each with its interval."""

from dataclasses import dataclass
from math import sqrt

from jurybox.core.jury.intervals import Z_ONE_SIDED, Gain, wilson
from jurybox.core.jury.report.ballots import ratio
from jurybox.core.jury.report.shapes import Interval


@dataclass(slots=True)
class Rate:
    """A share of trials; None with no trials."""

    successes: float = 0.0
    trials: int = 0

    def add(self, successes: float, trials: int = 1) -> None:
        self.successes += successes
        self.trials += trials

    @property
    def mean(self) -> float | None:
        return ratio(self.successes, self.trials)

    @property
    def interval(self) -> Interval | None:
        return wilson(self.successes, self.trials)


@dataclass(slots=True)
class Difference:
    """A mean of paired differences between -1 and 1, one for each election; None with no elections."""

    total: float = 0.0
    squares: float = 0.0
    count: int = 0

    def add(self, difference: float) -> None:
        self.total += difference
        self.squares += difference**2
        self.count += 1

    @property
    def mean(self) -> float | None:
        return ratio(self.total, self.count)

    @property
    def interval(self) -> Interval | None:
        """As `Gain.of` gives it, without keeping the differences."""
        if not self.count:
            return None
        spread = max(self.squares - self.total**2 / self.count, 0) + Z_ONE_SIDED**2
        return Gain(self.total / self.count, sqrt(spread) / self.count).interval
