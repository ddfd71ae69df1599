"""Says why a chat has no reply, in the shapes of error that OpenAI's and Anthropic's SDKs read."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from jurybox.features.chat.schemas import AnthropicError, OpenAIError
from jurybox.features.ensembles.caller import Reply
from jurybox.features.ensembles.endpoint import TIMEOUT

_TYPES = {401: "authentication_error", 402: "insufficient_quota", 403: "permission_error", 429: "rate_limit_error"}
_ANTHROPIC_TYPES = _TYPES | {
    402: "billing_error",
    404: "not_found_error",
    413: "request_too_large",
    503: "overloaded_error",
}
_CODES = {
    401: "invalid_api_key",
    402: "insufficient_quota",
    404: "model_not_found",
    413: "request_too_large",
    429: "rate_limit_exceeded",
}


class ChatError(NamedTuple):
    """The reason for a chat's having no reply. `param` is the place in the request that is at fault."""

    status: int
    message: str
    code: str | None = None
    param: str | None = None

    def for_openai(self) -> OpenAIError:
        """Return the error's body in Chat Completions and Responses."""
        kind = _TYPES.get(self.status, "server_error" if self.status >= 500 else "invalid_request_error")
        code = self.code or _CODES.get(self.status)
        return {"error": {"message": self.message, "type": kind, "param": self.param, "code": code}}

    def for_anthropic(self) -> AnthropicError:
        """Return the error's body in Messages. Anthropic's own errors have no `param` or `code`."""
        kind = _ANTHROPIC_TYPES.get(self.status, "api_error" if self.status >= 500 else "invalid_request_error")
        return {"type": "error", "error": self.for_openai()["error"] | {"type": kind}}


def shared_failure(replies: Sequence[tuple[str, Reply[Any]]], members: Collection[str]) -> ChatError | None:
    """Return the error for a chat in which every member was asked and every call failed, or else None.

    `replies` holds the member's name and the reply of each call, and `members` names all of the ensemble's members.
    A 4xx that every member gave is passed on. Otherwise the status is 502, which SDKs retry, only if most of the
    failures may pass, and is 422 if they will last.
    """
    if {name for name, _ in replies} != set(members) or not all(reply.failed for _, reply in replies):
        return None
    lines = (": ".join(filter(None, (name, reply.failed, reply.detail))) for name, reply in replies)
    message = f"Every member failed. {'; '.join(sorted(set(lines)))}"
    errors = [reply.error for _, reply in replies if reply.error]
    status, *others = {reply.error.status if reply.error else None for _, reply in replies}
    if status and not others and 400 <= status < 500:
        details, codes = {error.detail for error in errors}, {error.code for error in errors} - {None}
        own_words = details.pop() if len(details) == 1 else None
        return ChatError(status, own_words or message, codes.pop() if len(codes) == 1 else None)
    if 2 * sum(error.retry or error.reason == TIMEOUT for error in errors) > len(replies):
        return ChatError(502, message, "no_member_answered")
    return ChatError(422, message, "undecided")
