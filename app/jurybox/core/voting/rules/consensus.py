"""Consensus: the free-text answer that has most in common with the others wins."""

from fractions import Fraction
from typing import ClassVar

from jurybox.core.voting.answers.whole_replies import is_exact_answer
from jurybox.core.voting.options import AnswerOptions
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import TOLERANCE, Verdict, by_tiers, descending
from jurybox.core.voting.rules.plurality import choice_totals, plurality


class ConsensusOptions(AnswerOptions):
    """Options of `consensus`."""

    reads_whole_replies: ClassVar[bool] = True


def consensus(profile: Profile, context: RuleContext[ConsensusOptions]) -> Verdict:
    """Elect the free-text answer with the highest weighted mean similarity to the ballots, which is its score.

    Likeness of spelling ignores meaning, so votes come first for an answer that several voters gave, if it has a
    majority, is marked as final or is a number. Named candidates have no wording, and are counted by plurality.
    """
    from jurybox.core.voting.algorithms.similarity import typicality  # It loads NumPy, which most counts do not need.

    if profile.declared or profile.groups is None:
        return plurality(profile, context)
    totals, _ = choice_totals(profile)
    if context.budget:
        context.budget.spend(consensus_steps(profile))
    scores, half = typicality(profile.candidates, totals), Fraction(sum(totals), 2)
    agreement = [
        total if len(profile.groups.get(name, ())) > 1 and (total > half or is_exact_answer(name)) else 0
        for name, total in zip(profile.candidates, totals, strict=True)
    ]
    levels = descending(agreement)
    tiers = [
        [level[at] for at in tier] for level in levels for tier in descending([scores[at] for at in level], TOLERANCE)
    ]
    verdict = by_tiers(profile, tiers, scores)
    if levels and len(levels[0]) > 1 and len(verdict.winners) == 1:
        verdict.is_consensus = True
        verdict.note = "No answer won by its votes, so the one that has most in common with the others was chosen."
    return verdict


def consensus_steps(profile: Profile) -> int:
    """Return the steps of work that comparing every pair of the candidates takes."""
    if profile.declared or not profile.free_text:
        return 0
    candidates, longest = len(profile.candidates), max(map(len, profile.candidates), default=0)
    return candidates * (longest + 2_000) + candidates**2 * min(max(longest // 4, 100), 1_500)
