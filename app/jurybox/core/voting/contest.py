"""Defines `Contest`, an election's request that has been validated and is ready to count."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from jurybox.core.errors import InvalidInput, near_miss, quote, suggest
from jurybox.core.voting.effort import counting_steps
from jurybox.core.voting.gates import UpheldVeto, find_block
from jurybox.core.voting.limits import DEFAULT_LIMITS, Limits
from jurybox.core.voting.names import fold, listed
from jurybox.core.voting.options import DEFAULT_MATCHING, AnswerOptions, BranchOptions, Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.reading import Unheard, read_profile
from jurybox.core.voting.reading.grouping import Meanings
from jurybox.core.voting.reading.text import as_text, read_name
from jurybox.core.voting.registry import GRADED_JURY, RULES
from jurybox.core.voting.request import CandidateInfo, ElectionRequest
from jurybox.core.voting.rule_api.rule import Rule
from jurybox.core.voting.rules.estimates import estimate_text
from jurybox.core.voting.rules.judgements import JudgementOptions, with_conclusions
from jurybox.core.voting.scale import check_grades, check_within
from jurybox.core.voting.stand_ins import find_same_meaning, find_same_text, is_stand_in
from jurybox.core.voting.validation import validate
from jurybox.core.voting.work import RequestBudget

ERROR_OPTIONS = ("max_error", "error_costs", "escalation_cost")
_LIGHT_MICROSECONDS = 5_000


@dataclass(slots=True)
class Contest:
    """A valid request, its typed options and its indexed profile. It can be pickled."""

    request: ElectionRequest
    options: Options
    profile: Profile
    budget: RequestBudget = field(default_factory=lambda: RequestBudget(DEFAULT_LIMITS.work), compare=False)
    """The work budget of the request that the election came in. Every count of the election is charged to it."""
    expected_steps: int = field(default=0, compare=False)
    """The steps of work that counting the election is sure to spend."""

    @property
    def rule(self) -> Rule[Any]:
        """Return the rule that counts this election."""
        return _rule_of(self.request)

    @property
    def scale(self) -> tuple[float, float] | None:
        """Return the lowest and highest allowed grade, or None where the election has no scale."""
        ends = self.request.scale
        return None if ends is None else (float(ends[0]), float(ends[1]))

    @property
    def needs_seed(self) -> bool:
        """Tell whether the request breaks ties at random but gives no seed, so that the caller must draw one."""
        random_branch = isinstance(self.options, BranchOptions) and self.options.internal_ties == "random"
        return self.request.seed is None and (random_branch or self.request.tie_break == "random")

    @property
    def guarded(self) -> int | None:
        """Return the index of the candidate that the veto is against, or None with no veto or no such candidate."""
        veto = self.request.veto
        return None if veto is None else _find_candidate(veto.against, self.profile, self.options)

    @property
    def block(self) -> UpheldVeto | None:
        """Return the veto if the ballots uphold it, or else None."""
        veto, profile = self.request.veto, self.profile
        if veto is None or (guarded := self.guarded) is None:
            return None
        if isinstance(self.options, JudgementOptions):
            profile = with_conclusions(profile, self.options)
        return find_block(profile, veto.voters, profile.candidates[guarded])

    @property
    def is_light(self) -> bool:
        """Tell whether counting will surely take no more than a few milliseconds."""
        return self.rule.cost(self.profile) + len(self.profile.absent) <= _LIGHT_MICROSECONDS


def read_contest(
    data: object, limits: Limits = DEFAULT_LIMITS, *, unheard: Unheard = 0, budget: RequestBudget | None = None
) -> Contest:
    """Validate a request given as plain JSON data, or raise InvalidInput.

    Afterwards `count` refuses it only for a work limit, or for lack of a calibration that an option needs. The
    elections of a batch share one `budget`.
    """
    request = validate(ElectionRequest, data)
    request.check_limits(limits)
    rule = _rule_of(request)
    options = rule.read_options(request.options)
    budget = budget or RequestBudget(limits.work)
    profile = read_profile(
        request.profile,
        limits,
        matching=_matching(options),
        electorate=request.read_electorate(limits),
        unheard=unheard,
        budget=budget,
    )
    if request.scale is not None:
        check_grades(profile, request.scale)
        _check_rule_suits_scale(rule, options)
    profile = rule.admit(profile, options)
    if profile.declared:
        for name in request.candidate_info or ():
            if profile.find(name) is None:
                raise _not_a_candidate(name, profile).under("candidate_info", name)
        if request.candidate_info:
            profile.labels = _labels_of(profile, request.candidate_info)
    _check_top_and_veto(request, rule, options, profile)
    budget.expect(counting := counting_steps(profile, rule))
    budget.expect(searching := rule.search_steps(profile))
    return Contest(request, options, profile, budget, counting + searching)


def resolve_truth(contest: Contest, truth: object, limits: Limits = DEFAULT_LIMITS) -> str:
    """Return the candidate that an outcome means, allowing for spelling and for groups of answers.

    For a rule that reads estimates, return the number as text. Where no candidates were declared, an outcome that
    nobody gave is returned trimmed. Faults have an empty location.
    """
    profile = contest.profile
    text = read_name(as_text(truth), limits.text_length, "The truth", setting="text_length")
    if contest.rule.reads == "estimate":
        text = estimate_text(text)
        if contest.request.scale is not None:
            check_within(Fraction(text), contest.request.scale)
        return text
    if (found := _find_candidate(text, profile, contest.options)) is not None:
        return profile.candidates[found]
    if profile.declared:
        raise _not_a_candidate(text, profile)
    return text.strip()


def _labels_of(profile: Profile, described: Mapping[str, CandidateInfo]) -> tuple[str, ...]:
    """Return the label of each candidate, or nothing unless every candidate has a label of its own."""
    given = {profile.find(name): info.label for name, info in described.items() if info.label}
    labels = tuple(given[at] for at in range(len(profile.candidates)) if at in given)
    return labels if len(set(map(fold, labels))) == len(profile.candidates) else ()


def _find_candidate(text: str, profile: Profile, options: Options) -> int | None:
    """Return the index of the candidate that a text means, if any, allowing for spelling and groups of answers."""
    if text in profile.candidates:
        return profile.candidates.index(text)
    if (
        any(map(is_stand_in, (text, *profile.candidates)))
        and (found := _find_erased(text, profile, options)) is not None
    ):
        return found
    if not profile.free_text:
        return profile.find(text)
    names = ((name, index) for index, name in enumerate(profile.candidates))
    found = Meanings(_matching(options), names).candidate(text.strip())
    return profile.find(text) if found is None and profile.declared else found


def _find_erased(text: str, profile: Profile, options: Options) -> int | None:
    """Return the index of the candidate that a text means, where the text or some candidates are stand-ins."""
    matching, found = _matching(options), find_same_text(text.strip(), profile.candidates)
    if found is not None or matching.matching == "exact" or matching.reads_whole_replies or not profile.free_text:
        return found
    return find_same_meaning(text, profile.candidates, matching.same or ())


def _check_top_and_veto(request: ElectionRequest, rule: Rule[Any], options: Options, profile: Profile) -> None:
    """Refuse a `top` or a `veto` that does not suit the rule, the candidates or the electorate.

    A veto that is misspelt would guard nothing, so it is refused wherever that can be told.
    """
    if request.top is not None and not rule.gives_order:
        raise InvalidInput.at(
            ("top",), f"The rule {quote(rule.name)} gives no order of the candidates, so it cannot be used with `top`."
        )
    if (veto := request.veto) is None:
        return
    if rule.reads == "estimate":
        raise InvalidInput.at(("veto",), "A rule for estimates has no candidate to veto. Leave `veto` out.")
    if profile.declared and _find_candidate(veto.against, profile, options) is None:
        raise _not_a_candidate(veto.against, profile).under("veto", "against")
    if request.electorate is not None and (strangers := set(veto.voters).difference(request.electorate)):
        voter = min(strangers)
        message = f"{quote(voter)} is not in the electorate.{suggest(voter, request.electorate)}"
        raise InvalidInput.at(("veto", "voters", veto.voters.index(voter)), message)


def _rule_of(request: ElectionRequest) -> Rule[Any]:
    """Return the rule that a request names. With a scale, `jury` means the jury for grades."""
    return GRADED_JURY if request.rule == "jury" and request.scale is not None else RULES[request.rule]


def _check_rule_suits_scale(rule: Rule[Any], options: Options) -> None:
    """Refuse a rule or an option that cannot be used in an election with a scale."""
    if rule.reads != "estimate":
        raise InvalidInput.at(("rule",), "With a scale, the rule must be 'jury', 'estimate_mean' or 'estimate_median'.")
    for name in ERROR_OPTIONS:
        if getattr(options, name, None) is not None:
            raise InvalidInput.at(
                ("options", name),
                f"The option {name} cannot be used with a scale, because a grade is not simply right or wrong.",
            )


def _matching(options: Options) -> AnswerOptions:
    """Return the rule's options for matching free-text answers, or the defaults where it has none."""
    return options if isinstance(options, AnswerOptions) else DEFAULT_MATCHING


def _not_a_candidate(name: str, profile: Profile) -> InvalidInput:
    """Build the error for a name that is not a candidate, with a near miss or the list of candidates as a hint."""
    hint = near_miss(name, profile.candidates) or f" The candidates are {listed(profile.candidates)}."
    return InvalidInput.at((), f"{quote(name)} is not a candidate.{hint}")
