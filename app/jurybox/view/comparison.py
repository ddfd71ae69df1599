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

HEADLINES = {
    "worse": "{new} is worse than {base}",
    "better": "{new} is better than {base}",
    "unclear": "{new} is not clearly worse or better than {base}",
}


def as_view(found: SystemComparison, base: str, new: str, margin: float) -> Section:
    """Return the comparison as a section of a report: the verdict, the figures, the first worse items and the notes."""
    worse = [
        f"{counted(len(items), 'item')} got worse{f' on {name}' if name else ''}: {listed(items)}."
        for each in found["criteria"]
        for name, items in [(each["criterion"], each["worse_items"])]
        if items
    ]
    blocks: list[Block] = [figures_table(found), Sentences(worse), Sentences(found["notes"])]
    return Section("", HEADLINES[found["verdict"]].format(base=base, new=new), blocks, caption(margin))


def caption(margin: float) -> str:
    """Return the sentences that say how to read the table of figures."""
    allowed = f" It may be worse by a margin of {margin:g}." if margin else ""
    return (
        "Differences are the new system's figure less the base's, in percentage points of the good label or in points "
        f"of a grade, with 95% intervals.{allowed}"
    )


def figures_table(found: SystemComparison) -> Table:
    """Return a table with a row for each criterion: its verdict, its differences and its pairs."""
    criteria = found["criteria"]
    return Table(
        names("Criterion", map(row_name, criteria)),
        [
            names("Verdict", (each["verdict"] for each in criteria)),
            Column("Judged", [difference_cell(each, each["judged"]) for each in criteria]),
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
