"""What a calibration can promise about errors, and what it lacks where it can promise nothing."""

from dataclasses import dataclass
from math import ceil, log, log1p

from jurybox.core.stats.credit import TIE_TOLERANCE
from jurybox.core.stats.intervals import RISK, Z_ONE_SIDED

_COUNTLESS = 10**15


@dataclass(frozen=True, slots=True)
class Step:
    """A threshold on confidence, and how it did on the elections kept back.

    `bound` is the least `max_error` for which it, and every step before it, passed the exact binomial test.
    """

    threshold: float
    decided: int
    wrong: int
    bound: float


@dataclass(frozen=True, slots=True)
class Certificate:
    """Thresholds in the order in which they were tested, strictest first, on `tested` elections.

    `least_heard` is the smallest share of the panel's weight that voted in any election of the history.
    """

    tested: int
    steps: tuple[Step, ...]
    least_heard: float = 0.0

    def step_for(self, max_error: float) -> Step | None:
        """The most generous threshold that is certified for this error rate, if any is."""
        return next((step for step in reversed(self.steps) if step.bound <= max_error), None)

    def covers(self, heard: float, confidence: float, max_error: float) -> bool:
        """Whether a threshold may be trusted with this much of the panel.

        A generous one passed because most elections were easy, which says nothing of an outage worse than any seen.
        """
        return heard >= self.least_heard - TIE_TOLERANCE or confidence >= 1 - max_error

    def outcomes_missing(self, max_error: float, outcomes: int) -> int | None:
        """About how many more outcomes would certify this rate, if the panel goes on as it has.

        None where there are enough already, and the panel errs too often at every threshold.
        """
        fewest = fewest_decisions(max_error)
        estimates = [
            outcomes * max(fewest, _decisions_to_tell(step.wrong / step.decided, max_error)) / step.decided
            for step in self.steps
            if step.wrong < max_error * step.decided
        ]
        if estimates:
            return max(ceil(min(estimates)) - outcomes, 1)
        return 2 * fewest - outcomes if self.tested < fewest else None  # half of a history is kept back

    def shortfall(self, max_error: float, outcomes: int) -> str:
        """Why a rate is not certified, in words."""
        missing = self.outcomes_missing(max_error, outcomes)
        opening = f"An error rate of at most {max_error:g} is not certified by the outcomes so far ({outcomes:,})"
        if missing is None:
            return f"{opening}. More are unlikely to help: even the panel's surest decisions erred more often."
        return (
            f"{opening}: it needs about {missing:,} more. The least that can certify it is "
            f"{fewest_decisions(max_error):,} error-free decisions, on elections that the weights never saw."
        )


def fewest_decisions(max_error: float) -> int:
    """How many decisions, all of them right, it takes to certify an error rate: 59 for 5%."""
    return ceil(min(log(RISK) / log1p(-max_error), _COUNTLESS))


def early_threshold(threshold: float) -> float:
    """The confidence at which part of a panel decides, where the whole of it would need `threshold`.

    It is stricter, because a poll looks after every ballot and so has many chances to pass by luck.
    """
    return (1 + max(threshold, 0.7)) / 2


def _decisions_to_tell(error: float, max_error: float) -> float:
    """The decisions after which an observed error rate lies clearly below `max_error`, by the normal approximation."""
    return min(Z_ONE_SIDED**2 * (1 - max_error) / (1 - error / max_error) / (max_error - error), _COUNTLESS)
