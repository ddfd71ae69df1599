"""Translates OpenAI's Chat Completions. Members speak this protocol too, so what jurybox does not read passes on."""

from collections.abc import Iterator, Mapping
from typing import Any

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import dumps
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
from jurybox.features.chat.history import read_call
from jurybox.features.chat.protocols.translating import (
    read_at,
    read_content,
    read_each,
    read_named_schema,
    without_nulls,
    wrong_type,
)
from jurybox.features.chat.schemas import ChatRequest
from jurybox.features.ensembles.completion import Completion, at

_MESSAGE_FIELDS = ("name", "function_call", "cache_control", "prefix", "partial")
"""The further fields of a message that pass on. The rest, such as `reasoning_content`, suit only one provider."""
_REASONING_PARTS = ("thinking", "redacted_thinking", "reasoning")


def read_request(request: ChatRequest) -> Conversation:
    """Translate a request into the inner form."""
    sampling = request.model_dump(include={"temperature", "n", "modalities"})
    return Conversation(
        turns=read_each(read_turn, (message.model_dump() for message in request.messages), "messages"),
        tools=read_each(_read_tool, request.tools, "tools"),
        tool_choice=_read_tool_choice(request.tool_choice),
        reply_format=read_at(_read_format, request.response_format, "response_format"),
        max_tokens=min(filter(None, (request.max_tokens, request.max_completion_tokens)), default=None),
        parameters=without_nulls(sampling | (request.model_extra or {})),
    )


def read_turn(message: Mapping[str, Any]) -> Turn:
    """Read one message. A developer's is read as the system's, since most providers know no such role."""
    content, calls, call_id = map(message.get, ("content", "tool_calls", "tool_call_id"))
    if isinstance(content, list):
        content = [part for part in content if part.get("type") not in _REASONING_PARTS]
    return Turn(
        role="system" if message["role"] == "developer" else message["role"],
        parts=read_content(_read_part, content or message.get("refusal")),
        calls=read_each(_read_call, calls, "tool_calls"),
        call_id=call_id,
        fields=without_nulls({name: message.get(name) for name in _MESSAGE_FIELDS}),
    )


def _read_part(part: Json) -> Part:
    """Read a Chat Completions content part as text or an image, or else keep it verbatim."""
    match part:
        case {"type": "text", "text": str(text)} if "cache_control" not in part:
            return text
        case {"type": "image_url", "image_url": {"url": str(url), **rest}} if rest.keys() <= {"detail"}:
            return Image(url, at(rest, "detail"))
    return Verbatim(part)


def _read_call(call: Json) -> ToolUse:
    """Read a tool call in a Chat Completions message, and raise InvalidInput if it is not a function or custom call."""
    if tool_use := read_call(call):
        return tool_use
    raise wrong_type("tool call", call, ("function", "custom"))


def _read_tool(tool: Json) -> NamedSchema | Verbatim:
    """Read a Chat Completions tool: a plain function as its schema, and any other function or custom tool verbatim.

    Raise InvalidInput for a tool of another type.
    """
    match tool:
        case {"type": "function", "function": {"name": str()} as function, **rest} if not rest:
            return read_named_schema(function, "parameters")
        case {"type": "function" | "custom"}:
            return Verbatim(tool)
    raise wrong_type("tool", tool, ("function", "custom"))


def _read_tool_choice(choice: str | Json | None) -> str | ForcedTool | Verbatim | None:
    """Read a Chat Completions `tool_choice` as a forced tool if it names a function, and otherwise keep it as given."""
    if isinstance(name := at(choice, "function", "name"), str):
        return ForcedTool(name)
    return Verbatim(choice) if isinstance(choice, dict) else choice


def _read_format(reply_format: Json | None) -> NamedSchema | Verbatim | None:
    """Read a Chat Completions `response_format`: None for text, a named schema for `json_schema`, or else verbatim.

    Raise InvalidInput if a format of type `json_schema` lacks the object that holds its schema.
    """
    match reply_format:
        case None | {"type": "text"}:
            return None
        case {"type": "json_schema", "json_schema": dict(holder)}:
            return read_named_schema(holder, "schema")
        case {"type": "json_schema"}:
            raise InvalidInput.at(["json_schema"], "Expected an object with the schema's `name` and the `schema`.")
        case _:
            return Verbatim(reply_format)


def write_reply(reply: ChatReply) -> Json:
    """Return the member's own completion, with the vote, the whole usage, and any required field that it lacked."""
    written = _with_call_ids(reply)
    required = {
        "id": f"chatcmpl-{reply.vote['election']}",
        "object": "chat.completion",
        "created": reply.created,
        "model": reply.model,
    }
    absent = {name: value for name, value in required.items() if written.get(name) is None}
    return written | absent | {"usage": reply.usage, "jurybox": reply.vote}


def _with_call_ids(reply: ChatReply) -> Json:
    """Return the member's completion, in which any tool call that lacked an id has one."""
    completion = Completion(reply.completion)
    calls = completion.message.get("tool_calls")
    if not isinstance(calls, list) or all(call.get("id") for call in calls):
        return reply.completion
    calls = [call | {"id": call.get("id") or ours.id} for call, ours in zip(calls, reply.calls, strict=True)]
    return completion.with_message(tool_calls=calls).document


def write_events(reply: ChatReply, *, with_usage: bool) -> bytes:
    """Return the reply as server-sent events, which end as OpenAI's do."""
    chunks = _chunks(write_reply(reply), reply.ending, with_usage)
    return b"".join(b"data: %s\n\n" % data for data in [*map(dumps, chunks), b"[DONE]"])


def _chunks(completion: Json, ending: str, with_usage: bool) -> Iterator[Json]:
    """Yield the chunks of a streamed completion: the role, the content, each tool call, the finish, and any usage."""
    whole, choice = Completion(completion), completion["choices"][0]
    heading = {name: value for name, value in completion.items() if name not in ("choices", "usage", "jurybox")}
    heading["object"] = "chat.completion.chunk"

    def chunk(delta: Json, **fields: object) -> Json:
        return heading | {"choices": [{"index": 0, "delta": delta, "finish_reason": None} | fields]}

    said = {name: value for name, value in whole.message.items() if value and name not in ("role", "tool_calls")}
    yield chunk({"role": "assistant"})
    if said:
        yield chunk(said | ({"content": whole.text} if "content" in said else {}), logprobs=choice.get("logprobs"))
    for index, call in enumerate(() if "function_call" in said else whole.tool_calls):
        yield chunk({"tool_calls": [call | {"index": index}]})
    yield chunk({}, finish_reason=choice.get("finish_reason") or ending) | {"jurybox": completion["jurybox"]}
    if with_usage:
        yield heading | {"choices": [], "usage": completion["usage"]}
