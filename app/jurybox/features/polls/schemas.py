"""The bodies and replies of the poll routes."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from jurybox.core.voting import ElectionSettings, InvalidInput
from jurybox.features.elections.schemas import Election
from jurybox.features.polls.closing import DEFAULT_AUDIT_SHARE, Close, ClosedBy
from jurybox.features.polls.scheduling import Asking, Price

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
    costs: dict[str, Price] | None = Field(
        default=None,
        description="The price of asking each voter of the electorate, in any unit. `ask_next` is then the order that "
        "reaches the decision most cheaply.",
    )
    budget: Price | None = Field(
        default=None,
        description="Under a calibrated `jury`: the mean cost of a decision to aim for, counting the polls that run in "
        "full. It makes `close` `when_likely`. Without `costs`, each voter costs 1.",
    )

    @model_validator(mode="after")
    def _seats_are_given_once(self) -> Self:
        """Refuse a poll that does not give exactly one of `electorate` and `seats`."""
        if (self.electorate is None) == (self.seats is None):
            message = "A poll needs exactly one of electorate (the voters by name) and seats (how many there are)."
            raise InvalidInput.at(("seats",), message)
        return self

    @property
    def asking(self) -> Asking:
        """Return how the request wants its voters to be asked."""
        is_implied = self.budget is not None and "close" not in self.model_fields_set
        return Asking("when_likely" if is_implied else self.close, self.audit_share, self.costs, self.budget)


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
    ask_at_once: Annotated[
        int, Field(description="How many at the head of `ask_next` will be asked in any case, and so can be at once.")
    ]
    closed_by: ClosedBy | None
    election: Annotated[Election | None, Field(description="Null until the close.")]


class PollAfterBallot(Poll):
    """A poll, and what became of one ballot."""

    counted: Annotated[bool, Field(description="False where the ballot came after the close, and was only logged.")]
