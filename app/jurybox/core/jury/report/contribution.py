"""What the panel's plurality would lose without each judge."""

import numpy as np

from jurybox.core.record.arrays import Floats
from jurybox.core.record.blocks import blocks
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.credit import TIE_TOLERANCE, credit_of, plurality_winners
from jurybox.core.stats.intervals import RunningGain


def contributions(record: PanelRecord, plurality: Floats, labelled: int) -> list[RunningGain]:
    """For each voter, over all `labelled` elections: those that it missed lose nothing without it."""
    total, squares = np.zeros((2, len(record.names.voters)))
    for block in blocks(record):
        totals, truth = block.shares.sum(axis=1), block.truth
        ranked = np.sort(totals, axis=1)
        # One ballot moves a candidate by at most one vote, so a wider lead does not hang on any.
        runner_up = ranked[:, -2] if block.candidates > 1 else 0
        is_close = (truth >= 0) & (ranked[:, -1] - runner_up <= 1 + 2 * TIE_TOLERANCE)
        without = credit_of(plurality_winners(totals[is_close, None] - block.shares[is_close]), truth[is_close])
        losses, voter = plurality[block.elections[is_close], None] - without, record.seats.voter[block.seats[is_close]]
        np.add.at(total, voter.ravel(), losses.ravel())
        np.add.at(squares, voter.ravel(), losses.ravel() ** 2)
    return [RunningGain(*sums, labelled) for sums in zip(total.tolist(), squares.tolist(), strict=True)]
