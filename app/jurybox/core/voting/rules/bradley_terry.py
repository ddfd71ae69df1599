"""Fits a Bradley-Terry strength to each candidate by maximum likelihood, and elects the strongest."""

import math
from collections import Counter

from jurybox.core.voting.algorithms.head_to_head import head_to_head
from jurybox.core.voting.algorithms.missing_votes import stays_condorcet_winner, upset_found
from jurybox.core.voting.exact import rounded
from jurybox.core.voting.options import Options
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import TOLERANCE, Verdict, by_tiers, descending
from jurybox.core.voting.votes import Comparisons
from jurybox.core.voting.work import WorkBudget, WorkLimitExceeded

VIRTUAL_WINS = 0.1
"""Each candidate's wins, and losses, against one virtual opponent. They keep an unbeaten strength finite."""
_STEPS = 150_000_000
_STEPS_PER_ITERATION = 1_000
_MOST_ITERATIONS = 500
_REFUSAL = "'bradley_terry' did not converge within its work limit. Scale the weights down."
_RIDGE = 1e-14
_MANY_SITTINGS_OF_A_PAIR = 5


def bradley_terry(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect the candidate of greatest Bradley-Terry strength, fitted to the ballots by maximum likelihood.

    The strengths sum to 1, and a candidate of strength a beats one of strength b with probability a / (a + b).

    Where no chain of comparisons links some two candidates, their strengths cannot be compared and nobody wins.
    """
    support, margins, details = head_to_head(profile)
    if not profile.candidates:
        return Verdict([], details=details)
    if (islands := _count_unlinked_groups(profile)) > 1:
        note = f"The candidates form {islands:,} groups that no comparison links."
        return Verdict([], reason="disconnected", note=note, details=details)
    wins = [[pro / profile.unit for pro in row] for row in support]
    # Light ballots move the strengths only a little from the virtual opponent's, so the tolerance shrinks with them.
    tolerance = TOLERANCE * min(1, max(map(max, wins)))
    logs = _log_strengths(wins, tolerance, WorkBudget(_STEPS, ("profile",), _REFUSAL, context.budget))
    highest = max(logs)
    strengths = [math.exp(log - highest) for log in logs]
    total = math.fsum(strengths)
    verdict = by_tiers(profile, descending(logs, tolerance), [rounded(strength / total) for strength in strengths])
    verdict.details = details
    if _repeats_pairs(profile):
        verdict.note = (
            "Each voter counts once for each pair, however many sittings it held, so these strengths are no win rates. "
            "To rate systems over many items, record each item as an election and read the panel's leaderboard."
        )

    def could_change() -> bool | None:
        """Return whether the missing seats could change the winners, or None if that cannot be proved."""
        if profile.declared and len(margins) <= 2 and stays_condorcet_winner(profile, margins, verdict):
            return False
        return upset_found(profile, verdict, lambda changed: bradley_terry(changed, context))

    verdict.could_change = could_change
    return verdict


def _repeats_pairs(profile: Profile) -> bool:
    """Return whether some voter compared one pair more often than showing one item in both orders would explain."""
    return any(
        max(Counter(frozenset(sitting[:2]) for sitting in vote.sittings).values()) >= _MANY_SITTINGS_OF_A_PAIR
        for vote in profile.votes
        if isinstance(vote, Comparisons) and len(vote.sittings) >= _MANY_SITTINGS_OF_A_PAIR
    )


def _count_unlinked_groups(profile: Profile) -> int:
    """Count the groups of candidates that no comparison links. A draw links its pair, and a ranking links everyone."""
    neighbours: dict[int, set[int]] = {candidate: set() for candidate in range(len(profile.candidates))}
    for vote in profile.votes:
        if not isinstance(vote, Comparisons):
            return 1
        for first, second, _ in vote.sittings:
            neighbours[first].add(second)
            neighbours[second].add(first)
    islands = 0
    while neighbours:
        islands += 1
        _, frontier = neighbours.popitem()
        while frontier:
            frontier |= neighbours.pop(frontier.pop(), set())
    return islands


def _log_strengths(wins: list[list[float]], tolerance: float, budget: WorkBudget) -> list[float]:
    """Fit the logarithms of the Bradley-Terry strengths, where `wins[a][b]` is the weight that prefers a to b.

    The fit uses Newton's method on the log-likelihood, which is strictly concave.
    """
    import numpy as np

    won = np.array(wins)
    games = won + won.T
    logs = np.zeros(len(won))
    for _ in range(_MOST_ITERATIONS):
        budget.spend(_STEPS_PER_ITERATION + 2 * won.size)
        upset = np.exp(-np.logaddexp(0, logs[:, None] - logs))
        surprise = won * upset
        pull = np.tanh(logs / 2)
        # Summed exactly, so that heavy ballots' terms cancel and do not drown the virtual opponent's.
        gradient = np.array([math.fsum(row) for row in (surprise - surprise.T).tolist()]) - VIRTUAL_WINS * pull
        coupling = games * upset * upset.T
        own = coupling.sum(axis=1) * (1 + _RIDGE) + VIRTUAL_WINS / 2 * (1 - pull**2) + _RIDGE
        step = np.linalg.solve(np.diag(own) - coupling, gradient)
        # A pair's curvature changes at most e-fold per unit of its gap, so a step shortened thus always gains.
        stretch = max(np.abs(step).max(), np.abs(step[:, None] - step)[games > 0].max(initial=0))
        logs += step * (math.log1p(stretch) / stretch if stretch else 1)
        if np.ptp(step) <= tolerance / 100:
            return [float(log) for log in logs]
    raise WorkLimitExceeded.at(("profile",), _REFUSAL)
