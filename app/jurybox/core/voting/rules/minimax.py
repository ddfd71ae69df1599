"""Counts by minimax, which elects the candidate whose worst defeat has the smallest margin."""

from jurybox.core.voting.algorithms.head_to_head import head_to_head
from jurybox.core.voting.algorithms.missing_votes import bounds_overlap, condorcet_could_change
from jurybox.core.voting.options import Options
from jurybox.core.voting.pairwise import Matrix
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, by_totals


def minimax(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect the candidate whose worst head-to-head defeat has the smallest margin.

    A candidate's score is minus that margin, and 0 if it is undefeated.
    """
    _, margins, details = head_to_head(profile)
    verdict = by_totals(profile, _worst_defeats(margins, 0), profile.unit)
    verdict.details = details

    def could_change() -> bool | None:
        """Return whether the missing seats could change the winners, or None if that cannot be proved."""
        missing = profile.missing_weight
        overlap = bounds_overlap(profile, verdict, _worst_defeats(margins, missing), _worst_defeats(margins, -missing))
        if overlap or profile.declared:
            return overlap
        return condorcet_could_change(profile, margins, verdict, lambda changed: minimax(changed, context))

    verdict.could_change = could_change
    return verdict


def _worst_defeats(margins: Matrix, boost: int) -> list[int]:
    """Return each candidate's worst margin, at most 0, if `boost` were added to all of its own margins."""
    return [min([0, *(margin + boost for b, margin in enumerate(row) if b != a)]) for a, row in enumerate(margins)]
