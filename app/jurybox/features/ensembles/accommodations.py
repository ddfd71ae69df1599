"""Changes a request into a form that an endpoint accepts, going by the words with which the endpoint refused it.

Nothing here depends on a member's address or model, so a provider is accommodated behind a gateway too.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

from jurybox.core.formats.strict_json import written
from jurybox.features.ensembles.completion import at
from jurybox.features.ensembles.failures import CallFailed

Json = dict[str, Any]

HINTS = ("store", "user", "metadata", "safety_identifier", "service_tier", "prompt_cache_key", "prompt_cache_retention")
"""The parameters that tell OpenAI how to file or bill a request, and do not change what a model writes."""

_UNKNOWN = r"(?=.*(extra_forbidden|not permitted|unknown|unrecogni[sz]ed|unsupported|not support))"
# A limit that is too large is refused under the right name, and Ollama would ignore the other name.
_NOT_OUT_OF_RANGE = r"(?!.*(too large|context length))((?=.*(unsupported|not support))|(?!.*\b\d{3,}\b))"
# Google documents this signature for tool calls that another model wrote.
_FOREIGN_CALL = {"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}}
_NO_REASONING = " "  # DeepSeek takes an empty string for a missing one.


@dataclass(frozen=True, slots=True)
class Accommodation:
    """A change to a request's body, and the pattern of the refusals, in lower case, that call for it."""

    complaint: str
    change: Callable[[Json], Json]
    is_remembered: bool = True
    """False where the refusal may be of one request's value, so that later requests are first sent unchanged."""


def called_for(failure: CallFailed, body: Json, allowed: Collection[str]) -> str | None:
    """Return the name of an allowed accommodation that answers a 400 or 422 and changes the body, or else None."""
    if failure.status not in (400, 422):
        return None
    said = (failure.detail or "").lower()
    matching = (name for name in allowed if re.match(ACCOMMODATIONS[name].complaint, said, re.DOTALL))
    return next((name for name in matching if ACCOMMODATIONS[name].change(body) != body), None)


def accommodated(body: Json, names: Collection[str]) -> Json:
    """Return the body with the named accommodations made, always in the same order."""
    for name, accommodation in ACCOMMODATIONS.items():
        if name in names:
            body = accommodation.change(body)
    return body


def _without(parameter: str, body: Json) -> Json:
    """Return a copy of a request's body without one parameter."""
    return {name: value for name, value in body.items() if name != parameter}


def _renamed(old: str, new: str, body: Json) -> Json:
    """Return a copy of a request's body in which the parameter `old` is named `new`."""
    return {new if name == old else name: value for name, value in body.items()}


def _with_signatures(body: Json, *, replace: bool = False) -> Json:
    """Give Google's stand-in signature to the first tool call of each turn that has none, or with `replace` to all."""
    messages = []
    for message in body["messages"]:
        if calls := message.get("tool_calls"):
            first = calls[0] | _FOREIGN_CALL if replace else _FOREIGN_CALL | calls[0]
            message = message | {"tool_calls": [first, *calls[1:]]}
        messages.append(message)
    return body | {"messages": messages}


def _with_reasoning(body: Json) -> Json:
    """Give a blank `reasoning_content` to each of the assistant's turns that has none."""
    blank = {"reasoning_content": _NO_REASONING}
    return body | {"messages": [blank | each if each["role"] == "assistant" else each for each in body["messages"]]}


def _with_turn_after_tools(body: Json) -> Json:
    """Put a short turn of the assistant's between a tool's result and a user's message that follows it."""
    messages: list[Json] = []
    for message in body["messages"]:
        if messages and (messages[-1]["role"], message["role"]) == ("tool", "user"):
            messages.append({"role": "assistant", "content": "OK."})
        messages.append(message)
    return body | {"messages": messages}


def _with_schema_in_words(body: Json) -> Json:
    """Replace a JSON Schema for the reply by JSON mode, and give the schema in the system message."""
    if at(body, "response_format", "type") != "json_schema":
        return body
    return _with_format_in_words(body) | {"response_format": {"type": "json_object"}}


def _with_format_in_words(body: Json) -> Json:
    """Remove `response_format`, and ask for the same JSON in the system message."""
    if at(body, "response_format", "type") not in ("json_object", "json_schema"):
        return body
    schema = at(body, "response_format", "json_schema", "schema")
    fitting = f" It must fit this JSON Schema: {written(schema)}" if schema else ""
    instruction = f"Give your final answer as JSON alone, with no code fence.{fitting}"
    return _with_instruction(_without("response_format", body), instruction)


def _with_format_in_words_beside_tools(body: Json) -> Json:
    """Ask for JSON in the system message instead of by `response_format`, but only if the request offers tools."""
    return _with_format_in_words(body) if body.get("tools") else body


def _with_tool_choice_in_words(body: Json) -> Json:
    """Replace a `tool_choice` that forces a call by `auto`, and demand the call in the system message."""
    name = at(body, "tool_choice", "function", "name")
    if name is None and body.get("tool_choice") != "required":
        return body
    tools = [tool for tool in body.get("tools", ()) if name in (None, at(tool, "function", "name"))]
    return _with_instruction(body | {"tools": tools, "tool_choice": "auto"}, "Answer by calling a tool, not in words.")


def _with_instruction(body: Json, instruction: str) -> Json:
    """Add an instruction to the body's opening system message, or open with one that holds it."""
    messages = body["messages"]
    if at(messages, 0, "role") == "system" and isinstance(opening := messages[0].get("content"), str):
        return body | {"messages": [messages[0] | {"content": f"{opening}\n\n{instruction}"}, *messages[1:]]}
    return body | {"messages": [{"role": "system", "content": instruction}, *messages]}


ACCOMMODATIONS = {
    # OpenAI's reasoning models
    "max_tokens": Accommodation(
        rf"{_NOT_OUT_OF_RANGE}.*max_tokens", partial(_renamed, "max_tokens", "max_completion_tokens")
    ),
    "temperature": Accommodation(".*temperature", partial(_without, "temperature")),
    # Mistral
    "seed": Accommodation(r"(?=.*(extra_forbidden|not permitted)).*\bseed\b", partial(_renamed, "seed", "random_seed")),
    "user_after_tool": Accommodation(".*role .user. after role .tool", _with_turn_after_tools),
    # Gemini
    "thought_signature": Accommodation(".*thought.?signature", _with_signatures),
    "stale_signature": Accommodation(".*thought.?signature", partial(_with_signatures, replace=True), False),
    "format_beside_tools": Accommodation(
        ".*(function calling with a response mime type|json response type with tools)",
        _with_format_in_words_beside_tools,
    ),
    # DeepSeek
    "reasoning_content": Accommodation("(?=.*(missing|passed back|required)).*reasoning_content", _with_reasoning),
    "json_schema": Accommodation(
        r".*(response_format type is unavailable|json_schema\W* is not supported|unknown variant .json_schema)",
        _with_schema_in_words,
    ),
    "tool_choice": Accommodation(".*not support (this )?tool_choice", _with_tool_choice_in_words),
    # Any provider
    **{name: Accommodation(rf"{_UNKNOWN}.*\b{name}\b", partial(_without, name)) for name in HINTS},
    **{
        name: Accommodation(rf"{_UNKNOWN}.*\b{name}\b", partial(_without, name), is_remembered=False)
        for name in ("reasoning_effort", "verbosity")
    },
}
