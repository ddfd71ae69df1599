"""Tests whether the labelled items look like the rest, for use when nobody has said how they were chosen.

The test can show that a sample is not random, but never that it is: with weak judges, fifty good and fifty bad examples
get much the same votes as any others.
"""

from collections.abc import Iterator
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.record.fairness import FEWEST_OUTCOMES, Basis
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.record.vote_shares import grade_moments, vote_shares
from jurybox.core.stats.folds import units
from jurybox.core.stats.sampling import growth_within_units, togetherness

_FALSE_ALARMS = 0.002
_MOST_LABELS = 4
_NO_VARIANCE = 1e-12


def measurable(record: PanelRecord) -> PanelRecord:
    """Return the record on which accuracies and confidence rest, though estimates and certificates may not.

    While too few outcomes are fair, those of unknown choosing are marked fair as well, with equal weights, unless they
    are clearly unlike the other items. `is_presumed` tells such a record from the original.
    """
    columns, unknown = record.elections, record.elections.basis == Basis.UNKNOWN
    if columns.fair.sum() >= min(FEWEST_OUTCOMES, unknown.sum()) or is_unlike_the_rest(record, unknown):
        return record
    fair, nowhere = columns.fair | unknown, np.zeros(len(record), bool)
    return replace(record, elections=columns._replace(fair=fair, weight=fair * 1.0, skipped=nowhere, covered=~nowhere))


def is_presumed(record: PanelRecord) -> bool:
    """Tell whether `measurable` has marked outcomes fair that are not known to be."""
    return bool((record.elections.basis[record.elections.fair] == Basis.UNKNOWN).any())


def is_unlike_the_rest(record: PanelRecord, chosen: Flags) -> bool:
    """Tell whether the votes on the chosen items differ clearly from those on all items of their systems and criteria.

    Each trait of the votes is tested in all strata together, and in each stratum that has enough chosen items.
    Bonferroni's correction keeps the chance of a false alarm on random items or groups near 1 in 500.
    """
    if not chosen.any() or chosen.all():
        return False
    columns = record.elections
    pair = columns.system.astype(np.int64) * (len(record.names.criteria) + 1) + columns.criterion
    stratum, unit = np.unique(pair, return_inverse=True)[1], units(record)
    rate = _stratum_means(chosen.astype(float), stratum)
    large = np.flatnonzero((np.bincount(stratum, chosen) >= FEWEST_OUTCOMES) & stratum.any())
    parts = [np.arange(len(record)), *(np.flatnonzero(stratum == each) for each in large)]
    deviations = [np.nan_to_num(trait - _stratum_means(trait, stratum)) for trait in _traits(record)]
    deviations = [each for each in deviations if each @ each > _NO_VARIANCE]
    critical = NormalDist().inv_cdf(1 - _FALSE_ALARMS / (2 * len(parts) * max(len(deviations), 1)))
    for part in parts:
        own_unit = np.unique(unit[part], return_inverse=True)[1]
        if any(_is_extreme(each[part], chosen[part], rate[part], own_unit, critical) for each in deviations):
            return True
    return False


def _traits(record: PanelRecord) -> Iterator[Floats]:
    """Yield the numbers by which items tend to be picked: how the judges voted, their spread, and escalation."""
    yield record.elections.escalated.astype(float)
    if len(record.grades.seat):
        yield from grade_moments(record)
    if record.turnout.any():
        commonest = np.argsort(-np.bincount(record.candidate_names), kind="stable")[:_MOST_LABELS]
        shares, leading = vote_shares(record, commonest[:1] if len(commonest) == 2 else commonest)
        yield leading
        yield from shares.T


def _stratum_means(values: Floats, stratum: Indices) -> Floats:
    """Return, for each item, the mean of its stratum's values that are not NaN."""
    known = ~np.isnan(values)
    return np.asarray(
        (np.bincount(stratum, np.nan_to_num(values)) / np.maximum(np.bincount(stratum, known), 1))[stratum]
    )


def _is_extreme(deviation: Floats, chosen: Flags, rate: Floats, unit: Indices, critical: float) -> bool:
    """Tell whether the chosen items' total deviation is further from 0 than a random choice at these rates explains.

    The total's variance and skew lie between those for single items and those for whole groups, as far as the items of
    a group were chosen together. The critical z is raised for skew by the Cornish-Fisher expansion.
    """
    together, spread = togetherness(chosen, rate, unit), np.sqrt(rate * (1 - rate))
    second, third = deviation * spread, deviation * np.cbrt(spread**2 * (1 - 2 * rate))
    variance = second @ second + together * max(growth_within_units(second, unit, 2), 0)
    if variance < _NO_VARIANCE:
        return False
    z = deviation @ (chosen - rate) / np.sqrt(variance)
    skew = ((third**3).sum() + together * growth_within_units(third, unit, 3)) / variance**1.5
    return bool(abs(z) > critical + max(np.sign(z) * skew, 0) * (critical**2 - 1) / 6)
