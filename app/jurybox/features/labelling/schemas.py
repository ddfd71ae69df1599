"""The bodies and replies of the labelling routes."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator
from typing_extensions import TypedDict

from jurybox.core.errors import InvalidInput
from jurybox.core.jury.samples import Purpose
from jurybox.core.voting.request import Seed
from jurybox.core.voting.validation import StrictModel
from jurybox.features.elections.schemas import AnswerRequest, Comment, Outcome, Receipt

LARGEST_SAMPLE = 10_000


class SampleRequest(StrictModel):
    size: int = Field(default=100, ge=1, le=LARGEST_SAMPLE, description="How many items to draw, at most.")
    purpose: Purpose = Field(
        default="measure",
        description="`measure` draws at random, for accuracies, certificates and estimates. `teach` takes the "
        "unlabelled items that would most improve the next fit. `compare` draws both `systems`' responses to the same "
        "prompts. `certify` draws mostly the items that the jury is surest of, for a certificate of `max_error`.",
    )
    seed: Seed | None = Field(
        default=None, description="Repeats a draw. If omitted, a random seed is used and returned."
    )
    system: str | None = Field(default=None, description="Draw only from this system's items.")
    criterion: str | None = Field(default=None, description="Draw only from this criterion's items.")
    topic: str | None = Field(default=None, description="Draw only from this topic's items.")
    systems: list[str] | None = Field(
        default=None, min_length=2, max_length=2, description="The two systems that a `compare` sample is for."
    )
    max_error: float | None = Field(
        default=None, gt=0, lt=1, description="The error rate that a `certify` sample should help to certify."
    )
    overlap: int = Field(
        default=0,
        ge=0,
        description="How many of the first items need two people's answers, to show how well people agree.",
    )

    @field_validator("size", mode="before")
    @classmethod
    def _explain_the_limit(cls, size: object) -> object:
        """Refuse too large a size in words that say what to do instead."""
        if isinstance(size, int) and size > LARGEST_SAMPLE:
            message = (
                f"A sample holds at most {LARGEST_SAMPLE:,} items. A few hundred are enough for most estimates, "
                "however large the panel is. To label every item, export the items and send them back with `gold`."
            )
            raise InvalidInput.at((), message)
        return size

    @model_validator(mode="after")
    def _check_overlap(self) -> Self:
        """Refuse an overlap that is larger than the sample."""
        if self.overlap > self.size:
            message = f"The overlap is part of the sample, so it is at most its size, {self.size:,}."
            raise InvalidInput.at(["overlap"], message)
        return self


class SampleItem(TypedDict):
    election: Annotated[str, Field(description="The id of the election to answer for this item.")]
    item: str | None
    system: str | None
    criterion: str | None
    labelled: bool
    people: Annotated[int, Field(description="How many people have answered the item.")]
    conflict: Annotated[
        bool, Field(description="True if people's answers have no majority, and nobody has settled the item.")
    ]


class SampleSummary(TypedDict):
    """A sample's progress."""

    id: str
    panel: str
    purpose: Purpose
    seed: int
    system: str | None
    criterion: str | None
    topic: str | None
    systems: list[str] | None
    max_error: float | None
    size: Annotated[int, Field(description="How many items the sample has, not counting erased ones.")]
    labelled: Annotated[int, Field(description="How many of the sample's items have an outcome.")]
    conflicts: Annotated[
        int, Field(description="How many items have answers with no majority. They are not counted in `labelled`.")
    ]
    overlap: Annotated[int, Field(description="How many of the sample's first items need two people's answers.")]
    overlap_answered: Annotated[int, Field(description="How many of those items two people have answered.")]
    abandoned: Annotated[bool, Field(description="True once the sample takes no more answers.")]
    skipped: Annotated[
        int, Field(description="In a random sample, how many unanswered items come before the last answered item.")
    ]
    created_at: datetime
    receipt: Receipt


class Sample(SampleSummary):
    """A list of items to label in order. Except in a `teach` sample, stopping early still leaves a fair sample."""

    items: list[SampleItem]


class Recorded(TypedDict):
    reading: Annotated[str, Field(description="How the file was read: the columns of its outcomes and its items.")]
    recorded: Annotated[int, Field(description="How many answers were stored, as new ones or as corrections.")]
    corrected: Annotated[
        int, Field(description="How many stored answers changed an outcome or their person's earlier answer.")
    ]
    unchanged: Annotated[int, Field(description="How many rows said nothing new, and so were not stored.")]
    conflicts: Annotated[
        int | None,
        Field(
            description="How many of the file's items have answers with no majority. It is null for a key without the "
            "scope `label`, since it would reveal other people's answers."
        ),
    ]
    warnings: Annotated[list[str], Field(description="What was assumed in reading the file, such as its encoding.")]


class AnnotationRequest(AnswerRequest):
    """One person's answer. It replaces only that person's own earlier answer."""

    by: str = Field(min_length=1, description="The person's name. A person is that name and the API key together.")
    sample: str | None = Field(
        default=None, description="The `id` of the sample that drew the item. The answer then counts as the sample's."
    )


class Annotation(TypedDict):
    """One person's answer, or its withdrawal."""

    election: Annotated[
        str, Field(description="The election that was answered. It may be an earlier election of the same item.")
    ]
    truth: Annotated[str, Field(description="The answer, spelt as the election spells that candidate.")]
    by: str
    comment: Comment
    withdrawn: Annotated[bool, Field(description="True if this record withdraws the answer in `truth`.")]
    text_erased: Annotated[bool, Field(description="Whether a comment or a free-text answer was erased from it.")]
    created_at: datetime
    actor: Annotated[str, Field(description="The name of the key that sent it.")]
    receipt: Receipt


class ItemAnnotations(TypedDict):
    """What people have said of the text that an election judged."""

    items: Annotated[list[Annotation], Field(description="Each person's answer, in the order of their first answers.")]
    conflict: Annotated[
        bool, Field(description="True if the answers have no majority, and nobody has settled the item.")
    ]
    outcome: Annotated[
        Outcome | None, Field(description="The last word if there is one, or else the answers' majority or mean grade.")
    ]


class ItemInConflict(TypedDict):
    """An item whose annotators have no majority."""

    election: str
    item: str | None
    system: str | None
    criterion: str | None
    annotations: list[Annotation]


class FeedOutcome(Outcome):
    """An outcome, a correction or a withdrawal."""

    panel: str | None
    item: str | None
    system: str | None
    criterion: str | None


class FeedPage(TypedDict):
    items: list[FeedOutcome]
    next_cursor: Annotated[str, Field(description="Send this as `cursor` to get the next outcomes. It is never null.")]
