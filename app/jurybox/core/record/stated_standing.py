"""Writes each item's standing out of a record, and into the record that is read from such an export."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from jurybox.core.formats.recorded.standing import ItemStanding, SampleChance
from jurybox.core.record.fairness import Basis, Draw
from jurybox.core.record.panel_record import PanelRecord

_CHOSEN_BY: dict[int, Literal["random", "outcome"]] = {Basis.RANDOM: "random", Basis.OUTCOME: "outcome"}


def standings_of(record: PanelRecord, *, is_selected: bool) -> Iterator[ItemStanding]:
    """Yield each election's standing. With `is_selected`, every outcome is marked as chosen by its votes."""
    own = record.elections
    draws = [
        (draw, draw.chances(own.key, own.first_key), np.isin(own.key, draw.reached), np.isin(own.key, draw.prompted))
        for draw in record.draws
    ]
    for at in range(len(record)):
        if is_selected:
            yield ItemStanding(bool(own.is_latest[at]), selected=True)
            continue
        samples = tuple(
            SampleChance(
                number,
                float(chance[at]),
                bool(reached[at]),
                bool(answered[at]),
                tuple(draw.systems),
                draw.criterion,
                draw.topic,
            )
            for number, (draw, chance, reached, answered) in enumerate(draws, 1)
            if chance[at] or answered[at]
        )
        chosen_by = _CHOSEN_BY.get(int(own.chosen_by[at])) if record.has_outcome[at] else None
        flags = bool(own.complete[at]), bool(own.escalated[at])
        yield ItemStanding(bool(own.is_latest[at]), bool(own.selected[at]), chosen_by, *flags, samples)


def with_standings(record: PanelRecord, standings: Mapping[int, ItemStanding], rows: int) -> PanelRecord:
    """Return a record of a file's `rows` rows with the standings, by key, that some of those rows state."""
    names = "is_latest", "selected", "complete", "escalated"
    columns = {name: getattr(record.elections, name).copy() for name in (*names, "chosen_by")}
    samples: defaultdict[tuple[object, ...], dict[int, SampleChance]] = defaultdict(dict)
    for at, key in enumerate(record.elections.key.tolist()):
        if (standing := standings.get(key)) is None:
            continue
        for name in names:
            columns[name][at] = getattr(standing, name)
        if standing.chosen_by:
            columns["chosen_by"][at] = Basis.of(standing.chosen_by)
        for part in standing.samples:
            samples[part.sample, part.systems, part.criterion, part.topic][key] = part
    draws = [_stated_draw(parts, rows) for parts in samples.values()]
    return replace(record, elections=record.elections._replace(**columns)).with_draws(draws)


def _stated_draw(parts: Mapping[int, SampleChance], rows: int) -> Draw:
    """Rebuild a random sample from the part that each item, by its key, states that it had in that sample."""
    chances, first = np.zeros(rows), next(iter(parts.values()))
    chances[list(parts)] = [part.chance for part in parts.values()]
    reached = np.array([key for key, part in parts.items() if part.reached], np.int64)
    answered = np.array([key for key, part in parts.items() if part.answered], np.int64)
    return Draw(
        reached, answered, len(parts), rows, first.systems, first.criterion, stated_chances=chances, topic=first.topic
    )
