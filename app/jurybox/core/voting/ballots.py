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
    """One seat's vote: exactly one of the fields from `choice` to `failed`, and any of the others."""

    voter: Annotated[str | None, Field(description="Who cast the ballot; unique in the profile.")]
    weight: Annotated[Weight, Field(description="The ballot's weight, 1 if omitted. Read as the decimal written.")]
    reason: Annotated[str | None, Field(description="The voter's reason, which is stored but not counted.")]
    cites: Annotated[list[str] | None, Field(description="Ids of the evidence that the voter relied on.")]
    kind: Annotated[BallotKind | None, Field(description="Optional; it must agree with the field that is given.")]
    choice: Annotated[
        str | bool | float | None,
        Field(description="One candidate. A number or boolean is read as its text; null is a failed seat."),
    ]
    ranking: Annotated[
        list[str | list[str]],
        Field(description="Candidates, best first. An inner list is a tie; the unranked tie for last. Empty abstains."),
    ]
    approved: Annotated[list[str], Field(description="The acceptable candidates. Empty is counted, for nobody.")]
    scores: Annotated[
        dict[str, Number],
        Field(description="Higher is better. An unscored candidate gets no score, not zero. Empty abstains."),
    ]
    distribution: Annotated[
        dict[str, Number],
        Field(description="Probabilities; omitted means 0. A sum within 0.02 of 1 is rescaled."),
    ]
    comparisons: Annotated[list[Comparison], Field(description="Verdicts on pairs. Empty abstains.")]
    answer: Annotated[
        str | bool | float | None,
        Field(description="Free text, grouped by meaning. Null, blank or a placeholder is a failed seat."),
    ]
    estimate: Annotated[Number, Field(description="A number, for the estimate rules.")]
    judgements: Annotated[dict[str, bool], Field(description="True or false on each premise of the conclusion.")]
    abstain: Annotated[Literal[True] | str, Field(description="True, or a reason. The seat leaves the denominator.")]
    failed: Annotated[Literal[True] | str, Field(description="True, or a reason. The seat stays in the denominator.")]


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
        default=None, min_length=1, description="The candidates' names. If omitted, those that the ballots use."
    )
    ballots: Annotated[
        list[Ballot],
        PlainValidator(_require_list, json_schema_input_type=list[Ballot]),
        PlainSerializer(_unchanged),
        Field(description="One ballot for each seat that answered. Kinds may be mixed."),
    ]
    silent: int = Field(
        default=0, ge=0, le=2**31, description="Unnamed seats that sent no ballot. Each counts as a failed seat."
    )
