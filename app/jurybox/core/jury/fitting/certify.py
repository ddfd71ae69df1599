"""Learn-then-Test (Angelopoulos et al. 2021): thresholds are tested in a fixed sequence, until one fails.

The sequence is set without the elections that test it, so no correction for multiple tests is needed. It does not
depend on the error rate asked for, so one pass answers every `max_error`.
"""

import numpy as np

from jurybox.core.jury.block_vote import WeightedBlock, weighted_blocks
from jurybox.core.jury.certificate import Certificate, Step, early_threshold
from jurybox.core.jury.model import Model
from jurybox.core.record.arrays import Floats
from jurybox.core.record.panel_record import UNHEARD, PanelRecord
from jurybox.core.stats.credit import TIE_TOLERANCE
from jurybox.core.stats.intervals import upper_bound

_COVERAGES = np.linspace(0.02, 0.98, 49)
_NEARLY_BEST = 1.1


def certify(model: Model, seen: PanelRecord, unseen: PanelRecord) -> Certificate:
    """Test a model on elections that it never saw. A step must pass both with whole panels and with early stopping."""
    known = [weighted.whole() for weighted in weighted_blocks(model.weights, seen)]
    least_heard = min(float(standings.heard.min()) for standings in known)
    thresholds = _sequence(np.concatenate([each.predict(model.scale)[1][:, 0] for each in known]), len(unseen))
    counts = np.zeros((4, len(thresholds)))
    for weighted in weighted_blocks(model.weights, unseen):
        counts += _decisions(model, weighted, thresholds)
        least_heard = min(least_heard, float(weighted.whole().heard.min()))
    decided, wrong, decided_early, wrong_early = counts
    bounds = np.maximum.accumulate(np.maximum(upper_bound(wrong, decided), upper_bound(wrong_early, decided_early)))
    steps = zip(thresholds.tolist(), map(int, decided), map(int, wrong), bounds.tolist(), strict=True)
    return Certificate(len(unseen), tuple(Step(*step) for step in steps), least_heard)


def _decisions(model: Model, weighted: WeightedBlock, thresholds: Floats) -> Floats:
    """At each threshold, how many elections are decided and how many wrongly: by whole panels, then stopping early."""
    order, block = weighted.asking_order(), weighted.block
    winner, confidence = weighted.running(order).predict(model.scale)
    is_wrong, passes = winner != block.truth[:, None], confidence[:, -1:] >= thresholds

    was_reached = ~np.logical_or.accumulate(np.take_along_axis(block.choice, order, 1) == UNHEARD, axis=1)
    best_so_far = np.maximum.accumulate(np.where(was_reached, confidence, -1.0)[:, :-1], axis=1)
    stop = (best_so_far[..., None] < [early_threshold(threshold) for threshold in thresholds]).sum(axis=1)
    passes_early = passes | (stop < best_so_far.shape[1])
    wrong_early = passes_early & np.take_along_axis(is_wrong, stop, 1)
    return np.asarray(np.sum([passes, passes & is_wrong[:, -1:], passes_early, wrong_early], axis=1), dtype=np.float64)


def _sequence(seen: Floats, tests: int) -> Floats:
    """Falling thresholds, from about where the model itself expects the tightest bound, down to deciding everything.

    `seen` are its confidences on the elections that trained it. A stricter start would fail for want of decisions, and
    end the sequence before it began.
    """
    confidences = np.sort(seen[seen >= 0])[::-1]
    if not len(confidences):
        return np.zeros(1)
    cuts = confidences[(_COVERAGES * len(confidences)).astype(int)] - TIE_TOLERANCE
    thresholds = np.unique(np.append(cuts[cuts > confidences[-1]], 0.0))[::-1]
    passing = np.searchsorted(-confidences, -thresholds, side="right")
    errors = np.cumsum(1 - confidences)[passing - 1]
    expected = upper_bound(errors * tests / len(seen), passing * tests / len(seen))
    return thresholds[np.flatnonzero(expected <= _NEARLY_BEST * expected.min())[-1] :]
