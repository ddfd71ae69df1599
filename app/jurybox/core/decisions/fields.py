"""Lines up several structured replies field by field, and says what part each field can play in a vote."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from typing import Any

from jurybox.core.decisions.schemas import Schema
from jurybox.core.voting.answers.json_text import canonical
from jurybox.core.voting.answers.whole_replies import word_count

_FEWEST_WORDS_IN_A_SENTENCE = 4
_MOST_WORDS_IN_A_PHRASE = 30

Values = Mapping[str, Any]
"""Each voter's value for one place in the replies."""


class Role(Enum):
    """The part that a field can play in a vote."""

    VARIANT = auto()
    """Which of its schema's alternatives an object takes."""
    CHOICE = auto()
    """An enum or a boolean."""
    VALUE = auto()
    """A number, a one-word string, or a phrase that most of the replies share."""
    FRACTION = auto()
    """A number between 0 and 1, such as a confidence."""
    WORDING = auto()
    """Longer text, or a constant."""


@dataclass(frozen=True, eq=False)
class Field:
    """One place in the replies that holds a plain value, or a list of words."""

    path: tuple[str, ...]
    """The names of the properties that lead to the field. Positions in arrays are left out."""
    role: Role
    values: Values
    """Each voter's value. A list of different words is sorted and joined, so that its order does not matter."""
    as_written: Values

    @property
    def has_a_majority_and_dissent(self) -> bool:
        """Return whether most of the voters, but not all, give the field one value."""
        return len(self.values) / 2 < max(Counter(map(canonical, self.values.values())).values()) < len(self.values)


@dataclass(frozen=True, eq=False)
class Structure:
    """One place in the replies where some hold an object or an array.

    `parts` gives each voter's places within it, in a dict or a list. A voter with a plain value there has one Field.
    """

    parts: Mapping[str, "dict[str, Place] | list[Place] | Field"]
    fields: list[Field] = field(default_factory=list)
    """Every field within the structure, at any depth."""


Place = Field | Structure


def line_up(values: Values, schema: Schema, path: tuple[str, ...] = ()) -> Place:
    """Return the place that these values fill, with all the places inside it.

    Only objects of one alternative of the schema, and arrays of one length, are compared with each other.
    """
    if not any(isinstance(value, dict | list) for value in values.values()):
        return Field(path, _role(values.values(), schema), values, values)
    is_limited = len(schema.item(0).options() or ()) > 1
    if all(value is None or _is_set_of_names(value, is_limited) for value in values.values()):
        words = [word for value in values.values() for word in value or ()]
        joined = {voter: value and ", ".join(sorted(value)) for voter, value in values.items()}
        role = Role.CHOICE if is_limited else Role.VALUE if words else Role.WORDING
        return Field(path, role, joined, values)
    alike: dict[object, dict[str, Any]] = defaultdict(dict)
    for voter, value in values.items():
        alike[_shape(value, schema)][voter] = value
    parts: dict[str, Any] = {}
    fields: list[Field] = []
    for group in alike.values():
        part = _line_up_alike(group, schema, path)
        parts |= dict.fromkeys(group, part)
        fields += _fields_of_part(part)
    return Structure(parts, fields)


def fields_in(place: Place) -> list[Field]:
    """Return every field at or inside a place."""
    return [place] if isinstance(place, Field) else place.fields


def project(place: Place, voter: str, kept: Collection[Field]) -> Any:
    """Return a voter's value at a place, with only the `kept` fields and the objects and arrays that hold them."""
    part = place if isinstance(place, Field) else place.parts[voter]
    if isinstance(part, Field):
        return part.values[voter]
    if isinstance(part, list):
        return [project(item, voter, kept) if _holds(item, kept) else None for item in part]
    return {name: project(inner, voter, kept) for name, inner in part.items() if _holds(inner, kept)}


def _holds(place: Place, kept: Collection[Field]) -> bool:
    """Return whether any of the `kept` fields is at or inside a place in the replies."""
    return any(each in kept for each in fields_in(place))


def _fields_of_part(part: "dict[str, Place] | list[Place] | Field") -> Iterator[Field]:
    """Yield every field in a part of a structure, which is an object's places, an array's places or one field."""
    for place in part.values() if isinstance(part, dict) else part if isinstance(part, list) else [part]:
        yield from fields_in(place)


def _shape(value: Any, schema: Schema) -> object:
    """Return a key that is equal for values whose insides can be compared."""
    if isinstance(value, dict):
        return (variant := schema.variant(value)) and variant[0], dict
    return len(value) if isinstance(value, list) else None


def _line_up_alike(values: Values, schema: Schema, path: tuple[str, ...]) -> "dict[str, Place] | list[Place] | Field":
    """Line up values of one shape. A property that an object leaves out is null.

    An object that takes one of several alternatives is put under that alternative's name, as a call is under its
    tool's.
    """
    first = next(iter(values.values()))
    if isinstance(first, list):
        ordered = _in_one_order(values, schema.item(0))
        items = ({voter: value[at] for voter, value in ordered.items()} for at in range(len(first)))
        return [line_up(item, schema.item(at), path) for at, item in enumerate(items)]
    if not isinstance(first, dict):
        role = _role(values.values(), schema)
        return Field(path, Role.WORDING if first is None else role, values, values)
    if variant := schema.variant(first):
        name, chosen = variant
        inner = line_up(values, chosen, path)
        tag = Field(path, Role.VARIANT, *[dict.fromkeys(values, name)] * 2)
        return {name: Structure(inner.parts if isinstance(inner, Structure) else {}, [tag, *fields_in(inner)])}
    names = sorted({name for value in values.values() for name in value})
    return {
        name: line_up({voter: value.get(name) for voter, value in values.items()}, schema.property(name), (*path, name))
        for name in names
    }


def _in_one_order(arrays: Values, item: Schema) -> Values:
    """Sort arrays of objects by a property that identifies each object, if they have one.

    Such a property has the same set of different values in every array. The only choice in an object is never one,
    since two members may give the same verdicts to different items.
    """
    objects = [each for array in arrays.values() for each in array]
    if not objects or not all(isinstance(each, dict) for each in objects):
        return arrays
    columns = {name: [each.get(name) for each in objects] for name in objects[0]}
    roles = {name: _role(column, item.property(name)) for name, column in columns.items()}
    choices = sum(role is Role.CHOICE for role in roles.values())
    identifiers = []
    for name, column in columns.items():
        sets = {frozenset(canonical(each.get(name)) for each in array) for array in arrays.values()}
        is_choice = roles[name] is Role.CHOICE
        if len(sets) > 1 or len(names := sets.pop()) * len(arrays) < len(objects):
            continue
        are_names = all(type(value) in (str, int) and not is_prose(value) for value in column)
        if are_names and (not is_choice or choices > 1):
            identifiers.append((is_choice, sorted(names), name))
    if not identifiers:
        return arrays
    identifier = min(identifiers)[-1]
    return {voter: sorted(array, key=lambda each: canonical(each[identifier])) for voter, array in arrays.items()}


def _role(values: Collection[Any], schema: Schema) -> Role:
    """Return the role of a field, from its schema and from the values that the replies give it."""
    if (options := schema.options()) is not None:
        return Role.CHOICE if len(options) > 1 else Role.WORDING
    given = [value for value in values if value is not None]
    if not given:
        return Role.WORDING
    if 2 * sum(isinstance(value, bool) for value in given) > len(given):
        return Role.CHOICE
    numbers = [value for value in given if isinstance(value, int | Decimal)]
    if 2 * sum(0 <= number <= 1 for number in numbers) > len(given) and _has_fraction(numbers):
        return Role.FRACTION
    if 2 * sum(not isinstance(value, str) or word_count(value, most=2) == 1 for value in given) > len(given):
        return Role.VALUE
    commonest, times = Counter(map(canonical, given)).most_common(1)[0]
    shared = next(value for value in given if canonical(value) == commonest)
    return Role.VALUE if 2 * times > len(values) and times > 1 and not is_prose(shared) else Role.WORDING


def _has_fraction(numbers: Collection[Any]) -> bool:
    """Return whether any of the numbers lies from 0 to 1 and is not written as an integer."""
    return any(not isinstance(number, int) and 0 <= number <= 1 for number in numbers)


def is_prose(value: Any) -> bool:
    """Return whether a value is blank, a sentence or a long text, as opposed to a name, a query or a command."""
    if not isinstance(value, str):
        return False
    words = word_count(value, most=_MOST_WORDS_IN_A_PHRASE + 1)
    is_sentence = words >= _FEWEST_WORDS_IN_A_SENTENCE and value.rstrip().endswith(tuple(".!?。"))
    return is_sentence or not 0 < words <= _MOST_WORDS_IN_A_PHRASE


def _is_set_of_names(value: Any, is_limited: bool) -> bool:
    """Return whether a value is an array of different strings, such as tags, that are one word or from an enum."""
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        return False
    return len(set(value)) == len(value) and (is_limited or all(word_count(each, most=2) == 1 for each in value))
