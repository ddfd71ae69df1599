"""Counts by minimax, which elects the candidate whose worst defeat has the smallest margin."""

from jurybox.core.voting.algorithms.margin_scores import by_margin_scores
from jurybox.core.voting.options import Options
from jurybox.core.voting.pairwise import Matrix
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict


def minimax(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect the candidate whose worst head-to-head defeat has the smallest margin.

    A candidate's score is minus that margin, and 0 if it is undefeated.
    """
    return by_margin_scores(profile, _worst_defeats, profile.unit)


def _worst_defeats(margins: Matrix, boost: int) -> list[int]:
    """Return each candidate's worst margin, at most 0, if `boost` were added to all of its own margins."""
    return [min([0, *(margin + boost for b, margin in enumerate(row) if b != a)]) for a, row in enumerate(margins)]
