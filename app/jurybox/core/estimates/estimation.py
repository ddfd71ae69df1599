"""A share or a mean grade, overall and for each system."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np

from jurybox.core.estimates.correction import Span
from jurybox.core.estimates.quantities import Quantity, Values, position_in, values_of
from jurybox.core.estimates.shapes import Estimate, Figures, SystemFigures
from jurybox.core.record.arrays import Indices
from jurybox.core.record.fairness import assess, within
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.folds import units
from jurybox.core.stats.intervals import Z_TWO_SIDED
from jurybox.core.stats.sampling import Design, fairness_notes

FEWEST_OUTCOMES = 20
FEWEST_GROUPS = 5
MOST_SYSTEMS = 1_000

_MOST_NAMED = 20


@dataclass(slots=True)
class _Part:
    """The figures of some items, and the working behind them."""

    figures: Figures
    units: Indices
    missing_groups: int
    span: Span | None = None
    variance: float = 0.0
    """Of its fair outcomes."""

    def settle(self, span: Span, values: Values) -> None:
        self.span = span
        value, (low, high) = span.within(values.bounds)
        worth = self.variance * (2 * Z_TWO_SIDED / (high - low)) ** 2 if self.variance else self.figures["fair"]
        self.figures.update({"estimate": value, "interval": (low, high), "outcomes_worth": max(round(worth), 1)})

    def lacks(self) -> str:
        if (outcomes := FEWEST_OUTCOMES - self.figures["fair"]) > 0:
            return f"{outcomes} more"
        return f"some in {self.missing_groups} more groups"


class Estimator:
    """One quantity of one record."""

    def __init__(self, record: PanelRecord, quantity: Quantity, values: Values) -> None:
        self._record, self._quantity, self._values, self._units = record, quantity, values, units(record)
        self._items = np.flatnonzero(values.is_item)

    def estimate(self, versus: str | None = None) -> Estimate:
        record, system = self._record, self._record.elections.system[self._items]
        if versus is not None:
            position_in("system", versus, record.names.systems, system, "versus")
        sizes = np.bincount(system + 1, minlength=len(record.names.systems) + 1)
        _, *members = np.split(self._items[np.argsort(system, kind="stable")], np.cumsum(sizes)[:-1])
        named = {name: items for name, items in zip(record.names.systems, members, strict=True) if len(items)}
        listed = sorted(sorted(named, key=lambda name: (name != versus, -len(named[name])))[:MOST_SYSTEMS])
        systems = {name: self._part(named[name], name) for name in listed}
        overall = self._combined(self._part(self._items, None), list(systems.values()))
        notes = [*self._notes(overall), *_lacking(systems if overall.figures["fair"] or _any_fair(systems) else {})]
        if len(named) > len(listed):
            notes.append(f"The {len(named) - len(listed):,} systems with the fewest items are counted, but not listed.")
        rows = [cast(SystemFigures, {"system": name, **part.figures}) for name, part in systems.items()]
        if versus is not None:
            for row, part in zip(rows, systems.values(), strict=True):
                self._compare(row, part, systems[versus])
            notes += _unpaired(systems, versus)
        return Estimate(overall=overall.figures, systems=rows, notes=notes)

    def _part(self, items: Indices, system: str | None) -> _Part:
        record, values, columns = self._record, self._values, self._record.elections
        draws = within(record.draws, system, self._quantity.criterion)
        fair, weight, skipped, covered = assess(
            columns.key[items], columns.first_key[items], record.has_outcome[items], columns.selected[items], draws
        )
        judged, outcome = values.judged[items], np.where(fair, values.outcome[items], np.nan)
        design = Design(weight, self._units[items])
        figures = Figures(
            items=len(items),
            fair=int(fair.sum()),
            skipped=int(skipped.sum()),
            uncovered=int((~covered).sum()),
            judged=None if np.isnan(judged).all() else float(np.nanmean(judged)),
            estimate=None,
            interval=None,
            outcomes_worth=None,
        )
        missing_groups = FEWEST_GROUPS - len(np.unique(self._units[items[fair]]))
        part = _Part(figures, self._units[items], missing_groups)
        if figures["fair"] >= FEWEST_OUTCOMES and missing_groups <= 0:
            sample, known = design[fair], outcome[fair]
            part.variance = (sample.mean((known - (sample.mean(known) or 0)) ** 2) or 0) if np.ptp(known) else 0
            part.settle(Span.of(values.vote[items[covered]], outcome[covered], design[covered], values.bounds), values)
        return part

    def _combined(self, pooled: _Part, systems: list[_Part]) -> _Part:
        """Samples that were each drawn for one system speak for the whole only together, by their numbers of items."""
        totals = {
            name: sum(part.figures[name] for part in systems) for name in ("items", "fair", "skipped", "uncovered")
        }
        spans = [(part.figures["items"] - part.figures["uncovered"], part.span) for part in systems if part.span]
        is_whole = totals["items"] == pooled.figures["items"] and len(spans) == len(systems)
        if is_whole and totals["fair"] > pooled.figures["fair"]:
            shares = np.array([size for size, _ in spans]) / (totals["items"] - totals["uncovered"])
            means = np.array([span.answered.value for _, span in spans])
            pooled.figures.update(
                {"fair": totals["fair"], "skipped": totals["skipped"], "uncovered": totals["uncovered"]}
            )
            pooled.variance = float(shares @ ([part.variance for part in systems] + (means - shares @ means) ** 2))
            pooled.settle(
                Span.sum_of([(share, span) for share, (_, span) in zip(shares.tolist(), spans, strict=True)]),
                self._values,
            )
        return pooled

    def _compare(self, row: SystemFigures, part: _Part, base: _Part) -> None:
        row["difference"] = row["difference_interval"] = None
        if part.span and part is base:
            row["difference"], row["difference_interval"] = 0.0, (0.0, 0.0)
        elif part.span and base.span:
            difference = Span.sum_of([(1, part.span), (-1, base.span)])
            row["difference"], row["difference_interval"] = difference.within(self._values.bounds, is_difference=True)

    def _notes(self, overall: _Part) -> Iterator[str]:
        figures = overall.figures
        if not figures["fair"]:
            yield (
                "There are no fair outcomes, so this is only what the judges say. Judges are often harsh or lenient "
                f"together, and more votes do not show it. Label a `measure` sample of {FEWEST_OUTCOMES} or more."
            )
        elif not overall.span:
            yield f"There are too few fair outcomes to correct the judges: it takes {overall.lacks()}."
        if figures["skipped"]:
            yield f"{figures['skipped']:,} sampled items were skipped. The interval spans whatever they might be."
        if figures["uncovered"]:
            yield f"The estimate leaves out {figures['uncovered']:,} items that came after the last sample was drawn."
        if figures["fair"] < int(self._record.has_outcome[self._items].sum()):
            yield from fairness_notes(self._record.take(self._items).narrowed(criterion=self._quantity.criterion))


def estimate(record: PanelRecord, quantity: Quantity, versus: str | None = None) -> Estimate:
    """With `versus`, each system's difference from that one too.

    Raises:
        InvalidInput: The record has no such label, criterion or system.
    """
    return Estimator(record, quantity, values_of(record, quantity)).estimate(versus)


def _any_fair(systems: dict[str, _Part]) -> bool:
    return any(part.figures["fair"] for part in systems.values())


def _lacking(systems: dict[str, _Part]) -> Iterator[str]:
    if lacking := [f"{name} needs {part.lacks()}" for name, part in systems.items() if not part.span]:
        more = f", and {len(lacking) - _MOST_NAMED:,} others need more too" if len(lacking) > _MOST_NAMED else ""
        yield (
            "Judges err differently on each system, so its estimate takes fair outcomes of its own: "
            f"{', '.join(lacking[:_MOST_NAMED])}{more}."
        )


def _unpaired(systems: dict[str, _Part], versus: str) -> Iterator[str]:
    base = np.unique(systems[versus].units)
    if apart := [name for name, part in systems.items() if not np.array_equal(np.unique(part.units), base)]:
        yield (
            f"{len(apart):,} of the systems were not judged on just the same groups as {versus}, so their differences "
            "are not wholly paired, and may come from the items."
        )
