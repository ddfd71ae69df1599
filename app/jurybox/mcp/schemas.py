"""Rewrites JSON Schemas into the plain form that every MCP client and model provider accepts.

What a schema leaves unsaid here is still checked: the arguments are validated by their model, not by the schema.
"""

from collections.abc import Mapping
from typing import Any

Schema = Mapping[str, Any]

_LARGEST_EXACT_INTEGER = 2**53
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_ONE_SCHEMA = ("items", "additionalProperties", "propertyNames", "not")
_LISTS_OF_SCHEMAS = ("anyOf", "oneOf", "allOf", "prefixItems")
_SCHEMAS_BY_NAME = ("properties", "patternProperties")
_LEFT_OUT = ("$ref", "$defs", "discriminator", "title")


def portable(schema: Schema) -> dict[str, Any]:
    """Return a JSON Schema with its references inlined, and without any bound that a double cannot hold.

    Some MCP clients do not follow references.
    """
    return _inline(schema, {f"#/$defs/{name}": each for name, each in schema.get("$defs", {}).items()}, ())


def _inline(node: Schema, definitions: Mapping[str, Schema], within: tuple[str, ...]) -> dict[str, Any]:
    """Return a schema's node with references replaced by their definitions, and unportable keywords left out.

    `within` holds the references that are being expanded, so that a recursive one is cut short.
    """
    inlined: dict[str, Any] = {}
    if (reference := node.get("$ref")) in within:
        inlined = _types_only(definitions[reference], definitions)
    elif reference:
        inlined = _inline(definitions[reference], definitions, (*within, reference))
    for keyword, value in node.items():
        if keyword in _ONE_SCHEMA and isinstance(value, Mapping):
            inlined[keyword] = _inline(value, definitions, within)
        elif keyword in _LISTS_OF_SCHEMAS:
            inlined[keyword] = [_inline(each, definitions, within) for each in value]
        elif keyword in _SCHEMAS_BY_NAME:
            inlined[keyword] = {name: _inline(each, definitions, within) for name, each in value.items()}
        elif keyword not in _LEFT_OUT and not (keyword in _BOUNDS and abs(value) >= _LARGEST_EXACT_INTEGER):
            inlined[keyword] = value
    return inlined


def _types_only(definition: Schema, definitions: Mapping[str, Schema]) -> dict[str, Any]:
    """Return a schema that lists only a definition's JSON types, to use where the definition refers to itself."""
    branches = (definitions.get(branch.get("$ref"), branch) for branch in definition.get("anyOf", [definition]))
    return {"anyOf": [{"type": kind} for kind in dict.fromkeys(branch["type"] for branch in branches)]}
