"""Parses the JSON of a log, and checks it against the shape that its tool writes."""

import json
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import msgspec

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.lines import move_to_line, read_lines

T = TypeVar("T")


def parse_json(text: str | bytes) -> Any:
    """Parse JSON with the standard library, since the tools write NaN, which strict JSON refuses."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInput.at((), f"The log is not valid JSON, or is incomplete: {error}.") from None


def parse_json_lines(text: str, read: Callable[[Any], T]) -> Iterator[T]:
    """Yield what `read` makes of each line's JSON. InvalidInput names the faulty line."""
    for line, written in enumerate(read_lines(text), start=1):
        try:
            if written.strip():
                yield read(parse_json(written))
        except InvalidInput as error:
            raise move_to_line(error, line) from None


def convert(document: object, shape: type[T], tool: str) -> T:
    """Convert parsed JSON into `shape`, or raise InvalidInput saying that `tool` does not write such logs."""
    try:
        return msgspec.convert(document, shape)
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        raise InvalidInput.at((), f"This is not a log as {tool} writes them: {error}.") from None


def text_or_json(value: object) -> str:
    """Return text as it is, null as empty text, and any other value as JSON."""
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
