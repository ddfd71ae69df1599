"""Reads a chat completion as endpoints really write it: what was said, whether it was finished, and what it used."""

import json
from dataclasses import dataclass
from typing import Any, Self

from jurybox.core.formats.strict_json import dumps

TOOL_FINISHES = frozenset({"tool_calls", "tool_use", "function_call"})

# Every provider has words of its own for being cut off, so it is the words for "finished" that are listed.
_FINISHES = TOOL_FINISHES | {"", "stop", "stop_sequence", "end_turn", "eos", "eos_token", "complete", "completed"}
_OUT_OF_ROOM = frozenset({"length", "max_tokens", "model_length", "model_context_window_exceeded"})
_LONGEST_NAME = 200
_TICKS_PER_DOLLAR = 10**10
# No UTF-8 text begins with this byte, so an entry in any other form cannot be mistaken for a completion.
_CACHE_MARK = b"\xff"


@dataclass(frozen=True, slots=True)
class Completion:
    """An endpoint's whole reply, as `document`. A count or a cost that the reply does not report is None."""

    document: dict[str, Any]

    @classmethod
    def of_text(cls, text: str) -> Self:
        """Return a completion whose message is this text."""
        return cls({"choices": [{"message": {"content": text}}]})

    @classmethod
    def from_cache(cls, stored: bytes) -> Self | None:
        """Read a cache entry that `for_cache` wrote. Return None for an entry in any other form."""
        return cls(json.loads(stored.removeprefix(_CACHE_MARK))) if stored.startswith(_CACHE_MARK) else None

    def for_cache(self) -> bytes:
        """Return the completion as the bytes of a cache entry."""
        return _CACHE_MARK + dumps(self.document)

    def with_message(self, **fields: object) -> Self:
        """Return the same completion, with these fields of its message replaced."""
        choice = self.document["choices"][0] | {"message": self.message | fields}
        return type(self)(self.document | {"choices": [choice]})

    @property
    def message(self) -> dict[str, Any]:
        """Return the message of the completion's first choice."""
        message: dict[str, Any] = self.document["choices"][0]["message"]
        return message

    @property
    def text(self) -> str:
        """Return the message's text. Its content may be a string, null, or a list of parts, whose reasoning is left
        out.
        """
        content = self.message.get("content")
        if isinstance(content, list):
            texts = (at(part, "text") for part in content if at(part, "type") == "text")
            return "".join(text for text in texts if isinstance(text, str))
        return content if isinstance(content, str) else ""

    @property
    def tool_calls(self) -> list[Any]:
        """Return the message's tool calls. The older protocol's one `function_call` is given in the newer form."""
        if isinstance(calls := self.message.get("tool_calls"), list) and calls:
            return calls
        return [{"function": call}] if (call := self.message.get("function_call")) else []

    @property
    def raw(self) -> str:
        """Return all that the model wrote, its text and its tool calls, to be stored with the election."""
        calls = dumps(self.tool_calls).decode() if self.tool_calls else ""
        return "\n".join(filter(None, [self.text, calls]))

    @property
    def refusal(self) -> str | None:
        """Return the model's words of refusal, or None if it did not refuse."""
        refusal = self.message.get("refusal")
        return refusal if isinstance(refusal, str) and refusal.strip() else None

    @property
    def served_model(self) -> str | None:
        """Return the name of the model that answered, if the endpoint gave one."""
        name = self.document.get("model")
        return name[:_LONGEST_NAME] if isinstance(name, str) and name else None

    @property
    def finish_reason(self) -> str:
        """Return why the first choice ended, in lower case and cut to a bounded length, or "" if no reason is given."""
        return str(at(self.document, "choices", 0, "finish_reason") or "").lower()[:_LONGEST_NAME]

    @property
    def is_cut_off(self) -> bool:
        """Return whether the model was stopped by a limit on tokens."""
        return self.finish_reason in _OUT_OF_ROOM

    @property
    def unfinished(self) -> str | None:
        """Return why the completion is not a whole answer, such as `truncated`, or None if it is whole."""
        reason = self.finish_reason
        if self.refusal:
            return "refused"
        if self.is_cut_off:
            return "truncated"
        if reason == "content_filter":
            return "stopped by a content filter"
        return None if reason in _FINISHES else f"unfinished: {reason}"

    @property
    def input_tokens(self) -> int | None:
        """Return the number of prompt tokens that the endpoint reported, or None if it reported none."""
        tokens = self._reported("prompt_tokens")
        return None if tokens is None else int(tokens)

    @property
    def output_tokens(self) -> int | None:
        """Return the tokens billed as output. xAI and Gemini bill thinking so, but count it only in the total."""
        written, total = self._reported("completion_tokens"), self._reported("total_tokens")
        if total is not None and self.input_tokens is not None:
            written = max(written or 0, total - self.input_tokens)
        return None if written is None else int(written)

    def token_details(self, name: str) -> dict[str, int]:
        """Return the counts in one of the usage's breakdowns, such as `cached_tokens` in `prompt_tokens_details`."""
        details = at(self.document, "usage", name)
        counts = {kind: self._reported(name, kind) for kind in details} if isinstance(details, dict) else {}
        return {kind: int(count) for kind, count in counts.items() if count is not None}

    @property
    def cost(self) -> float | None:
        """Return what the endpoint says that it charged, as OpenRouter and xAI do."""
        ticks = self._reported("cost_in_usd_ticks")
        return self._reported("cost") if ticks is None else ticks / _TICKS_PER_DOLLAR

    @property
    def is_billed_upstream(self) -> bool:
        """Return whether OpenRouter used the user's own key for the provider, in which case `cost` is only its fee."""
        return at(self.document, "usage", "is_byok") is True

    @property
    def upstream_cost(self) -> float | None:
        """Return what the provider behind OpenRouter charged, if that is reported."""
        return self._reported("cost_details", "upstream_inference_cost")

    def _reported(self, *path: str) -> float | None:
        """Return the number at this path under `usage`, or None if it is missing or implausible."""
        value = at(self.document, "usage", *path)
        return value if type(value) in (int, float) and 0 <= value < 1e12 else None


def at(value: Any, *path: str | int) -> Any:
    """Return the value at a path of keys and indexes into JSON of any shape, or None if there is none."""
    for step in path:
        if isinstance(step, str):
            value = value.get(step) if isinstance(value, dict) else None
        else:
            value = value[step] if isinstance(value, list) and step < len(value) else None
    return value
