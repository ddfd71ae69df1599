"""The MCP server, which lists and calls the tools over standard input and output."""

import asyncio
from functools import partial
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from jurybox import __version__
from jurybox.core.errors import InvalidInput, quote, suggest
from jurybox.core.formats import strict_json
from jurybox.core.voting import Limits
from jurybox.mcp.schemas import portable
from jurybox.mcp.tools import INSTRUCTIONS, TOOLS, Tool

_STRUCTURED = ("profile", "options", "axis")
_PURE = types.ToolAnnotations(read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False)


def serve(limits: Limits) -> None:
    """Answer MCP requests on standard input until it closes."""
    asyncio.run(_serve(limits))


async def _serve(limits: Limits) -> None:
    """Build the MCP server, and run it over standard input and output."""
    # The SDK's decorators would coerce arguments and ignore unknown ones; the core's own validation does neither.
    server = Server(
        "jurybox",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=partial(_call_tool, limits),
    )
    async with stdio_server() as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())


async def _list_tools(_: ServerRequestContext[Any], __: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    """Answer MCP's request for the list of tools."""
    return types.ListToolsResult(tools=[_describe_tool(tool) for tool in TOOLS.values()])


def _describe_tool(tool: Tool) -> types.Tool:
    """Return a tool's MCP description, with portable schemas of its arguments and its result."""
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=portable(tool.arguments.model_json_schema()),
        output_schema=portable(tool.result.json_schema(mode="serialization")),
        annotations=_PURE,
    )


async def _call_tool(
    limits: Limits, _: ServerRequestContext[Any], call: types.CallToolRequestParams
) -> types.CallToolResult:
    """Run the tool that an MCP request names, and return its result as both text and structured content.

    Bad input gives a result that is marked as an error, which the model sees and can mend.
    """
    if call.name not in TOOLS:
        return _error_result(f"There is no tool {quote(call.name)}.{suggest(call.name, TOOLS)}")
    try:
        result = await asyncio.to_thread(TOOLS[call.name].call, _parse_json_strings(call.arguments or {}), limits)
    except InvalidInput as error:
        return _error_result("\n".join(map(str, error.faults)))
    text = types.TextContent(text=strict_json.dumps(result).decode())
    return types.CallToolResult(content=[text], structured_content=result)


def _parse_json_strings(arguments: dict[str, Any]) -> dict[str, Any]:
    """Return a tool's arguments with `profile`, `options` and `axis` parsed, if they came as strings of JSON."""
    read = dict(arguments)
    for name in _STRUCTURED:
        if isinstance(text := arguments.get(name), str):
            try:
                read[name] = strict_json.loads(text.encode(errors="replace"))
            except InvalidInput as error:
                raise error.under(name) from None
    return read


def _error_result(message: str) -> types.CallToolResult:
    """Return an MCP tool result that holds an error message."""
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)
