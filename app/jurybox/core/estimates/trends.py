"""Works out how the systems' figures have moved over time, and where they stand lately."""

from typing import NamedTuple

import numpy as np

from jurybox.core.estimates.overview import overview, without_complements
from jurybox.core.estimates.quantities import Quantity, values_of
from jurybox.core.estimates.shapes import Estimate, NamedEstimate
from jurybox.core.estimates.slices import PERIODS, estimate_slices, period_names
from jurybox.core.record.panel_record import PanelRecord

MOST_PERIODS = 40


class Trend(NamedTuple):
    """One quantity's estimate in each of the latest days, weeks or months that have items."""

    quantity: Quantity
    period: str
    estimates: dict[str | None, Estimate]


def trend_of(record: PanelRecord, quantity: Quantity) -> Trend | None:
    """Estimate a quantity in the shortest periods of which there are few enough. A single day gives None."""
    values, time = values_of(record, quantity), record.elections.time
    times = np.unique(time[values.is_item])
    for period in PERIODS:
        if len(periods := sorted(set(period_names(times, period)))) <= MOST_PERIODS:
            break
    if len(periods) < 2:
        return None
    names = period_names(time, period)
    shown = values._replace(is_item=values.is_item & np.isin(names, periods[-MOST_PERIODS:]))
    return Trend(quantity, period, estimate_slices(record, quantity, shown, names))


def recent_estimates(record: PanelRecord, items: int, systems: int) -> list[NamedEstimate]:
    """Estimate each quantity on the latest `items` of each system and criterion, for the `systems` last judged."""
    record = record.latest_versions()
    columns, kept = record.elections, np.zeros(len(record), bool)
    newest_first = np.lexsort((columns.key, columns.time))[::-1]
    for system in list(dict.fromkeys(columns.system[newest_first].tolist()))[:systems]:
        own = newest_first[columns.system[newest_first] == system]
        for criterion in np.unique(columns.criterion[own]):
            kept[own[columns.criterion[own] == criterion][:items]] = True
    return without_complements(overview(record.take(kept))["estimates"] or ())
