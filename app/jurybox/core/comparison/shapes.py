"""Defines the types of the result of comparing two systems.

Every difference is the new system's figure less the base's.
"""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.stats.intervals import Interval

ComparisonVerdict = Literal["better", "worse", "unclear"]


class Difference(TypedDict):
    """A difference in the good label's share, or in the mean grade."""

    difference: float
    interval: Annotated[Interval, Field(description="The intervals of all criteria hold together, at 95%.")]


class CriterionComparison(TypedDict):
    """The two systems on one criterion."""

    criterion: str | None
    label: Annotated[str | None, Field(description="The good label. Null for grades.")]
    pairs: Annotated[int, Field(description="The groups or ids on which both systems have a vote.")]
    unpaired: Annotated[int, Field(description="The other groups or ids.")]
    verdict: ComparisonVerdict
    judged: Annotated[Difference, Field(description="By the judges' mean vote. Good for direction, not for size.")]
    corrected: Annotated[Difference | None, Field(description="By the fair outcomes. Null with too few.")]
    outcomes_needed: Annotated[int, Field(description="How many more fair outcomes `corrected` takes.")]
    worse_items: Annotated[list[str], Field(description="The groups or ids whose mean vote fell, furthest first.")]
    better_items: Annotated[list[str], Field(description="The groups or ids whose mean vote rose, furthest first.")]


class SystemComparison(TypedDict):
    """A new system against a base system."""

    verdict: Annotated[
        ComparisonVerdict, Field(description="`worse` if any criterion is, and otherwise `better` if any is.")
    ]
    criteria: list[CriterionComparison]
    notes: list[str]
