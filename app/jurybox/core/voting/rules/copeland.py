"""Counts by Copeland's rule, in which a candidate earns a point for each rival that it beats."""

from jurybox.core.voting.algorithms.margin_scores import by_margin_scores
from jurybox.core.voting.options import Options
from jurybox.core.voting.pairwise import Matrix
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict


def copeland(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect by Copeland's rule: a point for each rival beaten head to head, and half a point for each tied.

    A pair that nobody compared is tied.
    """
    return by_margin_scores(profile, _half_points, 2)


def _half_points(margins: Matrix, boost: int) -> list[int]:
    """Return twice each candidate's Copeland score, as it would be if `boost` were added to all of its own margins."""
    return [
        sum([2 if margin > -boost else margin == -boost for b, margin in enumerate(row) if b != a])
        for a, row in enumerate(margins)
    ]
