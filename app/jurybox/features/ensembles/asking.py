"""The fields with which a request, or an ensemble's `chat` settings, say how much time and money a vote may take."""

from typing import Annotated

from pydantic import Field

from jurybox.core.voting.validation import StrictModel
from jurybox.features.polls.closing import DEFAULT_AUDIT_SHARE, Close
from jurybox.features.polls.scheduling import Asking, Price

ASK_EVERYONE = Asking("when_full", 0)

DeadlineSeconds = Annotated[float, Field(gt=0, le=86_400)]


class ClosingFields(StrictModel):
    """The fields that let a vote close before every seat is asked."""

    close: Close = Field(
        default="when_full",
        description="When to stop asking members. `when_full` asks them all. `when_settled` asks the cheapest first, "
        "and stops when the rest cannot change the winner. `when_likely` stops when the rest are unlikely to.",
    )
    audit_share: float = Field(
        default=DEFAULT_AUDIT_SHARE,
        ge=0,
        le=1,
        description="The share of questions that go to every member even though `close` would let them stop early. "
        "Only those count towards the members' track records.",
    )
    budget: Price | None = Field(
        default=None,
        description="The mean cost of an election to aim for, in the currency of the members' prices. It is not a cap. "
        "It needs the rule `jury` with a calibration, and it sets `close` to `when_likely`.",
    )

    @property
    def asking(self) -> Asking:
        """Return how the seats are to be asked, without their prices. A budget implies `when_likely`."""
        is_implied = self.budget is not None and "close" not in self.model_fields_set
        return Asking("when_likely" if is_implied else self.close, self.audit_share, budget=self.budget)
