"""Plurality: the most weight wins."""

import math
from collections.abc import Sequence

from jurybox.core.voting.algorithms.missing_votes import gap_can_close
from jurybox.core.voting.options import Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, by_totals


def plurality(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect the candidate that the most weight chooses. Candidates tied at the top of a ballot share its weight."""
    totals, parts = choice_totals(profile)
    verdict = by_totals(profile, totals, profile.unit * parts)
    verdict.could_change = lambda: gap_can_close(profile, totals, profile.missing_weight * parts)
    return verdict


def choice_totals(profile: Profile) -> tuple[list[int], int]:
    """Return the weight that chooses each candidate, and the factor by which those totals were multiplied.

    The factor keeps the totals whole where several candidates share a vote.
    """
    choices: Sequence[Sequence[int]] = profile.choices()
    parts = math.lcm(*set(map(len, choices)))
    totals = [0] * len(profile.candidates)
    for chosen, weight in zip(choices, profile.weights, strict=True):
        share = weight * parts // len(chosen)
        for candidate in chosen:
            totals[candidate] += share
    return totals, parts
