"""Judgement aggregation: a majority on each premise, or a majority on the conclusion. They can disagree."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from pydantic import Field

from jurybox.core.errors import InvalidInput, near_miss, quote
from jurybox.core.voting.algorithms.formulas import Conclusion, possible_values, premises_of, simplified
from jurybox.core.voting.algorithms.missing_votes import gap_can_close
from jurybox.core.voting.names import fold, listed
from jurybox.core.voting.options import Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.result import Details
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, by_tiers, by_totals
from jurybox.core.voting.votes import Choice, Judgements
from jurybox.core.voting.work import WorkBudget, WorkLimitExceeded

YES, NO = 0, 1
_CANDIDATES = ("yes", "no")


class JudgementOptions(Options):
    """Options of `premise_wise` and `conclusion_wise`."""

    conclusion: Conclusion = Field(
        description="A premise's name, or a formula of `all`, `any` and `not` over premises.",
        examples=[{"all": ["correct", {"not": "risky"}]}],
    )


class _Count:
    """The votes tallied both by premise and by conclusion, since each rule reports whether the other differs."""

    def __init__(self, profile: Profile, conclusion: Conclusion, budget: WorkBudget | None) -> None:
        premises = list(dict.fromkeys(premises_of(conclusion)))
        stances: Counter[tuple[bool, ...]] = Counter()
        for vote, weight in zip(cast(Sequence[Judgements], profile.votes), profile.weights, strict=True):
            stances[tuple(map(vote.premises.__getitem__, premises))] += weight
        self.margins = dict.fromkeys(premises, 0)
        self.totals = [0, 0]
        for stance, weight in stances.items():
            judged = dict(zip(premises, stance, strict=True))
            self.totals[YES if simplified(conclusion, judged) else NO] += weight
            for premise, holds in judged.items():
                self.margins[premise] += weight if holds else -weight
        self.by_premise = {YES if value else NO for value in possible_values(conclusion, self.settled(0), budget)}

    def settled(self, lead: int) -> dict[str, bool]:
        """Return the majority's true or false on each premise where its margin is greater than `lead`."""
        return {premise: margin > 0 for premise, margin in self.margins.items() if abs(margin) > lead}

    def details(self) -> Details:
        """Return the result's details: the majority on each premise, and whether the two ways of counting disagree."""
        by_conclusion = {side for side in (YES, NO) if self.totals[side] == max(self.totals)}
        settled = self.settled(0)
        return {
            "premises": {premise: settled.get(premise) for premise in self.margins},
            "dilemma": by_conclusion != self.by_premise,
        }


def premise_wise(profile: Profile, context: RuleContext[JudgementOptions]) -> Verdict:
    """Elect the conclusion, yes or no, that follows from the majority on each premise.

    A tied premise that matters to the conclusion makes a tie.
    """
    conclusion = context.options.conclusion
    count = _Count(profile, conclusion, context.budget)
    verdict = by_tiers(profile, filter(None, [count.by_premise, {YES, NO} - count.by_premise]))
    verdict.details = count.details()
    if len(count.by_premise) > 1:
        verdict.note = f"The vote is level on {listed([name for name, lead in count.margins.items() if not lead])}."
    verdict.could_change = lambda: _could_go_either_way(
        conclusion, count.settled(profile.missing_weight), context.budget
    )
    return verdict


def conclusion_wise(profile: Profile, context: RuleContext[JudgementOptions]) -> Verdict:
    """Elect the conclusion, yes or no, that the greater weight of voters reach, each from its own premises."""
    conclusion = context.options.conclusion
    count = _Count(profile, conclusion, context.budget)
    verdict = by_totals(profile, count.totals, profile.unit)
    verdict.details = count.details()
    verdict.could_change = lambda: (
        gap_can_close(profile, count.totals, profile.missing_weight)
        and _could_go_either_way(conclusion, {}, context.budget)
    )
    return verdict


def _could_go_either_way(conclusion: Conclusion, known: Mapping[str, bool], budget: WorkBudget | None) -> bool | None:
    """Return whether the conclusion can still be true or false, given the known premises.

    None is past the work limit.
    """
    try:
        return len(possible_values(conclusion, known, budget)) > 1
    except WorkLimitExceeded:
        return None


def as_yes_or_no(profile: Profile, options: JudgementOptions) -> Profile:
    """Make the candidates `yes` and `no`, and refuse a ballot that leaves a premise of the conclusion unjudged."""
    if profile.candidates and set(profile.candidates) != set(_CANDIDATES):
        raise InvalidInput.at(
            ("profile", "candidates"), "The candidates of a conclusion are 'yes' and 'no'; omit them."
        )
    premises = set(premises_of(options.conclusion))
    ignored: set[str] = set()
    respelt: set[str] = set()
    votes = []
    for vote, position in zip(cast(Sequence[Judgements], profile.votes), profile.positions, strict=True):
        spellings = _match_premise_names(premises, vote, position)
        renamed = {premise: vote.premises[spelling] for premise, spelling in spellings.items()}
        votes.append(Judgements(vote.premises | renamed) if renamed else vote)
        respelt.update(spellings.values())
        ignored |= vote.premises.keys() - premises - {*spellings.values()}
    conventions = [*profile.conventions]
    if respelt:
        conventions.append(f"Premises were matched despite case, spacing or Unicode form: {listed(sorted(respelt))}.")
    if ignored:
        conventions.append(f"Premises outside the conclusion were ignored: {listed(sorted(ignored))}.")
    return replace(profile, candidates=_CANDIDATES, votes=votes, declared=True, conventions=conventions)


def with_conclusions(profile: Profile, options: JudgementOptions) -> Profile:
    """Return the profile with each vote replaced by a choice of the conclusion that its own premises lead to."""
    votes = cast(Sequence[Judgements], profile.votes)
    return profile.with_votes([Choice(YES if simplified(options.conclusion, vote.premises) else NO) for vote in votes])


def _match_premise_names(premises: set[str], vote: Judgements, position: int) -> dict[str, str]:
    """Map each premise that a ballot does not spell exactly to the name that the ballot uses for it.

    That name may differ in case, surrounding space or Unicode form. Raise InvalidInput unless there is exactly one.
    """
    if not (unjudged := premises - vote.premises.keys()):
        return {}
    others = vote.premises.keys() - premises
    alike = defaultdict(list)
    for other in others:
        alike[fold(other)].append(other)
    spellings = {}
    for premise in sorted(unjudged):
        if len(matches := alike.pop(fold(premise), [])) != 1:
            message = f"The conclusion needs the premise {quote(premise)}, which this ballot does not judge."
            raise InvalidInput.at(("profile", "ballots", position, "judgements"), message + near_miss(premise, others))
        spellings[premise] = matches[0]
    return spellings
