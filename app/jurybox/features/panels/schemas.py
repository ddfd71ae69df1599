"""Defines the requests and replies of the panel routes, beyond the statistics themselves."""

from datetime import datetime
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.jury.fitting.refit import RefitComparison
from jurybox.core.jury.report import EffectiveSize, Report
from jurybox.core.jury.summary import CalibrationSummary
from jurybox.core.voting.exact import Number
from jurybox.core.voting.validation import StrictModel
from jurybox.features.elections.schemas import Receipt


class CalibrationRequest(StrictModel):
    """There is one procedure, and it has no settings."""


class ActivationRequest(StrictModel):
    version: int = Field(ge=1, lt=2**31, description="One of the panel's calibrations.")


class PlanRequest(StrictModel):
    costs: dict[str, Number] | None = Field(
        default=None, description="The price of asking each voter once, in any unit. By default each costs 1."
    )


class _Identity(TypedDict):
    panel: str
    active_calibration: int | None


class PanelReport(_Identity, Report):
    """A panel's track record, with each item counted once."""


class RecentSize(EffectiveSize):
    """What a panel is worth, going by its latest outcomes."""

    judges: int
    labelled: int


class StoredCalibration(CalibrationSummary):
    """A frozen, numbered model of a panel. Its accuracies are on elections that the weights did not see."""

    panel: str
    active: Annotated[bool, Field(description="Whether rule `jury` uses this calibration by default.")]
    created_at: datetime
    actor: Annotated[str, Field(description="The name of the API key that asked for the fit.")]
    fitted_through: Annotated[
        int, Field(description="The sequence number of the last record of the audit log that the fit could see.")
    ]
    window: Annotated[
        int | None,
        Field(description="Where an automatic refit left older outcomes out, how many of the latest it read."),
    ]
    comparison: Annotated[
        RefitComparison | None, Field(description="For an automatic refit, how it did against the version then active.")
    ]
    receipt: Receipt
