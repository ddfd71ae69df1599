"""Defines the requests and replies of the benchmark routes."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from jurybox.core.errors import quote
from jurybox.core.formats.questions import ExamQuestion
from jurybox.core.rule_comparison import BenchmarkReport, RuleScore
from jurybox.core.voting import InvalidInput, PanelName
from jurybox.core.voting.exact import Number
from jurybox.core.voting.validation import StrictModel
from jurybox.infra.jobs.store import Status

_LIVE_FIELDS = ("ensemble", "questions", "max_cost")


class BenchmarkRequest(StrictModel):
    """Either `panel`, or all of `ensemble`, `questions` and `max_cost`."""

    panel: PanelName | None = Field(default=None, description="Score this panel's stored, labelled elections.")
    ensemble: str | None = Field(default=None, description="Put the questions to this ensemble, and score its votes.")
    questions: list[ExamQuestion] | None = None
    max_cost: Number | None = Field(
        default=None,
        description="The most to spend, in the unit of the members' prices. The limit holds over all attempts "
        "together.",
    )

    @model_validator(mode="after")
    def _names_one_source(self) -> Self:
        """Refuse a request that names both a panel and an ensemble, or neither in full, or a negative cost."""
        given = [name for name in _LIVE_FIELDS if getattr(self, name) is not None]
        if self.panel is not None:
            if given:
                raise InvalidInput.at([given[0]], "A benchmark of a stored `panel` asks no model, so leave this out.")
        elif not given:
            raise InvalidInput.at((), "Give `panel`, or `ensemble` with `questions` and `max_cost`.")
        elif lacking := [name for name in _LIVE_FIELDS if name not in given]:
            raise InvalidInput.at([lacking[0]], "A live benchmark needs `ensemble`, `questions` and `max_cost`.")
        elif self.max_cost is not None and self.max_cost < 0:
            raise InvalidInput.at(["max_cost"], f"The most to spend cannot be negative: {quote(self.max_cost)}.")
        return self


class Accepted(TypedDict):
    id: str
    status: Status


class Benchmark(Accepted):
    """A benchmark as it stands. `results` and `report` are null until it is done."""

    created_at: datetime
    panel: Annotated[
        str, Field(description="For a live benchmark, the ensemble's name or, for a limited key, `KEY.ENSEMBLE`.")
    ]
    progress: Annotated[float, Field(description="The share of the work that is done, from 0 to 1. It never falls.")]
    attempts: int
    error: Annotated[
        str | None,
        Field(description="Why the benchmark failed. While it is being retried, this is why the last attempt failed."),
    ]
    note: Annotated[
        str | None, Field(description="An explanation, if the benchmark is waiting because no worker is running.")
    ]
    spent: Annotated[
        float | None,
        Field(
            description="The amount spent on model calls. A call that is under way, or was cut off, counts at the "
            "most that it could cost."
        ),
    ]
    results: list[RuleScore] | None
    report: Annotated[BenchmarkReport | None, Field(description="The report, as `jurybox bench run --json` prints it.")]
