"""The schema of ballots and profiles, as callers write them in JSON.

A profile may hold 100,000 ballots, so the package `reading` checks and indexes them in one pass. Pydantic would first
copy every one.
"""

from typing import Annotated, Any, Literal

from pydantic import Field, PlainSerializer, PlainValidator, with_config
from typing_extensions import TypedDict

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.voting.exact import Number, Weight
from jurybox.core.voting.validation import STRICT, StrictModel
from jurybox.core.voting.votes import Kind

BallotKind = Literal[Kind, "answer", "abstain", "failed"]

KIND_OF_FIELD: dict[str, BallotKind] = {
    "choice": "choice",
    "ranking": "ranking",
    "approved": "approval",
    "scores": "score",
    "distribution": "distribution",
    "comparisons": "pairwise",
    "answer": "answer",
    "estimate": "estimate",
    "judgements": "judgement",
    "abstain": "abstain",
    "failed": "failed",
}
"""Maps each field that can hold a ballot's vote to the kind of ballot that it makes."""


@with_config(STRICT)
class Comparison(TypedDict):
    """One comparison of a pair of candidates, in the order shown, with its winner."""

    first: Annotated[str, Field(description="The candidate shown first.")]
    second: Annotated[str, Field(description="The candidate shown second.")]
    winner: Annotated[str | None, Field(description="The candidate that won, or null for a draw.")]


@with_config(STRICT)
class Ballot(TypedDict, total=False):
    """One voter's ballot. Give exactly one of the fields from `choice` to `failed`. The other fields are optional."""

    voter: Annotated[
        str | None, Field(description="The voter's name. No two ballots in a profile may have the same name.")
    ]
    weight: Annotated[
        Weight,
        Field(description="How much the ballot counts. The default is 1. The number is read as an exact decimal."),
    ]
    reason: Annotated[str | None, Field(description="The voter's reason, which is stored but not counted.")]
    cites: Annotated[list[str] | None, Field(description="Ids of the evidence that the voter relied on.")]
    kind: Annotated[
        BallotKind | None,
        Field(description="The kind of ballot. It is optional, and must agree with the field that holds the vote."),
    ]
    choice: Annotated[
        str | bool | float | None,
        Field(
            description="The one candidate that the voter picks. A number or a boolean is read as its text. Null "
            "means that the voter failed."
        ),
    ]
    ranking: Annotated[
        list[str | list[str]],
        Field(
            description="The candidates, best first. An inner list is a tie, and candidates that are left out tie for "
            "last. An empty list is an abstention."
        ),
    ]
    approved: Annotated[
        list[str],
        Field(description="The candidates that the voter accepts. An empty list is counted as approving nobody."),
    ]
    scores: Annotated[
        dict[str, Number],
        Field(
            description="The voter's score for each candidate, where higher is better. A candidate that is left out "
            "gets no score, which differs from a zero. An empty object is an abstention."
        ),
    ]
    distribution: Annotated[
        dict[str, Number],
        Field(
            description="The voter's probability for each candidate. A candidate that is left out gets 0. The sum "
            "must be within 0.02 of 1, and is rescaled to 1."
        ),
    ]
    comparisons: Annotated[
        list[Comparison],
        Field(description="The voter's verdicts on pairs of candidates. An empty list is an abstention."),
    ]
    answer: Annotated[
        str | bool | float | None,
        Field(
            description="An answer in free text. Answers that mean the same are counted together. Null, blank text or "
            "a template's placeholder means that the voter failed."
        ),
    ]
    estimate: Annotated[Number, Field(description="A number, for the rules that combine estimates.")]
    judgements: Annotated[
        dict[str, bool], Field(description="Whether the voter finds each premise of the conclusion true or false.")
    ]
    abstain: Annotated[
        Literal[True] | str,
        Field(
            description="True, or a reason, if the voter chose not to vote. The voter is left out of the total that a "
            "majority is measured against."
        ),
    ]
    failed: Annotated[
        Literal[True] | str,
        Field(
            description="True, or a reason, if the voter gave no usable answer. The voter stays in the total that a "
            "majority is measured against."
        ),
    ]


def _require_list(value: object) -> list[Any]:
    """Return the ballots unchanged if they are a list, without checking its elements, or raise InvalidInput."""
    if not isinstance(value, list):
        raise InvalidInput.at((), f"A list of ballots is expected, not {quote(value)}.")
    return value


def _unchanged(value: object) -> Any:
    """Return the value as it is, so that pydantic does not copy the ballots when it serialises them."""
    return value


class ProfileRequest(StrictModel):
    """An election's candidates and ballots, as a caller sends them."""

    # Validating this model does not look inside the ballots: `read_profile` and `read_contest` do.
    candidates: list[str] | None = Field(
        default=None,
        min_length=1,
        description="The candidates' names. If you omit them, the candidates are the names that the ballots use.",
    )
    ballots: Annotated[
        list[Ballot],
        PlainValidator(_require_list, json_schema_input_type=list[Ballot]),
        PlainSerializer(_unchanged),
        Field(description="One ballot for each voter that answered. The ballots may be of different kinds."),
    ]
    silent: int = Field(
        default=0,
        ge=0,
        le=2**31,
        description="The number of unnamed voters that sent no ballot. Each counts as a failed seat.",
    )
