"""Speaks the protocol for the tools."""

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
    """Answer requests on standard input until it closes."""
    asyncio.run(_serve(limits))


async def _serve(limits: Limits) -> None:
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
    return types.ListToolsResult(tools=[_describe_tool(tool) for tool in TOOLS.values()])


def _describe_tool(tool: Tool) -> types.Tool:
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
    """Bad input is a result marked as an error, which the model sees and can mend."""
    if call.name not in TOOLS:
        return _error_result(f"There is no tool {quote(call.name)}.{suggest(call.name, TOOLS)}")
    try:
        result = await asyncio.to_thread(TOOLS[call.name].call, _parse_json_strings(call.arguments or {}), limits)
    except InvalidInput as error:
        return _error_result("\n".join(map(str, error.faults)))
    text = types.TextContent(text=strict_json.dumps(result).decode())
    return types.CallToolResult(content=[text], structured_content=result)


def _parse_json_strings(arguments: dict[str, Any]) -> dict[str, Any]:
    """Some clients send an object or a list as a string of JSON."""
    read = dict(arguments)
    for name in _STRUCTURED:
        if isinstance(text := arguments.get(name), str):
            try:
                read[name] = strict_json.loads(text.encode(errors="replace"))
            except InvalidInput as error:
                raise error.under(name) from None
    return read


def _error_result(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)
