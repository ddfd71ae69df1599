"""The exact binomial test, as a bound."""

import numpy as np

from jurybox.core.jury.certificate import RISK
from jurybox.core.jury.fitting.softmax import Floats


def upper_bound(errors: Floats, trials: Floats) -> Floats:
    """The least error rate that each count rules out at 95% confidence (Clopper-Pearson); 1 where nothing was right."""
    from scipy.special import betaincinv

    return np.where(errors < trials, betaincinv(errors + 1, trials - errors, 1 - RISK), 1.0)
