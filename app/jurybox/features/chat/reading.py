"""Reads a member's completion as the reply that votes, and mends it where the caller's SDK could not read it."""

import json
import re
from decimal import Decimal
from typing import Any

from jurybox.core.decisions import ExpectedReply, JsonReply, MemberReply, ToolCall, ToolCalls, valid_reply
from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import dumps, loads
from jurybox.core.voting.answers.reasoning import Unreadable, without_reasoning
from jurybox.features.ensembles.completion import Completion, at

_FENCED = re.compile(r"\s*+(`{3,}+)(?:json\w*+)?(?P<json>.*)\1\s*+", re.DOTALL | re.IGNORECASE)


class ReplyReader:
    """Reads the completions of one chat. Each is read once, however often the cache and the vote ask for it."""

    def __init__(self, expected: ExpectedReply) -> None:
        self.expected = expected
        # Each completion is held beside its reply, so that no other object can take its id.
        self._read: dict[int, tuple[Completion, MemberReply]] = {}

    def read(self, completion: Completion) -> MemberReply:
        """Return a completion's tool calls, JSON or text, or raise `Unreadable` if the caller could not use it."""
        if id(completion) not in self._read:
            self._read[id(completion)] = completion, valid_reply(_as_written(self.expected, completion), self.expected)
        return self._read[id(completion)][1]

    def read_counted(self, completion: Completion) -> MemberReply:
        """Return the reply of a completion that was counted, which an earlier release may have done with no check."""
        try:
            return self.read(completion)
        except Unreadable:
            return _as_written(self.expected, completion)

    def mended(self, completion: Completion) -> Completion:
        """Return a counted completion with no fence around its JSON, and its enums spelt as the schema lists them."""
        if not completion.tool_calls and not self.expected.is_json:
            return completion
        as_written = _as_written(self.expected, completion)
        match self.read_counted(completion):
            case JsonReply(value) as valid if valid != as_written:
                return completion.with_message(content=dumps(value).decode())
            case JsonReply() if fenced := _FENCED.fullmatch(completion.text):
                return completion.with_message(content=fenced["json"].strip())
            case ToolCalls(calls) as valid if valid != as_written:
                respelt = list(map(_with_arguments, completion.tool_calls, calls))
                if completion.message.get("tool_calls"):
                    return completion.with_message(tool_calls=respelt)
                return completion.with_message(function_call=respelt[0]["function"])
        return completion


def _as_written(expected: ExpectedReply, completion: Completion) -> MemberReply:
    """Parse a completion's tool calls, JSON or text, or raise `Unreadable` if it is not of the kind asked for."""
    if completion.tool_calls:
        return ToolCalls(tuple(map(_tool_call, completion.tool_calls)))
    if expected.must_call:
        raise Unreadable("the reply calls no tool, though one was required")
    if expected.is_json:
        # Some endpoints ignore `response_format`, and the caller will parse the winner.
        text = fenced["json"] if (fenced := _FENCED.fullmatch(completion.text)) else completion.text
        return JsonReply(_parsed(text, "the reply is not the JSON that was asked for"))
    return without_reasoning(completion.text)


def _with_arguments(call: Any, valid: ToolCall) -> Any:
    """Return a completion's call of a function with the valid call's arguments. A custom tool's is unchanged."""
    if at(call, "custom"):
        return call
    return call | {"function": call["function"] | {"arguments": dumps(valid.arguments).decode()}}


def _tool_call(call: Any) -> ToolCall:
    """Return a tool call's name and its parsed arguments or input, without its id."""
    if isinstance(name := at(call, "custom", "name"), str):
        return ToolCall(name, {"input": at(call, "custom", "input")})
    name, arguments = at(call, "function", "name"), at(call, "function", "arguments")
    if not isinstance(name, str):
        raise Unreadable("a tool call has no name")
    text = arguments if isinstance(arguments, str) else dumps(arguments).decode()
    parsed = _parsed(text.strip() or "{}", "a tool call's arguments are not JSON")
    return ToolCall(name, {} if parsed is None else parsed)


def _parsed(text: str, fault: str) -> Any:
    """Parse JSON text, with fractions as `Decimal`, or raise `Unreadable` with the message `fault`."""
    try:
        return json.loads(dumps(loads(text)), parse_float=Decimal)
    except InvalidInput:
        raise Unreadable(fault) from None
