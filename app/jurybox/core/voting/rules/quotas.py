"""Majority, threshold and unanimity: plurality, with a bar that the winner must clear.

Failed and unheard seats stay in the denominator, so an outage never lowers the bar.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator, WithJsonSchema, model_validator

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.voting.algorithms.missing_votes import gap_can_close
from jurybox.core.voting.exact import Number, Written, fraction, read_number
from jurybox.core.voting.names import counted
from jurybox.core.voting.options import AnswerOptions, Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.result import Reason
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, by_totals
from jurybox.core.voting.rules.plurality import choice_totals

_SHARE = r"^ *([0-9]{1,30} */ *0{0,9}[1-9][0-9]{0,29}|[0-9]{1,30}(\.[0-9]{1,30})?) *$"


def _share_as_fraction(value: str | Written) -> Fraction:
    """Return the exact value of a share that is written as a number, or as text such as "2/3"."""
    return Fraction(value.replace(" ", "")) if isinstance(value, str) else fraction(value)


def _read_share(value: object) -> str | Written:
    """Validate a share, which is a number or text such as "2/3", above 0 and at most 1, or raise InvalidInput."""
    if isinstance(value, str) and not re.fullmatch(_SHARE, value):
        raise InvalidInput.at((), f"A share is a number or a fraction like '2/3', not {quote(value)}.")
    share = value if isinstance(value, str) else read_number(value)
    if not 0 < _share_as_fraction(share) <= 1:
        raise InvalidInput.at((), f"A share must be above 0 and at most 1, not {quote(value)}.")
    return share


Share = Annotated[
    Any,
    PlainValidator(_read_share),
    WithJsonSchema(
        {"anyOf": [{"type": "number", "exclusiveMinimum": 0, "maximum": 1}, {"type": "string", "pattern": _SHARE}]}
    ),
]


class ThresholdOptions(AnswerOptions):
    """Options of `threshold`: exactly one of `min_weight` and `min_share`."""

    min_weight: Number | None = Field(default=None, description="The weight that a winner needs.", examples=[2])
    min_share: Share | None = Field(
        default=None,
        description='The share that a winner needs of the counted and failed seats, such as "2/3" or 0.75.',
        examples=["2/3", 0.75],
    )

    @model_validator(mode="after")
    def _check_one_threshold(self) -> Self:
        """Refuse options without exactly one of `min_weight` and `min_share`, or whose weight is not positive."""
        if (self.min_weight is None) == (self.min_share is None):
            raise InvalidInput.at((), "The rule 'threshold' needs exactly one of min_weight and min_share.")
        if self.min_weight is not None and self.min_weight <= 0:
            raise InvalidInput.at(("min_weight",), f"The weight must be above 0, not {quote(self.min_weight)}.")
        return self


def majority(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect the candidate that has more than half the weight of the counted and missing seats, if any does."""
    return _plurality_with_quota(
        profile, lambda weight, seats: 2 * weight > seats, "no_majority", "more than half of {seats}"
    )


def unanimity(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect the candidate that has the whole weight of the counted and missing seats, if any does."""
    return _plurality_with_quota(
        profile, lambda weight, seats: weight == seats, "threshold_not_met", "the whole of {seats}"
    )


def threshold(profile: Profile, context: RuleContext[ThresholdOptions]) -> Verdict:
    """Elect the plurality winner if it reaches a given weight, or a given share of the counted and missing seats."""
    least, share = context.options.min_weight, context.options.min_share
    if least is not None:
        bar = fraction(least) * profile.unit
        return _plurality_with_quota(
            profile, lambda weight, _: weight >= bar, "threshold_not_met", f"a weight of at least {least}"
        )
    assert share is not None
    part = _share_as_fraction(share)
    return _plurality_with_quota(
        profile, lambda weight, seats: weight >= part * seats, "threshold_not_met", f"at least {share} of {{seats}}"
    )


def _plurality_with_quota(
    profile: Profile, clears: Callable[[int | Fraction, int], bool], reason: Reason, bar: str
) -> Verdict:
    """Return plurality's verdict, but with no winner unless `clears(leader's weight, all seats' weight)` holds.

    `reason` is the verdict's reason where it fails, and `bar` describes the quota for the note.
    """
    totals, parts = choice_totals(profile)
    missing = profile.missing_weight
    seats = sum(profile.weights) + missing
    lead = max(totals, default=0) if parts == 1 else Fraction(max(totals), parts)
    verdict = by_totals(profile, totals, profile.unit * parts)
    # A missing seat that abstained would lower the bar, but never by as much as its vote would raise the leader.
    verdict.could_elect = lambda: clears(lead + missing, seats)
    verdict.could_change = lambda: gap_can_close(profile, totals, missing * parts)
    if not clears(lead, seats):
        verdict.winners, verdict.reason = [], reason
        verdict.note = f"No candidate has {bar.format(seats=_seats_in_words(profile, seats))}."
    return verdict


def _seats_in_words(profile: Profile, weight: int) -> str:
    """Describe the counted and missing seats for a note, as in "the 5 seats", with their total weight if it differs."""
    number = len(profile.votes) + len(profile.missing)
    seats = f"the {counted(number, 'seat')}"
    return seats if weight == number * profile.unit else f"the weight of {seats}, {profile.shown(weight):,} in all"
