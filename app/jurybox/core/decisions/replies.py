"""The forms that a member's reply can take, and what the request says about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class JsonReply(NamedTuple):
    """A reply in JSON, parsed."""

    value: Any


class ToolCall(NamedTuple):
    """One call to a tool, with its parsed arguments."""

    name: str
    arguments: Any


class ToolCalls(NamedTuple):
    """A reply that calls tools. Their order, and anything said beside them, play no part in the vote."""

    calls: tuple[ToolCall, ...]


MemberReply = str | JsonReply | ToolCalls
"""One member's reply: plain text, JSON, or calls to tools."""


@dataclass(frozen=True, slots=True)
class ExpectedReply:
    """What a request asks its reply to be."""

    is_json: bool = False
    schema: Any = None
    """The JSON Schema of a reply in JSON, if the request gives one."""
    tools: Mapping[str, Any] = field(default_factory=dict)
    """The JSON Schema of each offered tool's arguments, by the tool's name."""
    must_call: bool = False
