"""Helpers that the translations of all three protocols share, to read lists, refuse by name and write events."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeVar

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.strict_json import dumps
from jurybox.features.chat.conversation import Json, NamedSchema, Part, Verbatim
from jurybox.features.ensembles.completion import at

T = TypeVar("T")

JSON_MODE = Verbatim({"type": "json_object"})
"""The format of a reply that may be any JSON object."""


def read_at(read: Callable[[Any], T], value: Any, *location: str | int) -> T:
    """Read a value of the request, and place any fault that the reading raises under the value's location."""
    try:
        return read(value)
    except InvalidInput as error:
        raise error.under(*location) from None


def read_each(read: Callable[[Any], T], values: Iterable[Any] | None, *location: str | int) -> list[T]:
    """Read each value of a list of the request, and place any fault under that value's position."""
    return [read_at(read, value, *location, position) for position, value in enumerate(values or ())]


def read_content(read_part: Callable[[Any], Part], content: Any, field: str = "content") -> list[Part]:
    """Read a field that holds text, a list of parts, or null."""
    if isinstance(content, str):
        return [content]
    if content is not None and not isinstance(content, list):
        raise InvalidInput.at([field], f"Expected text or a list of parts, not {quote(content)}.")
    return read_each(read_part, content, field)


def read_named_schema(holder: Mapping[str, Any], schema_field: str) -> NamedSchema:
    """Read a tool or a reply's format whose JSON Schema is in `schema_field`. A format needs no name."""
    match holder.get("name", "reply"), holder.get(schema_field), holder.get("description"), holder.get("strict"):
        case str(name), dict() | None as schema, str() | None as description, bool() | None as strict:
            return NamedSchema(name, schema, description, strict)
    raise InvalidInput.at((), f"Expected a name and a description as text, and a JSON Schema in {quote(schema_field)}.")


def wrong_type(noun: str, value: Any, known: Collection[str]) -> InvalidInput:
    """Return the error for a piece of a request that is not of a `known` type, or lacks a field that its type needs."""
    kind = at(value, "type")
    if not isinstance(kind, str) or kind in known:
        return InvalidInput.at((), f"This {noun} lacks a field that it needs, or has one of the wrong type.")
    message = f"The {noun} of type {quote(kind)} cannot be honoured. The supported types are: {', '.join(known)}."
    return InvalidInput.at(["type"], message)


def without_nulls(fields: Mapping[str, Any]) -> Json:
    """Return a copy of a mapping without the top-level entries whose value is None."""
    return {name: value for name, value in fields.items() if value is not None}


def named_events(events: Iterable[Json]) -> bytes:
    """Return the events as server-sent events, each named by its `type`."""
    return b"".join(b"event: %s\ndata: %s\n\n" % (event["type"].encode(), dumps(event)) for event in events)
