"""The schemas of the review routes' requests and replies."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SkipValidation, model_validator

from jurybox.core.evidence.decision import Decision
from jurybox.core.evidence.pieces import Answer, Reply
from jurybox.core.evidence.report import Context, FactCheck, Id, Text
from jurybox.core.evidence.source_check import ClaimAudit
from jurybox.core.voting import Ballot, InvalidInput, PanelName
from jurybox.core.voting.request import Seed
from jurybox.core.voting.validation import StrictModel
from jurybox.features.elections.schemas import Election, Receipt
from jurybox.features.ensembles.spending import Usage


class ReviewRequestSettings(StrictModel):
    """The settings of a review: everything in its request but the report and the ballots."""

    context: Context
    ensemble: str | None = Field(
        default=None, description="The ensemble whose models vote on the action. Naming one needs the scope `spend`."
    )
    panel: PanelName | None = Field(
        default=None,
        description="The panel that the review and its judges' election belong to. The default is the ensemble's "
        "own panel. For a key that is limited to certain panels, the default is `KEY.ENSEMBLE`.",
    )
    relax: bool = Field(
        default=False,
        description="Let the judges' verdict make the action milder than the baseline, though never milder than the "
        "floor.",
    )
    evidence: Literal["full", "subspace"] = Field(
        default="full", description="`subspace` shows each claim and finding to only 40% of the judges."
    )
    seed: Seed = Field(default=0, description="The seed that decides which judges see which evidence.")

    @property
    def panel_name(self) -> str | None:
        """Return the name of the panel that the judges' election joins: `panel`, or else the ensemble's name."""
        return self.panel or self.ensemble


class ReviewRequest(ReviewRequestSettings):
    """A report, the use to be made of it, and who judges it, if anyone."""

    report: FactCheck
    # The election reads the ballots, and words their faults.
    ballots: list[SkipValidation[Ballot]] | None = Field(
        default=None, description="Your own judges' ballots, each of which chooses an action."
    )

    @model_validator(mode="after")
    def _check_one_source_of_judges(self) -> Self:
        """Refuse a request that gives both an ensemble and ballots."""
        if self.ensemble is not None and self.ballots:
            raise InvalidInput.at(["ballots"], "Give `ensemble` or `ballots`, not both.")
        return self

    def settings(self) -> ReviewRequestSettings:
        """Return the request's settings alone, without its report and its ballots."""
        return ReviewRequestSettings(**{name: getattr(self, name) for name in ReviewRequestSettings.model_fields})


class AnswerRequest(StrictModel):
    """The accountable person's answer to a review's question."""

    answer: Reply
    by: Annotated[str, Field(max_length=256)] | None = Field(default=None, description="Who answered.")
    text: Text | None = Field(default=None, description="The reason or evidence for the answer.")
    about: Id | None = Field(
        default=None,
        description="The id of the claim or finding that you are answering. The default is the one that the "
        "latest question is about.",
    )


_TextErased = Annotated[
    bool,
    Field(
        description="Whether the review's report, claims, questions and people's words were erased. Its decisions are "
        "kept."
    ),
]


class LoggedAnswer(Answer):
    """A person's answer as it was stored, with when it came and which key sent it."""

    created_at: datetime
    actor: Annotated[str, Field(description="The name of the key that sent the answer.")]


class Review(Decision):
    """A review, as last decided."""

    id: str
    created_at: datetime
    claims: list[ClaimAudit]
    election: Annotated[
        Election | None, Field(description="The judges' election. It is null if the review has no judges.")
    ]
    effective_size: Annotated[float | None, Field(description="How many independent judges the panel was worth.")]
    assignment: Annotated[
        dict[str, list[str]] | None,
        Field(description="With `evidence` set to `subspace`, the claims and findings that each judge was shown."),
    ]
    usage: Annotated[Usage | None, Field(description="What this decision spent on models.")]
    note: Annotated[
        str | None, Field(description="If the ensemble's earlier ballots were kept after an answer, the reason why.")
    ]
    answers: list[LoggedAnswer]
    before: Annotated[Decision | None, Field(description="The decision before the latest answer.")]
    decisions: Annotated[
        list[Decision], Field(description="Every decision in order: the first one, and then one for each answer.")
    ]
    text_erased: _TextErased
    receipt: Receipt


class ListedReview(Decision):
    """A review's latest decision."""

    id: str
    created_at: datetime
    open: Annotated[bool, Field(description="Whether `question` waits for an answer.")]
    answered: Annotated[int, Field(description="How many answers the review has had.")]
    text_erased: _TextErased


class ReviewInFull(Review):
    """A review, with the request that it was made from."""

    request: Annotated[dict[str, Any], Field(description="The review's request, as it was sent.")]
