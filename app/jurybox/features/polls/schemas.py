"""The bodies and replies of the poll routes."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from jurybox.core.voting import ElectionSettings, InvalidInput
from jurybox.features.elections.schemas import Election
from jurybox.features.polls.closing import DEFAULT_AUDIT_SHARE, Close, ClosedBy

LONGEST_DEADLINE_SECONDS = 366 * 24 * 3600


class PollRequest(ElectionSettings):
    """An election whose ballots are still to come. Give either `electorate` or `seats`."""

    candidates: list[str] | None = Field(
        default=None, min_length=1, description="If omitted, the names that the ballots use."
    )
    seats: int | None = Field(default=None, ge=1, description="How many may vote, where they are not named beforehand.")
    deadline_seconds: float = Field(
        default=300,
        gt=0,
        le=LONGEST_DEADLINE_SECONDS,
        description="After this long the poll closes, and the silent seats have failed.",
    )
    close: Close = Field(
        default="when_full",
        description="`when_settled`: once the unheard seats cannot change `winners`. "
        "`when_likely`: once they very probably will not.",
    )
    audit_share: float = Field(
        default=DEFAULT_AUDIT_SHARE,
        ge=0,
        le=1,
        description="The chance that a poll which may close early runs in full instead. "
        "Of such polls, only these join the panel's record.",
    )

    @model_validator(mode="after")
    def _seats_are_given_once(self) -> Self:
        if (self.electorate is None) == (self.seats is None):
            message = "A poll needs exactly one of electorate (the voters by name) and seats (how many there are)."
            raise InvalidInput.at(("seats",), message)
        return self


class Poll(TypedDict):
    """A poll as anyone may see it. While it is open, nothing here tells how anyone voted."""

    id: Annotated[str, Field(description="Also the id of its election.")]
    status: Literal["open", "closed"]
    seats: int
    received: Annotated[int, Field(description="Ballots that came before the close.")]
    deadline: datetime
    ask_next: Annotated[
        list[str], Field(description="The electorate's unheard voters, most useful first. Empty once it has closed.")
    ]
    closed_by: ClosedBy | None
    election: Annotated[Election | None, Field(description="Null until the close.")]


class PollAfterBallot(Poll):
    """A poll, and what became of one ballot."""

    counted: Annotated[bool, Field(description="False where the ballot came after the close, and was only logged.")]
