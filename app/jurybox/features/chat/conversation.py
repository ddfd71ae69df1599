"""The inner form of a chat: what is asked, and what is answered. Each protocol is a translation to and from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from jurybox.features.chat.schemas import ChatUsage, ChatVote

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Image:
    """An image at a web address or in a `data:` URL. `detail` is the resolution at which a model should read it."""

    url: str
    detail: str | None = None


@dataclass(frozen=True, slots=True)
class Verbatim:
    """A piece of a request that jurybox does not read, such as a file, in the JSON in which members receive it."""

    json: Json


Part = str | Image | Verbatim


@dataclass(frozen=True, slots=True)
class ToolUse:
    """A model's call of a tool. `arguments` is JSON text, or any text for one of OpenAI's custom tools."""

    id: str
    name: str
    arguments: str
    is_custom: bool = False


@dataclass(frozen=True, slots=True)
class Turn:
    """One message of a conversation, by the `system`, the `user`, the `assistant` or a `tool`."""

    role: str
    parts: Sequence[Part] = ()
    calls: Sequence[ToolUse] = ()
    call_id: str | None = None
    """In a tool's turn, the id of the call that it answers."""
    fields: Mapping[str, Any] = field(default_factory=dict)
    """Further fields that members receive with the message, such as the speaker's `name`."""

    @property
    def texts(self) -> list[str]:
        """Return the parts of the turn that are plain text, in order."""
        return [part for part in self.parts if isinstance(part, str)]


@dataclass(frozen=True, slots=True)
class NamedSchema:
    """A JSON Schema with a name and a description: a tool's arguments, or the shape that the reply must have."""

    name: str
    schema: Json | None = None
    description: str | None = None
    strict: bool | None = None


@dataclass(frozen=True, slots=True)
class ForcedTool:
    """The choice that the reply must call the tool of this name."""

    name: str


@dataclass(frozen=True, slots=True)
class Conversation:
    """All that a caller asks of the members."""

    turns: Sequence[Turn]
    instructions: str | None = None
    """A system message that goes before the turns, and that a later request which continues them does not inherit."""
    tools: Sequence[NamedSchema | Verbatim] = ()
    tool_choice: str | ForcedTool | Verbatim | None = None
    """As a string, `auto`, `none` or `required`."""
    reply_format: NamedSchema | Verbatim | None = None
    max_tokens: int | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The other parameters, such as `temperature`, under the names by which members receive them."""

    @property
    def texts(self) -> list[str]:
        """Return the instructions and the text of every turn."""
        return [self.instructions or "", *(text for turn in self.turns for text in turn.texts)]

    @property
    def wants_variety(self) -> bool:
        """Return whether the caller expects a repeat to differ, having sent a temperature above 0 and no seed."""
        return bool(self.parameters.get("temperature")) and self.parameters.get("seed") is None


@dataclass(frozen=True, slots=True)
class ChatReply:
    """One member's own reply, as the answer to a chat, with the vote that chose it and all the members' usage."""

    text: str
    calls: Sequence[ToolUse]
    ending: Literal["stop", "tool_calls", "length"]
    model: str
    created: int
    usage: ChatUsage
    vote: ChatVote
    completion: Json
    """The reply as the member's endpoint wrote it."""
