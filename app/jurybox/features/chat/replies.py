"""Turns a stored election into a chat completion. Only the log's record is used, so a repeat gets the same reply."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from jurybox.core.errors import quote
from jurybox.core.formats.strict_json import dumps
from jurybox.features.chat.schemas import ChatUsage, ChatVote
from jurybox.features.ensembles.completion import Completion
from jurybox.infra.storage.records import LogRecord

Json = dict[str, Any]


class ChatElection:
    """A chat's stored election. Its *leader* is the winning answer or, with no winner, the one that did best."""

    def __init__(self, record: LogRecord) -> None:
        self._record = record
        contents = record.contents()
        self._request, self._result, self._shown = contents["request"], contents["result"], contents["shown"]
        self._completions: dict[str, Json] = contents["kept"]["completions"]
        self._backers = self._backers_of_the_leader()

    @property
    def was_answered(self) -> bool:
        """Return whether any member gave a reply that was counted."""
        return bool(self._completions)

    @property
    def note(self) -> str | None:
        """Return the sentence that explains the election's status."""
        note: str | None = self._result["note"]
        return (
            note if self._leader_was_written else f"No member gave the jury's answer, {quote(self._result['winner'])}."
        )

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
            status=self._result["status"] if self._leader_was_written else "no_winner",
            votes=len(self._backers),
            seats=self._result["turnout"]["seats"],
            confidence=self._result.get("confidence") if self._leader_was_written else None,
            drift=self._shown.get("drift", []),
        )

    @property
    def _leader_was_written(self) -> bool:
        """Return false if the winner is a label that no member gave, which a calibrated jury may elect."""
        winner = self._result["winner"]
        return winner is None or bool(self._result["details"]["groups"].get(winner))

    def completion(self) -> Json:
        """Return the completion of one of the leader's backers, with the whole usage and any required field added."""
        voter = self._author()
        written = self._completions[voter]
        required = {
            "id": f"chatcmpl-{self._record.subject}",
            "object": "chat.completion",
            "created": int(self._record.created_at.timestamp()),
            "model": next(reply["model_id"] for reply in self._shown["replies"] if reply["voter"] == voter),
        }
        absent = {name: value for name, value in required.items() if written.get(name) is None}
        return written | absent | {"usage": self._usage()}

    def _author(self) -> str:
        """Return the backer whose completion is the reply: for a winner, the first that gave its commonest spelling.

        Answers of one group can differ in what matters, as `3.1` and `3.10` do.
        """
        if self._result["status"] != "decided":
            return self._backers[0]
        answers = {ballot["voter"]: ballot.get("answer") for ballot in self._request["profile"]["ballots"]}
        spellings = Counter(answers[voter] for voter in self._backers)
        return max(self._backers, key=lambda voter: spellings[answers[voter]])

    def _usage(self) -> ChatUsage:
        usage = self._shown["usage"]
        read, written = usage["input_tokens"], usage["output_tokens"]
        return ChatUsage(prompt_tokens=read, completion_tokens=written, total_tokens=read + written, cost=usage["cost"])

    def _backers_of_the_leader(self) -> list[str]:
        """Return the voters that gave the leading answer, most trusted first.

        Where several answers lead, the leader is the one that the most trusted of their voters gave.
        """
        result, ballots = self._result, self._request["profile"]["ballots"]
        groups = {
            answer: sorted((ballots[position]["voter"] for position in positions), key=self._precedence)
            for answer, positions in result["details"].get("groups", {}).items()
        }
        for leaders in (result["winners"], *(result["tiers"] or ()), groups):
            if backers := [groups[answer] for answer in leaders if groups.get(answer)]:
                return min(backers, key=lambda voters: self._precedence(voters[0]))
        return []

    def _precedence(self, voter: str) -> tuple[float, float, int]:
        """Return a key that sorts voters by the rule's weight, then the operator's weight, then their place in the
        file.
        """
        electorate = self._request["electorate"]
        learned = self._result["details"].get("weights", {}).get(voter, 0)
        return -learned, -electorate[voter], list(electorate).index(voter)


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
