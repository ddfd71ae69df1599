"""Translates OpenAI's Responses protocol."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from jurybox.core.errors import InvalidInput, quote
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
    JSON_MODE,
    named_events,
    read_at,
    read_content,
    read_each,
    read_named_schema,
    without_nulls,
    wrong_type,
)
from jurybox.features.chat.schemas import ResponsesRequest
from jurybox.features.ensembles.completion import at

_ITEMS = ("message", "function_call", "function_call_output", "item_reference", "reasoning")
_LOGPROBS = "message.output_text.logprobs"
_INCLUDED = ("reasoning.encrypted_content", _LOGPROBS)
_SAME_IN_A_COMPLETION = {"temperature", "top_p", "seed", "top_logprobs", "parallel_tool_calls", "service_tier"}
_ECHOED = {"instructions", "max_output_tokens", "metadata", "previous_response_id", "temperature", "text", "top_p"}


def elections_referred_to(request: ResponsesRequest) -> list[str]:
    """Return the ids of the elections that the request's `previous_response_id` and item references name."""
    items = [] if isinstance(request.input, str) else request.input
    return elections_named([request.previous_response_id, *map(_referenced_id, items)])


def read_request(request: ResponsesRequest, earlier: EarlierChats) -> Conversation:
    """Translate a request into the inner form, with the turns of the earlier chats that it refers to."""
    turns: list[Turn] = []
    if request.previous_response_id:
        previous = find_chat(earlier, request.previous_response_id, "previous_response_id")
        turns += previous.conversation.turns
    items = [{"role": "user", "content": request.input}] if isinstance(request.input, str) else request.input
    turns += _joined([turn for turn in read_each(partial(_read_item, earlier), items, "input") if turn])
    if not turns:
        raise InvalidInput.at(["input"], "There is no message to answer.")
    read_each(_check_included, request.include, "include")
    parameters = request.model_dump(include=_SAME_IN_A_COMPLETION) | {
        "reasoning_effort": at(request.reasoning, "effort"),
        "verbosity": at(request.text, "verbosity"),
        "logprobs": bool(request.top_logprobs or _LOGPROBS in (request.include or ())) or None,
    }
    return Conversation(
        turns=turns,
        instructions=request.instructions,
        tools=read_each(_read_tool, request.tools, "tools"),
        tool_choice=read_at(_read_tool_choice, request.tool_choice, "tool_choice"),
        reply_format=read_at(_read_format, at(request.text, "format"), "text", "format"),
        max_tokens=request.max_output_tokens,
        parameters=without_nulls(parameters),
    )


def _referenced_id(item: Json) -> str | None:
    """Return the id that an item refers to, or None if it is no reference. A reference may leave its `type` out."""
    is_reference = item.get("type") == "item_reference" or without_nulls(item).keys() == {"id"}
    return item["id"] if is_reference and isinstance(item.get("id"), str) else None


def _read_item(earlier: EarlierChats, item: Json) -> Turn | None:
    """Read an input item as a turn. A reasoning item gives None, since only the model that wrote it could read it."""
    if reference := _referenced_id(item):
        output = {each["id"]: each for each in _output(find_chat(earlier, reference).reply)}
        if reference not in output:
            raise InvalidInput.at(["id"], f"The stored response has no item {quote(reference)}.")
        item = output[reference]
    match {"type": "message"} | without_nulls(item):
        case {"type": "message", "role": "user" | "assistant" | "system" | "developer" as role, "content": content}:
            return Turn("system" if role == "developer" else role, read_content(_read_part, content))
        case {"type": "function_call", "call_id": str(call_id), "name": str(name), "arguments": str(arguments)}:
            return Turn("assistant", calls=[ToolUse(call_id, name, arguments or "{}")])
        case {"type": "function_call_output", "call_id": str(call_id), "output": result}:
            return Turn("tool", read_content(_read_part, result, "output"), call_id=call_id)
        case {"type": "reasoning"}:
            return None
    raise wrong_type("item", item, _ITEMS)


def _joined(turns: Sequence[Turn]) -> list[Turn]:
    """Join the assistant's neighbouring items into one turn, since its words and each of its calls come apart."""
    joined: list[Turn] = []
    for turn in turns:
        if joined and joined[-1].role == turn.role == "assistant":
            last = joined.pop()
            turn = replace(last, parts=[*last.parts, *turn.parts], calls=[*last.calls, *turn.calls])
        joined.append(turn)
    return joined


def _read_part(part: Any) -> Part:
    """Read a content part of the Responses protocol as text, an image or an inline file, or raise InvalidInput."""
    match part:
        case {"type": "input_text" | "output_text", "text": str(text)} | {"type": "refusal", "refusal": str(text)}:
            return text
        case {"type": "input_image", "image_url": str(url)}:
            return Image(url, None if part.get("detail") == "auto" else part.get("detail"))
        case {"type": "input_file", "file_data": str(data)}:
            file = without_nulls({"filename": part.get("filename"), "file_data": data})
            return Verbatim({"type": "file", "file": file})
        case {"file_id": str()} | {"file_url": str()}:
            raise InvalidInput.at((), "A `file_id` or `file_url` cannot be honoured. Send the file as a `data:` URL.")
    raise wrong_type("part", part, ("input_text", "output_text", "input_image", "input_file"))


def _read_tool(tool: Json) -> NamedSchema:
    """Read a function tool of the Responses protocol as a named schema, and raise InvalidInput for any other tool."""
    match tool:
        case {"type": "function", "name": str()}:
            return read_named_schema(tool, "parameters")
    raise wrong_type("tool", tool, ["function"])


def _read_tool_choice(choice: str | Json | None) -> str | ForcedTool | None:
    """Read the Responses protocol's `tool_choice` as a word, a forced function or None, or raise InvalidInput."""
    match choice:
        case str() | None:
            return choice
        case {"type": "function", "name": str(name)}:
            return ForcedTool(name)
    raise wrong_type("choice", choice, ["function"])


def _read_format(reply_format: Any) -> NamedSchema | Verbatim | None:
    """Read the Responses protocol's format as None for text, as JSON mode or as a schema, or raise InvalidInput."""
    match reply_format:
        case None | {"type": "text"}:
            return None
        case {"type": "json_object"}:
            return JSON_MODE
        case {"type": "json_schema", "schema": dict()}:
            return read_named_schema(reply_format, "schema")
    raise wrong_type("format", reply_format, ("text", "json_object", "json_schema"))


def _check_included(name: str) -> None:
    """Refuse an entry of `include` that asks for the output of a hosted tool."""
    if name not in _INCLUDED:
        raise InvalidInput.at((), f"{quote(name)} cannot be honoured, since members run no hosted tools.")


def write_reply(reply: ChatReply, request: ResponsesRequest) -> Json:
    """Return the reply as a response, which repeats some of the request's parameters."""
    usage, is_cut_off = reply.usage, reply.ending == "length"
    return request.model_dump(include=_ECHOED) | {
        "id": f"resp_{reply.vote['election']}",
        "object": "response",
        "created_at": reply.created,
        "status": "incomplete" if is_cut_off else "completed",
        "error": None,
        "incomplete_details": {"reason": "max_output_tokens"} if is_cut_off else None,
        "model": reply.model,
        "output": _output(reply),
        "parallel_tool_calls": request.parallel_tool_calls is not False,
        "tool_choice": request.tool_choice or "auto",
        "tools": request.tools or [],
        "usage": {
            "input_tokens": usage["prompt_tokens"],
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0}
            | usage.get("prompt_tokens_details", {}),
            "output_tokens": usage["completion_tokens"],
            "output_tokens_details": {"reasoning_tokens": 0} | usage.get("completion_tokens_details", {}),
            "total_tokens": usage["total_tokens"],
            "cost": usage["cost"],
            "saved": usage["saved"],
        },
        "jurybox": reply.vote,
    }


def _output(reply: ChatReply) -> list[Json]:
    """Return a response's output items: a message if the reply has words, and then each tool call."""
    election, status = reply.vote["election"], "incomplete" if reply.ending == "length" else "completed"
    logprobs = at(reply.completion, "choices", 0, "logprobs", "content") or []
    text = {"type": "output_text", "text": reply.text, "annotations": [], "logprobs": logprobs}
    message = {"type": "message", "id": f"msg_{election}", "status": status, "role": "assistant", "content": [text]}
    calls = [
        {"type": "function_call", "id": f"fc_{election}_{position}", "status": status}
        | {"call_id": call.id, "name": call.name, "arguments": call.arguments}
        for position, call in enumerate(reply.calls)
    ]
    return [message, *calls] if reply.text else calls


def write_events(reply: ChatReply, request: ResponsesRequest) -> bytes:
    """Return the reply as the server-sent events of a streamed response."""
    response = write_reply(reply, request)
    begun: Json = response | {"status": "in_progress", "incomplete_details": None, "output": [], "usage": None}
    events: list[Json] = [
        {"type": "response.created", "response": begun},
        {"type": "response.in_progress", "response": begun},
        *(each | {"output_index": index} for index, item in enumerate(response["output"]) for each in _events_of(item)),
        {"type": f"response.{response['status']}", "response": response},
    ]
    return named_events(event | {"sequence_number": number} for number, event in enumerate(events))


def _events_of(item: Json) -> Iterator[Json]:
    """Yield the events that open an output item, give all its text or arguments at once, and close it."""
    begun, place = item | {"status": "in_progress"}, {"item_id": item["id"]}
    if item["type"] == "message":
        (part,), place = item["content"], place | {"content_index": 0}
        yield {"type": "response.output_item.added", "item": begun | {"content": []}}
        yield {"type": "response.content_part.added", **place, "part": part | {"text": "", "logprobs": []}}
        yield {"type": "response.output_text.delta", **place, "delta": part["text"], "logprobs": part["logprobs"]}
        yield {"type": "response.output_text.done", **place, "text": part["text"], "logprobs": part["logprobs"]}
        yield {"type": "response.content_part.done", **place, "part": part}
    else:
        whole = {"name": item["name"], "arguments": item["arguments"]}
        yield {"type": "response.output_item.added", "item": begun | {"arguments": ""}}
        yield {"type": "response.function_call_arguments.delta", **place, "delta": item["arguments"]}
        yield {"type": "response.function_call_arguments.done", **place, **whole}
    yield {"type": "response.output_item.done", "item": item}
