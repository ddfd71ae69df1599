"""Maximal lotteries: the optimal strategies of the game whose payoffs are the margins."""

from jurybox.core.voting.algorithms.head_to_head import head_to_head, margins_among
from jurybox.core.voting.algorithms.missing_votes import condorcet_could_change
from jurybox.core.voting.options import Options
from jurybox.core.voting.pairwise import Matrix, smith_tiers
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import TOLERANCE, Verdict, by_tiers, descending
from jurybox.core.voting.work import WorkLimitExceeded

MOST_IN_A_CYCLE = 400
_DECIMALS = 12


def maximal_lottery(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect the likeliest candidates of a lottery that no candidate beats in expectation.

    Where there are many such lotteries, the one nearest to uniform is used, which favours no name.
    """
    _, margins, details = head_to_head(profile)
    chances = [0.0] * len(margins)
    if margins:
        top = sorted(smith_tiers(margins)[0], key=profile.candidates.__getitem__)
        if context.budget is not None:
            context.budget.spend(len(top) ** 3 // 2)
        for candidate, chance in zip(top, _most_even_optimum(margins_among(margins, top)), strict=True):
            chances[candidate] = chance
    verdict = by_tiers(profile, descending(chances, TOLERANCE), [round(chance, _DECIMALS) for chance in chances])
    verdict.details = details
    verdict.could_change = lambda: condorcet_could_change(
        profile, margins, verdict, lambda changed: maximal_lottery(changed, context)
    )
    return verdict


def _most_even_optimum(margins: Matrix) -> list[float]:
    """Return each candidate's probability in the maximal lottery that has the least Euclidean norm.

    Scaled, the optimal lotteries form the cone x ≥ 0, margins·x ≤ 0, and the least one is the projection of (1, …, 1)
    on that cone. The projection is the residual of a non-negative least-squares problem over the cone's normals.
    """
    size = len(margins)
    if not any(map(any, margins)):
        return [1 / size] * size
    if size > MOST_IN_A_CYCLE:
        message = (
            f"The work limit of 'maximal_lottery' is {MOST_IN_A_CYCLE} candidates in the top cycle, and "
            f"these ballots have {size:,}. Try 'schulze'."
        )
        raise WorkLimitExceeded.at(("profile",), message)

    import numpy as np
    from scipy.optimize import lsq_linear

    scales = [max(map(abs, row)) or 1 for row in margins]
    losses = [[-margin / scale for margin in row] for row, scale in zip(margins, scales, strict=True)]
    normals = np.vstack([np.eye(size), losses])
    # Not scipy's nnls, which gives wrong answers where the normals are dependent, as tied pairs make them.
    multipliers = lsq_linear(normals.T, -np.ones(size), (0, np.inf), method="bvls", tol=1e-13).x
    lottery = 1 + normals.T @ multipliers
    # A true projection sums to at least 1, lies in the cone, and is orthogonal to what was projected away.
    error = max(-(normals @ lottery).min(), abs(lottery @ (lottery - 1)))
    if not (lottery.sum() > 0.5 and error <= TOLERANCE * lottery.sum()):
        message = "The margins differ too widely in size for 'maximal_lottery' to be solved within its tolerance."
        raise WorkLimitExceeded.at(("profile",), message)
    lottery[lottery < 10.0**-_DECIMALS] = 0
    return [float(chance) for chance in lottery / lottery.sum()]
