"""Learn-then-Test (Angelopoulos et al. 2021): thresholds are tested in a fixed sequence, until one fails.

The sequence is set without the elections that test it, so no correction for multiple tests is needed. It does not
depend on the error rate asked for, so one pass answers every `max_error`.
"""

from collections.abc import Sequence

import numpy as np

from jurybox.core.jury.certificate import Certificate, Step, early_threshold
from jurybox.core.jury.fitting.binomial import upper_bound
from jurybox.core.jury.fitting.softmax import Floats
from jurybox.core.jury.model import Model, Prediction
from jurybox.core.jury.records import TIE_TOLERANCE, Observation
from jurybox.core.jury.weighted_vote import Standing

_COVERAGES = np.linspace(0.02, 0.98, 49)
_NEARLY_BEST = 1.1


def certify(model: Model, seen: Sequence[Observation], unseen: Sequence[Observation]) -> Certificate:
    """Test a model on elections that it never saw. A step must pass both with whole panels and with early stopping."""
    known = [model.weights.standing(record) for record in seen]
    least_heard = min((standing.heard for standing in known), default=0.0)
    thresholds = _sequence(model, known, len(unseen))
    early_thresholds = np.array([early_threshold(threshold) for threshold in thresholds])
    decided, wrong, decided_early, wrong_early = np.zeros((4, len(thresholds)))
    for record in unseen:
        standing = model.weights.standing(record)
        final, least_heard = model.call(standing), min(least_heard, standing.heard)
        passes = final.confidence >= thresholds
        decided += passes
        wrong += passes & (final.winner != record.truth)

        calls = [*model.early_calls(record), final]
        stop = _stops(calls, early_thresholds)
        passes |= stop < len(calls) - 1
        decided_early += passes
        wrong_early += passes & np.array([call.winner != record.truth for call in calls])[stop]
    bounds = np.maximum.accumulate(np.maximum(upper_bound(wrong, decided), upper_bound(wrong_early, decided_early)))
    steps = zip(thresholds.tolist(), map(int, decided), map(int, wrong), bounds.tolist(), strict=True)
    return Certificate(len(unseen), tuple(Step(*step) for step in steps), least_heard)


def _stops(calls: Sequence[Prediction], thresholds: Floats) -> "np.typing.NDArray[np.intp]":
    """For each threshold, the first call that meets it, or else the last."""
    return np.searchsorted(np.maximum.accumulate([call.confidence for call in calls[:-1]]), thresholds)


def _sequence(model: Model, seen: Sequence[Standing], tests: int) -> Floats:
    """Falling thresholds, from about where the model itself expects the tightest bound, down to deciding everything.

    A stricter start would fail for want of decisions, and end the sequence before it began.
    """
    confidences = np.array([model.call(standing).confidence for standing in seen])
    confidences = np.sort(confidences[confidences >= 0])[::-1]
    if not len(confidences):
        return np.zeros(1)
    cuts = confidences[(_COVERAGES * len(confidences)).astype(int)] - TIE_TOLERANCE
    thresholds = np.unique(np.append(cuts[cuts > confidences[-1]], 0.0))[::-1]
    passing = np.searchsorted(-confidences, -thresholds, side="right")
    errors = np.cumsum(1 - confidences)[passing - 1]
    expected = upper_bound(errors * tests / len(seen), passing * tests / len(seen))
    return thresholds[np.flatnonzero(expected <= _NEARLY_BEST * expected.min())[-1] :]
