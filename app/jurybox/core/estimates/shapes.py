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
    fair: Annotated[int, Field(description="Those with an outcome that is fair for this figure.")]
    skipped: Annotated[int, Field(description="Passed over in a sample, or left blank. The interval spans them.")]
    uncovered: Annotated[int, Field(description="Items that no sample could have drawn, which `estimate` leaves out.")]
    judged: Annotated[float | None, Field(description="What the judges alone say. It has all of their bias.")]
    judged_interval: Annotated[
        Interval | None, Field(description="For what the judges would say on more such items, bias and all.")
    ]
    estimate: Annotated[float | None, Field(description="Corrected by the fair outcomes. Null with too few.")]
    interval: Annotated[Interval | None, Field(description="It holds however wrong the judges are.")]
    outcomes_worth: Annotated[int | None, Field(description="How many outcomes alone would give that width.")]


class _System(TypedDict):
    system: str


class SystemFigures(Figures, _System):
    """The same for one system, from its own outcomes."""

    difference: NotRequired[Annotated[float | None, Field(description="With `versus`: this system less that one.")]]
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
    slice: Annotated[str | None, Field(description="The topic, period or value. Null for the items that have none.")]


class SliceFigures(Figures, _Slice):
    """The same for one slice of the items, from its own outcomes."""


class Estimate(TypedDict):
    """How good the judged systems are."""

    overall: Figures
    systems: Annotated[list[SystemFigures], Field(description="By name.")]
    slices: NotRequired[Annotated[list[SliceFigures], Field(description="With `by`, in order of name or time.")]]
    notes: list[str]


class Rating(TypedDict):
    """A Bradley-Terry rating. The mean is 1000, and 400 points are odds of ten to one."""

    comparisons: int
    rating: float
    interval: Interval


class Standing(Rating, _System):
    """One system, as the judges rate it."""

    rank_interval: Annotated[tuple[int, int], Field(description="The best and the worst rank that it may have.")]
    by_outcomes: Annotated[Rating | None, Field(description="By the fair outcomes alone. Null with too few.")]


class Leaderboard(TypedDict):
    """Systems, ranked by pairwise elections."""

    systems: Annotated[list[Standing], Field(description="Best first.")]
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
