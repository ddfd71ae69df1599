"""Reads from a JSON Schema the little that a vote needs: which values it allows, and which branch an object takes.

The schema is the caller's and is never validated, so whatever is malformed in it is read as saying nothing.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any, Self
from urllib.parse import unquote

from jurybox.core.formats.strict_json import written

_MOST_STEPS = 2_000
"""The most subschemas that are visited for one value, since references can loop or multiply."""

_JSON_TYPES = frozenset({"null", "boolean", "integer", "number", "string", "array", "object"})

Branch = tuple[Mapping[str, Any], ...]
"""One alternative of a schema, as the subschemas that all apply to a value that takes it."""


@dataclass(frozen=True, slots=True)
class Schema:
    """The schema of one value, with `$ref`, `allOf`, `anyOf` and `oneOf` resolved into a list of alternatives."""

    root: Any
    branches: tuple[Branch, ...]

    @classmethod
    def of(cls, document: Any) -> Self:
        """Read a whole JSON Schema. None is a schema that says nothing."""
        return cls(document, tuple(_branches([document], document)))

    def property(self, name: str) -> "Schema":
        """Return the schema of an object's property."""
        return self._inner(
            [_mapping(part.get("properties")).get(name, part.get("additionalProperties")) for part in branch]
            for branch in self._of_type("object")
        )

    def item(self, position: int) -> "Schema":
        """Return the schema of an array's item."""
        return self._inner([_item(part, position) for part in branch] for branch in self._of_type("array"))

    def array(self) -> "Schema":
        """Return the schema of an array whose items all have this schema, which must be a whole document."""
        return Schema(self.root, (({"items": self.root},),))

    def options(self) -> set[str] | None:
        """Return the values to which the schema limits a value, as text, or None if it allows any others."""
        options = [_listed(branch) for branch in self.branches]
        return None if not options or None in options else {written(each) for some in options for each in some or ()}

    def spellings(self, value: Any) -> list[Any]:
        """Return the value alone if the schema allows it, or else the listed values that differ from it only in case.

        What is inside an object or an array is not looked at.
        """
        if not self.branches or any(_allows(branch, value) for branch in self.branches):
            return [value]
        listed = {written(each): each for branch in self.branches for each in _listed(branch) or ()}
        return [each for text, each in listed.items() if text.casefold() == written(value).strip().casefold()]

    def narrowed_to(self, value: Mapping[str, Any]) -> "Schema":
        """Return the schema with only the alternatives that an object's own properties break least."""

        def faults(branch: Branch) -> tuple[int, int, int]:
            schema = Schema(self.root, (branch,))
            wrong = sum(not schema.property(name).spellings(each) for name, each in value.items() if each is not None)
            return wrong, len(schema.missing_from(value)), len(value.keys() - _properties(branch))

        objects = self._of_type("object")
        counts = list(map(faults, objects)) if len(objects) > 1 else [(0, 0, 0)] * len(objects)
        least = min(counts, key=lambda count: (count[0] + count[1], count[2]), default=None)
        return Schema(self.root, tuple(each for each, count in zip(objects, counts, strict=True) if count == least))

    def missing_from(self, value: Mapping[str, Any]) -> list[str]:
        """Return the required properties that an object leaves out or makes null, though they may not be null."""
        required = [
            {name for part in branch for name in _list(part.get("required")) if isinstance(name, str)}
            for branch in self._of_type("object")
        ]
        absent = ([name for name in sorted(names) if value.get(name) is None] for names in required)
        missing = ([name for name in names if None not in self.property(name).spellings(None)] for names in absent)
        return min(missing, key=len, default=[])

    def property_names(self) -> set[str]:
        """Return the names of the properties that any alternative describes."""
        return {name for branch in self.branches for name in _properties(branch)}

    def variant(self, value: Mapping[str, Any]) -> "tuple[str, Schema] | None":
        """Return the name and schema of the alternative that an object fits best, or None if there are not several.

        An alternative is named by its constants, such as `refund`, or else by its properties.
        """
        objects = [branch for branch in self._of_type("object") if _properties(branch)]
        if len(objects) < 2:
            return None

        def fit(branch: Branch) -> tuple[int, int, int]:
            schema, names = Schema(self.root, (branch,)), _properties(branch)
            limits = ((schema.property(name).options(), written(value[name])) for name in names & value.keys())
            broken = sum(options is not None and given not in options for options, given in limits)
            return broken, len(value.keys() - names), len(names - value.keys())

        best = min(objects, key=fit)
        schema, names = Schema(self.root, (best,)), sorted(_properties(best))
        constants = [min(options) for name in names if len(options := schema.property(name).options() or ()) == 1]
        return ", ".join(constants or names), schema

    def _of_type(self, name: str) -> list[Branch]:
        """Return the alternatives that allow a value of this JSON type."""
        return [branch for branch in self.branches if all(name in (_types(part) or [name]) for part in branch)]

    def _inner(self, alternatives: Iterable[list[Any]]) -> "Schema":
        """Return the schema that allows any of the alternatives, each a list of subschemas that all apply."""
        branches = (branch for parts in alternatives for branch in _branches(parts, self.root))
        return Schema(self.root, tuple(islice(branches, _MOST_STEPS)))


def dotted(outer: str, inner: str) -> str:
    """Return the dotted name of a property, given that of its object. The root's name is empty."""
    return f"{outer}.{inner}" if outer else inner


def _branches(parts: list[Any], root: Any) -> Iterator[Branch]:
    """Yield the alternatives for a value to which all of these subschemas apply."""
    pending: list[tuple[Branch, list[Any]]] = [((), parts)]
    for _ in range(_MOST_STEPS):
        if not pending:
            return
        read, unread = pending.pop()
        if not unread:
            yield read
            continue
        part = _mapping(unread[0])
        if part and any(part is earlier for earlier in read):  # A reference has led back to it.
            pending.append((read, unread[1:]))
            continue
        rest = [*unread[1:], *_list(part.get("allOf"))]
        if isinstance(reference := part.get("$ref"), str):
            rest.append(_referenced(reference, root))
        alternatives = _list(part.get("anyOf")) or _list(part.get("oneOf"))
        pending += [((*read, part), unread) for unread in [[*rest, each] for each in alternatives[::-1]] or [rest]]


def _referenced(reference: str, root: Any) -> Any:
    """Return the subschema that a local `$ref` points to, or None if there is none."""
    if reference != "#" and not reference.startswith("#/"):
        return None
    target = root
    for step in unquote(reference).split("/")[1:]:
        steps = {str(at): each for at, each in enumerate(target)} if isinstance(target, list) else _mapping(target)
        target = steps.get(step.replace("~1", "/").replace("~0", "~"))
    return target


def _listed(branch: Branch) -> list[Any] | None:
    """Return the values that one alternative allows, or None if it does not list them."""
    for part in branch:
        if listed := [part["const"]] if "const" in part else _list(part.get("enum")):
            return listed
    for part in branch:
        if (types := _types(part)) and all(name in ("boolean", "null") for name in types):
            return [each for name in types for each in ((True, False) if name == "boolean" else (None,))]
    return None


def _allows(branch: Branch, value: Any) -> bool:
    """Return whether a value is one that an alternative lists or, where it lists none, is of a type that it gives."""
    types = _types_of(value)
    if value is None and any(part.get("nullable") is True or "null" in _types(part) for part in branch):
        return True
    if (listed := _listed(branch)) is not None:
        equals = (value, float(value)) if isinstance(value, Decimal) else (value,)
        return any(each in equals and _types_of(each) == types for each in listed)
    given = (set(map(str, _types(part))) for part in branch)
    return all(names & types or not names or names - _JSON_TYPES for names in given)


def _types_of(value: Any) -> set[str]:
    """Return the names of the JSON types that a value has. A whole number is both a number and an integer."""
    match value:
        case None:
            return {"null"}
        case bool():
            return {"boolean"}
        case int() | float() | Decimal():
            return {"number", "integer"} if value == int(value) else {"number"}
    return {"string" if isinstance(value, str) else "array" if isinstance(value, list) else "object"}


def _item(part: Mapping[str, Any], position: int) -> Any:
    """Return the subschema of an array's item, from `prefixItems` or from either form of `items`."""
    leading = _list(part.get("prefixItems")) or _list(part.get("items"))
    return leading[position] if position < len(leading) else part.get("items")


def _properties(branch: Branch) -> set[str]:
    """Return the names of all the properties that the parts of a schema's branch declare."""
    return {name for part in branch for name in _mapping(part.get("properties"))}


def _types(part: Mapping[str, Any]) -> list[Any]:
    """Return a JSON Schema's `type` as a list, which is empty if the schema names no type."""
    return [named] if isinstance(named := part.get("type"), str) else _list(named)


def _mapping(value: Any) -> Mapping[str, Any]:
    """Return the value if it is a dict, and otherwise an empty dict."""
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    """Return the value if it is a list, and otherwise an empty list."""
    return value if isinstance(value, list) else []
