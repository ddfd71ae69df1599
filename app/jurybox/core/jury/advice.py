"""Writes a sentence of advice on which outcomes to record next.

It fits nothing, so a report can afford it.
"""

import numpy as np

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.certificate import Certificate
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.voting.names import counted

_RATES = (0.1, 0.05, 0.02, 0.01)
_FALLBACK_RATES = (0.15, 0.2, 0.3)
_ONE_SITTING = 300
"""Advice asks for at most this many outcomes, or for as many as the panel already has."""


def next_step(record: PanelRecord, calibration: Calibration | None = None) -> str | None:
    """Return a sentence on how many more fair outcomes would likely certify an error rate, or None if none is in reach.

    A step is within reach if the record has enough unlabelled items, and it asks for no more than `_ONE_SITTING`
    outcomes or doubles those there are. Without a calibration it is also None once there are enough outcomes to fit.
    """
    has_choice = record.turnout > 0
    fair = int(np.count_nonzero(record.elections.fair & ~record.elections.is_conflict & has_choice))
    within_reach = min(int(np.count_nonzero(~record.has_outcome & has_choice)), max(_ONE_SITTING, fair))
    certificate = calibration.certificate if calibration else Certificate(0, ())
    next_rate = [rate for rate in _RATES if not certificate.step_for(rate)][:1]
    for rate in next_rate + [rate for rate in _FALLBACK_RATES if not certificate.step_for(rate)]:
        if (needed := certificate.outcomes_to_certify(rate)) is None:
            continue
        if (missing := needed - max(fair, calibration.fair if calibration else 0)) <= 0:
            refit = (
                "Fit again. The panel has outcomes that the active calibration did not test, and they may "
                f"certify {rate:.0%} error."
            )
            return refit if calibration and not calibration.is_presumed and certificate.tested < fair else None
        if missing <= within_reach:
            return (
                f"Label about {counted(missing, 'more item')} at random if you want to certify that at most "
                f"{rate:.0%} of the jury's future decisions are wrong."
            )
    return None


def why_out_of_reach(record: PanelRecord, calibration: Calibration) -> str | None:
    """Return what to do where no labelling within reach would certify 10% error, or None where that is certified.

    It is also None while conflicts count as errors, since the judges may then not be at fault.
    """
    rate, certificate = _RATES[0], calibration.certificate
    if certificate.step_for(rate) or not certificate.tested:
        return None
    if skipped := int(record.elections.skipped.sum()):
        return (
            f"Label the {counted(skipped, 'skipped item')} and fit again. Until then, a certificate "
            "counts each skipped item as an error."
        )
    if (record.elections.is_conflict & record.elections.fair).any():
        return None
    if (needed := certificate.outcomes_to_certify(rate)) is None:
        return (
            f"To certify {rate:.0%} error, add a stronger judge. So far, even the jury's most confident "
            "decisions are wrong too often."
        )
    items = "" if needed <= np.count_nonzero(record.turnout) else ", so judge more items"
    return f"Certifying {rate:.0%} error with these judges would take about {needed:,} fair outcomes in all{items}."
