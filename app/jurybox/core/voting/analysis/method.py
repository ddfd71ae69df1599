"""Pairs a rule with its options, so that an analysis can count a profile many times within a work budget."""

from dataclasses import dataclass
from typing import Any

from jurybox.core.voting.by_field import decide
from jurybox.core.voting.effort import rule_steps
from jurybox.core.voting.options import Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.rule import Rule
from jurybox.core.voting.work import WorkBudget


@dataclass(frozen=True, slots=True)
class Method:
    """A rule with its options and seed: all that is needed to turn a profile into winners."""

    rule: Rule[Any]
    options: Options
    seed: int = 0

    @property
    def is_anonymous(self) -> bool:
        """Return whether the rule ignores who cast which ballot."""
        return self.rule.is_anonymous

    def winners(self, profile: Profile, budget: WorkBudget) -> list[str]:
        """Count a profile that `Rule.admit` has accepted, charge the budget, and return the winners' names."""
        if not profile.votes:
            return []
        budget.spend(rule_steps(profile, self.rule))
        return decide(self.rule, profile, RuleContext(self.options, self.seed, budget=budget)).winners
