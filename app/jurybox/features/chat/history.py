"""Writes a conversation's turns as messages that every provider accepts, whichever member wrote the earlier turns.

Providers refuse each other's ids and reasoning. So a member gets every turn in a plain form, with ids of nine letters
and digits, except that a turn of tool calls that it made with reasoning comes back with that and its own ids.
"""

import asyncio
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import dumps, loads, loads_stored, written
from jurybox.features.chat.conversation import Image, Json, Part, ToolUse, Turn, Verbatim
from jurybox.features.ensembles.call_plan import digest
from jurybox.features.ensembles.caller import ModelCaller
from jurybox.features.ensembles.completion import Completion, at
from jurybox.features.ensembles.members import Member

_REASONING = ("reasoning_content", "reasoning_details", "extra_content")
"""The fields in which DeepSeek, OpenRouter and Gemini give the reasoning that they want back in the next turn."""

OwnFields = Mapping[int, Json]
"""For each turn that a member wrote, by position: its own fields for the `message`, and for each of the `calls`."""


def write_messages(turns: Sequence[Turn], own_fields: OwnFields) -> list[Json]:
    """Return the turns as the messages of a chat completion request, for the member whose own fields are given."""
    new_ids = (f"call{number:05}" for number in count(1))
    unanswered: dict[str | None, deque[str]] = {}
    messages: list[Json] = []
    attachments: list[Part] = []
    for position, turn in enumerate(turns):
        if turn.role == "tool":
            waiting = unanswered.get(turn.call_id)
            call_id = waiting.popleft() if waiting else turn.call_id
            parts = [part for part in turn.parts if not is_attachment(part)]
            messages.append({"role": "tool", "tool_call_id": call_id, "content": _content(parts), **turn.fields})
            # A tool's message can hold only text, so its images follow the last of the results as the user's.
            attachments += filter(is_attachment, turn.parts)
            if attachments and (position + 1 == len(turns) or turns[position + 1].role != "tool"):
                messages.append({"role": "user", "content": _content(attachments)})
                attachments = []
            continue
        message = {"role": turn.role, "content": _content(turn.parts), **turn.fields}
        if turn.calls:
            own = own_fields.get(position) or {"message": {}, "calls": [{}] * len(turn.calls)}
            calls = [
                write_call(call) | {"id": next(new_ids)} | fields
                for call, fields in zip(turn.calls, own["calls"], strict=True)
            ]
            message |= {"content": message["content"] or None, "tool_calls": calls, **own["message"]}
            unanswered = defaultdict(deque)
            for call, sent in zip(turn.calls, calls, strict=True):
                unanswered[call.id].append(sent["id"])
        messages.append(message)
    return messages


def write_call(call: ToolUse) -> Json:
    """Return a tool call as a chat completion holds it."""
    if call.is_custom:
        return {"id": call.id, "type": "custom", "custom": {"name": call.name, "input": call.arguments}}
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}


def read_call(call: Any) -> ToolUse | None:
    """Read a tool call of a chat completion, or return None if it names no tool. A missing id is read as empty."""
    call_id = call["id"] if isinstance(at(call, "id"), str) else ""
    match call:
        case {"custom": {"name": str(name), **custom}}:
            return ToolUse(call_id, name, written(custom.get("input") or ""), is_custom=True)
        case {"function": {"name": str(name), **function}}:
            text = written(function.get("arguments") or "")  # Some endpoints give an object, or nothing, and not text.
            return ToolUse(call_id, name, text if text.strip() else "{}")
    return None


def calls_in(completion: Completion) -> list[ToolUse]:
    """Return the tool calls that a member's completion makes."""
    return [call for call in map(read_call, completion.tool_calls) if call]


def is_attachment(part: Part) -> bool:
    """Return whether a part is an image, a file or anything else that is not text."""
    return isinstance(part, Image) or (isinstance(part, Verbatim) and part.json.get("type") != "text")


def _content(parts: Sequence[Part]) -> str | list[Json]:
    """Return a message's content: one string where it is all text, since some providers take nothing else."""
    texts = [part for part in parts if isinstance(part, str)]
    return "\n".join(texts) if len(texts) == len(parts) else list(map(_write_part, parts))


def _write_part(part: Part) -> Json:
    """Write a text, an image or a verbatim piece as a content part of a Chat Completions message."""
    match part:
        case str():
            return {"type": "text", "text": part}
        case Image(url, detail):
            return {"type": "image_url", "image_url": {"url": url} | ({"detail": detail} if detail else {})}
        case Verbatim(json):
            return json


class ReasoningCache:
    """Keeps each member's reasoning for the tool calls that it made, since most SDKs do not send it back.

    An entry is found by the API key, the conversation so far and the calls, so it reaches no other conversation.
    """

    def __init__(self, models: ModelCaller, key_name: str) -> None:
        self._models, self._key_name = models, key_name

    async def recall(self, turns: Sequence[Turn], members: Sequence[Member]) -> dict[str, OwnFields]:
        """Return, by each member's name, its own fields for those of the turns that it wrote."""
        names = {position: name for position, name in enumerate(self._entry_names(turns)) if turns[position].calls}
        found = zip(names, await asyncio.gather(*map(self._models.recall, names.values())), strict=True)
        entries = {position: loads_stored(entry) for position, entry in found if entry}
        return {
            member.name: {position: entry[author] for position, entry in entries.items() if author in entry}
            for member, author in zip(members, map(_author, members), strict=True)
        }

    def remember(
        self, turns: Sequence[Turn], calls: Sequence[ToolUse], replies: Sequence[tuple[Member, Completion]]
    ) -> None:
        """Store the reasoning of each member whose reply to the turns made exactly these calls."""
        entry = {
            _author(member): fields
            for member, completion in replies
            if _meaning(calls_in(completion)) == _meaning(calls) and (fields := _own_fields(completion))
        }
        if calls and entry:
            *_, name = self._entry_names([*turns, Turn("assistant", calls=calls)])
            self._models.remember(name, dumps(entry))

    def _entry_names(self, turns: Sequence[Turn]) -> Iterator[str]:
        """Yield for each turn a digest of the conversation up to it.

        It leaves out what SDKs rewrite between requests: ids, system messages, and the assistant's words.
        """
        so_far = digest(self._key_name)
        for turn in turns:
            if turn.calls:
                so_far = digest(so_far, _meaning(turn.calls))
            elif turn.role not in ("system", "assistant"):
                so_far = digest(so_far, turn.role, _content(turn.parts))
            yield f"reasoning:{so_far}"


def _author(member: Member) -> str:
    """Return a digest that names a member together with its endpoint and model, which alone can read its reasoning."""
    return digest(member.name, member.url, member.model_id)


def _meaning(calls: Sequence[ToolUse]) -> str:
    """Return a digest of the calls' names and arguments, whatever their ids and the spacing of their JSON."""
    try:
        return digest(*((call.name, loads(call.arguments)) for call in calls))
    except InvalidInput:
        return digest(*((call.name, call.arguments) for call in calls))


def _own_fields(completion: Completion) -> Json | None:
    """Return the reasoning in a completion's message and calls, with the calls' ids, or None if it has no reasoning."""

    def reasoning_in(holder: Any) -> Json:
        return {name: value for name in _REASONING if (value := at(holder, name))}

    message, calls = reasoning_in(completion.message), completion.tool_calls
    if not message and not any(map(reasoning_in, calls)):
        return None
    ids = ({"id": call["id"]} if at(call, "id") else {} for call in calls)
    return {"message": message, "calls": [own_id | reasoning_in(call) for own_id, call in zip(ids, calls, strict=True)]}
