"""Boolean formulas of `all`, `any` and `not`, which say how a conclusion follows from its premises."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import PlainValidator, with_config
from typing_extensions import TypeAliasType, TypedDict

from jurybox.core.errors import InvalidInput, Loc, quote
from jurybox.core.voting.limits import DEFAULT_LIMITS
from jurybox.core.voting.reading.text import read_name
from jurybox.core.voting.validation import STRICT, unknown_field
from jurybox.core.voting.work import WorkBudget

MOST_NODES = 200
_CONNECTIVES = ["all", "any", "not"]


@with_config(STRICT)
class AllOf(TypedDict):
    """A formula that is true where all of its parts are."""

    all: "list[Formula]"


@with_config(STRICT)
class AnyOf(TypedDict):
    """A formula that is true where any of its parts is."""

    any: "list[Formula]"


NotOf = with_config(STRICT)(TypedDict("NotOf", {"not": "Formula"}))  # type: ignore[operator]
Formula = TypeAliasType("Formula", str | AllOf | AnyOf | NotOf)  # type: ignore[valid-type]


def _read_formula(value: object) -> object:
    """Return a conclusion's formula unchanged if it is well formed and small enough, or raise InvalidInput."""
    pending: list[tuple[Loc, object]] = [((), value)]
    for loc, node in pending:
        if len(pending) > MOST_NODES:
            raise InvalidInput.at((), f"A conclusion may have at most {MOST_NODES} terms.")
        if isinstance(node, str):
            read_name(node, DEFAULT_LIMITS.text_length, "A premise's name", loc, setting=None)
            continue
        if not isinstance(node, dict) or len(node) != 1:
            message = f"A premise's name is expected, or an object with one of all, any and not; got {quote(node)}."
            raise InvalidInput.at(loc, message)
        ((connective, operands),) = node.items()
        loc = (*loc, str(connective))
        if connective not in _CONNECTIVES:
            raise InvalidInput.at(loc, unknown_field(str(connective), _CONNECTIVES))
        if connective == "not":
            pending.append((loc, operands))
        elif isinstance(operands, list) and operands:
            pending.extend(((*loc, place), operand) for place, operand in enumerate(operands[:MOST_NODES]))
        else:
            raise InvalidInput.at(loc, f"A list of at least one formula is expected, not {quote(operands)}.")
    return value


Conclusion = Annotated[Any, PlainValidator(_read_formula, json_schema_input_type=Formula)]


def premises_of(formula: Conclusion) -> Iterator[str]:
    """Yield the name of each premise in a formula, from left to right, once for each use."""
    if isinstance(formula, str):
        yield formula
        return
    ((connective, operands),) = formula.items()
    for operand in [operands] if connective == "not" else operands:
        yield from premises_of(operand)


def simplified(formula: Conclusion, known: Mapping[str, bool]) -> Conclusion:
    """Substitute the known premises into a formula. Return True or False if they settle it, or else what is left."""
    if isinstance(formula, str):
        return known.get(formula, formula)
    ((connective, operands),) = formula.items()
    if connective == "not":
        inner = simplified(operands, known)
        return not inner if isinstance(inner, bool) else {"not": inner}
    decisive, open_operands = connective == "any", []
    for operand in operands:
        inner = simplified(operand, known)
        if inner is decisive:
            return decisive
        if not isinstance(inner, bool):
            open_operands.append(inner)
    return {connective: open_operands} if open_operands else not decisive


def possible_values(formula: Conclusion, known: Mapping[str, bool], within: WorkBudget | None = None) -> set[bool]:
    """Return the values, True and False, that a formula can take over every way of settling its unknown premises."""
    budget = WorkBudget(
        20_000_000,
        ("options", "conclusion"),
        "Too many premises are undecided: trying each as both true and false would exceed the work "
        "limit. Use a shorter conclusion.",
        within,
    )
    found: set[bool] = set()
    pending = [simplified(formula, known)]
    while pending and len(found) < 2:
        rest = pending.pop()
        if isinstance(rest, bool):
            found.add(rest)
            continue
        budget.spend(10 * MOST_NODES)
        premise = next(premises_of(rest))
        pending += [simplified(rest, {premise: value}) for value in (True, False)]
    return found
