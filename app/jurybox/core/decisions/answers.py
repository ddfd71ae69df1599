"""Writes a decision as the answer of a ballot."""

from collections.abc import Iterator, Mapping
from typing import Any

from jurybox.core.decisions.schemas import dotted
from jurybox.core.voting.answers import answer_key
from jurybox.core.voting.answers.json_text import canonical, whole_json

NO_TOOL = "no tool"
"""The key under which a reply that calls no tool votes, beside replies that do. No tool's name holds a space."""


def tools_answer(decision: Mapping[str, Any]) -> str:
    """Write a decision that maps each tool to its deciding arguments. One tool with none is written as its name."""
    is_a_name = list(decision.values()) == [None] and answer_key(min(decision))
    return min(decision) if is_a_name else canonical(decision)


def value_answers(decisions: Mapping[str, Any]) -> dict[str, str]:
    """Write each voter's decision as the bare value where all have the same one field, and otherwise as JSON."""
    bare = decisions
    while all(isinstance(each, dict) and each for each in bare.values()):
        if len(names := {name for each in bare.values() for name in each}) > 1:
            break
        bare = {voter: each[min(names)] for voter, each in bare.items()}
    texts = {voter: bare_text(value) for voter, value in bare.items()}
    are_faithful = len({text.strip() for text in texts.values()}) == len(set(map(canonical, bare.values())))
    if are_faithful and all(answer_key(text) and whole_json(text) is None for text in texts.values()):
        return texts
    are_objects = all(isinstance(each, dict) and each for each in decisions.values())
    return {voter: canonical(each if are_objects else {"value": each}) for voter, each in decisions.items()}


def named_values(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each plain value within JSON, with its dotted name. Positions in arrays are left out of the names."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from named_values(inner, dotted(name, key))
    elif isinstance(value, list):
        for inner in value:
            yield from named_values(inner, name)
    else:
        yield name, value


def bare_text(value: Any) -> str:
    """Write one field's value as an answer: a string as it is, and anything else as JSON."""
    return value if isinstance(value, str) else canonical(value)
