"""Finds an election's leaders, and the credit that they earn.

A result's credit is 1 if its sole winner is the outcome, 1/k if the outcome is in a k-way tie, and otherwise 0. In a
conflict it is the mean of the credits that it would earn if each person's answer were the outcome.
"""

from collections.abc import Sequence

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.record.blocks import Block, blocks
from jurybox.core.record.panel_record import PanelRecord

TIE_TOLERANCE = 1e-9


def tiers(scores: Sequence[float]) -> list[list[int]]:
    """Rank one election's candidates into tiers by score, best first.

    Scores within the tolerance of a tier's best tie.
    """
    ranked: list[list[int]] = []
    bar = float("inf")
    for candidate in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
        if scores[candidate] < bar:
            ranked.append([])
            bar = scores[candidate] - TIE_TOLERANCE
        ranked[-1].append(candidate)
    return ranked


def leading(scores: Floats) -> Flags:
    """Flag the candidates that have or tie for the top score, in many elections. Candidates lie along the last axis."""
    return np.asarray(scores >= scores.max(axis=-1, keepdims=True) - TIE_TOLERANCE)


def credit(holds_truth: Flags, winners: Indices) -> Floats:
    """Return each result's credit: 1 over its number of winners if they include the outcome, and otherwise 0."""
    return np.asarray(holds_truth / np.maximum(winners, 1), dtype=np.float64)


def credit_of(winners: Flags, truth: Indices) -> Floats:
    """Return each result's credit, from flags on its winning candidates and the position of its outcome.

    Elections lie along the first axis, and candidates along the last.
    """
    holds_truth = winners[np.arange(len(truth)), ..., np.maximum(truth, 0)]
    holds_truth[truth < 0] = False
    return credit(holds_truth, np.count_nonzero(winners, axis=-1))


def credit_in(block: Block, winners: Flags, elections: Flags | slice = slice(None)) -> Floats:
    """Return the winners' credit in a block's elections, or in some of them. A conflict counts by its shares."""
    credits = credit_of(winners, block.truth[elections])
    if (is_conflict := block.is_conflict[elections]).any():
        own, shares = winners[is_conflict], block.annotator_shares[elections][is_conflict]
        credits[is_conflict] = np.einsum("e...c,ec->e...", own, shares) / np.maximum(own.sum(axis=-1), 1)
    return credits


def plurality_winners(totals: Floats) -> Flags:
    """Flag the candidates with the most votes in each election. Nobody wins where nobody voted."""
    return leading(totals) & (totals > TIE_TOLERANCE)


def plurality_credits(record: PanelRecord) -> Floats:
    """Return the credit of plurality on each election, with one vote a judge, whatever rule it was held under."""
    credits = np.zeros(len(record))
    for block in blocks(record):
        credits[block.elections] = credit_in(block, plurality_winners(block.totals))
    return credits


def seat_credits(record: PanelRecord) -> Floats:
    """Return the share of each seat's choice that went to the outcome. It is 0 where there is no outcome."""
    truth, (seat, candidate) = record.elections.truth[record.seat_election], record.splits
    credits = np.asarray((record.seats.choice == truth) & (truth >= 0), dtype=np.float64)
    split, ways = np.unique(seat, return_counts=True)
    credits[split] = credit(np.isin(split, seat[candidate == truth[seat]]), ways)
    for block in blocks(record) if record.elections.is_conflict.any() else ():
        if (own := block.is_conflict).any():
            credits[block.seats[own]] = np.einsum("esc,ec->es", block.shares[own], block.annotator_shares[own])
    return credits
