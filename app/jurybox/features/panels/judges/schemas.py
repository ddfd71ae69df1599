"""Defines the requests and replies of the routes that change a judge or withdraw a panel."""

from datetime import datetime

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.voting.request import Timestamp
from jurybox.core.voting.validation import StrictModel
from jurybox.features.elections.schemas import Receipt


class JudgeChange(StrictModel):
    """A judge's whole status, which replaces the earlier one. An empty body undoes every change to the judge."""

    same_as: str | None = Field(default=None, description="The judge's earlier name. The two records become one.")
    since: Timestamp | None = Field(
        default=None, description="The judge's votes from before this time no longer count."
    )
    retired: bool = Field(default=False, description="Whether to leave the judge out of reports, fits and plans.")


class Withdrawal(TypedDict):
    """The receipt for withdrawing a panel's record."""

    panel: str
    created_at: datetime
    actor: str
    receipt: Receipt


class ChangedJudge(TypedDict):
    """The present status of one of a panel's judges, and who set it."""

    panel: str
    voter: str
    same_as: str | None
    since: datetime | None
    retired: bool
    created_at: datetime
    actor: str
    receipt: Receipt
