"""What a calibration can promise about errors, and what it lacks where it can promise nothing."""

from dataclasses import dataclass
from math import ceil, log, log1p, sqrt

from jurybox.core.stats.credit import TIE_TOLERANCE
from jurybox.core.stats.intervals import RISK, Z_ONE_SIDED, wilson

_LONG_HISTORY = 300  # fair outcomes
_COUNTLESS = 10**15
_NEAREST_GUESS, _FURTHEST_GUESS = 0.1, 10  # times the outcomes so far
_CANNOT_TELL = "the panel's surest decisions among them are too few to tell whether more would"


@dataclass(frozen=True, slots=True)
class Step:
    """A threshold on confidence, and how it did on the elections kept back.

    `bound` is the least `max_error` for which it, and every step before it, passed the binomial test.
    `design_effect` of its decisions are worth one independent decision. Unless it `closes_early`, it passed with
    whole panels only.
    """

    threshold: float
    decided: int
    wrong: int
    bound: float
    design_effect: float = 1.0
    closes_early: bool = True

    def is_clearly_above(self, max_error: float) -> bool:
        """Tell whether the step's own errors show, at 95% confidence, that its error rate is above `max_error`."""
        interval = wilson(self.wrong / self.design_effect, self.decided / self.design_effect)
        return interval is not None and interval[0] > max_error


@dataclass(frozen=True, slots=True)
class Certificate:
    """The thresholds on confidence that were tested on `tested` held-out elections, in order, the strictest first.

    `least_heard` is the smallest share of the panel's weight that voted in any election of the history.
    """

    tested: int
    steps: tuple[Step, ...]
    least_heard: float = 0.0

    def step_for(self, max_error: float) -> Step | None:
        """Return the step with the most generous threshold that is certified for this error rate, or None."""
        return next((step for step in reversed(self.steps) if step.bound <= max_error), None)

    def covers(self, heard: float, confidence: float, max_error: float) -> bool:
        """Tell whether a certified threshold may be trusted in an election that heard only this share of the panel.

        A generous one passed because most elections were easy, which says nothing of an outage worse than any seen.
        """
        return heard >= self.least_heard - TIE_TOLERANCE or confidence >= 1 - max_error

    def outcomes_missing(self, max_error: float, outcomes: int) -> int | None:
        """Estimate how many more fair outcomes would certify this error rate, if the panel goes on as it has.

        It never falls as the rate tightens. None where the errors so far lie above the rate, or too near it to tell.
        """
        fewest, steps = fewest_outcomes(max_error), [step for step in self.steps if step.decided]
        if not steps:
            return max(fewest - outcomes, 1) if self.tested < fewest_decisions(max_error) else None
        first = steps[0]  # Nothing is certified until it passes.
        if first.wrong >= max_error * first.decided:
            return None
        decisions = _decisions_to_tell(first.wrong / first.decided, max_error)
        needed = _outcomes_to_test(ceil(self.tested * decisions * first.design_effect / first.decided))
        if not first.wrong:
            return max(needed - outcomes, 1)
        # A refit deals the errors anew, so a few more outcomes would only be another throw of the dice.
        missing = max(needed - outcomes, ceil(_NEAREST_GUESS * outcomes))
        return missing if needed <= _FURTHEST_GUESS * max(outcomes, fewest) else None

    def shortfall(self, max_error: float, outcomes: int) -> str:
        """Explain in words why an error rate is not certified, and how many more outcomes it would take."""
        missing = self.outcomes_missing(max_error, outcomes)
        opening = f"An error rate of at most {max_error:g} is not certified by the fair outcomes so far ({outcomes:,})"
        if missing is None and self.steps and all(step.is_clearly_above(max_error) for step in self.steps):
            return f"{opening}. More are unlikely to help: even the panel's surest decisions erred more often."
        advice = _CANNOT_TELL if missing is None else f"it needs about {missing:,} more"
        return (
            f"{opening}: {advice}. The least that can certify it is "
            f"{fewest_decisions(max_error):,} error-free decisions, on elections that the weights never saw."
        )


def fewest_decisions(max_error: float) -> int:
    """Return how many decisions, all of them right, it takes to certify an error rate: 59 for 5%."""
    return ceil(min(log(RISK) / log1p(-max_error), _COUNTLESS))


def fewest_outcomes(max_error: float) -> int:
    """Return the fewest outcomes that can certify an error rate, counting those that train the model: 118 for 5%."""
    return _outcomes_to_test(fewest_decisions(max_error))


def parts_for(outcomes: int) -> int:
    """Return into how many equal parts to divide a history. One trains the model that is certified, and the rest test
    it.

    Past a hundred outcomes the weights improve little, while the test gains from every one.
    """
    return 2 if outcomes < _LONG_HISTORY else 3


def early_threshold(threshold: float) -> float:
    """Return the confidence at which part of a panel decides, where the whole of it would need `threshold`.

    It is stricter, because a poll looks after every ballot and so has many chances to pass by luck.
    """
    return (1 + max(threshold, 0.7)) / 2


def _outcomes_to_test(tests: int) -> int:
    """Return the fewest outcomes of which `parts_for` keeps back this many for testing."""
    return min(2 * tests, max(_LONG_HISTORY, ceil(1.5 * tests)))


def _decisions_to_tell(error: float, max_error: float) -> float:
    """Return the number of decisions after which an observed error rate would pass the binomial test at `max_error`.

    With errors, it is the normal approximation corrected for continuity and skew: scipy is too heavy for an election.
    """
    if not error:
        return fewest_decisions(max_error)
    gap, noise = max_error - error, Z_ONE_SIDED * sqrt(max_error * (1 - max_error))
    correction = 0.5 - (Z_ONE_SIDED**2 - 1) * (1 - 2 * max_error) / 6
    root = (noise + sqrt(noise**2 + 4 * gap * correction)) / (2 * gap)
    return min(root, sqrt(_COUNTLESS)) ** 2
