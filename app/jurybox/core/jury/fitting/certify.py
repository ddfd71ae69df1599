"""Learn-then-Test (Angelopoulos et al. 2021): thresholds are tested in a fixed sequence, until one fails.

The sequence is set without the elections that test it, so no correction for multiple tests is needed. It does not
depend on the error rate asked for, so one pass answers every `max_error`.
"""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from jurybox.core.jury.block_vote import WeightedBlock, weighted_blocks
from jurybox.core.jury.certificate import Certificate, Step, early_threshold
from jurybox.core.jury.model import ChoiceModel
from jurybox.core.record.arrays import Flags, Floats, total_by
from jurybox.core.record.panel_record import UNHEARD, PanelRecord
from jurybox.core.stats.credit import TIE_TOLERANCE
from jurybox.core.stats.folds import units
from jurybox.core.stats.intervals import RISK, Z_ONE_SIDED, student, upper_bound

_COVERAGES = np.linspace(0.02, 0.98, 49)


class ThresholdErrors(NamedTuple):
    """Each threshold's decisions, their error rate, and how many of them are worth one independent decision."""

    decided: Floats
    error: Floats
    design_effect: Floats

    @classmethod
    def of(cls, record: PanelRecord, decided: Flags, wrong: Flags) -> Self:
        """Measure each threshold from flags on the elections that it decided, and decided wrongly.

        The flags' axes are election, then threshold.
        """
        _, unit = np.unique(units(record), return_inverse=True)
        found = []
        for passes, errs in zip(decided.T, wrong.T, strict=True):
            weight = record.elections.weight * passes
            weight *= passes.sum() / (weight.sum() or 1)
            found.append(_error_and_design_effect(*(total_by(unit, each, 0) for each in (weight, weight * errs))))
        return cls(decided.sum(axis=0, dtype=np.float64), *np.array(found).T)

    @property
    def bounds(self) -> Floats:
        """Return the upper bound on each threshold's error rate.

        It is exact for independent elections of equal weight.
        """
        effective = self.decided / self.design_effect
        return upper_bound(self.error * effective, effective)


def certify(model: ChoiceModel, seen: PanelRecord, unseen: PanelRecord) -> Certificate:
    """Test a model on elections that it never saw. A step must pass both with whole panels and with early stopping.

    Whole panels are tested first, so the first threshold stands for them even if early stopping ends the sequence.
    An election of `unseen` that has no outcome was skipped, and any decision on it counts as wrong.
    """
    thresholds = _thresholds_to_test(model, seen, len(unseen))
    marks = np.zeros((4, len(unseen), len(thresholds)), dtype=bool)
    for weighted in weighted_blocks(model.weights, unseen):
        marks[:, weighted.block.elections] = _decided_and_wrong(model, weighted, thresholds)
    whole, early = ThresholdErrors.of(unseen, *marks[:2]), ThresholdErrors.of(unseen, *marks[2:])
    bounds = np.maximum.accumulate(np.maximum(whole.bounds, early.bounds))
    steps = [
        Step(float(threshold), int(decided), round(error * decided), float(bound), float(design_effect))
        for threshold, bound, decided, error, design_effect in zip(thresholds, bounds, *whole, strict=True)
    ]
    if whole.bounds[0] < bounds[0]:
        steps.insert(0, replace(steps[0], bound=float(whole.bounds[0]), closes_early=False))
    heard = (each.whole().heard.min() for part in (seen, unseen) for each in weighted_blocks(model.weights, part))
    return Certificate(len(unseen), tuple(steps), float(min(heard)))


def _decided_and_wrong(model: ChoiceModel, weighted: WeightedBlock, thresholds: Floats) -> Flags:
    """Flag which elections are decided at each threshold, and which wrongly: by whole panels, then stopping early."""
    order, block = weighted.asking_order(), weighted.block
    winner, confidence = weighted.running(order).predict(model.scale)
    is_wrong, passes = winner != block.truth[:, None], confidence[:, -1:] >= thresholds

    was_reached = ~np.logical_or.accumulate(np.take_along_axis(block.choice, order, 1) == UNHEARD, axis=1)
    best_so_far = np.maximum.accumulate(np.where(was_reached, confidence, -1.0)[:, :-1], axis=1)
    stop = (best_so_far[..., None] < [early_threshold(threshold) for threshold in thresholds]).sum(axis=1)
    passes_early = passes | (stop < best_so_far.shape[1])
    wrong_early = passes_early & np.take_along_axis(is_wrong, stop, 1)
    return np.array([passes, passes & is_wrong[:, -1:], passes_early, wrong_early])


def _error_and_design_effect(decided: Floats, wrong: Floats) -> tuple[float, float]:
    """Return an error rate and its design effect, from each unit's totals of decisions and of errors.

    The effect is the error rate's variance between units over its binomial variance.

    One more error is imagined, and shared by its whole group: a few errors cannot show that groups err independently.
    Nor can a few large groups, so the effect grows by Student's t, with Satterthwaite's degrees of freedom.
    """
    if not (total := decided.sum()):
        return 0.0, 1.0
    error, group_size = wrong.sum() / total, np.sum(decided**2) / total
    effect = (np.sum((wrong - error * decided) ** 2) + group_size) / (total * error * (1 - error) + 1)
    if effect <= 1 + TIE_TOLERANCE:
        return error, 1.0
    freedom = max(np.sum(decided**2) ** 2 / np.sum(decided**4) - 1, 1)
    cautious = 1 + (effect - 1) * (student(freedom, 2 * RISK) / Z_ONE_SIDED) ** 2
    return error, min(cautious, max(effect, group_size))


def _thresholds_to_test(model: ChoiceModel, seen: PanelRecord, tests: int) -> Floats:
    """Return falling thresholds, from where the model itself expects the tightest bound, down to deciding everything.

    A failure ends the sequence, so the start must have enough decisions to survive bad luck: each threshold is taken to
    err by one standard deviation more than predicted. `seen` are the fair elections that trained the model.
    """
    confidence, is_wrong = np.full(len(seen), -1.0), np.zeros(len(seen), dtype=bool)
    for weighted in weighted_blocks(model.weights, seen):
        winner, own = (column[:, 0] for column in weighted.whole().predict(model.scale))
        confidence[weighted.block.elections], is_wrong[weighted.block.elections] = own, winner != weighted.block.truth
    ranked = np.sort(confidence[confidence >= 0])[::-1]
    if not len(ranked):
        return np.zeros(1)
    cuts = ranked[(_COVERAGES * len(ranked)).astype(int)] - TIE_TOLERANCE
    thresholds = np.unique(np.append(cuts[cuts > ranked[-1]], 0.0))[::-1]
    passes = confidence[:, None] >= thresholds
    # With no errors, the design effect is the size of a group. One correlation within groups serves every threshold.
    passing, _, group_size = ThresholdErrors.of(seen, passes, np.zeros_like(passes))
    (overall,) = ThresholdErrors.of(seen, passes[:, -1:], passes[:, -1:] & is_wrong[:, None]).design_effect
    correlation = min((overall - 1) / max(group_size[-1] - 1, TIE_TOLERANCE), 1)
    decisions = passing * tests / len(seen) / (1 + correlation * (group_size - 1))
    errors = np.cumsum(1 - ranked)[passing.astype(np.int64) - 1] / passing * decisions
    expected = upper_bound(errors + np.sqrt(errors), decisions)
    return thresholds[np.flatnonzero(expected == expected.min())[-1] :]
