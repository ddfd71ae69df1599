"""Builds the section that shows each system's figure over time."""

from collections import Counter
from collections.abc import Iterator

from jurybox.core.estimates.shapes import Figures
from jurybox.core.estimates.trends import Trend
from jurybox.view.elements import DECIMAL, PERCENT, Column, Number, Section, Table, names
from jurybox.view.parts import ReportParts
from jurybox.view.systems import subject_of

_MOST_LINES = 6
_CAPTION = (
    "What the judges alone say in each period that has items, with its 95% interval. No outcome "
    "corrects these figures for the judges' bias."
)


def over_time(parts: ReportParts) -> Iterator[Section]:
    """Yield a chart of each quantity over time. All but the first are folded."""
    charts = [
        Section("", subject_of(each.quantity.label, each.quantity.criterion), [_table(each)], is_folded=at > 0)
        for at, each in enumerate(parts.findings.trends)
    ]
    if charts:
        yield Section("trend", "Over time", charts, _CAPTION)


def _table(trend: Trend) -> Table:
    """Return a table with a row for each period, and a column for each of the busiest systems or else for all items."""
    periods: list[dict[str, Figures]] = [
        {row["system"]: row for row in each["systems"]} or {"All items": each["overall"]}
        for each in trend.estimates.values()
    ]
    sizes = sum((Counter({name: row["items"] for name, row in each.items()}) for each in periods), Counter[str]())
    unit = DECIMAL if trend.quantity.label is None else PERCENT
    columns = [
        Column(
            name,
            [
                Number(row["judged"], unit, row["judged_interval"]) if (row := each.get(name)) else Number(None, unit)
                for each in periods
            ],
        )
        for name in sorted(name for name, _ in sizes.most_common(_MOST_LINES))
    ]
    return Table(names(trend.period.capitalize(), map(str, trend.estimates)), columns, "lines")
