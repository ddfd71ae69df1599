"""Writes a decision as the answer of a ballot, and finds the decision in an outcome that is a whole reply."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from jurybox.core.voting.answers import answer_key
from jurybox.core.voting.answers.json_text import canonical, whole_json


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
    texts = {voter: _bare(value) for voter, value in bare.items()}
    are_faithful = len({text.strip() for text in texts.values()}) == len(set(map(canonical, bare.values())))
    if are_faithful and all(answer_key(text) and whole_json(text) is None for text in texts.values()):
        return texts
    are_objects = all(isinstance(each, dict) and each for each in decisions.values())
    return {voter: canonical(each if are_objects else {"value": each}) for voter, each in decisions.items()}


def decision_in(outcome: str, voted_on: Collection[str], answers: Collection[str]) -> str:
    """Return the decision that an outcome makes, written as a chat's ballots write theirs.

    The outcome may be a whole reply in JSON, or `{"tool_calls": [{"name": …, "arguments": …}]}`. Any other is returned
    as it is. `voted_on` names the deciding fields, and `answers` are those of the election's ballots.
    """
    reply = whole_json(outcome.strip())
    if not isinstance(reply, dict) or canonical(reply) in answers:
        return outcome
    calls = reply.get("tool_calls")
    if isinstance(calls, list) and calls and all(isinstance(call, dict) and "name" in call for call in calls):
        tools = {str(call["name"]): _only(call.get("arguments"), voted_on, str(call["name"])) for call in calls}
        if len(tools) < len(calls):
            return outcome
        decision = tools.get(min(tools)) if len(tools) == 1 else None
        whole = tools_answer(tools)
    elif (decision := _only(reply, voted_on, "")) is None:
        return outcome
    else:
        whole = canonical(decision)
    if decision is None:
        return whole
    forms = [whole, canonical(decision), value_answers({"": decision})[""]]
    is_bare = len(voted_on) == 1 and not any(map(whole_json, answers))
    return next((form for form in forms if form in answers), forms[-1] if is_bare else whole)


def named_values(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each plain value within JSON, with its dotted name. Positions in arrays are left out of the names."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from named_values(inner, _dotted(name, key))
    elif isinstance(value, list):
        for inner in value:
            yield from named_values(inner, name)
    else:
        yield name, value


def _only(value: Any, names: Collection[str], name: str) -> Any:
    """Return JSON with only the fields of these dotted names, or None if it has none. `name` is the value's own."""
    if name in names:
        return value
    if isinstance(value, list):
        items = [_only(item, names, name) for item in value]
        return items if any(item is not None for item in items) else None
    if not isinstance(value, dict):
        return None
    kept = {key: _only(inner, names, _dotted(name, key)) for key, inner in value.items()}
    return {key: inner for key, inner in kept.items() if inner is not None or _dotted(name, key) in names} or None


def _dotted(outer: str, inner: str) -> str:
    return f"{outer}.{inner}" if outer else inner


def _bare(value: Any) -> str:
    return value if isinstance(value, str) else canonical(value)
