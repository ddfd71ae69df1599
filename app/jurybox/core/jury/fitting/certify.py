"""Certifies a model by cross-fitting, with the fixed sequence of Learn-then-Test (Angelopoulos et al. 2021).

What is tested is a share of the items: the surest 4%, then 8%, and so on until one fails. Each fold's elections are
decided by weights that never saw them, at the threshold that gives those weights that share. The model that learned
from every outcome is then used at its own threshold for the share. That last step is measured, and not proved.

The sequence does not depend on the error rate asked for, so one pass answers every `max_error`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from jurybox.core.jury.block_vote import WeightedBlock, predictions, weighted_blocks
from jurybox.core.jury.certificate import Certificate, LabelDecisions, Step, early_threshold
from jurybox.core.jury.fitting.labels import fixed_labels, label_places
from jurybox.core.jury.model import ChoiceModel
from jurybox.core.jury.weights import Weights
from jurybox.core.record.arrays import Flags, Floats, Indices, total_by
from jurybox.core.record.panel_record import UNHEARD, PanelRecord
from jurybox.core.stats.credit import TIE_TOLERANCE
from jurybox.core.stats.folds import units
from jurybox.core.stats.intervals import RISK, Z_ONE_SIDED, student, upper_bound, wilson

_SHARES = np.linspace(0.04, 0.96, 24)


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


class _Replay(NamedTuple):
    """The held-out elections as their folds' weights decided them. The flags' axes are election, then threshold."""

    confidence: Floats
    label: Indices
    """The position among the labels of each election's leader."""
    decided: Flags
    wrong: Flags
    decided_early: Flags
    """The same as `decided`, where a poll may stop early. So is `wrong_early` the same as `wrong`."""
    wrong_early: Flags


def certify(
    model: ChoiceModel, record: PanelRecord, folds: Sequence[tuple[Weights, Indices]], population: PanelRecord
) -> Certificate:
    """Test each share of the population that the model could decide: with whole panels and, apart, with early stopping.

    Each of the `folds` is some positions in the record, with weights that never saw those elections. One that has no
    right answer was skipped or is a conflict, and any decision on it counts as wrong.
    """
    labels, tested = fixed_labels(record), record.take(np.concatenate([positions for _, positions in folds]))
    winner, confidence = predictions(model, population)
    thresholds = _thresholds_at_shares(confidence)
    passes = confidence[:, None] >= thresholds
    shares = passes.mean(axis=0)
    replays = [
        _replay(replace(model, weights=weights), record.take(positions), population, shares, labels)
        for weights, positions in folds
        if len(positions)
    ]
    replay = _Replay(*map(np.concatenate, zip(*replays, strict=True)))
    first = _first_to_test(tested, replay)
    decided, wrong, *early = (flags[:, first:] for flags in replay[2:])
    whole = ThresholdErrors.of(tested, decided, wrong)
    bounds, early_bounds = np.maximum.accumulate([whole.bounds, ThresholdErrors.of(tested, *early).bounds], axis=1)
    label = _label_of(population, winner, labels)
    by_label = {
        name: _label_decisions(
            passes[label == place, first:].sum(axis=0) / len(population),
            ThresholdErrors.of(tested, decided & (replay.label == place)[:, None], wrong),
        )
        for place, name in enumerate(labels)
    }
    steps = [
        Step(
            float(thresholds[first + at]),
            int(whole.decided[at]),
            round(whole.error[at] * whole.decided[at]),
            float(bounds[at]),
            float(whole.design_effect[at]),
            early_bound=float(early_bounds[at]),
            share=float(shares[first + at]),
            labels={name: decisions[at] for name, decisions in by_label.items()},
        )
        for at in range(len(bounds))
    ]
    least_heard = min(each.whole().heard.min() for each in weighted_blocks(model.weights, tested))
    return Certificate(len(tested), tuple(steps), float(least_heard), is_cross_fitted=True)


def _thresholds_at_shares(confidence: Floats) -> Floats:
    """Return the falling thresholds that each share of the items reaches, ties included. The last is 0, for all."""
    ranked = np.sort(confidence[confidence >= 0])[::-1]
    if not len(ranked):
        return np.zeros(1)
    cuts = ranked[(_SHARES * len(ranked)).astype(int)]
    return np.unique(np.append(cuts[cuts > ranked[-1] + TIE_TOLERANCE] - TIE_TOLERANCE, 0.0))[::-1]


def _thresholds_nearest(shares: Floats, confidence: Floats) -> Floats:
    """Return, for each share, the threshold at which the share of the items that reach it is nearest.

    The last share is of all that can be decided, so its threshold is 0.
    """
    levels, counts = (column[::-1] for column in np.unique(confidence[confidence >= 0], return_counts=True))
    middles = (np.cumsum(counts) - counts / 2) / len(confidence)
    thresholds = np.append(1.0 + 2 * TIE_TOLERANCE, levels)[np.searchsorted(middles, shares[:-1])]
    return np.append(thresholds - TIE_TOLERANCE, 0.0)


def _replay(
    model: ChoiceModel, unseen: PanelRecord, population: PanelRecord, shares: Floats, labels: Sequence[str]
) -> _Replay:
    """Decide elections that a model never saw, at the thresholds that give it these shares of the population."""
    thresholds = _thresholds_nearest(shares, predictions(model, population)[1])
    flags = np.zeros((4, len(unseen), len(thresholds)), dtype=bool)
    for weighted in weighted_blocks(model.weights, unseen):
        flags[:, weighted.block.elections] = _decided_and_wrong(model, weighted, thresholds)
    winner, confidence = predictions(model, unseen)
    return _Replay(confidence, _label_of(unseen, winner, labels), *flags)


def _label_of(record: PanelRecord, winner: Indices, labels: Sequence[str]) -> Indices:
    """Return the position among the labels of each election's winner. It is one past the last for no label."""
    return label_places(record, labels)[record.candidate_starts[:-1] + winner] if labels else np.zeros_like(winner)


def _label_decisions(shares: Floats, errors: ThresholdErrors) -> list[LabelDecisions]:
    """Pair one label's share of the items at each threshold with the error of its held-out decisions there."""
    trials = (errors.decided / errors.design_effect).tolist()
    return [
        LabelDecisions(share, error if count else None, wilson(error * count, count))
        for share, error, count in zip(shares.tolist(), errors.error.tolist(), trials, strict=True)
    ]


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


def _first_to_test(tested: PanelRecord, replay: _Replay) -> int:
    """Return the position of the threshold at which the model's own confidence leads it to expect the tightest bound.

    A failure ends the sequence, so the start must have enough decisions to survive bad luck: each threshold is taken to
    err by one standard deviation more than predicted.
    """
    passes, weight = replay.decided, tested.elections.weight
    # With no errors, the design effect is the size of a group. One correlation within groups serves every threshold.
    passing, _, group_size = ThresholdErrors.of(tested, passes, np.zeros_like(passes))
    (overall,) = ThresholdErrors.of(tested, passes[:, -1:], replay.wrong[:, -1:]).design_effect
    correlation = min((overall - 1) / max(group_size[-1] - 1, TIE_TOLERANCE), 1)
    decisions = passing / (1 + correlation * (group_size - 1))
    errors = (weight * (1 - replay.confidence)) @ passes / np.maximum(weight @ passes, TIE_TOLERANCE) * decisions
    expected = upper_bound(errors + np.sqrt(errors), decisions)
    return int(np.flatnonzero(expected == expected.min())[-1])
