"""Which outcomes to record next, in a sentence. It fits nothing, so a report can afford it."""

import numpy as np

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.certificate import fewest_outcomes
from jurybox.core.record.panel_record import PanelRecord

_RATES = (0.1, 0.05, 0.02, 0.01)
_FALLBACK_RATES = (0.15, 0.2, 0.3)
_ONE_SITTING = 300
"""Advice asks for at most this many outcomes, or for as many as the panel already has."""


def next_step(record: PanelRecord, calibration: Calibration | None = None) -> str | None:
    """Return a sentence on what more fair outcomes would certify, or None where nothing is within reach.

    A step is within reach if the record has enough unlabelled items, and it asks for no more than `_ONE_SITTING`
    outcomes or doubles those there are. Without a calibration only the least that could do is known, which is what a
    flawless panel would need.
    """
    has_choice = record.turnout > 0
    fair = int(np.count_nonzero(record.elections.fair & has_choice))
    within_reach = min(int(np.count_nonzero(~record.has_outcome & has_choice)), max(_ONE_SITTING, fair))
    if calibration is None or not calibration.certificate.tested:
        for rate in _RATES[0], *_FALLBACK_RATES:
            if (missing := fewest_outcomes(rate) - fair) <= within_reach:
                return _advise_labelling("at least", missing, rate) if missing > 0 else None
        return None
    certificate = calibration.certificate
    next_rate = [rate for rate in _RATES if not certificate.step_for(rate)][:1]
    for rate in next_rate + [rate for rate in _FALLBACK_RATES if not certificate.step_for(rate)]:
        if (needed := certificate.outcomes_missing(rate, calibration.fair)) is None:
            continue
        if (missing := needed - max(fair - calibration.fair, 0)) <= 0:
            return f"Fit again: the outcomes since the active calibration may certify {rate:.0%} error."
        if missing <= within_reach:
            return _advise_labelling("about", missing, rate)
    return None


def _advise_labelling(roughly: str, missing: int, rate: float) -> str:
    """Return the advice to label `missing` more items to certify an error rate."""
    return f"Label {roughly} {missing:,} more at random to certify {rate:.0%} error."
