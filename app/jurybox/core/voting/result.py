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
    unheard: Annotated[
        int, Field(description="The number of voters that a poll did not hear, because it closed early.")
    ]
    missing_could_change: Annotated[
        bool | None,
        Field(
            description="Whether the failed and unheard seats could have changed `winners`. It is null where the rule "
            "cannot tell."
        ),
    ]


class ShortList(TypedDict):
    """The best few candidates, with any who tie for the last places."""

    selected: Annotated[list[str], Field(description="The candidates that are surely on the list, best first.")]
    tied: Annotated[list[str], Field(description="The candidates tied for the last places, sorted by code point.")]
    places: Annotated[int, Field(description="How many places on the list are left for the tied candidates.")]


@with_config(ConfigDict(extra="allow"))
class Details(TypedDict, total=False):
    """The intermediate figures behind a result. Which fields appear depends on the rule."""

    pairwise: Annotated[
        dict[str, dict[str, float]] | None,
        Field(description="`pairwise[a][b]` is the weight of the ballots that prefer a to b."),
    ]
    cycle: Annotated[
        list[str] | None,
        Field(
            description="Candidates whose majorities form a circle: each beats the next, and the last beats the first."
        ),
    ]
    rounds: Annotated[list[dict[str, Any]] | None, Field(description="The rounds of `stv` or `sequential`, in order.")]
    overruled: Annotated[
        list[str | int],
        Field(
            description="The voters who chose differently from the result. A ballot with no voter is given by its "
            "position."
        ),
    ]
    weights: Annotated[dict[str, float], Field(description="What each voter's vote weighed.")]
    calibration: Annotated[int | None, Field(description="The version of the panel's calibration that was used.")]
    expected_costs: Annotated[
        dict[str, float],
        Field(description="The expected cost of electing each candidate, under `error_costs` or `escalation_cost`."),
    ]
    premises: Annotated[
        dict[str, bool | None],
        Field(description="The majority's verdict on each premise, or null where the vote is tied."),
    ]
    dilemma: Annotated[
        bool, Field(description="Whether counting by premise and counting by conclusion give different winners.")
    ]
    groups: Annotated[
        dict[str, list[int]], Field(description="For each group of free-text answers, the positions of its ballots.")
    ]


class Result(TypedDict):
    """The result of a count: who won, if anyone, and everything that a caller needs in order to trust that."""

    rule: str
    status: Annotated[
        Status, Field(description="How the election ended. The status stays `tie` even if a tie-break picks a winner.")
    ]
    reason: Annotated[Reason | None, Field(description="Why the status is `no_winner` or `escalate`.")]
    winners: Annotated[
        list[str], Field(description="The winner, or all of the candidates that tied to win, sorted by code point.")
    ]
    winner: Annotated[
        str | None, Field(description="The winner to act on. It is null if the election made no decision.")
    ]
    ranking: Annotated[list[str] | None, Field(description="The candidates of `tiers` in a single list, best first.")]
    tiers: Annotated[
        list[list[str]] | None,
        Field(
            description="The candidates from best to worst, with tied candidates in one inner list. It is null if the "
            "rule gives no order."
        ),
    ]
    scores: Annotated[
        dict[str, float | None] | None,
        Field(description="Every candidate's score. It is null if the rule gives no scores."),
    ]
    tie_break: TieBreak
    note: Annotated[
        str | None, Field(description="An explanation in words. It is always given if the status is not `decided`.")
    ]
    turnout: Turnout
    conventions: Annotated[
        list[str], Field(description="A sentence for each way in which the ballots had to be interpreted or converted.")
    ]
    details: Details
    value: NotRequired[Annotated[float | None, Field(description="The number that a rule for estimates gives.")]]
    interval: NotRequired[
        Annotated[
            list[float] | None,
            Field(description="Under the rule `jury` with a scale, the range in which the outcome probably lies."),
        ]
    ]
    confidence: NotRequired[
        Annotated[
            float | None,
            Field(description="Under the rule `jury`, the calibrated probability that the leading candidate is right."),
        ]
    ]
    top: NotRequired[
        Annotated[
            ShortList | None,
            Field(
                description="The short list that `top` asked for. It is null if the quorum was missed or there is no "
                "order."
            ),
        ]
    ]
    seed: NotRequired[Annotated[int, Field(description="The seed that was given or drawn.")]]
