"""Turns a stored election into a chat completion. Only the log's record is used, so a repeat gets the same reply."""

from collections.abc import Iterator
from typing import Any

from jurybox.core.formats.strict_json import dumps
from jurybox.features.chat.schemas import ChatUsage, ChatVote
from jurybox.features.chat.voting import conclude, expected_reply
from jurybox.features.ensembles.completion import Completion
from jurybox.features.ensembles.members import ChatSettings
from jurybox.infra.storage.records import LogRecord

Json = dict[str, Any]


class ChatElection:
    """A chat's stored election. Its *leader* is the winning answer or, with no winner, the one that did best."""

    def __init__(self, record: LogRecord, settings: ChatSettings) -> None:
        self._record = record
        contents = record.contents()
        self._request, self._result, self._shown = contents["request"], contents["result"], contents["shown"]
        self._completions: dict[str, Json] = contents["kept"]["completions"]
        self.conclusion = conclude(contents, expected_reply(contents["kept"]["asked"]), settings)

    @property
    def was_answered(self) -> bool:
        """Return whether any member gave a reply that was counted."""
        return bool(self._completions)

    @property
    def failures(self) -> list[str]:
        """Return a line for each failed seat, with its voter and the cause."""
        failed = (reply for reply in self._shown["replies"] if reply["failed"])
        return [": ".join(filter(None, (reply["voter"], reply["failed"], reply["detail"]))) for reply in failed]

    @property
    def vote(self) -> ChatVote:
        """Return the summary of the election that the reply gives under `jurybox`."""
        return ChatVote(
            election=self._record.subject,
            status=self.conclusion.status,
            votes=len(self.conclusion.backers),
            seats=self._result["turnout"]["seats"],
            confidence=self.conclusion.confidence,
            drift=self._shown.get("drift", []),
        )

    def completion(self) -> Json:
        """Return the completion of one of the leader's backers, with the whole usage and any required field added."""
        voter = self.conclusion.author or ""
        written = self._completions[voter]
        required = {
            "id": f"chatcmpl-{self._record.subject}",
            "object": "chat.completion",
            "created": int(self._record.created_at.timestamp()),
            "model": next(reply["model_id"] for reply in self._shown["replies"] if reply["voter"] == voter),
        }
        absent = {name: value for name, value in required.items() if written.get(name) is None}
        return written | absent | {"usage": self._usage()}

    def _usage(self) -> ChatUsage:
        usage = self._shown["usage"]
        read, written = usage["input_tokens"], usage["output_tokens"]
        return ChatUsage(prompt_tokens=read, completion_tokens=written, total_tokens=read + written, cost=usage["cost"])


def events(completion: Json, *, with_usage: bool) -> bytes:
    """Return the completion as server-sent events, which end as OpenAI's do."""
    return b"".join(b"data: %s\n\n" % data for data in [*map(dumps, _chunks(completion, with_usage)), b"[DONE]"])


def _chunks(completion: Json, with_usage: bool) -> Iterator[Json]:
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
    finish_reason = choice.get("finish_reason") or ("tool_calls" if whole.tool_calls else "stop")
    yield chunk({}, finish_reason=finish_reason) | {"jurybox": completion["jurybox"]}
    if with_usage:
        yield heading | {"choices": [], "usage": completion["usage"]}
