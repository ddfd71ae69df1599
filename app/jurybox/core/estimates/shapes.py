"""Defines the types of estimates and leaderboards.

A figure that is undefined is null, and every interval is at 95% confidence.
"""

from typing import Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.stats.intervals import Interval


class Figures(TypedDict):
    """A share or a mean grade, over some items."""

    items: int
    fair: Annotated[int, Field(description="The number of items whose outcome is fair for this figure.")]
    skipped: Annotated[
        int,
        Field(
            description="The number of items that a labeller passed over in a sample, or left blank. The "
            "interval is widened to cover any outcome that they might have."
        ),
    ]
    uncovered: Annotated[
        int, Field(description="The number of items that no sample could have drawn. `estimate` leaves them out.")
    ]
    judged: Annotated[
        float | None, Field(description="The figure according to the judges alone, which includes all of their bias.")
    ]
    judged_interval: Annotated[
        Interval | None,
        Field(
            description="The interval of what the judges would say about more items like these. It does not "
            "allow for their bias."
        ),
    ]
    estimate: Annotated[
        float | None,
        Field(
            description="The figure after it is corrected by the fair outcomes. It is null if there are too few "
            "of them."
        ),
    ]
    interval: Annotated[
        Interval | None, Field(description="The 95% interval of `estimate`, which holds however wrong the judges are.")
    ]
    outcomes_worth: Annotated[
        int | None,
        Field(description="The number of outcomes that would give so narrow an interval without any judges."),
    ]


class _System(TypedDict):
    system: str


class SystemFigures(Figures, _System):
    """A share or a mean grade for one system, corrected by that system's own outcomes."""

    difference: NotRequired[
        Annotated[float | None, Field(description="This system's estimate minus that of the system named in `versus`.")]
    ]
    difference_interval: NotRequired[Interval | None]
    outcomes_needed: NotRequired[
        Annotated[
            int | None,
            Field(
                description="About how many more outcomes of the two systems would show which is higher: 0 where that "
                "is clear, and null where these items are too few to show it, or there is no difference yet."
            ),
        ]
    ]


class _Slice(TypedDict):
    slice: Annotated[
        str | None,
        Field(description="The slice's topic, period or metadata value. It is null for the items that have none."),
    ]


class SliceFigures(Figures, _Slice):
    """A share or a mean grade for one slice of the items, corrected by that slice's own outcomes."""


class Estimate(TypedDict):
    """How good the judged systems are."""

    overall: Figures
    systems: Annotated[list[SystemFigures], Field(description="The figures of each system, in order of name.")]
    slices: NotRequired[
        Annotated[list[SliceFigures], Field(description="The slices that `by` asked for, in order of name or time.")]
    ]
    notes: list[str]


class Rating(TypedDict):
    """A Bradley-Terry rating. The mean is 1000, and 400 points are odds of ten to one."""

    comparisons: int
    rating: float
    interval: Interval


class Standing(Rating, _System):
    """One system, as the judges rate it."""

    rank_interval: Annotated[tuple[int, int], Field(description="The best and the worst rank that it may have.")]
    by_outcomes: Annotated[
        Rating | None,
        Field(description="The system's rating by the fair outcomes alone. It is null if there are too few of them."),
    ]


class Leaderboard(TypedDict):
    """Systems, ranked by pairwise elections."""

    systems: Annotated[list[Standing], Field(description="The systems, with the best first.")]
    notes: list[str]


class NamedEstimate(Estimate):
    """An estimate, with what it is of: a label's share, or else a mean grade."""

    label: str | None
    criterion: str | None


class NamedLeaderboard(Leaderboard):
    """A leaderboard of one criterion's battles."""

    criterion: str | None


class Overview(TypedDict):
    """All that can be said of a panel's systems. Each is null where it does not apply."""

    estimates: list[NamedEstimate] | None
    leaderboard: Leaderboard | None
    leaderboards: NotRequired[list[NamedLeaderboard]]
    """A leaderboard for each criterion, where the battles have several."""
