"""Writes a conversation as the chat completion request that each member receives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from jurybox.core.decisions import ExpectedReply
from jurybox.core.formats.strict_json import dumps
from jurybox.features.chat.conversation import Conversation, ForcedTool, Json, NamedSchema, Turn, Verbatim
from jurybox.features.chat.history import OwnFields, is_attachment, write_messages
from jurybox.features.chat.protocols.translating import without_nulls
from jurybox.features.chat.reading import ReplyReader
from jurybox.features.ensembles.accommodations import ACCOMMODATIONS
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.members import Member

_NEGOTIABLE = tuple(name for name in ACCOMMODATIONS if name != "temperature")
_TOKENS_FOR_AN_ATTACHMENT = 50_000
"""An allowance for an image or a file, whose tokens may far outnumber the bytes that stand for it in a request."""


@dataclass(frozen=True)
class ChatPrompt:
    """A conversation to send to every member. `own_fields` holds each member's earlier reasoning, by its name."""

    conversation: Conversation
    own_fields: Mapping[str, OwnFields] = field(default_factory=dict)
    default_max_tokens: int | None = None
    """The limit on a reply's tokens where neither the caller nor the member sets one."""
    schema = None

    @cached_property
    def asked(self) -> Json:
        """Return the request as it is stored, with nothing in it that is particular to one member."""
        conversation = self.conversation
        request = {
            "messages": self._messages({}),
            "tools": list(map(_write_tool, conversation.tools)) or None,
            "tool_choice": _write_tool_choice(conversation.tool_choice),
            "response_format": _write_format(conversation.reply_format),
            "max_tokens": conversation.max_tokens,
        }
        if not conversation.tools:  # OpenAI refuses these without tools, though SDKs send them so to other protocols.
            request["parallel_tool_calls"] = None
            if conversation.tool_choice in ("auto", "none"):
                request["tool_choice"] = None
        return without_nulls(dict(sorted(conversation.parameters.items())) | request)

    @cached_property
    def expected(self) -> ExpectedReply:
        """Return what the request asks a reply to be."""
        return ExpectedReply.of(self.asked)

    @cached_property
    def reader(self) -> ReplyReader:
        """Return the reader of the members' completions, which the vote shares."""
        return ReplyReader(self.expected)

    def body(self, member: Member, temperature: float) -> Json:
        """Return the request for this member's model. Only the caller sets a temperature."""
        own_fields = self.own_fields.get(member.name)
        own = {"messages": self._messages(own_fields) if own_fields else None, "max_tokens": self.max_tokens(member)}
        return {"model": member.model_id, **self.asked, **without_nulls(own), **member.extra_body}

    def negotiable(self, member: Member) -> tuple[str, ...]:
        """Return the accommodations that may be made, which are all but dropping the caller's temperature."""
        return _NEGOTIABLE

    def size(self, member: Member) -> int:
        """Return the length of the member's request as JSON, with an allowance for each image or file in it."""
        attachments = sum(is_attachment(part) for turn in self.conversation.turns for part in turn.parts)
        return len(dumps(self.body(member, 0))) + attachments * _TOKENS_FOR_AN_ATTACHMENT

    def answer_in(self, completion: Completion) -> str:
        """Return all that the member wrote, or raise `Unreadable` if it is not the kind of reply that was asked for."""
        self.reader.read(completion)
        return completion.raw

    def may_be_cut_off(self, member: Member) -> bool:
        """Return whether this member's reply counts though it reaches the limit on tokens.

        It does where the caller set that limit, and wants only text. Cut-off JSON is no answer, and a reply that was
        about to call a tool would be counted as calling none.
        """
        limit = self.conversation.max_tokens
        wants_text = not (self.expected.is_json or self.expected.tools)
        return wants_text and limit is not None and limit == self.max_tokens(member)

    def max_tokens(self, member: Member) -> int | None:
        """Return the lower of the caller's limit and the member's, whose default suits a ballot and so is not used."""
        ceiling = member.max_tokens if "max_tokens" in member.model_fields_set else None
        return min(filter(None, (self.conversation.max_tokens, ceiling)), default=self.default_max_tokens)

    def _messages(self, own_fields: OwnFields) -> list[Json]:
        """Return the instructions, if there are any, and the turns as messages."""
        instructions = self.conversation.instructions
        opening = write_messages([Turn("system", [instructions])], {}) if instructions else []
        return opening + write_messages(self.conversation.turns, own_fields)


def _write_tool(tool: NamedSchema | Verbatim) -> Json:
    """Write a tool's definition as an entry of `tools` in a Chat Completions request."""
    if isinstance(tool, Verbatim):
        return tool.json
    return {"type": "function", "function": _write_named_schema(tool, "parameters")}


def _write_tool_choice(choice: str | ForcedTool | Verbatim | None) -> str | Json | None:
    """Write a choice of tool as the `tool_choice` of a Chat Completions request, or return None for no choice."""
    if isinstance(choice, ForcedTool):
        return {"type": "function", "function": {"name": choice.name}}
    return choice.json if isinstance(choice, Verbatim) else choice


def _write_format(reply_format: NamedSchema | Verbatim | None) -> Json | None:
    """Write a reply's format as the `response_format` of a Chat Completions request, or return None for no format."""
    if isinstance(reply_format, NamedSchema):
        return {"type": "json_schema", "json_schema": _write_named_schema(reply_format, "schema")}
    return reply_format.json if reply_format else None


def _write_named_schema(named: NamedSchema, schema_field: str) -> Json:
    """Write a schema's name, description and `strict` as JSON without nulls, with the schema under `schema_field`."""
    fields = {"name": named.name, "description": named.description, "strict": named.strict, schema_field: named.schema}
    return without_nulls(fields)
