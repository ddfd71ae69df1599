"""Counts by Tideman's ranked pairs, which accepts victories from the largest margin down."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from jurybox.core.voting.algorithms.head_to_head import by_removing_winners, head_to_head, margins_among
from jurybox.core.voting.algorithms.missing_votes import condorcet_could_change
from jurybox.core.voting.algorithms.stacks import possible_winners
from jurybox.core.voting.options import BranchOptions
from jurybox.core.voting.pairwise import Matrix, smith_tiers
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext, precedence
from jurybox.core.voting.rule_api.verdict import Verdict, by_tiers
from jurybox.core.voting.work import branch_budget

_STEPS_FOR_ALL_BRANCHES = 30_000_000


def ranked_pairs(profile: Profile, context: RuleContext[BranchOptions]) -> Verdict:
    """Elect by ranked pairs: lock victories from the largest margin down, skipping any that would close a cycle.

    The candidates with no locked defeat win. A zero margin is never locked, so even one branch can end in a tie.
    """
    _, margins, details = head_to_head(profile)
    mode = context.options.internal_ties
    tiers, forked = _one_branch(margins, precedence(profile, context))
    if forked and mode == "all":
        budget = branch_budget("ranked_pairs", _STEPS_FOR_ALL_BRANCHES, context.budget)
        verdict = by_removing_winners(
            profile,
            margins,
            lambda members: [members[won] for won in possible_winners(margins_among(margins, members), budget)],
        )
        verdict.conventions = ["Every order of locking equal margins was followed."]
    else:
        verdict = by_tiers(profile, tiers)
        if forked:
            verdict.conventions = [f"Equal margins were locked in {mode} order; another might elect someone else."]
    verdict.details = details
    verdict.could_change = lambda: condorcet_could_change(
        profile, margins, verdict, lambda changed: ranked_pairs(changed, context)
    )
    return verdict


def _one_branch(margins: Matrix, places: list[int]) -> tuple[list[list[int]], bool]:
    """Run ranked pairs once, ordering equal margins by the candidates' `places`.

    Return the candidates in tiers, and whether another order of the equal margins could have locked other victories.
    """
    tiers: list[list[int]] = []
    forked = False
    for members in smith_tiers(margins):
        members.sort(key=places.__getitem__)
        above, forked_here = _lock_victories(margins_among(margins, members))
        forked |= forked_here
        left = (1 << len(members)) - 1
        while left:
            top = [member for member in _set_bits(left) if above[member] & left == 1 << member]
            tiers.append([members[member] for member in top])
            left -= sum(1 << member for member in top)
    return tiers, forked


def _lock_victories(margins: Matrix) -> tuple[list[int], bool]:
    """Lock victories from the largest margin down, skipping any that would close a cycle.

    Return, for each candidate, the bit set of itself and those locked above it; and whether a victory was blocked by
    one of equal margin. Of equal margins, the one with the earlier winner goes first, and then the one with the later
    loser.
    """
    above = [1 << candidate for candidate in range(len(margins))]
    below = above.copy()
    victories = sorted((-margin, a, -b) for a, row in enumerate(margins) for b, margin in enumerate(row) if margin > 0)
    forked = False
    for _, equals in groupby(victories, key=itemgetter(0)):
        open_pairs = [(a, -minus_b) for _, a, minus_b in equals if not above[a] >> -minus_b & 1]
        for winner, loser in open_pairs:
            if above[winner] >> loser & 1:
                forked = True
                continue
            raised, lowered = above[winner] & ~above[loser], below[loser] & ~below[winner]
            for candidate in _set_bits(raised):
                below[candidate] |= lowered
            for candidate in _set_bits(lowered):
                above[candidate] |= raised
    return above, forked


def _set_bits(bit_set: int) -> Iterator[int]:
    """Yield the position of each bit that is set in an integer, from the lowest up."""
    while bit_set:
        lowest = bit_set & -bit_set
        yield lowest.bit_length() - 1
        bit_set ^= lowest
