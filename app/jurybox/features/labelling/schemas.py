"""The bodies and replies of the labelling routes."""

from datetime import datetime
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.jury.samples import Purpose
from jurybox.core.voting.request import Seed
from jurybox.core.voting.validation import StrictModel
from jurybox.features.elections.schemas import Outcome, Receipt

LARGEST_SAMPLE = 10_000


class SampleRequest(StrictModel):
    size: int = Field(default=100, ge=1, le=LARGEST_SAMPLE, description="Where fewer items qualify, all are drawn.")
    purpose: Purpose = Field(
        default="measure",
        description="`measure` draws uniformly, for accuracies, certificates and estimates. `teach` takes the "
        "unlabelled items that would most improve the next fit. `compare` draws whole pairs of two `systems`' items. "
        "`certify` draws where a certificate for `max_error` needs outcomes.",
    )
    seed: Seed | None = Field(default=None, description="If omitted, one is drawn and returned.")
    system: str | None = Field(default=None, description="Draw only from this system's items.")
    criterion: str | None = Field(default=None, description="Draw only from this criterion's items.")
    systems: list[str] | None = Field(
        default=None, min_length=2, max_length=2, description="The two systems that a `compare` sample is for."
    )
    max_error: float | None = Field(default=None, gt=0, lt=1, description="The rate that a `certify` sample is for.")
    overlap: int = Field(
        default=0,
        ge=0,
        description="How many of the first items need two people's answers, to show how well people agree.",
    )


class SampleItem(TypedDict):
    election: Annotated[str, Field(description="The election that counts for the item.")]
    item: str | None
    system: str | None
    criterion: str | None
    labelled: bool
    people: Annotated[int, Field(description="How many people have annotated it.")]
    conflict: Annotated[
        bool, Field(description="True where their answers have no majority, and nobody has settled that.")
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
    size: Annotated[int, Field(description="Its items, less any that have been erased.")]
    labelled: Annotated[int, Field(description="Its items that have an outcome.")]
    conflicts: Annotated[int, Field(description="Its items on which people differ. They are not among `labelled`.")]
    overlap: Annotated[int, Field(description="How many of its first items need two people's answers.")]
    overlap_answered: Annotated[int, Field(description="How many of those items two people have answered.")]
    abandoned: Annotated[bool, Field(description="True once the sample takes no more answers.")]
    skipped: Annotated[int, Field(description="In a random sample, unlabelled items before the last one answered.")]
    created_at: datetime
    receipt: Receipt


class Sample(SampleSummary):
    """Items to label. Work from the top: any first part is fair, except of a `teach` sample."""

    items: list[SampleItem]


class Recorded(TypedDict):
    reading: Annotated[str, Field(description="How the file was read: the columns of its outcomes and its items.")]
    recorded: Annotated[int, Field(description="Outcomes that were new, or corrections.")]
    unchanged: Annotated[int, Field(description="Rows whose item had that outcome already.")]
    warnings: Annotated[list[str], Field(description="What was assumed in reading the file, such as its encoding.")]


class FeedOutcome(Outcome):
    """An outcome, a correction or a withdrawal."""

    panel: str | None
    item: str | None
    system: str | None
    criterion: str | None


class FeedPage(TypedDict):
    items: list[FeedOutcome]
    next_cursor: Annotated[str, Field(description="Never null: keep it, and send it to get what comes next.")]
