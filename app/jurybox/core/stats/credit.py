"""Who leads, and what that earns: a k-way tie that holds the truth earns 1/k, and anything else nothing."""

from collections.abc import Sequence

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.record.blocks import blocks
from jurybox.core.record.panel_record import PanelRecord

TIE_TOLERANCE = 1e-9


def tiers(scores: Sequence[float]) -> list[list[int]]:
    """One election's candidates, best first, each tier holding those within the tolerance of its best."""
    ranked: list[list[int]] = []
    bar = float("inf")
    for candidate in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
        if scores[candidate] < bar:
            ranked.append([])
            bar = scores[candidate] - TIE_TOLERANCE
        ranked[-1].append(candidate)
    return ranked


def leading(scores: Floats) -> Flags:
    """The first tier of many elections at once. Candidates lie along the last axis."""
    return np.asarray(scores >= scores.max(axis=-1, keepdims=True) - TIE_TOLERANCE)


def credit(holds_truth: Flags, winners: Indices) -> Floats:
    """What each result earns, from whether its winners include the truth and how many they are."""
    return np.asarray(holds_truth / np.maximum(winners, 1), dtype=np.float64)


def credit_of(winners: Flags, truth: Indices) -> Floats:
    """The same, from flags on the candidates. Elections lie along the first axis, and candidates along the last."""
    holds_truth = winners[np.arange(len(truth)), ..., np.maximum(truth, 0)]
    holds_truth[truth < 0] = False
    return credit(holds_truth, np.count_nonzero(winners, axis=-1))


def plurality_winners(totals: Floats) -> Flags:
    """Nobody wins where nobody voted."""
    return leading(totals) & (totals > TIE_TOLERANCE)


def plurality_credits(record: PanelRecord) -> Floats:
    """What one vote each earns on every election, whatever the rule and the weights that it was held under."""
    credits = np.zeros(len(record))
    for block in blocks(record):
        credits[block.elections] = credit_of(plurality_winners(block.totals), block.truth)
    return credits


def seat_credits(record: PanelRecord) -> Floats:
    """How much of each seat's choice went to the truth; 0 where there is no outcome."""
    truth, (seat, candidate) = record.elections.truth[record.seat_election], record.splits
    credits = np.asarray((record.seats.choice == truth) & (truth >= 0), dtype=np.float64)
    split, ways = np.unique(seat, return_counts=True)
    credits[split] = credit(np.isin(split, seat[candidate == truth[seat]]), ways)
    return credits
