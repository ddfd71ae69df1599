"""Choosing the items of a sample, for people to label. The library and the server both draw with `draw_sample`."""

from typing import Literal

import numpy as np

from jurybox.core.errors import InvalidInput, quote, suggest
from jurybox.core.jury.teaching import most_instructive
from jurybox.core.record.arrays import Indices
from jurybox.core.record.drawing import draw_uniformly
from jurybox.core.record.panel_record import PanelRecord

Purpose = Literal["measure", "teach"]


def draw_sample(
    record: PanelRecord, purpose: Purpose, size: int, seed: int, system: str | None = None, criterion: str | None = None
) -> Indices:
    """Return the positions in the record of at most `size` items to label, in the order in which to label them.

    A `measure` sample is uniform. A `teach` sample holds the unlabelled items that would most improve the next fit.
    With `system` or `criterion`, only the items that have it are drawn.

    Raises:
        InvalidInput: There is nothing to draw, or the purpose or the size is not valid.
    """
    if isinstance(size, bool) or not isinstance(size, int | np.integer) or size < 1:
        raise InvalidInput.at(["size"], f"It is a whole number, at least 1; got {size!r}.")
    if purpose not in ("measure", "teach"):
        raise InvalidInput.at(["purpose"], f"It is 'measure' or 'teach'; got {purpose!r}.")
    population = record.latest_versions().narrowed(system, criterion)
    if not len(population):
        raise _explain_empty_population(record, system, criterion)
    is_eligible = np.isin(record.elections.key, population.elections.key)
    if purpose == "measure":
        return np.flatnonzero(is_eligible)[draw_uniformly(population, size, seed)]
    if not len(drawn := most_instructive(record, size, seed, is_eligible)):
        raise InvalidInput.at(["purpose"], "No item that has votes is left without an outcome.")
    return drawn


def _explain_empty_population(record: PanelRecord, system: str | None, criterion: str | None) -> InvalidInput:
    """Return the refusal for a sample with no items to draw from. It names the system or criterion that is unknown."""
    for field, name, known in ("system", system, record.names.systems), ("criterion", criterion, record.names.criteria):
        if name is not None and name not in known:
            message = f"No item of the panel has the {field} {quote(name)}.{suggest(name, known)}"
            return InvalidInput.at([field], message)
    return InvalidInput.at((), "The panel's record has no such items to draw from.")
