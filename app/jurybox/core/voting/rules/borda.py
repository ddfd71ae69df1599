"""Counts by the Borda count, in which each place on a ranking earns points."""

from jurybox.core.voting.algorithms.missing_votes import gap_can_close
from jurybox.core.voting.options import Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, by_totals


def borda(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect by the Borda count: of m candidates, a ballot gives m−1 points to its first, down to 0 for its last.

    Tied candidates share the points of their places equally, and so do the unranked.
    """
    size = len(profile.candidates)
    # Totals are in half points. All get a ballot's points for the unranked, and the ranked get the difference too.
    totals, everyone = [0] * size, 0
    for ranking, weight in zip(profile.rankings(), profile.weights, strict=True):
        order = ranking.order
        unranked = size - len(order) - 1
        everyone += unranked * weight
        points, step = (2 * (size - 1) - unranked) * weight, 2 * weight
        for candidate in order:
            totals[candidate] += points
            points -= step
        for start, stop in ranking.ties:
            for place in range(start, stop):
                totals[order[place]] += (2 * place - start - stop + 1) * weight
    totals = [total + everyone for total in totals]
    verdict = by_totals(profile, totals, 2 * profile.unit)

    def could_change() -> bool | None:
        """Return whether the missing seats could change the winners, or None if that cannot be proved."""
        if gap_can_close(profile, totals, 2 * (size - 1) * profile.missing_weight):
            return True
        # Every new candidate that a ballot ranks above the leader widens its swing, so no lead is provably safe.
        return False if profile.declared else None

    verdict.could_change = could_change
    return verdict
