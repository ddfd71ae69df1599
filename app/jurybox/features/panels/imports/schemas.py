"""Defines the requests and replies of an import."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.formats.options import NO_OPTIONS, ReadOptions
from jurybox.features.elections.marks import UNMARKED, OutcomeMark


@dataclass(frozen=True, slots=True)
class Upload:
    """A file for a panel's history, and how to take it."""

    panel: str
    data: bytes
    options: ReadOptions = NO_OPTIONS
    replace: bool = False
    mark: OutcomeMark = UNMARKED
    panel_labels: dict[str, list[str]] | None = None
    """The labels that the panel's judges already share, by folded criterion."""


class Imported(TypedDict):
    reading: Annotated[str, Field(description="How the file was read: its judges, outcomes, labels and systems.")]
    imported: Annotated[int, Field(description="The number of rows that became elections.")]
    skipped: Annotated[
        int,
        Field(description="The number of rows whose item and text were imported before, or came earlier in this file."),
    ]
    outcomes: Annotated[int, Field(description="The number of outcomes stored, including those of skipped rows.")]
    corrected: Annotated[int, Field(description="The number of stored outcomes that changed an earlier one.")]
    annotations: Annotated[
        int, Field(description="The number of people's answers stored, including those of skipped rows.")
    ]
    conflicts: Annotated[int, Field(description="The number of items on which people's answers have no majority.")]
    voters: Annotated[list[str], Field(description="The judges, in the order of their first votes.")]
    read_as: Annotated[dict[str, str], Field(description="The role of each column or key.")]
    warnings: Annotated[list[str], Field(description="What the reader assumed or left out.")]
