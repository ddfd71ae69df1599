"""How far a measured accuracy, or a difference between two, can be trusted."""

from collections.abc import Sequence
from math import fsum, sqrt
from typing import NamedTuple

Z_ONE_SIDED = 1.6448536269514722
Z_TWO_SIDED = 1.959963984540054


def wilson(successes: float, trials: float) -> tuple[float, float] | None:
    """Wilson's 95% interval for a rate; None with no trials."""
    if not trials:
        return None
    square = Z_TWO_SIDED**2
    centre = (successes + square / 2) / (trials + square)
    reach = Z_TWO_SIDED * sqrt(max(successes * (trials - successes), 0) / trials + square / 4) / (trials + square)
    return (centre - reach if successes > 0 else 0.0, centre + reach if successes < trials else 1.0)


class Gain(NamedTuple):
    """The mean difference in credit between two ways of deciding the same elections."""

    mean: float
    standard_error: float

    @classmethod
    def of(cls, credits: Sequence[float], over: Sequence[float]) -> "Gain":
        """The paired difference, on at least one election."""
        differences = [ours - theirs for ours, theirs in zip(credits, over, strict=True)]
        mean = fsum(differences) / len(differences)
        # A few imagined disagreements keep a short run with none from passing for certainty.
        squares = fsum((difference - mean) ** 2 for difference in differences) + Z_ONE_SIDED**2
        return cls(mean, sqrt(squares) / len(differences))

    @property
    def interval(self) -> tuple[float, float]:
        """At 95% confidence."""
        reach = Z_TWO_SIDED * self.standard_error
        return max(self.mean - reach, -1.0), min(self.mean + reach, 1.0)

    @property
    def is_clear(self) -> bool:
        """Whether the whole interval lies above zero."""
        return self.interval[0] > 0
