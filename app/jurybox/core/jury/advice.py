"""Which outcomes to record next, in a sentence. It fits nothing, so a report can afford it."""

import numpy as np

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.certificate import fewest_outcomes
from jurybox.core.record.panel_record import PanelRecord

_RATES = (0.1, 0.05, 0.02, 0.01)
_FALLBACK_RATES = (0.15, 0.2, 0.3)


def next_step(record: PanelRecord, calibration: Calibration | None = None) -> str | None:
    """Return a sentence on what more fair outcomes would certify, or None where there are no choices or nothing to say.

    Without a calibration only the least that could do is known, which is what a flawless panel would need.
    """
    fair = int(np.count_nonzero(record.elections.fair & (record.turnout > 0)))
    if not record.turnout.any():
        return None
    if calibration is None or not calibration.certificate.tested:
        missing = fewest_outcomes(_RATES[0]) - fair
        return _advise_labelling("at least", missing, _RATES[0], record) if missing > 0 else None
    certificate = calibration.certificate
    next_rate = [rate for rate in _RATES if not certificate.step_for(rate)][:1]
    for rate in next_rate + [rate for rate in _FALLBACK_RATES if not certificate.step_for(rate)]:
        if (needed := certificate.outcomes_missing(rate, calibration.fair)) is None:
            continue
        if (missing := needed - max(fair - calibration.fair, 0)) <= 0:
            return f"Fit again: the outcomes since the active calibration may certify {rate:.0%} error."
        return _advise_labelling("about", missing, rate, record)
    return None


def _advise_labelling(roughly: str, missing: int, rate: float, record: PanelRecord) -> str:
    """Return the advice to label `missing` more items to certify an error rate, and say if the record has too few."""
    advice = f"Label {roughly} {missing:,} more at random to certify {rate:.0%} error."
    has_enough = np.count_nonzero(~record.elections.fair & (record.turnout > 0)) >= missing
    return advice if has_enough else f"{advice} That takes more elections than are recorded."
