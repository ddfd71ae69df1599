"""Tests of single-peakedness: whether the candidates fit on a line along which no ballot falls and rises again.

That holds exactly where each ballot's best k candidates, for every k, stand side by side. It is the consecutive-ones
problem (Fulkerson and Gross 1965), so ties and truncation need no search. Sets of candidates are bit sets.
"""

from collections.abc import Iterable, Iterator, Sequence

from jurybox.core.voting.votes import Ranking
from jurybox.core.voting.work import WorkBudget


def is_single_peaked(rankings: Iterable[Ranking], axis: Sequence[int], budget: WorkBudget) -> bool:
    """Return whether every ranking rises to one peak and then falls, along this left-to-right axis of candidates."""
    # Adding its lowest bit to one run of bits clears the whole run.
    return not any(best & (best + (best & -best)) for best in _top_sets(rankings, axis, budget))


def find_axis(rankings: Iterable[Ranking], candidates: Sequence[int], budget: WorkBudget) -> list[int] | None:
    """Return a left-to-right order of the candidates on which all the rankings are single-peaked, or None.

    Where the rankings leave a choice, the axis follows the order of `candidates`.
    """
    size = len(candidates)
    groups = set()
    for best in _top_sets(rankings, candidates, budget):
        groups.add(best)
        if len(groups) > size * (size + 1) // 2:  # A line has only so many intervals.
            return None
    places: list[int] = []
    pending = [((1 << size) - 1, sorted(groups, key=lambda group: (-group.bit_count(), group)))]
    while pending:
        members, inside = pending.pop()
        inside = [group for group in inside if group != members and group.bit_count() > 1]
        if not inside:
            places.extend(place for place in range(members.bit_length()) if members >> place & 1)
            continue
        blocks = _forced_blocks(inside, budget)
        if blocks is None:
            return None
        blocks.append(members - sum(blocks))
        budget.spend(2 * len(blocks) * len(inside))
        pending.extend((block, [group for group in inside if not group & ~block]) for block in reversed(blocks))
    return [candidates[place] for place in min(places, places[::-1])]


def _top_sets(rankings: Iterable[Ranking], order: Sequence[int], budget: WorkBudget) -> Iterator[int]:
    """Yield each ranking's first tier, its first two tiers and so on, as bit sets that are numbered by `order`."""
    bits = {candidate: 1 << place for place, candidate in enumerate(order)}
    for ranking in rankings:
        budget.spend(5 + 4 * len(ranking.order))
        best = 0
        for tier in ranking.tiers() if ranking.ties else zip(ranking.order):
            for candidate in tier:
                best |= bits[candidate]
            yield best


def _forced_blocks(groups: list[int], budget: WorkBudget) -> list[int] | None:
    """Return the row of blocks of candidates forced by the first, largest group and all groups that overlap it in part.

    Each group is a bit set that must be contiguous on the axis. Return None if they cannot all be. Every other group
    then lies within one block, or outside them all.
    """
    covered, *waiting = groups
    blocks = [covered]
    while True:
        loose = []
        for group in waiting:
            budget.spend(20 + 4 * len(blocks))
            if not group & covered or any(not group & ~block for block in blocks):
                loose.append(group)
                continue
            newcomers = [group & ~covered] if group & ~covered else []
            refined = _make_contiguous(group, blocks + newcomers) or _make_contiguous(group, newcomers + blocks)
            if refined is None:
                return None
            blocks, covered = refined, covered | group
        if len(loose) == len(waiting):
            return blocks
        waiting = loose


def _make_contiguous(group: int, blocks: list[int]) -> list[int] | None:
    """Split the two outermost blocks that a group of candidates touches, so that the group is contiguous in the row.

    Groups and blocks are bit sets. Return the new row of blocks, or None if the group has a gap.
    """
    first, *_, last = (at for at, block in enumerate(blocks) if block & group)
    between = blocks[first + 1 : last]
    if any(block & ~group for block in between):
        return None
    left, right = blocks[first], blocks[last]
    split = [left & ~group, left & group, *between, right & group, right & ~group]
    return [*blocks[:first], *filter(None, split), *blocks[last + 1 :]]
