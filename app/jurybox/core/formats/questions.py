"""Reads questions with known answers, which a live benchmark puts to an ensemble."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import BeforeValidator, Field

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.json_objects import Fields, read_objects
from jurybox.core.formats.recorded.row import as_text
from jurybox.core.voting.validation import StrictModel, validate

_Text = Annotated[str, BeforeValidator(lambda value: as_text(value), json_schema_input_type=str | float | bool)]
"""A field of text that also accepts a number or a boolean, and reads it as it was written."""

_QUESTION_KEYS, _VOTE_KEYS = {"question", "options", "answer"}, {"votes", "samples", "voter", "vote", "gold"}


class ExamQuestion(StrictModel):
    """One question, and its right answer."""

    id: Annotated[_Text, Field(min_length=1, description="Unique among the questions.")]
    question: str
    options: list[_Text] | None = Field(
        default=None,
        min_length=2,
        description="The options of a multiple-choice question, which are lettered `A`, `B` and so on. "
        "Without options, answers are free text.",
    )
    answer: Annotated[_Text, Field(description="The right option's letter, or the right free-text answer.")]
    topic: str | None = Field(default=None, description="The kind of question.")


def read_questions(data: bytes) -> Iterator[tuple[int, ExamQuestion]]:
    """Yield the line number and the question of each row of a JSON Lines file."""
    return read_objects(data, ExamQuestion.model_fields, _validate_question)


def holds_questions(data: bytes) -> bool:
    """Say whether a file holds questions: its first row has a question's keys, and records no votes."""
    try:
        _, names = next(read_objects(data, _QUESTION_KEYS | _VOTE_KEYS, lambda known, _: set(known)))
    except (InvalidInput, StopIteration):
        return False
    return bool(names) and names <= _QUESTION_KEYS


def _validate_question(known: Fields, others: Fields) -> ExamQuestion:
    """Make a question from a row's known fields, and ignore its other fields.

    A row without `options` is refused if it has another list or object. That may be the options under another name, and
    asking the question without them would waste money.
    """
    suspects = {name: value for name, value in others.items() if isinstance(value, list | dict)}
    return validate(ExamQuestion, known if "options" in known else known | suspects)
