"""Counts by Kemeny's rule, with an exact search for the order that agrees most with the ballots."""

from jurybox.core.voting.algorithms.head_to_head import head_to_head, margins_among
from jurybox.core.voting.algorithms.missing_votes import condorcet_could_change
from jurybox.core.voting.options import Options
from jurybox.core.voting.pairwise import Matrix, margins_of, pairwise_support, smith_tiers
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, by_tiers, named
from jurybox.core.voting.work import WorkBudget, WorkLimitExceeded

MOST_IN_A_CYCLE = 20
_STEPS = 25_000_000
_COST_OF_BIG_INTEGERS = 16
_REFUSAL = (
    f"The rule 'kemeny' exceeds its work limit. It can order at most {MOST_IN_A_CYCLE} candidates that "
    "are in one cycle or tie, and fewer if there are many such groups or the weights have many "
    "decimal places. Try 'schulze' or 'ranked_pairs'."
)


def kemeny(profile: Profile, context: RuleContext[Options]) -> Verdict:
    """Elect whoever tops an order that agrees with the most head-to-head preferences (Kemeny's rule).

    The order itself is given only if no other is as good.
    """
    _, margins, details = head_to_head(profile)
    budget = WorkBudget(_STEPS, ("profile",), _REFUSAL, context.budget)
    # Every optimal order keeps the Smith tiers in their order, so each is solved apart.
    tiers: list[list[int]] = []
    for members in smith_tiers(margins):
        tiers.extend([members[at] for at in tier] for tier in _optimal_places(margins_among(margins, members), budget))
        if len(tiers[-1]) > 1:
            verdict = Verdict(named(profile, tiers[0]), note="Several orders are optimal, so none is given.")
            break
    else:
        verdict = by_tiers(profile, tiers)
    verdict.details = details
    verdict.could_change = lambda: condorcet_could_change(
        profile, margins, verdict, lambda changed: kemeny(changed, context)
    )
    return verdict


def kemeny_steps(profile: Profile) -> int:
    """Return the steps that the search for the Kemeny winners is sure to take.

    Return 0 where there are so many candidates that even a look at the pairs would not be cheap.
    """
    if not 0 < len(profile.candidates) <= 2 * MOST_IN_A_CYCLE:
        return 0
    margins = margins_of(pairwise_support(profile))
    top = smith_tiers(margins)[0]
    is_searched = len(top) <= MOST_IN_A_CYCLE and any(map(any, margins_among(margins, top)))
    return _steps_among(len(top)) if is_searched else 0


def _steps_among(size: int) -> int:
    """Return the steps of work that finding a Kemeny order of `size` candidates takes."""
    return (size << size) // 4


def _optimal_places(margins: Matrix, budget: WorkBudget) -> list[list[int]]:
    """Return who can take each place of an optimal Kemeny order, down to the first place that several could take."""
    size = len(margins)
    if not any(map(any, margins)):
        return [list(range(size))]
    victories = [[max(margin, 0) for margin in row] for row in margins]
    fits_64_bits = sum(map(sum, victories)) < 2**63
    if size > MOST_IN_A_CYCLE:
        raise WorkLimitExceeded.at(("profile",), _REFUSAL)
    budget.spend(_steps_among(size) * (1 if fits_64_bits else _COST_OF_BIG_INTEGERS))
    best = _best_agreements(victories, fits_64_bits)
    places: list[list[int]] = []
    left = set(range(size))
    while left and (not places or len(places[-1]) == 1):
        subset = sum(1 << member for member in left)
        places.append([a for a in left if best[subset ^ 1 << a] + sum(victories[a][b] for b in left) == best[subset]])
        left.difference_update(places[-1])
    return places


def _best_agreements(victories: Matrix, fits_64_bits: bool) -> list[int]:
    """Return, for every subset of the candidates, the greatest sum of margins that an order of it can agree with.

    The list is indexed by the subset's bit set, and is filled by dynamic programming.
    """
    import numpy as np

    size, dtype = len(victories), np.int64 if fits_64_bits else object
    table = np.array(victories, dtype=dtype)
    # What a candidate gains by topping a subset is looked up by halves, in two small tables.
    half = size // 2
    low, high = (
        part @ (np.arange(1 << part.shape[1]) >> np.arange(part.shape[1])[:, None] & 1).astype(dtype)
        for part in (table[:, :half], table[:, half:])
    )
    subsets = np.arange(1 << size)
    sizes = np.bitwise_count(subsets)
    best = np.zeros(1 << size, dtype=dtype)
    for members in range(1, size):
        layer = subsets[sizes == members]
        for top in range(size):
            rest = layer[layer >> top & 1 == 0]
            whole = rest | 1 << top
            best[whole] = np.maximum(best[whole], best[rest] + low[top][rest % (1 << half)] + high[top][rest >> half])
    agreements: list[int] = best.tolist()
    return agreements
