"""Writes the client's types from the OpenAPI schema: `python -m tests.support.client_types`.

The server's own classes would not do. They import pydantic and the engine, and a time in them is not yet text.
"""

import json
import keyword
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

from jurybox.core.evidence.actions import Action
from jurybox.core.voting import RuleName
from jurybox.core.voting.result import Status
from jurybox.infra.settings import Settings
from jurybox.server.app import create_app

TYPES_FILE = Path(__file__).parents[2] / "app/jurybox/client/types.py"

_HEADER = '''"""What the API takes and gives. Generated from its schema by `python -m tests.support.client_types`."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Generic, Literal, NotRequired, TypedDict, TypeVar

T = TypeVar("T")

class Listing(TypedDict, Generic[T]):
    """One page of a list. `next_cursor` is None on the last."""

    items: list[T]
    next_cursor: str | None
'''
_NAMED_LITERALS = {get_args(RuleName): "RuleName", get_args(Status): "Status", get_args(Action): "Action"}
_SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
_FEWEST_INHERITED_FIELDS = 5


def openapi():
    """Return the server's OpenAPI document."""
    return create_app(Settings()).openapi()


class Types:
    """Writes the client's types, each after those that it names. Requests are typed more liberally than replies."""

    def __init__(self, document):
        self._schemas = document["components"]["schemas"]
        self._written, self._begun = {}, set()
        operations = [operation for path in document["paths"].values() for operation in path.values()]
        bodies = [operation["requestBody"] for operation in operations if "requestBody" in operation]
        replies = [reply for operation in operations for reply in operation["responses"].values()]
        for is_sent, messages in ((True, bodies), (False, replies)):
            for message in messages:
                for media_type, content in message["content"].items():
                    if media_type != "text/event-stream":  # The client reads no streams.
                        self.annotation(content["schema"], is_sent)

    def source(self):
        """Return the text of types.py, not yet formatted."""
        return "\n\n".join([_HEADER, *self._written.values()]) + "\n"

    def annotation(self, schema, is_sent):
        """Return the Python annotation for a schema. `is_sent` says that the schema is part of a request."""
        if schema is True or not schema.keys() & {"$ref", "anyOf", "oneOf", "type", "enum", "const"}:
            return "Any"
        if "$ref" in schema:
            return self._named(schema["$ref"].rpartition("/")[2], is_sent)
        if "properties" in schema:
            return self._named(schema["title"], is_sent)
        if options := schema.get("anyOf") or schema.get("oneOf"):
            union = " | ".join(dict.fromkeys(self.annotation(option, is_sent) for option in options))
            return self._alias("RuleOptions", union) if "JuryOptions" in union else union
        if "enum" in schema or "const" in schema:
            return self._literal(tuple(schema.get("enum") or [schema["const"]]))
        match schema["type"]:
            case list(kinds):
                return " | ".join(_SCALARS[kind] for kind in kinds)
            case "array":
                items = schema.get("items") or {"anyOf": schema.get("prefixItems", [True])}
                return f"{'Sequence' if is_sent else 'list'}[{self.annotation(items, is_sent)}]"
            case "object":
                values = self.annotation(schema.get("additionalProperties", True), is_sent)
                return f"{'Mapping' if is_sent else 'dict'}[str, {values}]"
            case "string" if is_sent and schema.get("format") == "date-time":
                return "datetime | str"
            case kind:
                return _SCALARS[kind]

    def _literal(self, values):
        """Return a `Literal` of the values, or its alias if it has one."""
        literal = f"Literal[{', '.join(map(repr, values))}]"
        return self._alias(_NAMED_LITERALS[values], literal) if values in _NAMED_LITERALS else literal

    def _alias(self, name, annotation):
        """Define a type alias once, and return its name."""
        assert self._written.setdefault(name, f"{name} = {annotation}") == f"{name} = {annotation}"
        return name

    def _named(self, name, is_sent):
        """Return the annotation for one of the document's named schemas, and write its definition on first use."""
        schema = self._schemas[name]
        if re.fullmatch(r"Listing_\w+_", name):
            return f"Listing[{self.annotation(schema['properties']['items']['items'], is_sent)}]"
        if is_sent and schema.get("additionalProperties"):
            return "Mapping[str, Any]"  # Another tool's document, whose further keys a TypedDict would refuse.
        assert name.isalnum(), f"Two of the server's types have one name, so the schema calls one of them {name}."
        if name not in self._begun:
            self._begun.add(name)
            if "properties" in schema:
                self._written[name] = self._class(name, schema, is_sent)
            else:
                self._written[name] = f"{name} = {self.annotation(schema, is_sent)}"
        return name

    def _class(self, name, schema, is_sent):
        """Return the source of the `TypedDict` for an object schema."""
        base = self._base_of(schema)
        inherited = _fields(self._schemas[base]) if base else {}
        parent = self._named(base, is_sent) if base else "TypedDict"
        fields = {
            key: self._field(field, is_sent, key in schema.get("required", ()))
            for key, field in schema["properties"].items()
            if key not in inherited
        }
        if any(map(keyword.iskeyword, fields)):
            return f"{name} = TypedDict({name!r}, {{{', '.join(f'{key!r}: {kind}' for key, kind in fields.items())}}})"
        summary = schema.get("description", "").partition("\n")[0]
        lines = [f'"""{summary}"""'] * bool(summary) + [f"{key}: {kind}" for key, kind in fields.items()]
        return "\n    ".join([f"class {name}({parent}):", *(lines or ["pass"])])

    def _field(self, schema, is_sent, is_required):
        """Return the annotation for one field of a `TypedDict`."""
        kind = self.annotation(schema, is_sent)
        if set(re.findall(r"\w+", kind)) & (self._begun - self._written.keys()):
            kind = json.dumps(kind)  # It names a type that is defined in terms of this one.
        return kind if is_required else f"NotRequired[{kind}]"

    def _base_of(self, schema):
        """Return the name of the largest schema to which this one only adds fields, or None if none is large enough."""
        own = _fields(schema).items()
        within = {name: len(_fields(other)) for name, other in self._schemas.items() if _fields(other).items() < own}
        return max((name for name in within if within[name] >= _FEWEST_INHERITED_FIELDS), key=within.get, default=None)


def _fields(schema):
    """Return whether each field of an object schema is required, and its own schema as text that can be compared."""
    required = schema.get("required", ())
    return {key: (key in required, json.dumps(field)) for key, field in schema.get("properties", {}).items()}


if __name__ == "__main__":
    TYPES_FILE.write_text(Types(openapi()).source())
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", TYPES_FILE], check=True)
