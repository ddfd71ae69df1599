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
        default=None,
        min_length=1,
        description="The candidates' names. If you omit them, the candidates are the names that the ballots use.",
    )
    seats: int | None = Field(
        default=None,
        ge=1,
        description="The number of voters. Give this instead of `electorate` if you do not know their names in "
        "advance.",
    )
    deadline_seconds: float = Field(
        default=300,
        gt=0,
        le=LONGEST_DEADLINE_SECONDS,
        description="After this many seconds the poll closes, and any voter that has not answered counts as failed.",
    )
    close: Close = Field(
        default="when_full",
        description="When the poll closes. `when_full` waits for every voter. `when_settled` closes once the "
        "remaining voters cannot change `winners`, and `when_likely` closes once they very probably "
        "will not.",
    )
    audit_share: float = Field(
        default=DEFAULT_AUDIT_SHARE,
        ge=0,
        le=1,
        description="The chance that a poll which may close early asks every voter anyway. Of the polls that may "
        "close early, only these join the panel's record, so that the judges are measured fairly.",
    )
    costs: dict[str, Price] | None = Field(
        default=None,
        description="The price of asking each voter of the electorate, in any unit. `ask_next` is then the order "
        "that reaches the decision most cheaply. Set `close` too, so that the poll can stop early.",
    )
    budget: Price | None = Field(
        default=None,
        description="The mean cost of a decision to aim for, including the polls that ask every voter. A budget "
        "needs the rule `jury` with a calibration, and sets `close` to `when_likely`. Without "
        "`costs`, each voter costs 1.",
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

    id: Annotated[str, Field(description="The poll's id, which also becomes the id of its election.")]
    status: Literal["open", "closed"]
    seats: int
    received: Annotated[int, Field(description="The number of ballots that arrived before the poll closed.")]
    deadline: datetime
    ask_next: Annotated[
        list[str],
        Field(
            description="The voters of the electorate who have not voted, in the order in which to ask them. The list "
            "is empty once the poll has closed."
        ),
    ]
    ask_at_once: Annotated[
        int,
        Field(
            description="How many voters at the start of `ask_next` will be needed however they vote. You can ask "
            "these in parallel."
        ),
    ]
    closed_by: ClosedBy | None
    election: Annotated[Election | None, Field(description="The poll's result. It is null while the poll is open.")]


class PollAfterBallot(Poll):
    """A poll, and what became of one ballot."""

    counted: Annotated[
        bool,
        Field(
            description="False if the ballot arrived after the poll had closed, and was only written to the audit log."
        ),
    ]
