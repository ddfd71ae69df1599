"""Consensus: among free-text answers that do not repeat, the one that has most in common with the others wins."""

from collections import Counter
from typing import ClassVar

from jurybox.core.voting.algorithms.similarity import typicality
from jurybox.core.voting.options import AnswerOptions
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import TOLERANCE, Verdict, by_tiers, descending
from jurybox.core.voting.rules.plurality import choice_totals


class ConsensusOptions(AnswerOptions):
    """Options of `consensus`."""

    reads_whole_replies: ClassVar[bool] = True


def consensus(profile: Profile, context: RuleContext[ConsensusOptions]) -> Verdict:
    """Elect the heaviest answer that several voters gave. Failing that, or among equals, elect the most typical.

    A candidate's score is its weighted mean similarity to the ballots.
    """
    totals, _ = choice_totals(profile)
    voters = Counter(candidate for chosen in profile.choices() for candidate in chosen)
    scores = typicality(profile.candidates, totals)
    agreement = [total if voters[at] > 1 else -(not total) for at, total in enumerate(totals)]
    levels = descending(agreement)
    tiers = [
        [level[at] for at in tier] for level in levels for tier in descending([scores[at] for at in level], TOLERANCE)
    ]
    verdict = by_tiers(profile, tiers, scores)
    if levels and len(levels[0]) > 1 and len(verdict.winners) == 1:
        verdict.is_consensus = True
        verdict.note = "No answer had the most votes, so the one that has most in common with the others was chosen."
    return verdict


def consensus_steps(profile: Profile) -> int:
    """Return the steps of work that comparing every pair of the candidates takes."""
    candidates, longest = len(profile.candidates), max(map(len, profile.candidates), default=0)
    return candidates * (longest + 2_000) + candidates**2 * min(max(longest // 4, 100), 1_500)
