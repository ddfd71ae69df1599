"""Counts an instant runoff, which eliminates the last candidate until a single winner has a majority."""

from typing import Any

from jurybox.core.voting.algorithms.missing_votes import upset_found
from jurybox.core.voting.algorithms.runoff import Round, Runoff
from jurybox.core.voting.algorithms.runoff_branches import winners_of_all_branches
from jurybox.core.voting.exact import json_number
from jurybox.core.voting.options import BranchOptions
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext, precedence
from jurybox.core.voting.rule_api.verdict import Verdict, named
from jurybox.core.voting.work import WorkBudget, branch_budget

_STEPS_FOR_ONE_BRANCH = 100_000_000
_STEPS_FOR_ALL_BRANCHES = 30_000_000


def stv(profile: Profile, context: RuleContext[BranchOptions]) -> Verdict:
    """Eliminate the last-placed until someone has more than half of the ballots not yet exhausted.

    Candidates with no votes go together, as they have nothing to pass on. With every ballot exhausted, all tie.
    """
    runoff = Runoff(profile)
    budget = WorkBudget(
        _STEPS_FOR_ONE_BRANCH,
        ("profile",),
        "Sharing out so many tied votes exceeds the work limit of 'stv'. Use rankings with fewer "
        "ties, or another rule.",
        context.budget,
    )
    current = first = runoff.first_round(budget)
    unit = profile.unit * runoff.parts
    rounds, fork, places = [], None, []
    while (winners := current.winners()) is None:
        lowest = current.lowest()
        tied = lowest if len(lowest) > 1 and current.tally[lowest[0]] else []
        if tied and fork is None:
            fork, places = current, precedence(profile, context)
        losers = [max(tied, key=places.__getitem__)] if tied else lowest
        rounds.append(_describe_round(profile, current, unit, losers, tied))
        current = runoff.without(current, losers, budget)
    rounds.append(_describe_round(profile, current, unit, [], []))

    mode = context.options.internal_ties
    if fork is not None and mode == "all":
        budget = branch_budget("stv", _STEPS_FOR_ALL_BRANCHES, context.budget)
        winners = winners_of_all_branches(runoff, fork, winners, budget)
    verdict = Verdict(named(profile, winners), scores=dict(rounds[0]["scores"]), details={"rounds": rounds})
    if fork is not None:
        verdict.conventions = [
            "Every way of settling a tie for last place was followed; details.rounds shows one of them."
            if mode == "all"
            else f"A tie for last place was settled in {mode} order; another order might elect someone else."
        ]
    verdict.could_change = lambda: (
        False
        if _lead_is_safe(profile, runoff, first)
        else upset_found(profile, verdict, lambda changed: stv(changed, context))
    )
    return verdict


def _describe_round(profile: Profile, current: Round, unit: int, losers: list[int], tied: list[int]) -> dict[str, Any]:
    """Return one entry of `details.rounds`: the candidates' votes, who was eliminated, and who tied for last."""
    names = profile.candidates
    scores = {names[c]: votes if unit == 1 else json_number(votes, unit) for c, votes in current.tally.items()}
    return {"scores": scores, "eliminated": named(profile, losers), "tied_for_last": named(profile, tied)}


def _lead_is_safe(profile: Profile, runoff: Runoff, first: Round) -> bool:
    """Return whether the leader's first-round votes exceed all that any rival could gather with the missing seats."""
    leader = max(first.tally, key=first.tally.__getitem__)
    lead, missing = first.tally[leader], profile.missing_weight * runoff.parts
    rivals = [ceiling for candidate, ceiling in enumerate(runoff.ceilings()) if candidate != leader]
    if not rivals and profile.declared:
        return True
    return lead > min(max(rivals, default=0), sum(first.tally.values()) - lead) + missing
