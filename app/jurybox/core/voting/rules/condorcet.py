"""Elects the Condorcet winner, which beats every rival head to head, if there is one."""

from jurybox.core.errors import quote
from jurybox.core.voting.algorithms.head_to_head import head_to_head
from jurybox.core.voting.algorithms.missing_votes import lead_over_newcomer, stays_condorcet_winner
from jurybox.core.voting.names import listed
from jurybox.core.voting.options import Options
from jurybox.core.voting.pairwise import Matrix, find_cycle, smith_tiers
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, named

_LONGEST_CYCLE_IN_A_NOTE = 6


def condorcet(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect the candidate that strictly beats every rival head to head. A cycle or a tie at the top elects nobody."""
    _, margins, details = head_to_head(profile)
    top = sorted(smith_tiers(margins)[0], key=profile.candidates.__getitem__) if margins else []
    cycle = [profile.candidates[candidate] for candidate in find_cycle(margins, top) or ()]
    details["cycle"] = cycle or None
    verdict = Verdict(named(profile, top) if len(top) == 1 else [], details=details)
    if cycle:
        verdict.reason, verdict.note = "cycle", f"No candidate beats every rival: {_describe_cycle(cycle)}."
    elif len(top) > 1:
        verdict.reason = "pairwise_tie"
        verdict.note = f"No candidate beats every rival: some pair among {listed(named(profile, top))} is level."
    verdict.could_change = lambda: not stays_condorcet_winner(profile, margins, verdict)
    verdict.could_elect = lambda: _could_elect(profile, margins)
    return verdict


def _describe_cycle(cycle: list[str]) -> str:
    """Describe a majority cycle for a note, as in "'a' beats 'b', which beats 'c', which beats 'a'"."""
    if len(cycle) > _LONGEST_CYCLE_IN_A_NOTE:
        return f"{listed(cycle)} beat one another in a cycle"
    first, *others = map(quote, cycle)
    return f"{first} beats {', which beats '.join([*others, first])}"


def _could_elect(profile: Profile, margins: Matrix) -> bool:
    """Return whether some candidate would beat every rival if all the missing seats put it first."""
    missing = profile.missing_weight
    if any(min(row) + missing > 0 for row in margins):
        return True
    return not profile.declared and max(lead_over_newcomer(profile), default=0) < missing
