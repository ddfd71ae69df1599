"""Estimates a share or a mean grade, overall and for each system."""

from collections.abc import Iterator
from math import hypot
from typing import cast

import numpy as np

from jurybox.core.estimates.correction import EstimateRange
from jurybox.core.estimates.notes import outcome_notes, pairing_notes
from jurybox.core.estimates.parts import SystemEstimate
from jurybox.core.estimates.predictor import judge_deviations, predict
from jurybox.core.estimates.quantities import ItemValues, Quantity, position_in, values_of
from jurybox.core.estimates.recall import FEWEST_OF_A_LABEL, share_by_recall
from jurybox.core.estimates.settling import outcomes_needed, settling_notes
from jurybox.core.estimates.shapes import Estimate, Figures, SystemFigures
from jurybox.core.record.arrays import Flags, Floats, Indices
from jurybox.core.record.fairness import FEWEST_OUTCOMES, Basis
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.record.vote_shares import vote_shares
from jurybox.core.stats.fairness_notes import fairness_notes
from jurybox.core.stats.folds import units
from jurybox.core.stats.intervals import Interval
from jurybox.core.stats.sampling import Design
from jurybox.core.tasks.vocabulary import MOST_LABELS

MOST_SYSTEMS = 1_000

_FALSE_ALARMS = 0.001


class Estimator:
    """Works out the estimate of one quantity from one record."""

    def __init__(
        self,
        record: PanelRecord,
        quantity: Quantity,
        values: ItemValues,
        deviations: dict[int | None, Floats] | None = None,
    ) -> None:
        """Keep the arguments. `deviations` caches `judge_deviations` by label, for a record's estimators to share."""
        self._deviations_by_label = {} if deviations is None else deviations
        self._record, self._quantity, self._values, self._units = record, quantity, values, units(record)
        self._items = np.flatnonzero(values.is_item)

    def estimate(self, versus: str | None = None) -> Estimate:
        """Estimate the quantity overall and for each system.

        With `versus`, add each system's difference from that one.
        """
        record, system = self._record, self._record.elections.system[self._items]
        if versus is not None:
            versus = record.names.systems[position_in("system", versus, record.names.systems, system, "versus")]
        sizes = np.bincount(system + 1, minlength=len(record.names.systems) + 1)
        _, *members = np.split(self._items[np.argsort(system, kind="stable")], np.cumsum(sizes)[:-1])
        named = {name: items for name, items in zip(record.names.systems, members, strict=True) if len(items)}
        listed = sorted(sorted(named, key=lambda name: (name != versus, -len(named[name])))[:MOST_SYSTEMS])
        systems = {name: self._estimate_items(named[name], name) for name in listed}
        overall, favoured = self._overall(list(systems.values()))
        notes = [*outcome_notes(overall, systems, favoured), *self._notes_on_left_out(overall)]
        if len(named) > len(listed):
            notes.append(f"The {len(named) - len(listed):,} systems with the fewest items are counted, but not listed.")
        rows = [cast(SystemFigures, {"system": name, **part.figures}) for name, part in systems.items()]
        if versus is not None:
            for row, part in zip(rows, systems.values(), strict=True):
                self._add_difference(row, part, systems[versus])
            notes += [*pairing_notes(systems, versus), *settling_notes(rows, versus)]
        return Estimate(overall=overall.figures, systems=rows, notes=notes)

    def _estimate_items(self, items: Indices, system: str | None) -> SystemEstimate:
        """Work out the figures of some items, which are one system's or all. With too few fair outcomes there is no
        estimate.
        """
        values = self._values
        fair, weight, skipped, covered, basis = self._record.fairness_of(items, system, self._quantity.criterion)
        judged, outcome = values.judged[items], np.where(fair, values.outcome[items], np.nan)
        is_blank = basis == Basis.BLANK
        design = Design(np.where(is_blank, 1, weight), self._units[items])  # A blank stands for itself alone.
        figures = Figures(
            items=len(items),
            fair=int(fair.sum()),
            skipped=int((skipped | is_blank).sum()),
            uncovered=int((~covered).sum()),
            judged=None if np.isnan(judged).all() else float(np.nanmean(judged)),
            judged_interval=self._judged_interval(items[~np.isnan(judged)]),
            estimate=None,
            interval=None,
            outcomes_worth=None,
        )
        part = SystemEstimate(figures, items[fair], self._units[items], len(np.unique(self._units[items[fair]])))
        part.blanks = int(is_blank.sum())
        if not part.outcomes_lacking():
            sample, known = design[fair], outcome[fair]
            part.variance = (sample.mean((known - (sample.mean(known) or 0)) ** 2) or 0) if np.ptp(known) else 0
            part.set_estimate(self._correct(items[covered], outcome[covered], design[covered]), values.bounds)
        elif (is_example := (basis == Basis.OUTCOME) & ~self._record.elections.is_conflict[items]).any():
            part.examples = int(is_example.sum())
            self._correct_by_recall(part, items, is_example)
        return part

    def _judged_interval(self, items: Indices) -> Interval | None:
        """Return the interval of the judges' own figure on some items: Wilson's for a share, else Student's.

        For `population=items` nothing is uncertain about what the judges said, so the interval is closed.
        """
        judged, bounds = self._values.judged[items], self._values.bounds
        design = Design(np.ones(len(items)), self._units[items] if self._record.names.groups else None)
        mean, interval = design.rate(judged) if bounds.is_share else design.average(judged)
        if mean is not None and self._quantity.population == "items":
            return mean, mean
        if interval is None or interval[0] == interval[1]:  # Equal grades on a few items do not show certainty.
            return None
        return max(interval[0], bounds.low), min(interval[1], bounds.high)

    def _correct(self, items: Indices, outcome: Floats, design: Design) -> EstimateRange:
        """Estimate the mean outcome of some items, from a prediction of each and the outcomes that are not NaN."""
        vote, bounds = self._values.vote[items], self._values.bounds
        if np.isnan(outcome).any():
            vote = predict(vote, self._deviations[items], self._record.elections.system[items], outcome, design, bounds)
        return EstimateRange.of(vote, outcome, design, bounds, is_finite=self._quantity.population == "items")

    @property
    def _deviations(self) -> Floats:
        """Return how far each judge voted from the others, on every election."""
        if (label := self._values.label) not in self._deviations_by_label:
            self._deviations_by_label[label] = judge_deviations(self._record, label)
        return self._deviations_by_label[label]

    def _correct_by_recall(self, part: SystemEstimate, items: Indices, is_example: Flags) -> None:
        """Estimate a label's share from the examples that were chosen by outcome, if every label has enough of them."""
        record, label = self._record.take(items), self._values.label
        truth = record.elections.truth_name
        labels = np.union1d(record.candidate_names, truth[is_example])
        if label is None or label not in labels or not 2 <= len(labels) <= MOST_LABELS:
            return
        votes, leading = vote_shares(record, labels)
        is_judged = ~np.isnan(leading)
        example_of = np.where(is_example, labels.searchsorted(truth), -1)[is_judged]
        counts = np.bincount(example_of + 1, minlength=len(labels) + 1)[1:]
        if counts.sum() >= FEWEST_OUTCOMES and counts.min() >= FEWEST_OF_A_LABEL:
            column = int(labels.searchsorted(label))
            share, interval = share_by_recall(votes[is_judged], example_of, part.units[is_judged], column)
            part.figures.update({"estimate": share, "interval": interval, "skipped": 0, "uncovered": 0})

    def _overall(self, systems: list[SystemEstimate]) -> tuple[SystemEstimate, str | None]:
        """Return the estimate over all items, and the system that its outcomes lean to, if any.

        Outcomes that were drawn system by system speak for the whole only by the systems' numbers of items.
        """
        pooled = self._estimate_items(self._items, None)
        favoured = self._oversampled_system(pooled)
        totals = {
            name: sum(part.figures[name] for part in systems) for name in ("items", "fair", "skipped", "uncovered")
        }
        spans = [(part.figures["items"] - part.figures["uncovered"], part.span) for part in systems if part.span]
        is_whole = totals["items"] == pooled.figures["items"] and len(spans) == len(systems)
        if not is_whole or (favoured is None and totals["fair"] <= pooled.figures["fair"]):
            return pooled, favoured
        shares = np.array([size for size, _ in spans]) / (totals["items"] - totals["uncovered"])
        means = np.array([span.answered.value for _, span in spans])
        pooled.figures.update({"fair": totals["fair"], "skipped": totals["skipped"], "uncovered": totals["uncovered"]})
        pooled.blanks = sum(part.blanks for part in systems)
        pooled.variance = float(shares @ ([part.variance for part in systems] + (means - shares @ means) ** 2))
        terms = [(share, span) for share, (_, span) in zip(shares.tolist(), spans, strict=True)]
        pooled.set_estimate(EstimateRange.sum_of(terms), self._values.bounds)
        return pooled, None

    def _add_difference(self, row: SystemFigures, part: SystemEstimate, base: SystemEstimate) -> None:
        """Add to a system's row its difference from the base system, which is None unless both have an estimate."""
        row["difference"] = row["difference_interval"] = row["outcomes_needed"] = None
        if part.figures["estimate"] is not None and part is base:
            row["difference"], row["difference_interval"] = 0.0, (0.0, 0.0)
        elif part.span and base.span:
            difference = EstimateRange.sum_of([(1, part.span), (-1, base.span)])
            bounds = self._values.bounds
            row["difference"], row["difference_interval"] = difference.within(bounds, is_difference=True)
            row["outcomes_needed"] = outcomes_needed(difference, bounds, part.figures, base.figures)
        elif unpaired := _unpaired_difference(part.figures, base.figures):
            row["difference"], row["difference_interval"] = unpaired

    def _oversampled_system(self, pooled: SystemEstimate) -> str | None:
        """Return the system with far more outcomes than a random sample would give it, where no sample says why."""
        system, names = self._record.elections.system + 1, ("the items with no system", *self._record.names.systems)
        if not pooled.span or Basis.RANDOM not in self._record.elections.basis:
            return None
        sizes, drawn = (np.bincount(system[items], minlength=len(names)) for items in (self._items, pooled.labelled))
        return names[np.argmax(drawn / drawn.sum() - sizes / sizes.sum())] if _is_uneven(drawn, sizes) else None

    def _notes_on_left_out(self, overall: SystemEstimate) -> Iterator[str]:
        """Yield notes on the outcomes that the overall estimate left out, or that do not look random."""
        record = self._record.take(self._items).narrowed(criterion=self._quantity.criterion)
        if overall.figures["fair"] < record.has_outcome.sum() or Basis.RANDOM in record.elections.basis:
            yield from fairness_notes(record)


def estimate(record: PanelRecord, quantity: Quantity, versus: str | None = None) -> Estimate:
    """Estimate a label's share or a mean grade, overall and for each system, correcting the judges by the outcomes.

    With `versus`, each system's difference from that one is added.

    Raises:
        InvalidInput: The record has no such label, criterion or system.
    """
    record = record.latest_versions()
    return Estimator(record, quantity, values_of(record, quantity)).estimate(versus)


def _unpaired_difference(figures: Figures, base: Figures) -> tuple[float, Interval] | None:
    """Return the difference of two independent estimates with its interval, or None unless both have one.

    The interval combines the two intervals' reaches in quadrature (Zou and Donner's MOVER).
    """
    value, own, other, theirs = figures["estimate"], figures["interval"], base["estimate"], base["interval"]
    if value is None or own is None or other is None or theirs is None:
        return None
    below, above = hypot(value - own[0], theirs[1] - other), hypot(own[1] - value, other - theirs[0])
    return value - other, (value - other - below, value - other + above)


def _is_uneven(drawn: Indices, sizes: Indices) -> bool:
    """Tell whether the counts `drawn` are clearly out of proportion to `sizes`, by exact binomial tests."""
    from scipy.special import bdtr, bdtrc

    total, chance = drawn.sum(), sizes / sizes.sum()
    tails = np.minimum(bdtr(drawn, total, chance), bdtrc(drawn - 1, total, chance))
    return bool(2 * tails.min() * np.count_nonzero(sizes) < _FALSE_ALARMS)
