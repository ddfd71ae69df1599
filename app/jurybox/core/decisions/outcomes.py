"""Reads the outcome of a chat as the decision that it makes, and refuses one that would score the members wrongly."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NoReturn

from jurybox.core.decisions.answers import NO_TOOL, bare_text, named_values, tools_answer
from jurybox.core.decisions.fields import Field, is_prose, line_up
from jurybox.core.decisions.replies import ExpectedReply
from jurybox.core.decisions.schemas import Schema, dotted
from jurybox.core.decisions.validity import valid_value
from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.strict_json import written
from jurybox.core.voting.answers.json_text import canonical, decode, whole_json
from jurybox.core.voting.answers.reasoning import Unreadable
from jurybox.core.voting.names import listed

_ENDS_A_SENTENCE = re.compile(r"\w[.!?。]\s*\Z")


def decision_in(outcome: object, expected: ExpectedReply, voted_on: Collection[str], answers: Collection[str]) -> str:
    """Return the decision that an outcome makes, written as a chat's ballots write theirs, or raise `InvalidInput`.

    The outcome is a ballot's answer, a tool's name, one field's value, a reply in JSON, or `{"tool_calls": […]}`.
    `voted_on` names the deciding fields, and `answers` are those of the election's ballots.
    """
    if not (text := written(outcome).strip()):
        _refuse("The outcome is blank.")
    given = whole_json(text)
    if (text := text if given is None else canonical(given)) in answers:
        return text
    ballots = _ChatBallots(expected, voted_on, answers)
    try:
        return ballots.answer_for_word(text) if given is None else ballots.answer_for(ballots.parts_of(given))
    except Unreadable as fault:
        _refuse(f"The outcome does not fit the chat's schema: {fault}.")


@dataclass(frozen=True)
class _ChatBallots:
    """The answers on a chat's ballots, with the request and the deciding fields that explain how they are written."""

    expected: ExpectedReply
    voted_on: Collection[str]
    answers: Collection[str]

    @property
    def tools(self) -> list[str]:
        """Return the names of the offered tools and `NO_TOOL`, or nothing if no tool was offered."""
        return [*self.expected.tools, NO_TOOL] if self.expected.tools else []

    @property
    def implied_tool(self) -> str | None:
        """Return the tool, or `NO_TOOL`, that every ballot chose and so leaves out. Return None if they name theirs."""
        if all(map(self._tools_named_in, self.answers)):
            return None
        called = (tool for tool in self.expected.tools if any(f"{n}.".startswith(f"{tool}.") for n in self.voted_on))
        return next(called, NO_TOOL)

    def answer_for_word(self, word: str) -> str:
        """Return the answer for an outcome that is a tool's name, or the value of the only deciding field."""
        if word in self.tools:
            backed = self._answers_calling({word})
            if len(backed) > 1:
                _refuse(f"The members that chose {quote(word)} differ: {listed(backed)}. Give the whole decision.")
            return backed[0] if backed else word
        if (tool := self.implied_tool) is None:
            if (plain := canonical({NO_TOOL: word})) in self.answers:
                return plain
            _refuse(f"{quote(word)} is not one of the chat's tools, {listed(self.tools)}.")
        if any(map(whole_json, self.answers)):
            _refuse(f"The decision is more than one value. Write it as a ballot is, such as {min(self.answers)}.")
        schema = self._schema_of(tool)
        for step in self._path_to_only_field(tool):
            schema = schema.property(step)
        readings = [word, *(decode(f"[{word}]") or ())[:1], word.split(", ")]
        value = next((each for each in readings if schema.spellings(each)), word)
        return bare_text(_as_on_a_ballot(valid_value(value, schema, min(self.voted_on, default="")), schema))

    def parts_of(self, given: Any) -> dict[str, Any]:
        """Return an outcome in JSON as each tool's arguments by the tool's name, or as a reply under `NO_TOOL`."""
        match given:
            case {"tool_calls": [_, *_] as calls} if self.tools:
                by_tool: dict[str, list[Any]] = {}
                for name, arguments in map(self._read_call, calls):
                    by_tool.setdefault(name, []).append(arguments)
                return {name: each if len(each) > 1 else each[0] for name, each in by_tool.items()}
            case dict() if given and given.keys() <= set(self.tools):
                return given
        tool = self.implied_tool or (NO_TOOL if self.expected.is_json else None)
        if tool is None:
            _refuse(f"The outcome must name its tool, which is one of {listed(self.tools)}.")
        return {tool: given}

    def answer_for(self, parts: Mapping[str, Any]) -> str:
        """Return the answer for an outcome that `parts_of` has read."""
        if not self._answers_calling(set(parts)):
            return tools_answer(dict.fromkeys(parts))  # No member chose these tools, so all are wrong.
        decision = {tool: self._decision_about(tool, value) for tool, value in parts.items()}
        if (tool := self.implied_tool) is None:
            # Where one member calls a tool twice, every ballot lists its calls to that tool.
            forms = [tools_answer(decision), *(canonical(decision | {t: [each]}) for t, each in decision.items())]
        elif any(map(whole_json, self.answers)):
            forms = [canonical(decision[tool]), canonical({"value": decision[tool]})]
            forms.append(canonical({"value": [decision[tool]]}))
        else:
            forms = [self._only_value(decision[tool], tool)]
        if found := next((form for form in forms if form in self.answers), None):
            return found
        if reordered := [answer for answer in self.answers if _in_any_order(answer) in map(_in_any_order, forms)]:
            _refuse(f"The outcome differs only in order from the answer {reordered[0]}. Write it in that order.")
        return forms[0]

    def _decision_about(self, tool: str, value: Any) -> Any:
        """Return the deciding fields of one tool's arguments or of a reply in JSON, or None if it has none."""
        name, schema = "" if tool == NO_TOOL else tool, self._schema_of(tool)
        if value is None and not self._fields_inside(name):
            return None
        schema = schema.array() if name and isinstance(value, list) else schema
        return self._deciding_part(valid_value(value, schema, name, is_whole=False), schema, name)

    def _deciding_part(self, value: Any, schema: Schema, name: str) -> Any:
        """Return a value with only its deciding fields. Refuse it if it lacks one, or states more than wording."""
        inside = self._fields_inside(name)
        if name and not inside and name not in self.voted_on:
            if len(schema.options() or ()) != 1:
                _refuse_unless_wording(value, name)
            return None
        if isinstance(value, list) and not isinstance(line_up({"": value}, schema), Field):
            return [self._deciding_part(item, schema.item(at), name) for at, item in enumerate(value)]
        if not isinstance(value, dict):
            return _as_on_a_ballot(value, schema)
        kind, schema = schema.variant(value) or (None, schema)
        needed = inside & schema.property_names() if kind else inside
        if missing := sorted(dotted(name, key) for key in needed - value.keys()):
            _refuse(f"The members also voted on {listed(missing)}. Give every field that was voted on, even if null.")
        parts = {key: self._deciding_part(each, schema.property(key), dotted(name, key)) for key, each in value.items()}
        kept = {key: parts[key] for key in needed}
        return {kind: kept} if kind else kept

    def _only_value(self, decision: Any, tool: str) -> str:
        """Return a decision as the bare value of its one field."""
        for step in self._path_to_only_field(tool):
            decision = decision.get(step, decision) if isinstance(decision, dict) else decision
        if isinstance(decision, dict | list):
            _refuse(f"Write the outcome as a ballot is written, such as {quote(min(self.answers))}.")
        return bare_text(decision)

    def _read_call(self, call: Any) -> tuple[str, Any]:
        """Return the name and arguments of an outcome's call, which may be written as a chat completion writes it."""
        inner, offered = call.get("function", call) if isinstance(call, dict) else None, list(self.expected.tools)
        if not isinstance(inner, dict) or inner.get("name") not in offered:
            _refuse(f"Each call must name one of the chat's tools, {listed(offered)}.")
        arguments = inner.get("arguments")
        return inner["name"], (whole_json(arguments.strip()) or arguments) if isinstance(arguments, str) else arguments

    def _answers_calling(self, tools: set[str]) -> list[str]:
        """Return the answers that choose exactly these tools."""
        implied = self.implied_tool
        return [answer for answer in self.answers if tools == ({implied} if implied else self._tools_named_in(answer))]

    def _tools_named_in(self, answer: str) -> set[str]:
        """Return the tools that an answer names, or nothing if it is not written by tool."""
        names = set(parsed) if isinstance(parsed := whole_json(answer), dict) else {answer}
        return names if names <= set(self.tools) else set()

    def _fields_inside(self, name: str) -> set[str]:
        """Return the properties of the object with this dotted name that are, or that hold, deciding fields."""
        prefix = f"{name}." if name else ""
        inside = {each.removeprefix(prefix).partition(".")[0] for each in self.voted_on if each.startswith(prefix)}
        return inside if name else inside - self.expected.tools.keys()

    def _path_to_only_field(self, tool: str) -> list[str]:
        """Return the properties that lead to the one deciding field, from a tool's arguments or a reply's root."""
        name = max(self.voted_on, key=len, default="")
        return list(filter(None, (name if tool == NO_TOOL else name.removeprefix(tool)).split(".")))

    def _schema_of(self, tool: str) -> Schema:
        """Return the schema of a tool's arguments or, for `NO_TOOL`, the schema of the reply itself."""
        return Schema.of(self.expected.schema if tool == NO_TOOL else self.expected.tools[tool])


def _as_on_a_ballot(value: Any, schema: Schema) -> Any:
    """Return a field's value as a ballot holds it, where a list of different words is sorted and joined."""
    return place.values[""] if isinstance(place := line_up({"": value}, schema), Field) else value


def _refuse_unless_wording(value: Any, name: str) -> None:
    """Refuse a part of an outcome that was not voted on, unless it holds only sentences, fractions and nulls."""
    for inner, each in named_values(value, name):
        is_sentence = is_prose(each) or (isinstance(each, str) and _ENDS_A_SENTENCE.search(each))
        if not (each is None or is_sentence or (isinstance(each, Decimal) and 0 <= each <= 1)):
            _refuse(
                f"The members did not vote on {quote(inner)}, so an outcome cannot score it. Leave it out, and name it "
                "in `vote_on` for later chats."
            )


def _in_any_order(answer: str) -> str:
    """Return a key that is equal for answers that differ only in the order of the objects in their arrays."""

    def ordered(value: Any) -> Any:
        if isinstance(value, list) and all(isinstance(item, dict) for item in value):
            return sorted(map(ordered, value), key=canonical)
        return {key: ordered(inner) for key, inner in value.items()} if isinstance(value, dict) else value

    return canonical(ordered(whole_json(answer) or answer))


def _refuse(message: str) -> NoReturn:
    """Raise InvalidInput with this message about the outcome as a whole, hiding any exception being handled."""
    raise InvalidInput.at((), message) from None
