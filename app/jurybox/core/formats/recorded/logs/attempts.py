"""What the logs of all the tools come down to: models' attempts at samples, and how each was scored."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import isfinite
from typing import Any, TypeVar

import msgspec

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.lines import move_to_line, read_lines

T = TypeVar("T")

PASS, PARTIAL, FAIL = "pass", "partial", "fail"

Score = str | int | float | None
"""A verdict, another label or a number; None where the scorer failed."""
ScoresByCriterion = dict[str | None, dict[str, Score]]
"""By criterion, and then by scorer."""


@dataclass(slots=True)
class ModelAttempt:
    sample: str
    """The same for every model and epoch, and in every log of the task."""
    model: str
    epoch: int
    question: str
    response: str
    answer: str | None
    """What the tool took from the response. None is a failure."""
    scores: ScoresByCriterion
    targets: tuple[str, ...] = ()
    """Any one of them is right."""
    candidates: tuple[str, ...] | None = None
    topic: str | None = None


@dataclass(slots=True)
class Log:
    file: str
    run: str
    """Shared by copies of one run, such as a log that was scored again."""
    attempts: list[ModelAttempt]
    warnings: list[str] = field(default_factory=list)
    names_model: str | None = None
    """For a file that holds no attempts, and only says whose run it was."""
    guesses_model: bool = False
    scorer_warning: str | None = None
    """For where its scorers are the voters."""


def parse(text: str | bytes) -> Any:
    """The tools write NaN, which strict JSON refuses."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInput.at((), f"The log is not valid JSON, or is incomplete: {error}.") from None


def each_line(text: str, read: Callable[[Any], T]) -> Iterator[T]:
    """What `read` makes of each line's JSON. A fault names its line."""
    for line, written in enumerate(read_lines(text), start=1):
        try:
            if written.strip():
                yield read(parse(written))
        except InvalidInput as error:
            raise move_to_line(error, line) from None


def shaped(document: object, shape: type[T], tool: str) -> T:
    try:
        return msgspec.convert(document, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InvalidInput.at((), f"This is not a log as {tool} writes them: {error}.") from None


def as_score(value: object) -> Score:
    if isinstance(value, bool):
        return PASS if value else FAIL
    if isinstance(value, float):
        return value if isfinite(value) else None
    return value if isinstance(value, str | int) else None


def as_text(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def letters(count: int) -> tuple[str, ...]:
    """Options' names, as Inspect AI gives them."""
    return tuple(chr(ord("A") + at) if at < 26 else str(at - 25) for at in range(count))
