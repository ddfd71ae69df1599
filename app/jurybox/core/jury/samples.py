"""Chooses the items of a sample, for people to label. The library and the server both draw with `draw_sample`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from jurybox.core.errors import InvalidInput, quote, suggest
from jurybox.core.jury.certify_sample import certify_sample
from jurybox.core.jury.teaching import most_instructive
from jurybox.core.record.arrays import Flags, Indices
from jurybox.core.record.drawing import draw_pairs, draw_uniformly
from jurybox.core.record.fairness import Draw
from jurybox.core.record.panel_record import PanelRecord, spelt_as_in
from jurybox.core.voting.names import fold

Purpose = Literal["measure", "teach", "compare", "certify"]


@dataclass(frozen=True, slots=True)
class SampleOrder:
    """A request to draw a sample of items for labelling.

    Making one raises InvalidInput where its settings do not fit its purpose.
    """

    purpose: Purpose
    size: int
    seed: int
    system: str | None = None
    criterion: str | None = None
    systems: Sequence[str] | None = None
    """The two systems of a `compare` sample."""
    max_error: float | None = None
    """The error rate that a `certify` sample aims at."""
    topic: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.size, bool) or not isinstance(self.size, int | np.integer) or self.size < 1:
            raise InvalidInput.at(["size"], f"The size must be a whole number of at least 1, and {self.size!r} is not.")
        if self.purpose not in get_args(Purpose):
            purposes = ", ".join(map(repr, get_args(Purpose)))
            raise InvalidInput.at(["purpose"], f"The purpose must be one of {purposes}, and {self.purpose!r} is not.")
        for field, purpose in ("systems", "compare"), ("max_error", "certify"):
            if (getattr(self, field) is None) == (self.purpose == purpose):
                raise InvalidInput.at([field], f"A `{purpose}` sample needs `{field}`, and no other sample takes it.")
        if self.systems is not None:
            if isinstance(self.systems, str) or len(self.systems) != 2 or len(set(map(fold, self.systems))) != 2:
                raise InvalidInput.at(["systems"], "Name two different systems, as a list.")
            if self.system is not None:
                raise InvalidInput.at(["system"], "A `compare` sample names its systems in `systems`.")

    @property
    def named_systems(self) -> Sequence[str]:
        """Return the systems to draw from. It is empty where the sample draws from all."""
        return self.systems or ([] if self.system is None else [self.system])


class SampleDesign(NamedTuple):
    """What must be kept of a drawn sample, to work out each item's chance later. `Draw` explains the fields."""

    population: int
    systems: Sequence[str] = ()
    criterion: str | None = None
    apart: Sequence[int] = ()
    """The surest items of a `certify` sample, or the unpaired items that a `compare` sample could not draw."""
    topic: str | None = None
    unavailable: Sequence[tuple[int, int]] = ()

    def as_draw(self, reached: list[int], prompted: list[int], through: int, reached_apart: list[int]) -> Draw:
        """Return the sample as far as it has been answered."""
        keys = np.array(reached, np.int64), np.array(prompted, np.int64)
        return Draw(
            *keys,
            self.population,
            through,
            tuple(self.systems),
            self.criterion,
            self.apart,
            reached_apart,
            topic=self.topic,
            unavailable=self.unavailable,
        )


def draw_sample(
    record: PanelRecord, order: SampleOrder, without_text: Collection[int] = ()
) -> tuple[Indices, SampleDesign]:
    """Return the positions in the record of the items to label, in the order in which to label them, and their design.

    A `measure` sample is uniform. A `teach` sample holds the unlabelled items that would most improve the next fit. A
    `compare` sample holds whole pairs of two systems' items. A `certify` sample favours the items that a certificate
    could decide. With `system`, `criterion` or `topic`, only the items that have it are drawn. The elections
    whose keys are in `without_text` are never drawn, since nobody could judge them.

    Raises:
        InvalidInput: There is nothing to draw, or the record lacks a system, criterion or topic that the order names.
    """
    columns, names = record.elections, record.names
    of_systems = _having("systems" if order.systems else "system", order.named_systems, names.systems, columns.system)
    criteria = [] if order.criterion is None else [order.criterion]
    of_criterion = _having("criterion", criteria, names.criteria, columns.criterion)
    topics = [] if order.topic is None else [spelt_as_in(names.topics, order.topic)]
    of_topic = _having("topic", topics, names.topics, columns.topic)
    is_eligible = columns.is_latest & of_systems & of_criterion & of_topic
    if not is_eligible.any():
        raise InvalidInput.at((), "The panel's record has no such items to draw from.")
    is_unavailable = is_eligible & np.isin(columns.key, list(without_text))
    unavailable = _runs(columns.first_key[is_eligible], is_unavailable[is_eligible])
    if not (is_eligible := is_eligible & ~is_unavailable).any():
        raise InvalidInput.at((), "The text of all these items has been erased, so there is nothing to label.")
    drawn, apart = _draw(record, order, is_eligible)
    return drawn, SampleDesign(
        int(is_eligible.sum()),
        [] if of_systems[columns.is_latest].all() else list(order.named_systems),
        None if of_criterion[columns.is_latest].all() else order.criterion,
        apart,
        None if of_topic[columns.is_latest].all() else topics[0],
        unavailable,
    )


def _runs(keys: Indices, is_flagged: Flags) -> list[tuple[int, int]]:
    """Return the lowest and highest key of each run of flagged keys, once the keys are sorted."""
    order = np.argsort(keys)
    steps = np.diff(is_flagged[order].astype(np.int8), prepend=0, append=0)
    return list(zip(keys[order][steps[:-1] > 0].tolist(), keys[order][steps[1:] < 0].tolist(), strict=True))


def _draw(record: PanelRecord, order: SampleOrder, is_eligible: Flags) -> tuple[Indices, list[int]]:
    """Return the positions of the items drawn from those eligible, and the first keys of the design's `apart`."""
    eligible, size, seed = np.flatnonzero(is_eligible), order.size, order.seed
    if order.max_error is not None:
        sample = certify_sample(record, order.max_error, size, seed, is_eligible)
        return sample.positions, sample.surest.tolist()
    if order.purpose == "teach":
        if not len(drawn := most_instructive(record, size, seed, is_eligible)):
            raise InvalidInput.at(
                ["purpose"], "Every item that has votes already has an outcome, so there is nothing to label."
            )
        return drawn, []
    population = record.take(is_eligible)
    if order.purpose == "measure":
        return eligible[draw_uniformly(population, size, seed)], []
    drawn, is_unpaired = draw_pairs(population, size, seed)
    if not len(drawn):
        message = "These systems share no id, question or `group`, so they have no pairs. Draw a `measure` sample."
        raise InvalidInput.at(["systems"], message)
    return eligible[drawn], population.elections.first_key[is_unpaired].tolist()


def _having(field: str, wanted: Sequence[str], names: list[str], column: Indices) -> Flags:
    """Flag the entries of a column of systems, criteria or topics that are among those `wanted`, or all where none is.

    A name that the record lacks raises InvalidInput at `field`.
    """
    spelt = [spelt_as_in(names, name) for name in wanted]
    if unknown := [name for name in spelt if name not in names]:
        message = f"No item of the panel has the {field.removesuffix('s')} {quote(unknown[0])}."
        raise InvalidInput.at([field], message + suggest(unknown[0], names))
    return np.isin(column, [names.index(name) for name in spelt]) | (not wanted)
