"""Estimates how many more outcomes would settle whether one system beats another."""

from collections.abc import Iterator, Sequence
from math import ceil

from jurybox.core.estimates.correction import EstimateRange
from jurybox.core.estimates.quantities import Bounds
from jurybox.core.estimates.shapes import Figures, SystemFigures
from jurybox.core.record.fairness import FEWEST_OUTCOMES
from jurybox.core.stats.intervals import Z_POWER, Z_TWO_SIDED, Interval

_MOST_NAMED = 5


def outcomes_needed(difference: EstimateRange, bounds: Bounds, *systems: Figures) -> int | None:
    """Estimate how many more outcomes would settle a difference, counting those of the skipped items.

    Labelling the skipped items removes all the width that they add, so the plan starts from the answered ones alone.
    """
    low, high = difference.within(bounds, is_difference=True)[1]
    if low > 0 or high < 0:
        return 0
    answered = difference.answered
    found = EstimateRange(answered, answered, answered).within(bounds, is_difference=True)
    needed = outcomes_to_settle(*found, answered.share_from_labelling(), *systems)
    return None if needed is None else max(needed, sum(each["skipped"] for each in systems))


def outcomes_to_settle(difference: float, interval: Interval, from_labelling: float, *systems: Figures) -> int | None:
    """Estimate how many more outcomes, drawn like the present ones, would take 0 out of a difference's interval.

    The share `from_labelling` of the variance falls as 1 / outcomes − 1 / items, and the rest stays. The result is 0
    where the interval already excludes 0, and None where even labelling every item would not do it.
    """
    if interval[0] > 0 or interval[1] < 0:
        return 0
    outcomes = sum(each["fair"] for each in systems)
    items = sum(each["items"] - each["uncovered"] for each in systems)
    reach = difference - interval[0] if difference > 0 else interval[1] - difference
    if items <= outcomes or not from_labelling or difference**2 <= reach**2 * (1 - from_labelling):
        return None
    wanted = (difference / reach * Z_TWO_SIDED / (Z_TWO_SIDED + Z_POWER)) ** 2
    kept = max(wanted - (1 - from_labelling), 0) / from_labelling
    return min(ceil(1 / (kept * (1 / outcomes - 1 / items) + 1 / items)), items) - outcomes


def settling_notes(rows: Sequence[SystemFigures], versus: str) -> Iterator[str]:
    """Yield notes on what would settle each system's difference from `versus`, where that is not yet clear."""
    others = [row for row in rows if row["system"] != versus]
    reachable = sorted((needed, row["system"]) for row in others if (needed := row.get("outcomes_needed")))
    where = ": first those that were skipped, and then any more in" if any(row["skipped"] for row in rows) else " in"
    for needed, system in reachable[:_MOST_NAMED]:
        yield (
            f"To settle whether {system} or {versus} is higher, label about {needed:,} more of their items{where} a "
            "`compare` sample. That assumes that the difference is as large as it looks."
        )
    compared = [row for row in others if row.get("difference") is not None]
    if close := [row["system"] for row in compared if row.get("outcomes_needed") is None and row["fair"]]:
        more = f" and {len(close) - _MOST_NAMED:,} more" if len(close) > _MOST_NAMED else ""
        yield (
            f"As the differences look now, these items are too few to tell {versus} from "
            f"{', '.join(close[:_MOST_NAMED])}{more}, even with an outcome for each. Judge more items."
        )
    if len(compared) < len(others):
        yield (
            f"A corrected difference needs {FEWEST_OUTCOMES} fair outcomes of each system. To get them, label a "
            f"`compare` sample of {2 * FEWEST_OUTCOMES} items."
        )
