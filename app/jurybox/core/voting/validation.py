"""Validates requests strictly, and words each error so that a person can act on it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeVar, overload

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from jurybox.core.errors import Fault, InvalidInput, Loc, near_miss, quote

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)
JsonSchema = dict[str, Any]

MOST_FAULTS = 20

# Any length constraint makes pydantic decode a string, which is what refuses lone surrogates.
STRICT = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, str_min_length=0)


class StrictModel(BaseModel):
    """A pydantic model that refuses unknown fields, NaN, infinities and lone surrogates, and coerces nothing."""

    model_config = STRICT


@overload
def validate(shape: type[Model], data: object) -> Model: ...
@overload
def validate(shape: TypeAdapter[T], data: object) -> T: ...
def validate(shape: type[BaseModel] | TypeAdapter[Any], data: object) -> Any:
    """Validate plain JSON data, or raise InvalidInput with locations that exist in that data."""
    try:
        return shape.validate_python(data) if isinstance(shape, TypeAdapter) else shape.model_validate(data)
    except ValidationError as error:
        details = error.errors(include_url=False)[:MOST_FAULTS]
        faults = (fault for detail in details for fault in _faults(detail, shape, data))
        raise InvalidInput(dict.fromkeys(faults)) from None


def _faults(detail: ErrorDetails, shape: type[BaseModel] | TypeAdapter[Any], data: object) -> Iterator[Fault]:
    """Translate one of pydantic's errors into faults with a plain message and a location in the caller's data."""
    kind, value, context = detail["type"], detail["input"], detail.get("ctx", {})
    loc = _location_in_data(data, detail["loc"])
    if isinstance(cause := context.get("error"), InvalidInput):
        yield from cause.under(*loc).faults
    elif kind == "missing":
        field = detail["loc"][-1]
        yield Fault((*_location_in_data(data, detail["loc"][:-1]), field), f"The field {quote(field)} is required.")
    elif kind == "extra_forbidden":
        schema = _json_schema(shape)
        yield Fault(loc, unknown_field(str(loc[-1]), sorted(set(_field_names(schema, schema, loc[:-1])))))
    elif kind in ("literal_error", "enum") and isinstance(value, str):
        hint = near_miss(value, re.findall(r"'([^']*)'", context["expected"]))
        yield Fault(loc, f"{detail['msg']}, not {quote(value)}.{hint}")
    elif kind in ("value_error", "assertion_error"):
        yield Fault(loc, str(cause))
    elif kind == "too_short" and not value:
        yield Fault(loc, "This must not be empty.")
    elif kind in ("too_short", "too_long"):
        yield Fault(loc, detail["msg"].replace(" after validation", "") + ".")
    elif kind == "string_unicode":
        yield Fault(loc, "The text holds a lone surrogate, which is not valid Unicode.")
    elif kind in ("model_type", "dict_type", "model_attributes_type"):
        yield Fault(loc, f"Input should be an object, not {quote(value)}.")
    else:
        yield Fault(loc, f"{detail['msg']}; got {quote(value)}.")


def unknown_field(name: str, valid: list[str]) -> str:
    """Return the error message for an unknown field. It suggests the field that was misspelt, or lists all of them."""
    fallback = f" The fields are: {', '.join(valid)}." if valid else " No fields are expected here."
    return f"Unknown field {quote(name)}.{near_miss(name, valid) or fallback}"


def _location_in_data(data: Any, loc: Loc) -> Loc:
    """Return an error's location without the steps that pydantic adds for a union's members, which the data lacks."""
    steps: list[str | int] = []
    for step in loc:
        present = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
        if step in present:
            data = data[step]
            steps.append(step)
    return tuple(steps)


@cache
def _json_schema(shape: type[BaseModel] | TypeAdapter[Any]) -> JsonSchema:
    """Return the JSON Schema of a pydantic model or type adapter, from a cache."""
    return shape.json_schema() if isinstance(shape, TypeAdapter) else shape.model_json_schema()


def _field_names(root: JsonSchema, node: object, loc: Loc) -> Iterator[str]:
    """Yield the field names that the JSON Schema `node` allows at the path `loc`, in any member of a union."""
    if not isinstance(node, dict):
        return
    if "$ref" in node:
        yield from _field_names(root, root["$defs"][node["$ref"].rpartition("/")[2]], loc)
    for member in (*node.get("anyOf", ()), *node.get("oneOf", ())):
        yield from _field_names(root, member, loc)
    properties = node.get("properties", {})
    if not loc:
        yield from properties
    elif isinstance(loc[0], int):
        yield from _field_names(root, node.get("items"), loc[1:])
    else:
        yield from _field_names(root, properties.get(loc[0], node.get("additionalProperties")), loc[1:])
