"""Turns a caller's chat into the request that each member gets, and a member's completion into an answer to vote on."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import dumps, loads
from jurybox.core.voting.answers import answer_key, final_answer
from jurybox.core.voting.answers.json_text import canonical
from jurybox.core.voting.limits import Limits
from jurybox.features.ensembles.call_plan import digest
from jurybox.features.ensembles.completion import Completion, at
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.replies import Unreadable
from jurybox.features.ensembles.verdicts import ParsedAnswer

_OURS = ("model", "stream", "stream_options", "jurybox")
_TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")
_OPENING_LENGTH = 200


@dataclass(frozen=True)
class Conversation:
    """A chat to send to every member. `parameters` are the caller's, less those that are addressed to jurybox."""

    parameters: Mapping[str, Any]
    schema = None

    @classmethod
    def of(cls, request: Mapping[str, Any]) -> "Conversation":
        return cls({name: value for name, value in request.items() if name not in _OURS})

    def body(self, member: Member, temperature: float) -> dict[str, Any]:
        """Return the caller's request for this member's model.

        Only a `max_tokens` that the operator wrote is a limit here, since the default suits a ballot and not an agent.
        """
        body = {"model": member.model_id, **self.parameters, **member.extra_body}
        if "max_tokens" in member.model_fields_set:
            for name in [name for name in _TOKEN_LIMITS if body.get(name)] or ["max_tokens"]:
                body[name] = min(body.get(name) or member.max_tokens, member.max_tokens)
        return body

    def negotiable(self, member: Member) -> tuple[str, ...]:
        """Return the parameters that may be renamed: only the token limit. Nothing that the caller asked for is
        dropped.
        """
        return ("max_tokens",)

    def size(self, member: Member) -> int:
        return len(dumps(self.parameters))

    def answer_in(self, completion: Completion) -> str:
        """Return the text to vote on: the completion's tool calls, its JSON, or its final answer.

        Calls to tools in any order are one answer, whatever their ids and whatever is said beside them.
        """
        if completion.tool_calls:
            return _canonical({"tool_calls": sorted(map(_tool_call, completion.tool_calls), key=_canonical)})
        if self._wants_a_call:
            raise Unreadable("the reply calls no tool, though one was required")
        if self._wants_json:
            # Some endpoints ignore `response_format`, and the caller will parse the winner as it stands.
            return _canonical(_parsed(completion.text, "the reply is not the JSON that was asked for"))
        return final_answer(completion.text)

    @cached_property
    def _wants_a_call(self) -> bool:
        choice = self.parameters.get("tool_choice")
        return choice == "required" or at(choice, "type") in ("function", "custom")

    @cached_property
    def _wants_json(self) -> bool:
        return at(self.parameters.get("response_format"), "type") in ("json_object", "json_schema")


def read_answer(limits: Limits, text: str, *, exact: bool = False) -> ParsedAnswer:
    """Return a member's text as an answer that fits on a ballot.

    An answer that is too long is cast as a digest of its meaning. The whole of it is in the raw reply.
    """
    if not text.strip():
        raise Unreadable("no answer in the reply")
    if answer_key(text) is None:  # On a ballot `{}` or `<done>` is a template left unfilled, but an agent may mean it.
        text = f"literally {text.strip()}"
    if len(text) > limits.text_length:
        meaning = text if exact else answer_key(text)
        return ParsedAnswer(f"long answer {digest(meaning)}", reason=text[:_OPENING_LENGTH])
    return ParsedAnswer(text)


def _tool_call(call: Any) -> dict[str, Any]:
    """Return a tool call's name and its parsed arguments or input, without its id."""
    if isinstance(name := at(call, "custom", "name"), str):
        return {"name": name, "input": at(call, "custom", "input")}
    name, arguments = at(call, "function", "name"), at(call, "function", "arguments")
    if not isinstance(name, str):
        raise Unreadable("a tool call has no name")
    if isinstance(arguments, str):
        arguments = _parsed(arguments.strip() or "{}", "a tool call's arguments are not JSON")
    return {"name": name, "arguments": {} if arguments is None else arguments}


def _parsed(text: str, fault: str) -> Any:
    """Parse JSON text, or raise `Unreadable` with the message `fault`."""
    try:
        return loads(text)
    except InvalidInput:
        raise Unreadable(fault) from None


def _canonical(value: Any) -> str:
    """Return a value as JSON text that is the same for equal values."""
    return canonical(json.loads(dumps(value), parse_float=Decimal))
