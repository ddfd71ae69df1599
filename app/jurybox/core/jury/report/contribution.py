"""Measures what the panel's plurality would lose without each judge."""

import numpy as np

from jurybox.core.jury.report.ballots import Ballots
from jurybox.core.record.arrays import Floats, Indices
from jurybox.core.record.blocks import blocks
from jurybox.core.stats.credit import TIE_TOLERANCE, credit_in, plurality_winners
from jurybox.core.stats.intervals import Gain, ratio
from jurybox.core.stats.sampling import Measured


class Contributions:
    """The accuracy that plurality would lose without each judge.

    It is taken over all scored elections: those that a judge missed lose nothing without it.
    """

    def __init__(self, ballots: Ballots, plurality: Floats) -> None:
        self._ballots, scored = ballots, ballots.design[ballots.is_scored]
        self._weight, self._size = float(scored.weights.sum()), scored.size if len(scored) else 0
        self._losses = np.zeros(len(ballots.credit))
        for block in blocks(ballots.record):
            totals, is_scored = block.totals, (block.truth >= 0) | block.is_conflict
            ranked = np.sort(totals, axis=1)
            # One ballot moves a candidate by at most one vote, so a wider lead does not hang on any.
            runner_up = ranked[:, -2] if block.candidates > 1 else 0
            is_close = is_scored & (ranked[:, -1] - runner_up <= 1 + 2 * TIE_TOLERANCE)
            without = credit_in(block, plurality_winners(totals[is_close, None] - block.shares[is_close]), is_close)
            self._losses[block.seats[is_close]] = plurality[block.elections[is_close], None] - without

    def of(self, seats: Indices) -> Measured:
        """Return one judge's contribution and its interval, from the positions of its labelled seats."""
        if not len(seats):
            return Measured()
        losses, design = self._losses[seats], self._ballots.design[self._ballots.record.seat_election[seats]]
        weighted = design.weights * losses
        together = design.by_unit(weighted)
        size = self._size / max(ratio(float(together @ together), float(weighted @ weighted)) or 1, 1)
        scale = size / self._weight
        gain = Gain.of_sums(float(weighted.sum()) * scale, float(weighted @ losses) * scale, size)
        return Measured(gain.mean, gain.interval)
