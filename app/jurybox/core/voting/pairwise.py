"""Head-to-head tallies, and the structure of the majority relation."""

from collections.abc import Sequence
from itertools import chain, combinations
from operator import sub

from jurybox.core.voting.exact import json_number
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.votes import Comparisons, Ranking
from jurybox.core.voting.work import WorkLimitExceeded

Matrix = list[list[int]]

_PLAIN_PYTHON_PAIRS = 1_500
_BULK_SPEED_UP = 100
_PAIRS_PER_BLOCK = 1 << 18
_MOST_PAIRS = 3 * 10**10


def pairwise_support(profile: Profile) -> Matrix:
    """Return the head-to-head tallies: `support[a][b]` is the weight that prefers a to b, in the profile's units.

    The matrix is cached on the profile, so callers must not change it.
    """
    if profile.support is None:
        profile.support = _support(profile)
    return profile.support


def _support(profile: Profile) -> Matrix:
    """Compute the head-to-head tallies afresh, from both the ranked ballots and the ballots of comparisons."""
    size = len(profile.candidates)
    if "pairwise" not in profile.kinds:
        return _ranked_support(profile.rankings(), profile.weights, size)
    ballots = list(zip(profile.votes, profile.weights, strict=True))
    ranked = [(vote.as_ranking(), weight) for vote, weight in ballots if not isinstance(vote, Comparisons)]  # type: ignore[union-attr]
    support = _ranked_support([ranking for ranking, _ in ranked], [weight for _, weight in ranked], size)
    for vote, weight in ballots:
        if isinstance(vote, Comparisons):
            for a, b in vote.preferences():
                support[a][b] += weight
    return support


def margins_of(support: Matrix) -> Matrix:
    """Return the margins of head-to-head tallies: `margins[a][b]` is a's lead over b, and negative where a loses."""
    return [list(map(sub, row, column)) for row, column in zip(support, zip(*support, strict=True), strict=True)]


def named_support(profile: Profile, support: Matrix) -> dict[str, dict[str, float]]:
    """Return the head-to-head tallies as a reply shows them: by candidates' names, and in the caller's units."""
    names, unit = profile.candidates, profile.unit
    table: dict[str, dict[str, float]] = {}
    for name, row in zip(names, support, strict=True):
        table[name] = dict(zip(names, row if unit == 1 else [json_number(pro, unit) for pro in row], strict=True))
        del table[name][name]
    return table


def smith_tiers(margins: Matrix, among: Sequence[int] | None = None) -> list[list[int]]:
    """Split the candidates into the most tiers such that each candidate strictly beats all those in later tiers.

    The first tier is the Smith set. If `among` is given, only those candidates are considered.
    """
    members = range(len(margins)) if among is None else among
    # With 2 points a win and 1 a tie, the top k dominate exactly when they hold all the points that k can.
    points = {a: sum([2 if margins[a][b] > 0 else margins[a][b] == 0 for b in members]) - 1 for a in members}
    order = sorted(members, key=points.__getitem__, reverse=True)
    tiers, start, held = [], 0, 0
    for top, candidate in enumerate(order, 1):
        held += points[candidate]
        if held == top * (top - 1) + 2 * top * (len(order) - top):
            tiers.append(order[start:top])
            start = top
    return tiers


def find_cycle(margins: Matrix, among: Sequence[int]) -> list[int] | None:
    """Return a majority cycle among some candidates, or None: each strictly beats the next, and the last the first."""
    cleared: set[int] = set()
    for start in among:
        path = {} if start in cleared else {start: iter(among)}
        while path:
            current, rivals = next(reversed(path.items()))
            beaten = next((b for b in rivals if margins[current][b] > 0 and b not in cleared), None)
            if beaten is None:
                cleared.add(path.popitem()[0])
            elif beaten in path:
                walked = list(path)
                return walked[walked.index(beaten) :]
            else:
                path[beaten] = iter(among)
    return None


def _ranked_support(rankings: Sequence[Ranking], weights: Sequence[int], size: int) -> Matrix:
    """Return the head-to-head tallies of weighted rankings of `size` candidates, by the faster of two methods."""
    # Plain Python visits only the ranked candidates, so it also wins on short ballots over a large field.
    short = size > _BULK_SPEED_UP and sum([len(r.order) for r in rankings]) * _BULK_SPEED_UP < len(rankings) * size
    if len(rankings) * size * size > _PLAIN_PYTHON_PAIRS and not short:
        return _ranked_support_in_bulk(rankings, weights, size)
    support = [[0] * size for _ in range(size)]
    for ranking, weight in zip(rankings, weights, strict=True):
        order = ranking.order
        below = [] if len(order) == size else list(set(range(size)).difference(order))
        for a in reversed(order):
            row = support[a]
            for b in below:
                row[b] += weight
            below.append(a)
        for start, stop in ranking.ties:  # Tied candidates were just counted as if in order, so undo that.
            for a, b in combinations(order[start:stop], 2):
                support[a][b] -= weight
    return support


def _ranked_support_in_bulk(rankings: Sequence[Ranking], weights: Sequence[int], size: int) -> Matrix:
    """Return the head-to-head tallies of weighted rankings, computed with NumPy's matrix products.

    Weights are cut into digits so small that floating point adds them exactly.
    """
    import numpy as np

    ballots = len(rankings)
    digit_bits = 53 - ballots.bit_length()
    shifts = range(0, max(weights).bit_length(), digit_bits)
    if (ballots + 100) * size * size * (1 + len(shifts)) > _MOST_PAIRS:
        raise WorkLimitExceeded.at(
            ("profile",),
            "Comparing every pair of candidates exactly would exceed the work limit. Use fewer "
            "candidates or ballots, or weights with fewer decimal places.",
        )
    digits = np.array([[(weight >> shift) % (1 << digit_bits) for weight in weights] for shift in shifts], dtype=float)

    orders = [ranking.order for ranking in rankings]
    lengths = np.fromiter(map(len, orders), np.int32, ballots)
    starts = np.cumsum(lengths, dtype=np.int32) - lengths
    ranked = np.fromiter(chain.from_iterable(orders), np.int32)
    places = np.arange(len(ranked), dtype=np.int32) - np.repeat(starts, lengths)
    for ballot, ranking in enumerate(rankings):
        for start, stop in ranking.ties:
            places[starts[ballot] + start : starts[ballot] + stop] = start
    ranks = np.full((size, ballots), size, dtype=np.min_scalar_type(size))
    ranks[ranked, np.repeat(np.arange(ballots, dtype=np.int32), lengths)] = places

    sums = np.zeros((size, size, len(shifts)))
    block = max(1, _PAIRS_PER_BLOCK // size)
    for first in range(0, ballots, block):
        some_ranks, some_digits = ranks[:, first : first + block], digits[:, first : first + block].T
        for a in range(size):
            sums[a] += (some_ranks[a] < some_ranks).astype(float) @ some_digits
    support = sum(sums[:, :, digit].astype(np.int64).astype(object) << shift for digit, shift in enumerate(shifts))
    return np.asarray(support).tolist()  # type: ignore[no-any-return]
