"""Reads from a JSON Schema the little that a vote needs: which values are limited, and which branch an object takes.

The schema is the caller's and is never validated, so whatever is malformed in it is read as saying nothing.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self
from urllib.parse import unquote

from jurybox.core.formats.strict_json import written

_MOST_STEPS = 2_000
"""The most subschemas that are visited for one value, since references can loop or multiply."""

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
        options = [_options(branch) for branch in self.branches]
        return None if not options or None in options else {text for some in options for text in some or ()}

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


def _options(branch: Branch) -> set[str] | None:
    """Return the values that one alternative allows, as text, or None if it does not list them."""
    for part in branch:
        if listed := [part["const"]] if "const" in part else _list(part.get("enum")):
            return set(map(written, listed))
    for part in branch:
        if (types := _types(part)) and all(name in ("boolean", "null") for name in types):
            return {text for name in types for text in (("true", "false") if name == "boolean" else ("null",))}
    return None


def _item(part: Mapping[str, Any], position: int) -> Any:
    """Return the subschema of an array's item, from `prefixItems` or from either form of `items`."""
    leading = _list(part.get("prefixItems")) or _list(part.get("items"))
    return leading[position] if position < len(leading) else part.get("items")


def _properties(branch: Branch) -> set[str]:
    return {name for part in branch for name in _mapping(part.get("properties"))}


def _types(part: Mapping[str, Any]) -> list[Any]:
    return [named] if isinstance(named := part.get("type"), str) else _list(named)


def _mapping(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
