"""Turns a chat's stored election into its reply. Only the log's record is used, so a repeat gets the same reply."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from jurybox.core.decisions import ExpectedReply
from jurybox.features.chat.conversation import ChatReply, Conversation, Turn, Verbatim
from jurybox.features.chat.errors import ChatError
from jurybox.features.chat.history import calls_in
from jurybox.features.chat.protocols.completions import read_turn
from jurybox.features.chat.reading import ReplyReader
from jurybox.features.chat.schemas import ChatUsage, ChatVote, FailedSeat
from jurybox.features.chat.voting import conclude
from jurybox.features.ensembles.call_plan import digest
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.members import ChatSettings
from jurybox.infra.storage.records import LogRecord

_BREAKDOWNS = ("prompt_tokens_details", "completion_tokens_details")


def token_details(completions: Iterable[Completion]) -> dict[str, dict[str, int]]:
    """Sum the completions' breakdowns of their tokens, such as the cached and the reasoning ones."""
    sums = {name: Counter[str]() for name in _BREAKDOWNS}
    for completion in completions:
        for name, counts in sums.items():
            counts.update(completion.token_details(name))
    return {name: dict(counts) for name, counts in sums.items() if counts}


class ChatElection:
    """A chat's stored election, read under its ensemble's settings for chats."""

    def __init__(self, record: LogRecord, contents: dict[str, Any], settings: ChatSettings) -> None:
        self._record, self._settings = record, settings
        self._result, self._shown, self._kept = contents["result"], contents["shown"], contents["kept"]
        self._expected = ExpectedReply.of(self._kept["asked"])
        self._conclusion = conclude(contents, self._expected, settings)

    @property
    def is_decided(self) -> bool:
        """Return whether the chat's vote reached a decision."""
        return self._conclusion.undecided is None

    @property
    def error(self) -> ChatError | None:
        """Return the reason why the chat has no reply, or None if it has one."""
        if failure := self._kept.get("failure"):
            return ChatError(**failure)
        message, has_leader = self._conclusion.undecided, self._conclusion.author is not None
        if message and (self._settings.refuses_undecided or not has_leader):
            return ChatError(422, message, "undecided")
        return None

    @property
    def vote(self) -> ChatVote:
        """Return the summary of the election that the reply gives under `jurybox`."""
        failed = [
            FailedSeat(voter=reply["voter"], cause=": ".join(filter(None, (reply["failed"], reply["detail"]))))
            for reply in self._shown["replies"]
            if reply["failed"]
        ]
        return ChatVote(
            election=self._record.subject,
            status=self._conclusion.status,
            votes=self._conclusion.votes,
            seats=self._result["turnout"]["seats"],
            confidence=self._conclusion.confidence,
            drift=self._shown.get("drift", []),
            failed=failed,
            differs=self._conclusion.differs,
        )

    @cached_property
    def reply(self) -> ChatReply:
        """Return the reply of a chat that has no `error`.

        Its calls get ids of jurybox's, since two members may give the same id in different turns, or give none.
        """
        author, election = self._conclusion.author, self._record.subject
        completion = ReplyReader(self._expected).mended(Completion(self._kept["completions"][author]))
        if completion.tool_calls and self._expected.is_json:
            completion = completion.with_message(content=None)  # SDKs would parse any words beside the calls as JSON.
        elif isinstance(completion.message.get("content"), list):
            completion = completion.with_message(content=completion.text)  # SDKs expect text, and not Mistral's parts.
        calls = [replace(call, id=f"call_{digest(election, place)}") for place, call in enumerate(calls_in(completion))]
        model_id = next(reply["model_id"] for reply in self._shown["replies"] if reply["voter"] == author)
        return ChatReply(
            text=completion.text,
            calls=calls,
            ending="tool_calls" if calls else "length" if completion.is_cut_off else "stop",
            model=completion.served_model or model_id,
            created=int(self._record.created_at.timestamp()),
            usage=self._usage(),
            vote=self.vote,
            completion=completion.document,
        )

    @property
    def conversation(self) -> Conversation:
        """Return the chat's instructions, tools and turns, ending in its reply, for a request that continues it."""
        asked, reply = self._kept["asked"], self.reply
        turns = [*map(read_turn, asked["messages"]), Turn("assistant", [reply.text], reply.calls)]
        instructions = turns.pop(0).texts[0] if self._kept.get("has_instructions") else None
        return Conversation(turns, instructions, list(map(Verbatim, asked.get("tools", ()))))

    def _usage(self) -> ChatUsage:
        """Return the tokens and the cost of all the members together."""
        usage = self._shown["usage"]
        read, written = usage["input_tokens"], usage["output_tokens"]
        sums = ChatUsage(prompt_tokens=read, completion_tokens=written, total_tokens=read + written, cost=usage["cost"])
        sums["saved"] = usage.get("saved")
        sums.update(self._kept.get("token_details", {}))
        return sums
