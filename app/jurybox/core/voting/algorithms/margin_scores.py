"""Counts by a score that each candidate earns from its head-to-head margins, as Copeland's rule and minimax do."""

from collections.abc import Callable

from jurybox.core.voting.algorithms.head_to_head import head_to_head
from jurybox.core.voting.algorithms.missing_votes import bounds_overlap, condorcet_could_change
from jurybox.core.voting.pairwise import Matrix
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.verdict import Verdict, by_totals


def by_margin_scores(profile: Profile, score: Callable[[Matrix, int], list[int]], unit: int) -> Verdict:
    """Return a verdict that orders the candidates by their scores. `unit` is the total that stands for a score of 1.

    `score(margins, boost)` gives each candidate's total, if `boost` were added to all of its own margins.
    """
    _, margins, details = head_to_head(profile)
    verdict = by_totals(profile, score(margins, 0), unit)
    verdict.details = details

    def could_change() -> bool | None:
        """Return whether the missing seats could change the winners, or None if that cannot be proved."""
        missing = profile.missing_weight
        overlap = bounds_overlap(profile, verdict, score(margins, missing), score(margins, -missing))
        if overlap or profile.declared:
            return overlap
        return condorcet_could_change(profile, margins, verdict, lambda changed: by_margin_scores(changed, score, unit))

    verdict.could_change = could_change
    return verdict
