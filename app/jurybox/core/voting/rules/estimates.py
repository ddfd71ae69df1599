"""Combining numerical estimates."""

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
    """The weighted mean. The winner is its text."""
    verdict = _by_average(profile, mean)
    verdict.could_change = lambda: True
    return verdict


def estimate_median(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """The weighted median. The winner is its text."""
    verdict = _by_average(profile, median)
    verdict.could_change = lambda: (
        pulled_median(_weighted_estimates(profile), -profile.missing_weight)
        != pulled_median(_weighted_estimates(profile), profile.missing_weight)
    )
    return verdict


def estimate_text(written: str) -> str:
    """A number spelt as these rules spell a winner."""
    try:
        number = Decimal(written)
    except InvalidOperation:
        raise InvalidInput.at((), f"The truth of an estimate must be a number, not {quote(written)}.") from None
    return str(json_number(*fraction(read_number(number)).as_integer_ratio()))


def _by_average(profile: Profile, average: Callable[[Sample], Fraction]) -> Verdict:
    conventions = ["The declared candidates play no part in an estimate."] if profile.candidates else []
    if not profile.votes:
        return Verdict([], conventions=conventions)
    value = json_number(*average(_weighted_estimates(profile)).as_integer_ratio())
    return Verdict([str(value)], conventions=conventions, figure=value)


def _weighted_estimates(profile: Profile) -> Sample:
    votes = cast(Sequence[NumericEstimate], profile.votes)
    return [(vote.points, vote.unit, weight) for vote, weight in zip(votes, profile.weights, strict=True)]
