"""Words a comparison of two systems: its headline, its table, and the whole of it as a section."""

from jurybox.core.comparison import CriterionComparison, SystemComparison
from jurybox.core.comparison.shapes import Difference
from jurybox.core.voting.names import counted, listed
from jurybox.view.elements import (
    COUNT,
    PERCENTAGE_POINTS,
    SIGNED_DECIMAL,
    Block,
    Column,
    Number,
    Section,
    Sentences,
    Table,
    names,
)


def headline(found: SystemComparison, base: str, new: str, margin: float = 0) -> str:
    """Return the verdict as a sentence about the two systems, with no full stop."""
    if found["verdict"] != "unclear":
        return f"{new} is {found['verdict']} than {base}"
    if margin:  # The fall may well be clear, and only its size in doubt.
        return f"There is no clear sign that {new} is worse than {base} by more than the margin"
    return f"{new} is not clearly worse or better than {base}"


def as_view(found: SystemComparison, base: str, new: str, margin: float) -> Section:
    """Return the comparison as a section of a report: the verdict, the figures, the first worse items and the notes."""
    worse = [
        f"{counted(len(items), 'item')} got worse{f' on {name}' if name else ''}: {listed(items)}."
        for each in found["criteria"]
        for name, items in [(each["criterion"], each["worse_items"])]
        if items
    ]
    blocks: list[Block] = [figures_table(found), Sentences(worse), Sentences(found["notes"])]
    return Section("", headline(found, base, new, margin), blocks, caption(found, margin))


def caption(found: SystemComparison, margin: float) -> str:
    """Return the sentences that say how to read the table of figures, and how large a fall the margin allows."""
    falls = {"percentage points": margin * 100, "points of the scale": margin}
    units = sorted(
        {"percentage points" if each["label"] is not None else "points of the scale" for each in found["criteria"]}
    )
    allowed = " or ".join(f"{falls[unit]:g} {unit}" for unit in units)
    meaning = f"Each difference is the new system minus the base, in {' or '.join(units)}, with a 95% interval."
    return f"{meaning} The check allows a fall of up to {allowed}." if margin else meaning


def figures_table(found: SystemComparison) -> Table:
    """Return a table with a row for each criterion: its verdict, its differences and its pairs."""
    criteria = found["criteria"]
    return Table(
        names("Criterion", map(row_name, criteria)),
        [
            names("Verdict", (each["verdict"] for each in criteria)),
            Column("Mean vote", [difference_cell(each, each["judged"]) for each in criteria]),
            Column("Corrected", [difference_cell(each, each["corrected"]) for each in criteria]),
            Column("Pairs", [Number(each["pairs"], COUNT) for each in criteria]),
            Column("Unpaired", [Number(each["unpaired"] or None, COUNT) for each in criteria]),
            Column("Got worse", [Number(len(each["worse_items"]), COUNT) for each in criteria]),
            Column("Got better", [Number(len(each["better_items"]), COUNT) for each in criteria]),
        ],
    )


def row_name(found: CriterionComparison) -> str:
    """Return a criterion's name with what is measured on it, such as "correct: share of pass"."""
    measured = "mean grade" if found["label"] is None else f"share of {found['label']}"
    return f"{found['criterion']}: {measured}" if found["criterion"] else measured


def difference_cell(found: CriterionComparison, difference: Difference | None) -> Number:
    """Return a difference as a cell, in percentage points for a label and in points for a grade."""
    unit = SIGNED_DECIMAL if found["label"] is None else PERCENTAGE_POINTS
    return Number(difference["difference"], unit, difference["interval"]) if difference else Number(None, unit)
