"""A request that has been read and is ready to count."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from jurybox.core.errors import InvalidInput, quote, suggest
from jurybox.core.voting.limits import DEFAULT_LIMITS, Limits
from jurybox.core.voting.names import listed
from jurybox.core.voting.options import DEFAULT_MATCHING, AnswerOptions, BranchOptions, Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.reading import Unheard, read_profile
from jurybox.core.voting.reading.grouping import Meanings
from jurybox.core.voting.reading.text import as_text, read_name
from jurybox.core.voting.registry import GRADED_JURY, RULES
from jurybox.core.voting.request import ElectionRequest
from jurybox.core.voting.rule_api.rule import Rule
from jurybox.core.voting.rules.estimates import estimate_text
from jurybox.core.voting.scale import check_grades, check_within
from jurybox.core.voting.validation import validate

_LIGHT_MICROSECONDS = 5_000


@dataclass(slots=True)
class Contest:
    """A valid request, its typed options and its indexed profile. It can be pickled."""

    request: ElectionRequest
    options: Options
    profile: Profile

    @property
    def rule(self) -> Rule[Any]:
        return _rule_of(self.request)

    @property
    def scale(self) -> tuple[float, float] | None:
        ends = self.request.scale
        return None if ends is None else (float(ends[0]), float(ends[1]))

    @property
    def needs_seed(self) -> bool:
        """Does the request ask for chance without giving a seed? Then the caller draws one for `count`."""
        random_branch = isinstance(self.options, BranchOptions) and self.options.internal_ties == "random"
        return self.request.seed is None and (random_branch or self.request.tie_break == "random")

    @property
    def is_light(self) -> bool:
        """Will counting surely take no more than a few milliseconds?"""
        return self.rule.cost(self.profile) + len(self.profile.absent) <= _LIGHT_MICROSECONDS


def read_contest(data: object, limits: Limits = DEFAULT_LIMITS, *, unheard: Unheard = 0) -> Contest:
    """Validate a request given as plain JSON data, or raise InvalidInput.

    Afterwards only a work limit can make `count` refuse it.
    """
    request = validate(ElectionRequest, data)
    request.check_limits(limits)
    rule = _rule_of(request)
    options = rule.read_options(request.options)
    profile = read_profile(
        request.profile,
        limits,
        matching=_matching(options),
        electorate=request.read_electorate(limits),
        unheard=unheard,
    )
    if request.scale is not None:
        check_grades(profile, request.scale)
        _check_graded_terms(rule, options)
    profile = rule.admit(profile, options)
    if profile.declared:
        for name in request.candidate_info or ():
            if profile.find(name) is None:
                raise _not_a_candidate(name, profile).under("candidate_info", name)
    return Contest(request, options, profile)


def resolve_truth(contest: Contest, truth: object, limits: Limits = DEFAULT_LIMITS) -> str:
    """The candidate that an outcome's truth means, allowing for spelling and for groups of answers.

    Where no candidates were declared, a truth that nobody gave is returned trimmed. Faults have an empty location.
    """
    profile = contest.profile
    text = read_name(as_text(truth), limits.text_length, "The truth")
    if contest.rule.reads == "estimate":
        text = estimate_text(text)
        if contest.request.scale is not None:
            check_within(Fraction(text), contest.request.scale)
        return text
    if text in profile.candidates:
        return text
    if profile.free_text:
        names = ((name, index) for index, name in enumerate(profile.candidates))
        found = Meanings(_matching(contest.options), names).candidate(text.strip())
    else:
        found = None
    if found is None and (profile.declared or not profile.free_text):
        found = profile.find(text)
    if found is not None:
        return profile.candidates[found]
    if profile.declared:
        raise _not_a_candidate(text, profile)
    return text.strip()


def _rule_of(request: ElectionRequest) -> Rule[Any]:
    return GRADED_JURY if request.rule == "jury" and request.scale is not None else RULES[request.rule]


def _check_graded_terms(rule: Rule[Any], options: Options) -> None:
    if rule.reads != "estimate":
        raise InvalidInput.at(("rule",), "With a scale, the rule is 'jury', 'estimate_mean' or 'estimate_median'.")
    if getattr(options, "max_error", None) is not None:
        raise InvalidInput.at(("options", "max_error"), "A grade is not right or wrong, so a scale takes no max_error.")


def _matching(options: Options) -> AnswerOptions:
    return options if isinstance(options, AnswerOptions) else DEFAULT_MATCHING


def _not_a_candidate(name: str, profile: Profile) -> InvalidInput:
    hint = suggest(name, profile.candidates) or f" The candidates are {listed(profile.candidates)}."
    return InvalidInput.at((), f"{quote(name)} is not a candidate.{hint}")
