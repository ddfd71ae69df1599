"""Defines a calibration's certificate: what it can promise about errors, or what it lacks to promise anything."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import ceil, log, log1p, sqrt

from jurybox.core.stats.credit import TIE_TOLERANCE
from jurybox.core.stats.intervals import RISK, Z_ONE_SIDED, Z_POWER, Interval, wilson
from jurybox.core.voting.names import counted

LISTED_RATES = (0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4)
"""The error rates at which a certificate is shown, and compared with another. Any other rate may be asked for too."""

_COUNTLESS = 10**15
_FURTHEST_GUESS = 10  # times the outcomes so far


@dataclass(frozen=True, slots=True)
class LabelDecisions:
    """The decisions for one label at one threshold: their share of all items, and how often held-out ones were wrong.

    The error and its 95% interval are None where no held-out election was decided for the label.
    """

    share: float
    error: float | None
    interval: Interval | None


@dataclass(frozen=True, slots=True)
class Step:
    """A threshold on confidence, and how it did on held-out elections.

    `bound` is the least `max_error` for which it, and every step before it, passed the binomial test with whole panels.
    `design_effect` of its decisions are worth one independent decision.
    """

    threshold: float
    decided: int
    wrong: int
    bound: float
    design_effect: float = 1.0
    closes_early: bool = True
    """False where the step passed with whole panels only, so that a poll must hear every seat."""
    early_bound: float = 0.0
    """The same as `bound`, for polls that stop early. Before format 3, `bound` itself allowed for those."""
    share: float | None = None
    """The share of all the panel's items, labelled or not, that reach the threshold. It is None before format 3."""
    labels: Mapping[str, LabelDecisions] = field(default_factory=dict)

    def is_clearly_above(self, max_error: float) -> bool:
        """Tell whether the step's own errors show, at 95% confidence, that its error rate is above `max_error`."""
        interval = wilson(self.wrong / self.design_effect, self.decided / self.design_effect)
        return interval is not None and interval[0] > max_error


@dataclass(frozen=True, slots=True)
class Certificate:
    """The thresholds on confidence that were tested on `tested` held-out elections, in order, the strictest first.

    `least_heard` is the smallest share of the panel's weight that voted in any election of the history. Unless
    it `is_cross_fitted`, the certificate is of format 1 or 2, and its model saw none of the tests.
    """

    tested: int
    steps: tuple[Step, ...]
    least_heard: float = 0.0
    is_cross_fitted: bool = False

    def step_for(self, max_error: float) -> Step | None:
        """Return the step with the most generous threshold that is certified for this error rate, or None.

        The step `closes_early` only if stopping early is certified for this rate too.
        """
        step = next((step for step in reversed(self.steps) if step.bound <= max_error), None)
        return replace(step, closes_early=False) if step and step.early_bound > max_error else step

    def share_decided(self, max_error: float) -> float:
        """Return the share of the panel's items that are decided at this error rate: 0 where it is not certified."""
        if (step := self.step_for(max_error)) is None:
            return 0.0
        return step.decided / self.tested if step.share is None else step.share

    def covers(self, heard: float, confidence: float, max_error: float) -> bool:
        """Tell whether a certified threshold may be trusted in an election that heard only this share of the panel.

        A generous one passed because most elections were easy, which says nothing of an outage worse than any seen.
        """
        return heard >= self.least_heard - TIE_TOLERANCE or confidence >= 1 - max_error

    def outcomes_to_certify(self, max_error: float) -> int | None:
        """Return the number of fair outcomes in all that has about four chances in five of certifying an error rate.

        It is the sample size of a one-sided binomial test, by the normal approximation with Fleiss's correction for
        continuity. The error is that of the first step, which must pass before any other, shrunk towards half the rate
        by one imagined mistake. So a lucky start does not promise a flawless panel, and with no tests the error is half
        the rate. The result is None where the error is not below the rate.
        """
        decisions, wrong, outcomes_per_decision = 0.0, 0.0, 1.0
        if first := next((step for step in self.steps if step.decided), None):
            decisions, wrong = first.decided / first.design_effect, first.wrong / first.design_effect
            outcomes_per_decision = self.tested / decisions
        error = (wrong + 1) / (decisions + 2 / max_error)
        if (gap := max_error - error) <= 0:
            return None
        noise = Z_ONE_SIDED * sqrt(max_error * (1 - max_error)) + Z_POWER * sqrt(error * (1 - error))
        return ceil(min((noise * noise / gap + 1) / gap * outcomes_per_decision, _COUNTLESS))

    def outcomes_missing(self, max_error: float, outcomes: int) -> int | None:
        """Return how many fair outcomes a panel that has so many lacks of `outcomes_to_certify`, which is at least 1.

        It never falls as the rate tightens. None where the errors so far lie above the rate, or too near it to tell.
        """
        needed, first = self.outcomes_to_certify(max_error), next((each for each in self.steps if each.decided), None)
        if needed is None or (first is None and self.tested >= fewest_decisions(max_error)):
            return None
        if first and first.wrong and needed > _FURTHEST_GUESS * max(outcomes, fewest_decisions(max_error)):
            return None
        return max(needed - outcomes, 1)

    def shortfall(self, max_error: float, outcomes: int, *, with_evidence: bool = False) -> str:
        """Say that an error rate is not certified, and how many more outcomes it would take.

        `with_evidence` adds what the test demands, and how it has gone so far.
        """
        missing = self.outcomes_missing(max_error, outcomes)
        opening = (
            f"With {counted(outcomes, 'fair outcome')}, the jury cannot yet guarantee an error rate of "
            f"{100 * max_error:g}% or less."
        )
        if missing is None and self.steps and all(step.is_clearly_above(max_error) for step in self.steps):
            return (
                f"{opening} More outcomes are unlikely to help: even its most confident decisions were wrong more "
                "often than that."
            )
        advice = (
            "It is too early to tell whether more outcomes would help."
            if missing is None
            else f"About {missing:,} more outcomes would give it a good chance."
        )
        if not with_evidence:
            return f"{opening} {advice}"
        return (
            f"{opening} {advice} The jury is tested on the labelled items that it is surest of. It must get at least "
            f"{fewest_decisions(max_error):,} of them right, and more if it gets any wrong."
            f"{self._describe_first_test()}"
        )

    def _describe_first_test(self) -> str:
        """Return sentences on the evidence in the first test, which must pass before any other, or "" with no test."""
        if (first := next((step for step in self.steps if step.decided), None)) is None:
            return ""
        text = f" So far, it was tested on {counted(first.decided, 'item')}, and got {first.wrong:,} wrong."
        if (independent := round(first.decided / first.design_effect)) < first.decided:
            text += (
                f" Those count as only {counted(independent, 'independent item')}. That happens when items share a "
                "question, or were sampled with unequal chances."
            )
        return text


def fewest_decisions(max_error: float) -> int:
    """Return how many decisions, all of them right, it takes to certify an error rate: 59 for 5%."""
    return ceil(min(log(RISK) / log1p(-max_error), _COUNTLESS))


def fewest_outcomes(max_error: float) -> int:
    """Return the fewest fair outcomes that can certify an error rate. Each of them is a test, so it is 59 for 5%."""
    return fewest_decisions(max_error)


def early_threshold(threshold: float) -> float:
    """Return the confidence at which part of a panel decides, where the whole of it would need `threshold`.

    It is stricter, because a poll looks after every ballot and so has many chances to pass by luck.
    """
    return (1 + max(threshold, 0.7)) / 2
