"""The result of a count, as plain JSON data."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

Status = Literal["decided", "consensus", "tie", "no_winner", "escalate"]
Escalation = Literal["low_confidence", "not_certified"]
Reason = Literal[
    "no_ballots",
    "no_quorum",
    "no_majority",
    "threshold_not_met",
    "cycle",
    "pairwise_tie",
    "disconnected",
    "judge_absent",
    "vetoed",
    "fields_conflict",
    Escalation,
]
TieBreak = Literal["none", "lexicographic", "random"]


class Turnout(TypedDict):
    """How many of an election's seats were counted, abstained, failed or went unheard. Weights play no part."""

    seats: int
    counted: int
    abstained: int
    failed: int
    unheard: Annotated[int, Field(description="Seats that a poll closed without asking.")]
    missing_could_change: Annotated[
        bool | None,
        Field(description="Could the failed and unheard seats alter `winners`? Null where the rule cannot tell."),
    ]


class ShortList(TypedDict):
    """The best few candidates, with any who tie for the last places."""

    selected: Annotated[list[str], Field(description="The candidates that are surely on the list, best first.")]
    tied: Annotated[list[str], Field(description="The candidates tied for the last places, sorted by code point.")]
    places: Annotated[int, Field(description="How many places are left for the tied.")]


@with_config(ConfigDict(extra="allow"))
class Details(TypedDict, total=False):
    """The intermediate figures behind a result. Which fields appear depends on the rule."""

    pairwise: Annotated[
        dict[str, dict[str, float]] | None, Field(description="`[a][b]` is the weight that prefers a to b.")
    ]
    cycle: Annotated[list[str] | None, Field(description="Each beats the next, and the last beats the first.")]
    rounds: Annotated[list[dict[str, Any]] | None, Field(description="The rounds of `stv` or `sequential`, in order.")]
    overruled: Annotated[list[str | int], Field(description="Voters, or else ballots' positions, who chose otherwise.")]
    weights: Annotated[dict[str, float], Field(description="What each voter's vote weighed.")]
    calibration: Annotated[int | None, Field(description="The version of the panel's calibration that was used.")]
    expected_costs: Annotated[
        dict[str, float], Field(description="Under `error_costs` or `escalation_cost`: the cost of electing each.")
    ]
    premises: Annotated[dict[str, bool | None], Field(description="The majority on each premise; null for a tie.")]
    dilemma: Annotated[bool, Field(description="Do counting by premise and by conclusion give different winners?")]
    groups: Annotated[dict[str, list[int]], Field(description="The positions of the answers in each group.")]


class Result(TypedDict):
    """The result of a count: who won, if anyone, and everything that a caller needs in order to trust that."""

    rule: str
    status: Annotated[Status, Field(description="`tie` stands even when a tie-break then picks a winner.")]
    reason: Annotated[Reason | None, Field(description="Why the status is `no_winner` or `escalate`.")]
    winners: Annotated[list[str], Field(description="All co-winners, sorted by code point.")]
    winner: Annotated[str | None, Field(description="The winner to act on, or null.")]
    ranking: Annotated[list[str] | None, Field(description="`tiers`, flattened.")]
    tiers: Annotated[list[list[str]] | None, Field(description="The collective order with its ties, if there is one.")]
    scores: Annotated[dict[str, float | None] | None, Field(description="Every candidate's score, if there are any.")]
    tie_break: TieBreak
    note: Annotated[str | None, Field(description="A plain sentence, always given where the status is not `decided`.")]
    turnout: Turnout
    conventions: Annotated[list[str], Field(description="Each reading of the ballots that touched this count.")]
    details: Details
    value: NotRequired[Annotated[float | None, Field(description="The estimate rules' number.")]]
    interval: NotRequired[
        Annotated[list[float] | None, Field(description="Rule `jury` with a scale: where the outcome probably lies.")]
    ]
    confidence: NotRequired[
        Annotated[float | None, Field(description="Rule `jury`: the calibrated probability that the leader is right.")]
    ]
    top: NotRequired[
        Annotated[ShortList | None, Field(description="The short list, if asked for. Null with no quorum or no order.")]
    ]
    seed: NotRequired[Annotated[int, Field(description="The seed that was given or drawn.")]]
