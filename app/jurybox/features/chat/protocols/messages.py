"""Translates Anthropic's Messages protocol."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import dumps, loads
from jurybox.features.chat.conversation import (
    ChatReply,
    Conversation,
    ForcedTool,
    Image,
    Json,
    NamedSchema,
    Part,
    ToolUse,
    Turn,
    Verbatim,
)
from jurybox.features.chat.protocols.references import EarlierChats, elections_named, find_chat
from jurybox.features.chat.protocols.translating import (
    named_events,
    read_at,
    read_content,
    read_each,
    read_named_schema,
    without_nulls,
    wrong_type,
)
from jurybox.features.chat.schemas import AnthropicTurn, MessagesRequest
from jurybox.features.ensembles.completion import at

_TOOL_CHOICES = {"auto": "auto", "any": "required", "none": "none"}
_STOP_REASONS = {"stop": "end_turn", "tool_calls": "tool_use", "length": "max_tokens"}


def elections_referred_to(request: MessagesRequest) -> list[str]:
    """Return the id of the election whose thread the request continues, if there is one."""
    return elections_named([request.thread.previous_message_id if request.thread else None])


def read_request(request: MessagesRequest, earlier: EarlierChats) -> Conversation:
    """Translate a request into the inner form, with the turns, system prompt and tools of any thread it continues."""
    if request.messages[-1].role == "assistant":
        message = "A prefilled reply cannot be honoured, since members would not continue it. End with the user's turn."
        raise InvalidInput.at(["messages", len(request.messages) - 1], message)
    if at(request.thinking, "type") not in (None, "disabled", "adaptive"):
        message = "A budget for thinking cannot be honoured. Use `adaptive`, or set one in a member's `extra_body`."
        raise InvalidInput.at(["thinking"], message)
    reply_format = at(request.output_config, "format") or request.output_format
    parameters = request.model_dump(include={"temperature", "top_p", "top_k", "seed"}) | {
        "stop": request.stop_sequences or None,
        "reasoning_effort": at(request.output_config, "effort"),
        "parallel_tool_calls": False if at(request.tool_choice, "disable_parallel_tool_use") else None,
    }
    thread = Conversation(())
    if request.thread and request.thread.type == "continue":
        thread = find_chat(earlier, request.thread.previous_message_id, "thread", "previous_message_id").conversation
    system = Turn("system", read_content(_read_part, request.system, "system"))
    return Conversation(
        turns=list(chain(thread.turns, *read_each(_read_message, request.messages, "messages"))),
        instructions="\n".join(system.texts) or thread.instructions,
        tools=read_each(_read_tool, request.tools, "tools") or thread.tools,
        tool_choice=read_at(_read_tool_choice, request.tool_choice, "tool_choice"),
        reply_format=read_at(_read_format, reply_format, "output_config", "format"),
        max_tokens=request.max_tokens,
        parameters=without_nulls(parameters),
    )


def _read_message(message: AnthropicTurn) -> list[Turn]:
    """Read a message as turns: one for each tool's result in it, and then one for the rest of it, if there is any."""
    if isinstance(message.content, str):
        return [Turn(message.role, [message.content])]
    blocks = read_each(_read_block, message.content, "content")
    results = [block for block in blocks if isinstance(block, Turn)]
    calls = [block for block in blocks if isinstance(block, ToolUse)]
    parts = [block for block in blocks if isinstance(block, Part)]
    return [*results, Turn(message.role, parts, calls)] if parts or calls else results


def _read_block(block: Json) -> Part | ToolUse | Turn | None:
    """Read a block of a message. Thinking gives None, since only the model that wrote it could read it."""
    match block:
        case {"type": "tool_use", "id": str(call_id), "name": str(name), "input": dict(arguments)}:
            return ToolUse(call_id, name, dumps(arguments).decode())
        case {"type": "tool_result", "tool_use_id": str(call_id)}:
            parts = read_content(_read_part, block.get("content"))
            return Turn("tool", ["The tool failed.", *parts] if block.get("is_error") else parts, call_id=call_id)
        case {"type": "thinking" | "redacted_thinking"}:
            return None
        case {"type": "tool_use" | "tool_result"}:
            raise wrong_type("block", block, ("tool_use", "tool_result"))
    return _read_part(block)


def _read_part(block: Any) -> Part:
    """Read an Anthropic text, image or document block as a part of a turn, or raise InvalidInput if that cannot be."""
    match block:
        case {"type": "text", "text": str(text)} | {"type": "document", "source": {"type": "text", "data": str(text)}}:
            return text
        case {"type": "image", "source": {"type": "url", "url": str(url)}}:
            return Image(url)
        case {"type": "image" | "document" as kind, "source": {"media_type": str(media_type), "data": str(data)}}:
            url = f"data:{media_type};base64,{data}"
            file = {"filename": block.get("title") or "document.pdf", "file_data": url}
            return Image(url) if kind == "image" else Verbatim({"type": "file", "file": file})
        case {"type": "image" | "document", "source": {"type": "file" | "url" | "content" as kind}}:
            raise InvalidInput.at(["source"], f"A source of type '{kind}' cannot be honoured. Send it as `base64`.")
    raise wrong_type("block", block, ("text", "image", "document"))


def _read_tool(tool: Json) -> NamedSchema:
    """Read an Anthropic custom tool as a named schema of its input, and raise InvalidInput for any other tool."""
    match {"type": "custom"} | without_nulls(tool):
        case {"type": "custom", "name": str(), "input_schema": dict()}:
            return read_named_schema(tool, "input_schema")
    raise wrong_type("tool", tool, ["custom"])


def _read_tool_choice(choice: Json | None) -> str | ForcedTool | None:
    """Translate Anthropic's `tool_choice` into a forced tool or OpenAI's word for it, refusing an unknown type."""
    match choice:
        case None:
            return None
        case {"type": "tool", "name": str(name)}:
            return ForcedTool(name)
        case {"type": str(kind)} if kind in _TOOL_CHOICES:
            return _TOOL_CHOICES[kind]
    raise wrong_type("choice", choice, [*_TOOL_CHOICES, "tool"])


def _read_format(reply_format: Any) -> NamedSchema | None:
    """Read the reply's format. It is strict only if OpenAI would take it so, since members may apply OpenAI's rules."""
    match reply_format:
        case None:
            return None
        case {"type": "json_schema", "schema": dict(schema)}:
            return NamedSchema("reply", schema, strict=_is_closed(schema))
    raise wrong_type("format", reply_format, ["json_schema"])


def _is_closed(schema: Any) -> bool:
    """Return whether every object in a JSON Schema requires all of its properties and allows no others."""
    if isinstance(schema, list):
        return all(map(_is_closed, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object":
        properties, required = schema.get("properties", {}), schema.get("required", [])
        is_whole = isinstance(properties, dict) and isinstance(required, list) and len(required) == len(properties)
        if not is_whole or schema.get("additionalProperties") is not False:
            return False
    return all(map(_is_closed, schema.values()))


def write_reply(reply: ChatReply) -> Json:
    """Return the reply as a message. As Anthropic counts them, `input_tokens` leave out those of a prompt cache."""
    usage, details = reply.usage, reply.usage.get("prompt_tokens_details", {})
    read_from_cache, written_to_cache = details.get("cached_tokens", 0), details.get("cache_write_tokens", 0)
    calls = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": loads(call.arguments) or {}}
        for call in reply.calls
    ]
    return {
        "id": f"msg_{reply.vote['election']}",
        "type": "message",
        "role": "assistant",
        "model": reply.model,
        "content": [{"type": "text", "text": reply.text}, *calls] if reply.text else calls,
        "stop_reason": _STOP_REASONS[reply.ending],
        "stop_sequence": None,
        "usage": {
            "input_tokens": max(0, usage["prompt_tokens"] - read_from_cache - written_to_cache),
            "cache_read_input_tokens": read_from_cache,
            "cache_creation_input_tokens": written_to_cache,
            "output_tokens": usage["completion_tokens"],
            "output_tokens_details": {
                "thinking_tokens": at(usage, "completion_tokens_details", "reasoning_tokens") or 0
            },
            "cost": usage["cost"],
            "saved": usage["saved"],
        },
        "jurybox": reply.vote,
    }


def write_events(reply: ChatReply) -> bytes:
    """Return the reply as the server-sent events of a streamed message."""
    message = write_reply(reply)
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    begun: Json = message | {"content": [], "stop_reason": None, "usage": message["usage"] | {"output_tokens": 0}}
    blocks = (each | {"index": index} for index, block in enumerate(message["content"]) for each in _events_of(block))
    return named_events(
        [
            {"type": "message_start", "message": begun},
            *blocks,
            {"type": "message_delta", "delta": ending, "usage": message["usage"]},
            {"type": "message_stop"},
        ]
    )


def _events_of(block: Json) -> Iterator[Json]:
    """Yield the events that open a block, give all its text or input at once, and close it."""
    if block["type"] == "text":
        begun, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
    else:
        arguments = dumps(block["input"]).decode()
        begun, delta = block | {"input": {}}, {"type": "input_json_delta", "partial_json": arguments}
    yield {"type": "content_block_start", "content_block": begun}
    yield {"type": "content_block_delta", "delta": delta}
    yield {"type": "content_block_stop"}
