"""Draws a `certify` sample, which spends most of its outcomes on the items that a certificate could decide."""

from typing import NamedTuple

import numpy as np

from jurybox.core.errors import InvalidInput
from jurybox.core.jury.block_vote import predictions
from jurybox.core.jury.fitting.fit import fit
from jurybox.core.jury.fitting.labels import with_labels_declared
from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.credit import TIE_TOLERANCE

FEWEST_OUTCOMES_TO_AIM = 30
"""With fewer outcomes than this, nothing says which items the jury is sure of, and a `certify` sample is uniform."""

_UNIFORM_SHARE = 0.3
_LEAST_SUREST_SHARE = 0.3


class CertifySample(NamedTuple):
    """The items of a `certify` sample, and what is needed to weigh their outcomes."""

    positions: Indices
    """The drawn items' positions in the record, in the order in which to label them."""
    surest: Indices
    """The `first_key` of every item, drawn or not, in the share that the sample favours. Empty for a uniform sample."""
    chances: Floats
    """Each item of the record's chance of being drawn, if the sample is answered to its end."""


def certify_sample(
    record: PanelRecord, max_error: float, size: int, seed: int, eligible: Flags | None = None
) -> CertifySample:
    """Draw at most `size` items whose outcomes would best certify `max_error`, from those flagged as `eligible`.

    A jury is fitted on the outcomes so far. The *surest* items are the largest top share by its confidence, at least
    30%, whose predicted error is within the rate. Of the sample, 30% is spread over all items and the rest over the
    surest. With fewer than `FEWEST_OUTCOMES_TO_AIM` outcomes the sample is uniform, and its outcomes aim the next one.
    Like a `measure` sample, it may draw items that already have an outcome. By default it draws latest versions.

    It is a stratified sample: the surest items and the others are each drawn uniformly, and take turns in a fixed
    proportion. So any first part of it is such a sample too, and labelling may stop part way.

    A stored sample must keep what a `measure` sample does, and `surest` too. Its `Draw` then gives each item that it
    could have drawn the chance `reached / population` of the item's own stratum, as `stratified_chances` does. The fit
    needs nothing more than the `weight` that follows from those chances.

    Raises:
        InvalidInput: The error rate is not between 0 and 1, or no eligible item has a choice to certify.
    """
    if not 0 < max_error < 1:
        raise InvalidInput.at(["max_error"], f"The error rate must be between 0 and 1, and {max_error!r} is not.")
    pool = np.flatnonzero(record.elections.is_latest if eligible is None else eligible)
    if not record.turnout[pool].any():
        raise InvalidInput.at(
            ["purpose"],
            "Only choices can be certified, and no item has a vote that is a choice. Draw a `measure` sample.",
        )
    is_surest = _flag_surest(record, pool, max_error)
    order = _interleaved(is_surest, np.random.default_rng(seed % 2**64))[:size]
    chances = np.zeros(len(record))
    chances[pool] = stratified_chances(is_surest, order)
    return CertifySample(pool[order], record.elections.first_key[pool[is_surest]], chances)


def stratified_chances(is_surest: Flags, reached: Indices) -> Floats:
    """Return each item's chance of being among those `reached`: the share of its own stratum that was reached."""
    stratum = is_surest.astype(np.int64)
    return np.asarray(np.bincount(stratum[reached], minlength=2)[stratum] / np.bincount(stratum)[stratum])


def _flag_surest(record: PanelRecord, pool: Indices, max_error: float) -> Flags:
    """Flag the items of the pool that a certificate could decide. None is flagged where that is all, or is unknown."""
    if len(record.labelled()) < FEWEST_OUTCOMES_TO_AIM:
        return np.zeros(len(pool), bool)
    _, confidence = predictions(fit(record).model, with_labels_declared(record.take(pool)))
    levels, counts = (column[::-1] for column in np.unique(confidence[confidence >= 0], return_counts=True))
    if not len(levels):
        return np.zeros(len(pool), bool)
    items = np.cumsum(counts)
    within_rate = np.count_nonzero(np.cumsum(counts * (1 - levels)) <= max_error * items)
    too_few = np.count_nonzero(items < _LEAST_SUREST_SHARE * items[-1])
    is_surest: Flags = confidence >= levels[max(within_rate - 1, too_few)] - TIE_TOLERANCE
    return is_surest & ~is_surest.all()


def _interleaved(is_surest: Flags, random: np.random.Generator) -> Indices:
    """Return every position, with each stratum shuffled, and the two merged in the sample's proportion."""
    others_part = _UNIFORM_SHARE * (1 - is_surest.mean())
    turn = np.zeros(len(is_surest))
    for flags, part in (is_surest, 1 - others_part), (~is_surest, others_part):
        turn[flags] = (random.permutation(np.count_nonzero(flags)) + 0.5) / part
    return np.argsort(turn, kind="stable")
