"""The Borda count."""

from jurybox.core.voting.algorithms.missing_votes import gap_can_close
from jurybox.core.voting.options import Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, by_totals


def borda(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """m−1 points for first place down to 0 for last. A tier, like the unranked, shares its places' points equally."""
    size = len(profile.candidates)
    # In half points. Everyone gets a ballot's points for the unranked, and the ranked get the difference on top.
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
        if gap_can_close(profile, totals, 2 * (size - 1) * profile.missing_weight):
            return True
        # Every new candidate that a ballot ranks above the leader widens its swing, so no lead is provably safe.
        return False if profile.declared else None

    verdict.could_change = could_change
    return verdict
