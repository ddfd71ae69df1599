"""Tests, shared by several rules, of whether the failed and unheard seats could change the winners.

A missing seat may abstain, or cast any ballot that the rule reads; where no candidates were declared, it may name new
ones. True and False are proved, never estimated.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from jurybox.core.voting.pairwise import Matrix
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.verdict import Verdict
from jurybox.core.voting.votes import Comparisons, Ranking
from jurybox.core.voting.work import WorkLimitExceeded

Recount = Callable[[Profile], Verdict]
Bounds = Sequence[float | Fraction]

_MOST_CANDIDATES_TO_TRY = 10


def gap_can_close(profile: Profile, totals: Sequence[float], swing: float) -> bool:
    """Return whether the missing seats could lift a rival level with the leader, under a rule that adds up scores.

    `swing` is the most that those seats can gain for any one candidate over any other.
    """
    lead, *rivals = sorted([*totals] if profile.declared else [*totals, 0], reverse=True)
    return bool(rivals) and rivals[0] + swing >= lead


def bounds_overlap(profile: Profile, verdict: Verdict, best: Bounds, worst: Bounds) -> bool:
    """Return whether the winners could change, given the best and the worst score that each candidate could reach.

    This suits rules where any candidate can be at its best while any other is at its worst. It ignores candidates that
    no ballot has named.
    """
    winners = _winner_indexes(profile, verdict)
    return any(
        best[rival] > worst[winner] if rival in winners else best[rival] >= worst[winner]
        for winner in winners
        for rival in range(len(best))
        if rival != winner
    )


def lead_over_newcomer(profile: Profile) -> list[int]:
    """Return, for each candidate, the weight that prefers it to a new candidate whom no ballot has named."""
    leads = [0] * len(profile.candidates)
    for vote, weight in zip(profile.votes, profile.weights, strict=True):
        if not isinstance(vote, Comparisons):
            for candidate in vote.as_ranking().order:  # type: ignore[union-attr]
                leads[candidate] += weight
    return leads


def stays_condorcet_winner(profile: Profile, margins: Matrix, verdict: Verdict) -> bool:
    """Return whether the verdict's first winner would beat every rival head to head, however the missing seats voted.

    That holds if its margin over each rival is greater than the total weight of the failed and unheard seats. Unless
    the candidates were declared, those seats could also name a new candidate, so the winner's lead over such a newcomer
    must be greater than that weight too.
    """
    winner, missing = profile.candidates.index(verdict.winners[0]), profile.missing_weight
    if any(margin <= missing for rival, margin in enumerate(margins[winner]) if rival != winner):
        return False
    return profile.declared or lead_over_newcomer(profile)[winner] > missing


def condorcet_could_change(profile: Profile, margins: Matrix, verdict: Verdict, recount: Recount) -> bool | None:
    """Return whether the missing seats could change the winners of a rule that always elects a Condorcet winner.

    Return None where neither answer can be proved.
    """
    return False if stays_condorcet_winner(profile, margins, verdict) else upset_found(profile, verdict, recount)


def upset_found(profile: Profile, verdict: Verdict, recount: Recount) -> bool | None:
    """Search for a way in which the missing seats could change the winners. Return True if one is found, else None.

    For each rival in turn, the election is recounted with all the missing seats ranking that rival first and the
    winners last.
    """
    if len(profile.candidates) > _MOST_CANDIDATES_TO_TRY:
        return None
    winners = _winner_indexes(profile, verdict)
    fields = [(profile, rival) for rival in range(len(profile.candidates)) if winners != {rival}]
    if not profile.declared:
        widened = replace(profile, candidates=(*profile.candidates, max(profile.candidates) + "+"))
        fields.append((widened, len(profile.candidates)))
    for field, rival in fields:
        rest = sorted(set(range(len(field.candidates))) - {rival}, key=lambda c: (c in winners, field.candidates[c]))
        try:
            if recount(field.with_missing_voting(Ranking((rival, *rest)))).winners != verdict.winners:
                return True
        except WorkLimitExceeded:
            return None
    return None


def _winner_indexes(profile: Profile, verdict: Verdict) -> set[int]:
    """Return the indexes of the verdict's winners among the profile's candidates."""
    names = set(verdict.winners)
    return {index for index, name in enumerate(profile.candidates) if name in names}
