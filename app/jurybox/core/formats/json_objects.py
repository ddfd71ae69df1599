"""Reads JSON Lines, which has one object on each line."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeVar

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats import strict_json
from jurybox.core.formats.lines import COMMENT, TextSource, error_on_line, move_to_line, read_lines

T = TypeVar("T")
Fields = dict[str, Any]


def objects_in(source: TextSource) -> Iterator[tuple[int, Fields]]:
    """Yield the number and the parsed object of each line that is neither blank nor a comment."""
    for line, text in enumerate(read_lines(source), start=1):
        text = text.strip()
        if not text or text.startswith(COMMENT):
            continue
        if text == "{" or text.startswith("["):
            raise error_on_line(line, "JSON Lines has one whole object on each line, with no list around them.")
        try:
            record = as_object(strict_json.loads(text))
        except InvalidInput as error:
            raise move_to_line(error, line) from None
        yield line, record


def read_objects(
    source: str | bytes, names: Collection[str], read: Callable[[Fields, Fields], T]
) -> Iterator[tuple[int, T]]:
    """Yield each object's line number, and what `read` returns for the object. A fault names its line.

    `read` is given two dicts. The first holds the fields that `names` lists, under lower-case keys and without the
    nulls. The second holds all other fields.
    """
    for line, record in objects_in(source):
        try:
            value = read(*_split_known_fields(record, names))
        except InvalidInput as error:
            raise move_to_line(error, line) from None
        yield line, value


def as_object(value: object, *loc: str) -> Fields:
    """Return a value that is a JSON object, or else raise InvalidInput at `loc`."""
    if not isinstance(value, dict):
        raise InvalidInput.at(loc, f"Expected an object, not {quote(value)}.")
    return value


def _split_known_fields(record: Fields, names: Collection[str]) -> tuple[Fields, Fields]:
    """Split an object into the non-null fields that `names` lists, in any letter case, and all other fields."""
    known: Fields = {}
    others: Fields = {}
    for key, value in record.items():
        name = key.strip().lower()
        if name not in names:
            others[key] = value
        elif name in known:
            raise InvalidInput.at((key,), f"The row has {quote(name)} twice.")
        elif value is not None:
            known[name] = value
    return known, others
