"""Defines the options that several rules share. Each rule's own options are in that rule's file."""

from typing import Annotated, ClassVar, Literal

from pydantic import ConfigDict, Field

from jurybox.core.voting.validation import StrictModel


class Options(StrictModel):
    """The base of every rule's options. A rule that uses it directly takes none."""

    model_config = ConfigDict(frozen=True)


class AnswerOptions(Options):
    """Options that say how free-text answers are grouped. Every rule that can read a choice takes these."""

    reads_whole_replies: ClassVar[bool] = False
    """True where an answer may be prose or code, which is never grouped by a fragment of code or JSON inside it."""

    matching: Literal["normalised", "exact"] = Field(
        default="normalised",
        description="How free-text answers are compared. `normalised` groups them by meaning, and `exact` only "
        "removes surrounding spaces.",
    )
    same: list[Annotated[list[str], Field(max_length=100)]] | None = Field(
        default=None,
        max_length=1_000,
        description="Groups of spellings to treat as one answer.",
        examples=[[["NYC", "New York"]]],
    )
    by_field: bool = Field(
        default=False,
        description="Count each field of answers in JSON separately. The winner is the answer that has the "
        "winning value in every field.",
    )


class BranchOptions(AnswerOptions):
    """Options of `stv` and `ranked_pairs`, which can meet a tie on the way to a winner."""

    internal_ties: Literal["all", "lexicographic", "random"] = Field(
        default="all",
        description="What to do about a tie in the middle of the count. `all` tries every way of breaking it, and "
        "returns each candidate that wins in any of them. `lexicographic` favours the name that sorts "
        "first, and `random` breaks the tie using the seed.",
    )


DEFAULT_MATCHING = AnswerOptions()
