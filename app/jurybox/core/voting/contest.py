"""A request that has been read and is ready to count."""

from dataclasses import dataclass
from typing import Any

from jurybox.core.errors import InvalidInput, quote, suggest
from jurybox.core.voting.limits import DEFAULT_LIMITS, Limits
from jurybox.core.voting.names import listed
from jurybox.core.voting.options import DEFAULT_MATCHING, AnswerOptions, BranchOptions, Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.reading import Unheard, read_profile
from jurybox.core.voting.reading.grouping import Meanings
from jurybox.core.voting.reading.text import as_text, read_name
from jurybox.core.voting.registry import RULES
from jurybox.core.voting.request import ElectionRequest
from jurybox.core.voting.rule_api.rule import Rule
from jurybox.core.voting.rules.estimates import estimate_text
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
        return RULES[self.request.rule]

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
    rule = RULES[request.rule]
    options = rule.read_options(request.options)
    profile = read_profile(
        request.profile,
        limits,
        matching=_matching(options),
        electorate=request.read_electorate(limits),
        unheard=unheard,
    )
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
        return estimate_text(text)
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


def _matching(options: Options) -> AnswerOptions:
    return options if isinstance(options, AnswerOptions) else DEFAULT_MATCHING


def _not_a_candidate(name: str, profile: Profile) -> InvalidInput:
    hint = suggest(name, profile.candidates) or f" The candidates are {listed(profile.candidates)}."
    return InvalidInput.at((), f"{quote(name)} is not a candidate.{hint}")
