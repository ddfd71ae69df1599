"""Counts by Copeland's rule, in which a candidate earns a point for each rival that it beats."""

from jurybox.core.voting.algorithms.head_to_head import head_to_head
from jurybox.core.voting.algorithms.missing_votes import bounds_overlap, condorcet_could_change
from jurybox.core.voting.options import Options
from jurybox.core.voting.pairwise import Matrix
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, by_totals


def copeland(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect by Copeland's rule: a point for each rival beaten head to head, and half a point for each tied.

    A pair that nobody compared is tied.
    """
    _, margins, details = head_to_head(profile)
    verdict = by_totals(profile, _half_points(margins, 0), 2)
    verdict.details = details

    def could_change() -> bool | None:
        """Return whether the missing seats could change the winners, or None if that cannot be proved."""
        missing = profile.missing_weight
        overlap = bounds_overlap(profile, verdict, _half_points(margins, missing), _half_points(margins, -missing))
        if overlap or profile.declared:
            return overlap
        return condorcet_could_change(profile, margins, verdict, lambda changed: copeland(changed, context))

    verdict.could_change = could_change
    return verdict


def _half_points(margins: Matrix, boost: int) -> list[int]:
    """Return twice each candidate's Copeland score, as it would be if `boost` were added to all of its own margins."""
    return [
        sum([2 if margin > -boost else margin == -boost for b, margin in enumerate(row) if b != a])
        for a, row in enumerate(margins)
    ]
