"""Counts by Schulze's rule, which compares the candidates' strongest chains of victories, by margin."""

from jurybox.core.voting.algorithms.head_to_head import by_removing_winners, head_to_head, margins_among
from jurybox.core.voting.algorithms.missing_votes import condorcet_could_change
from jurybox.core.voting.algorithms.paths import victory_strengths, widest_paths
from jurybox.core.voting.options import Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict
from jurybox.core.voting.work import WorkBudget

_STEPS = 60_000_000


def schulze(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect each candidate whose strongest chain of victories over every rival is as strong as that rival's back."""
    _, margins, details = head_to_head(profile)
    budget = WorkBudget(
        _STEPS,
        ("profile",),
        "So many candidates are in one cycle that 'schulze' exceeds its work limit. Use fewer candidates.",
        context.budget,
    )

    def winners_among(members: list[int]) -> list[int]:
        """Return the Schulze winners of an election among these candidates alone."""
        budget.spend(len(members) ** 3 // 100 + 5 * len(members) ** 2)
        widest = widest_paths(victory_strengths(margins_among(margins, members)))
        return [member for member, holds in zip(members, (widest >= widest.T).tolist(), strict=True) if all(holds)]

    verdict = by_removing_winners(profile, margins, winners_among)
    verdict.details = details
    verdict.could_change = lambda: condorcet_could_change(
        profile, margins, verdict, lambda changed: schulze(changed, context)
    )
    return verdict
