"""How often the 95% interval of an estimate holds the whole file's value, and how wide it is.

Outcomes are drawn at random from each data set of verdicts or grades. Variants make passes rare or the judges useless.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np

from bench import simulated
from bench.records import keeping_outcomes, read_record
from bench.rows import GRADES, VERDICTS
from bench.run import Run
from jurybox.core.estimates import Quantity
from jurybox.core.estimates.estimation import Estimator
from jurybox.core.estimates.quantities import Bounds, ItemValues, values_of
from jurybox.core.record.arrays import Flags, Floats
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.stats.intervals import student, wilson

SIZES = (50, 100, 300)


class Trial(NamedTuple):
    """A quantity to estimate, and a record in which every election is an item with an outcome."""

    name: str
    record: PanelRecord
    quantity: Quantity
    values: ItemValues

    def narrowed(self, kept: Flags) -> Self:
        """Return the trial on only the items that `kept` marks."""
        values = self.values._replace(
            **{name: getattr(self.values, name)[kept] for name in ("is_item", "judged", "vote", "outcome")}
        )
        return self._replace(record=self.record.take(kept), values=values)


def trial(name: str, record: PanelRecord, quantity: Quantity) -> Trial:
    """Return the trial on those items of the record that count towards the quantity and have an outcome."""
    record = record.take(values_of(record, quantity).is_item & record.has_outcome)
    return Trial(name, record, quantity, values_of(record, quantity))


def trials(run: Run) -> Iterator[tuple[Trial, bool]]:
    """Yield a trial for each data set's pass rate or each of its criteria, and whether it is that data set's first."""
    for name, rows in run.data_sets(*VERDICTS, *GRADES, simulate=simulated.grades).items():
        record = read_record(rows)
        if "scale" not in rows[0]:
            yield trial(name, record, Quantity("pass")), True
            continue
        for at, criterion in enumerate(record.names.criteria):
            yield trial(f"{name} {criterion}", record, Quantity(criterion=criterion)), at == 0
        first = record.names.criteria[0]
        yield trial(f"{name} {first} ≥ 4", record, Quantity(criterion=first, at_least=4)), False


def with_useless_judges(base: Trial, random: np.random.Generator) -> Trial:
    """Return the trial with the judges' votes shuffled among the items, so that they say nothing."""
    return base._replace(
        name=f"{base.name}, judges shuffled", values=base.values._replace(vote=random.permutation(base.values.vote))
    )


def with_rare_passes(base: Trial, random: np.random.Generator) -> Trial:
    """Return the trial with passing items dropped at random, until they are 2% of the items."""
    passes = base.values.outcome == 1
    kept = random.permutation(np.flatnonzero(passes))[: round((~passes).sum() / 49)]
    return trial(f"{base.name} at 2%", base.record.take(np.union1d(kept, np.flatnonzero(~passes))), base.quantity)


def textbook_width(outcomes: Floats, bounds: Bounds) -> float:
    """Return the width of Wilson's or Student's interval on the outcomes alone, which unlike ours ignores groups."""
    if bounds.is_share:
        return float(np.ptp(wilson(outcomes.sum(), len(outcomes)) or ()))
    return float(2 * student(len(outcomes) - 1) * outcomes.std(ddof=1) / np.sqrt(len(outcomes)))


def overall_coverage(each: Trial, size: int, draws: int, random: np.random.Generator) -> tuple[float, float]:
    """Return how often the interval from `size` outcomes holds the whole value, and its width ÷ the textbook one's."""
    count, outcome = len(each.record), each.values.outcome
    record = replace(each.record, elections=each.record.elections._replace(system=np.full(count, NONE)))
    held = width = own = 0.0
    for _ in range(draws):
        drawn = random.permutation(count) < size
        found = Estimator(keeping_outcomes(record, drawn), each.quantity, each.values).estimate()
        low, high = found["overall"]["interval"] or (np.nan, np.nan)
        held += low <= outcome.mean() <= high
        width, own = width + high - low, own + textbook_width(outcome[drawn], each.values.bounds)
    return held / draws, width / own


def difference_coverage(each: Trial, size: int, draws: int, random: np.random.Generator) -> float:
    """Return how often the interval holds the difference of two random systems, with half of the outcomes for each."""
    pairs = list(combinations(np.unique(each.record.elections.system), 2))
    of_pair = cache(lambda at: each.narrowed(np.isin(each.record.elections.system, pairs[at])))
    held = 0
    for at in random.integers(len(pairs), size=draws):
        pair = of_pair(at)
        base, other = (np.flatnonzero(pair.record.elections.system == system) for system in pairs[at])
        chosen = np.concatenate([random.permutation(items)[: size // 2] for items in (base, other)])
        record = keeping_outcomes(pair.record, np.isin(np.arange(len(pair.record)), chosen))
        versus = record.names.systems[pairs[at][0]]
        rows = Estimator(record, pair.quantity, pair.values).estimate(versus)["systems"]
        low, high = next(row["difference_interval"] for row in rows if row["system"] != versus) or (np.nan, np.nan)
        held += low <= pair.values.outcome[other].mean() - pair.values.outcome[base].mean() <= high
    return held / draws


def measure(run: Run) -> None:
    random, draws = np.random.default_rng(0), run.size(500, tiny=2)
    least, widest = 1.0, 0.0
    run.table("Outcomes drawn from", *(f"Held with {size}" for size in SIZES), "Width at 100")
    for base, is_first in trials(run):
        variants = [base, *([with_rare_passes(base, random)] if base.quantity.label else [])]
        for each in variants + [with_useless_judges(each, random) for each in variants if is_first]:
            held, widths = zip(*(overall_coverage(each, size, draws, random) for size in SIZES), strict=True)
            least, widest = min(least, *held), max(widest, widths[1])
            run.row(each.name, *(f"{rate:.1%}" for rate in held), f"{widths[1]:.3f}")
        for each in (base, with_useless_judges(base, random)) if is_first and base.record.names.systems else ():
            held = tuple(difference_coverage(each, size, draws, random) for size in SIZES)
            least = min(least, *held)
            run.row(f"{each.name}, differences", *(f"{rate:.1%}" for rate in held), "")
    print(f"\nEvery interval held at least {least:.1%} of the time. The widest was {widest:.3f} of the outcomes' own.")
