"""Counts by approval voting, in which the candidate with the most approvals wins."""

from jurybox.core.voting.algorithms.missing_votes import gap_can_close
from jurybox.core.voting.options import Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, by_totals


def approval(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect the candidates that the most weight approves. Where nobody is approved, nobody wins."""
    totals = [0] * len(profile.candidates)
    for approved, weight in zip(profile.approvals(), profile.weights, strict=True):
        for candidate in approved:
            totals[candidate] += weight
    verdict = by_totals(profile, totals, profile.unit)
    if not any(totals):
        verdict.winners, verdict.reason, verdict.note = [], "threshold_not_met", "No ballot approves any candidate."

    def could_change() -> bool | None:
        """Return whether the missing seats could change the winners, or None if that cannot be proved."""
        if gap_can_close(profile, totals, profile.missing_weight):
            return True
        # New candidates would lower the probability at which a distribution approves.
        return None if not profile.declared and "distribution" in profile.kinds else False

    verdict.could_change = could_change
    return verdict
