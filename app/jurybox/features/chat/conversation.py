"""Turns a caller's chat into the request that each member gets, and a member's completion into an answer to vote on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jurybox.core.decisions import ExpectedReply
from jurybox.core.formats.strict_json import dumps
from jurybox.features.chat.voting import expected_reply, read_reply
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.members import Member

_OURS = ("model", "stream", "stream_options", "jurybox")
_TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")


@dataclass(frozen=True)
class Conversation:
    """A chat to send to every member. `parameters` are the caller's, less those that are addressed to jurybox."""

    parameters: Mapping[str, Any]
    schema = None

    @classmethod
    def of(cls, request: Mapping[str, Any]) -> "Conversation":
        return cls({name: value for name, value in request.items() if name not in _OURS})

    def body(self, member: Member, temperature: float) -> dict[str, Any]:
        """Return the caller's request for this member's model.

        Only a `max_tokens` that the operator wrote is a limit here, since the default suits a ballot and not an agent.
        """
        body = {"model": member.model_id, **self.parameters, **member.extra_body}
        if "max_tokens" in member.model_fields_set:
            for name in [name for name in _TOKEN_LIMITS if body.get(name)] or ["max_tokens"]:
                body[name] = min(body.get(name) or member.max_tokens, member.max_tokens)
        return body

    def negotiable(self, member: Member) -> tuple[str, ...]:
        """Return the parameters that may be renamed: only the token limit. Nothing that the caller asked for is
        dropped.
        """
        return ("max_tokens",)

    def size(self, member: Member) -> int:
        return len(dumps(self.parameters))

    def answer_in(self, completion: Completion) -> str:
        """Return all that a completion says, or raise `Unreadable` if it is not what was asked for."""
        read_reply(self.expected, completion)
        return completion.raw

    @cached_property
    def expected(self) -> ExpectedReply:
        return expected_reply(self.parameters)
