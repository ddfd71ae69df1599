"""The forms that a member's reply can take, and what the request says about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self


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
    allowed_tools: frozenset[str] | None = None
    """The tools to which `tool_choice` limits the reply, or None if it may call any that is offered."""

    @classmethod
    def of(cls, request: Mapping[str, Any]) -> Self:
        """Read what a request, in the form of Chat Completions, asks its reply to be."""
        is_json, schema = False, None
        match request.get("response_format"):
            case {"type": "json_schema", "json_schema": {"schema": schema}}:
                is_json = True
            case {"type": "json_object" | "json_schema"}:
                is_json = True
        must_call, allowed = False, None
        match choice := request.get("tool_choice") or request.get("function_call"):
            case "required":
                must_call = True
            case "none":
                allowed = frozenset[str]()
            case {"allowed_tools": {"tools": tools, **limit}}:
                must_call, allowed = limit.get("mode") == "required", frozenset(_schemas_by_tool(tools))
            case dict() if forced := _schemas_by_tool([choice]):
                must_call, allowed = True, frozenset(forced)
        offered = _schemas_by_tool(request.get("tools")) | _schemas_by_tool(request.get("functions"))
        return cls(is_json, schema, offered, must_call, allowed)

    def may_call(self, tool: str) -> bool:
        """Return whether the request offers this tool, and its `tool_choice` allows it."""
        return tool in self.tools and (self.allowed_tools is None or tool in self.allowed_tools)


def _schemas_by_tool(tools: Any) -> dict[str, Any]:
    """Return the schema of each tool's arguments by its name, from a request's list of tools or of functions."""
    schemas = {}
    for tool in tools if isinstance(tools, list) else ():
        match tool:
            case (
                {"function": {"name": str(name), **rest}}
                | {"custom": {"name": str(name), **rest}}
                | {"name": str(name), **rest}
            ):
                schemas[name] = rest.get("parameters")
    return schemas
