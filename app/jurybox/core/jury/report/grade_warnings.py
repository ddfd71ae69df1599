"""Writes the warnings for a panel of grades: harsh, lenient and uninformative judges, and mixed scales."""

from collections.abc import Iterator
from math import sqrt
from statistics import median

import numpy as np

from jurybox.core.jury.report.grades import GradeSheet, correlation
from jurybox.core.jury.report.shapes import GradesReport
from jurybox.core.record.arrays import Floats, Indices
from jurybox.core.stats.intervals import Z_TWO_SIDED
from jurybox.core.stats.sampling import Design, Measured

_FEWEST_GRADES = 10
_NOTABLE_SHARE_OF_SCALE = 0.08
_WEAK_CORRELATION = 0.15
_USEFUL_CORRELATION = 0.4


def mixed_scales(sheet: GradeSheet) -> Iterator[str]:
    """Yield a warning where the grades are on several scales."""
    low, high = sheet.record.elections.low[sheet.is_graded], sheet.record.elections.high[sheet.is_graded]
    if np.ptp(low) or np.ptp(high):
        yield (
            "These grades are on several scales, so their means, biases and errors mix different units. "
            "Filter the report by `criterion`."
        )


def harsh_or_lenient(sheet: GradeSheet, grades: GradesReport) -> Iterator[str]:
    """Yield a warning for each judge that grades clearly too high or too low.

    It is held against the outcomes where it has enough of them, and otherwise against the other judges.
    """
    columns = sheet.record.elections
    notable = _NOTABLE_SHARE_OF_SCALE * float(np.nanmedian(columns.high - columns.low))
    leniencies = [judge["leniency"] for judge in grades["judges"] if judge["leniency"] is not None]
    # One lenient judge makes all the others look harsh, so each must also stand apart from the typical one.
    typical = median(leniencies) if leniencies else 0.0
    for judge in grades["judges"]:
        rows = sheet.judges[judge["voter"]]
        if len(sheet.with_outcomes(rows)) >= _FEWEST_GRADES:
            (gap, interval), yardstick = (judge["bias"], judge["bias_interval"]), "the outcomes"
        elif judge["leniency"] is not None and abs(judge["leniency"] - typical) >= notable:
            (gap, interval), yardstick = _above_the_others(sheet, rows), "the other judges"
        else:
            continue
        if gap is not None and interval and abs(gap) >= notable and not interval[0] <= 0 <= interval[1]:
            yield (
                f"{judge['voter']} is {'lenient' if gap > 0 else 'harsh'}: it grades {abs(gap):.2f} "
                f"{'above' if gap > 0 else 'below'} {yardstick} on average."
            )


def uninformative(sheet: GradeSheet, grades: GradesReport) -> Iterator[str]:
    """Yield a warning for each judge whose grades never vary, or hardly follow the outcomes or the other judges.

    Grades are compared within each criterion, since knowing which criterion gets the higher grades says nothing of an
    item.
    """
    for judge in grades["judges"]:
        name, rows = judge["voter"], sheet.judges[judge["voter"]]
        if len(rows) >= _FEWEST_GRADES and not np.ptp(sheet.grade[rows]):
            yield f"{name} is uninformative: all {len(rows):,} of its grades are {judge['mean']:g}."
            continue
        if len(labelled := sheet.with_outcomes(rows)) >= 3 * _FEWEST_GRADES:
            rows, reference, yardstick = labelled, sheet.truth[sheet.election[labelled]], "the outcomes"
        else:
            rows = rows[sheet.turnout[sheet.election[rows]] > 2]  # Of two that disagree, either may be right.
            reference, yardstick = sheet.others(rows), "the other judges'"
        if (weak := _weak_correlation(sheet, rows, reference)) is not None:
            yield (
                f"{name} is uninformative: within a criterion, the correlation of its grades with {yardstick} is "
                f"{weak:.2f}. Check its prompt, or drop it."
            )


def _above_the_others(sheet: GradeSheet, rows: Indices) -> Measured:
    """Measure how far these grades lie above the other judges' on the same items. With too few, nothing is measured."""
    rows = rows[sheet.turnout[sheet.election[rows]] > 1]
    if len(rows) < _FEWEST_GRADES:
        return Measured()
    design = Design(np.ones(len(rows)), sheet.design[sheet.election[rows]].units)
    return design.average(sheet.grade[rows] - sheet.others(rows))


def _weak_correlation(sheet: GradeSheet, rows: Indices, reference: Floats) -> float | None:
    """Return the correlation of some grades with a reference if it is weak, and enough grades rule out a useful one."""
    found = correlation(sheet.centred(rows, sheet.grade[rows]), sheet.centred(rows, reference), np.ones(len(rows)))
    if found is None or found >= _WEAK_CORRELATION or found + Z_TWO_SIDED / sqrt(len(rows)) >= _USEFUL_CORRELATION:
        return None
    return found
