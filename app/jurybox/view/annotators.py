"""Builds the section that says how well people agree, and whether the panel is as good as one of them."""

from collections.abc import Iterator, Sequence

from jurybox.core.jury.report.shapes import AnnotatorFigures, CriterionAnnotators
from jurybox.core.voting.names import counted
from jurybox.view.elements import (
    COUNT,
    DECIMAL,
    PERCENT,
    PERCENTAGE_POINTS,
    Block,
    Column,
    Figure,
    FigureRow,
    Number,
    Section,
    Table,
    names,
    numbers,
)
from jurybox.view.parts import ReportParts


def panel_against_people(parts: ReportParts) -> Iterator[Section]:
    """Yield the verdict on the panel against a person, with its figures, where anyone has given an annotation."""
    found = parts.report["annotators"]
    if found["people"]:
        blocks: list[Block] = [FigureRow(list(_figures(found)))] if found["items"] else []
        if found["items"] and found["criteria"]:
            blocks.append(_table_of_criteria(found["criteria"]))
        yield Section("annotators", "Are the judges as good as a person?", blocks, found["note"])


def _figures(found: AnnotatorFigures) -> Iterator[Figure]:
    """Yield the headline figures of people who have answered some items in common."""
    if found["panel_minus_person"] is not None:
        difference = Number(found["panel_minus_person"], PERCENTAGE_POINTS, found["panel_minus_person_interval"])
        explanation = "The models' agreement with a person, minus two people's agreement, in percentage points."
        yield Figure("Panel minus person", difference, explanation)
    explanation = (
        f"How often two people give the same answer to an item. It is measured on {counted(found['items'], 'item')} "
        f"with at least two answers. In all, {found['people']:,} people took part."
    )
    if found["graded"]:
        explanation += " Close grades count in part: on a scale of 1 to 5, a 3 and a 4 count as 75% agreement."
    alpha = DECIMAL.write(found["alpha"]) or "undefined"
    explanation += f" Krippendorff's alpha, which discounts agreement by chance, is {alpha}."
    yield Figure("People's agreement", Number(found["agreement"], PERCENT), explanation)
    if found["graded"] < found["items"]:
        explanation = (
            "Items on which no answer has a majority. Until you settle such an item, estimates count "
            "it as split between the answers."
        )
        yield Figure("Conflicts", Number(found["conflicts"], COUNT), explanation)


def _table_of_criteria(rows: Sequence[CriterionAnnotators]) -> Table:
    """Return a table of each criterion's figures and verdict."""
    columns = [
        Column("Panel minus person", numbers(rows, "panel_minus_person", PERCENTAGE_POINTS), series="first"),
        names("Verdict", (row["verdict"].replace("_", " ") for row in rows)),
        Column("People's agreement", numbers(rows, "agreement", PERCENT), is_minor=True),
        Column("Alpha", numbers(rows, "alpha", DECIMAL), is_minor=True),
        Column("Items", numbers(rows, "items", COUNT), is_minor=True),
    ]
    return Table(names("Criterion", (row["criterion"] or "None" for row in rows)), columns, "intervals", reference=0)
