"""The rules that combine numerical estimates by their mean or their median."""

from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import cast

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.voting.algorithms.averages import Sample, mean, median, pulled_median
from jurybox.core.voting.exact import fraction, json_number, read_number
from jurybox.core.voting.options import Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict
from jurybox.core.voting.votes import NumericEstimate


def estimate_mean(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Return the weighted mean of the voters' numbers. The verdict's winner is that mean, written as text."""
    verdict = _by_average(profile, mean)
    verdict.could_change = lambda: True
    return verdict


def estimate_median(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Return the weighted median of the voters' numbers. The verdict's winner is that median, written as text."""
    verdict = _by_average(profile, median)
    verdict.could_change = lambda: (
        pulled_median(_weighted_estimates(profile), -profile.missing_weight)
        != pulled_median(_weighted_estimates(profile), profile.missing_weight)
    )
    return verdict


def estimate_text(written: str) -> str:
    """Respell a number as the estimate rules spell a winner, such as "4" for "4.0", or raise InvalidInput."""
    try:
        number = Decimal(written)
    except InvalidOperation:
        raise InvalidInput.at((), f"The truth of an estimate must be a number, not {quote(written)}.") from None
    return str(json_number(*fraction(read_number(number)).as_integer_ratio()))


def _by_average(profile: Profile, average: Callable[[Sample], Fraction]) -> Verdict:
    """Build the verdict whose value and winner are the given average of the voters' numbers."""
    conventions = ["The declared candidates play no part in an estimate."] if profile.candidates else []
    if not profile.votes:
        return Verdict([], conventions=conventions)
    value = json_number(*average(_weighted_estimates(profile)).as_integer_ratio())
    return Verdict([str(value)], conventions=conventions, figure=value)


def _weighted_estimates(profile: Profile) -> Sample:
    """Return each voter's number with its ballot's weight, as a `Sample` to average."""
    votes = cast(Sequence[NumericEstimate], profile.votes)
    return [(vote.points, vote.unit, weight) for vote, weight in zip(votes, profile.weights, strict=True)]
