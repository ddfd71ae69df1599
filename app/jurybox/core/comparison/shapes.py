"""Defines the types of the result of comparing two systems, and the verdict that a difference gives.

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
    interval: Annotated[
        Interval,
        Field(
            description="The 95% interval of the difference. With several criteria, it is widened so that there "
            "is a 95% chance that all of their intervals are right."
        ),
    ]


def verdict_of(difference: Difference, margin: float) -> ComparisonVerdict:
    """Return `worse` where the whole interval is below −margin, `better` where it is above 0, and else `unclear`."""
    low, high = difference["interval"]
    return "worse" if high < -margin else "better" if low > 0 else "unclear"


def settles(difference: Difference, margin: float) -> bool:
    """Tell whether the whole interval shows a fall of more than the margin, or the whole interval rules one out."""
    low, high = difference["interval"]
    return not low <= -margin <= high


class CriterionComparison(TypedDict):
    """The two systems on one criterion."""

    criterion: str | None
    label: Annotated[str | None, Field(description="The good label, whose share is compared. It is null for grades.")]
    pairs: Annotated[int, Field(description="The number of groups or ids on which both systems have a vote.")]
    unpaired: Annotated[int, Field(description="The number of other groups or ids.")]
    verdict: ComparisonVerdict
    judged: Annotated[
        Difference,
        Field(
            description="The difference in the judges' mean vote. It shows the direction of a change, but may "
            "misjudge its size."
        ),
    ]
    corrected: Annotated[
        Difference | None,
        Field(
            description="The difference after it is corrected by the fair outcomes. It is null if there are too "
            "few of them."
        ),
    ]
    outcomes_needed: Annotated[int, Field(description="The number of further fair outcomes that `corrected` needs.")]
    worse_items: Annotated[list[str], Field(description="The groups or ids whose mean vote fell, furthest first.")]
    better_items: Annotated[list[str], Field(description="The groups or ids whose mean vote rose, furthest first.")]


class SystemComparison(TypedDict):
    """A new system against a base system."""

    verdict: Annotated[
        ComparisonVerdict,
        Field(
            description="The verdict is `worse` if any criterion is worse. Otherwise it is `better` if any "
            "criterion is better, and `unclear` if none is."
        ),
    ]
    criteria: list[CriterionComparison]
    notes: list[str]
