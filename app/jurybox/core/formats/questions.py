"""Questions with known answers, for a live benchmark."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import BeforeValidator, Field

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.json_objects import Fields, read_objects
from jurybox.core.formats.recorded.row import as_text
from jurybox.core.voting.validation import StrictModel, validate

Text = Annotated[str, BeforeValidator(lambda value: as_text(value), json_schema_input_type=str | float | bool)]
"""A number or a boolean is read as its text."""

_ASKING, _VOTING = {"question", "options", "answer"}, {"votes", "samples"}


class ExamQuestion(StrictModel):
    """One question, and its right answer."""

    id: Annotated[Text, Field(min_length=1, description="Unique among the questions.")]
    question: str
    options: list[Text] | None = Field(
        default=None, min_length=2, description="They become `A`, `B`, … Without them, answers are free text."
    )
    answer: Annotated[Text, Field(description="The right option's letter, or the right free-text answer.")]
    topic: str | None = Field(default=None, description="The kind of question.")


def read_questions(data: bytes) -> Iterator[tuple[int, ExamQuestion]]:
    """Each question of a JSON Lines file, after the number of its line."""
    return read_objects(data, ExamQuestion.model_fields, _question)


def holds_questions(data: bytes) -> bool:
    """Whether the first row has any part of a question, and records no votes."""
    try:
        _, names = next(read_objects(data, _ASKING | _VOTING, lambda known, _: set(known)))
    except (InvalidInput, StopIteration):
        return False
    return bool(names) and names <= _ASKING


def _question(known: Fields, others: Fields) -> ExamQuestion:
    """Other fields are ignored, unless one may be the options under another name: that would be paid for."""
    suspects = {name: value for name, value in others.items() if isinstance(value, list | dict)}
    return validate(ExamQuestion, known if "options" in known else known | suspects)
