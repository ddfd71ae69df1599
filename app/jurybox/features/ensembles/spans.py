"""The span of a call to a model, which follows OpenTelemetry's conventions for GenAI inference."""

from collections.abc import Awaitable, Callable, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import httpx

from jurybox.features.ensembles.completion import Completion, at
from jurybox.features.ensembles.failures import CallFailed
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.spending import Usage
from jurybox.infra import tracing

if TYPE_CHECKING:
    from jurybox.infra.tracing.sdk import Attributes

CallResult = tuple[Completion | CallFailed, Usage]

_PROVIDERS = {
    ".anthropic.com": "anthropic",
    ".deepseek.com": "deepseek",
    ".generativelanguage.googleapis.com": "gcp.gemini",
    ".groq.com": "groq",
    ".mistral.ai": "mistral_ai",
    ".openai.azure.com": "azure.ai.openai",
    ".x.ai": "x_ai",
}
"""The conventions' name for each provider, by how its host's name ends. Any other gets its protocol's, `openai`."""
_NUMBERS: dict[str, Callable[[Any], float]] = {"max_tokens": int, "seed": int, "temperature": float, "top_p": float}
_LARGEST_NUMBER = 2**63 - 1
_LONGEST_ID = 200


async def in_model_span(
    member: Member, body: Mapping[str, Any], calling: Callable[[], Awaitable[CallResult]]
) -> CallResult:
    """Make one call to a member in a span that covers its waits and retries, and return its result."""
    if tracing.tracer is None:
        return await calling()
    with tracing.tracer.span(f"chat {member.model_id}", _request_attributes(member, body), is_client=True) as span:
        result, usage = await calling()
        span.add({"jurybox.model.requests": usage.calls, "jurybox.model.cost": usage.cost})
        if isinstance(result, CallFailed):
            span.fail(result.kind)
        else:
            span.add(_response_attributes(result))
        return result, usage


def _request_attributes(member: Member, body: Mapping[str, Any]) -> "Attributes":
    """Return the attributes that are known before a call is made. Of its body, they hold only numbers."""
    url = httpx.URL(member.base_url)
    provider = next((name for ending, name in _PROVIDERS.items() if f".{url.host}".endswith(ending)), "openai")
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": provider,
        "gen_ai.request.model": member.model_id,
        "gen_ai.output.type": "json" if at(body, "response_format", "type") in ("json_object", "json_schema") else None,
        "server.address": url.host,
        "server.port": url.port or (443 if url.scheme == "https" else 80),
    } | {f"gen_ai.request.{name}": kind(body[name]) for name, kind in _NUMBERS.items() if _is_number(body.get(name))}


def _is_number(value: object) -> bool:
    """Return whether a parameter, which may be anything that a chat's caller sent, is a number that OTLP can hold."""
    return isinstance(value, int | float | Decimal) and -_LARGEST_NUMBER <= value <= _LARGEST_NUMBER


def _response_attributes(completion: Completion) -> "Attributes":
    """Return the attributes of a completion: its id, model, ending and tokens."""
    identifier = completion.document.get("id")
    read, written = map(completion.token_details, ("prompt_tokens_details", "completion_tokens_details"))
    return {
        "gen_ai.response.id": identifier[:_LONGEST_ID] if isinstance(identifier, str) else None,
        "gen_ai.response.model": completion.served_model,
        "gen_ai.response.finish_reasons": [completion.finish_reason] if completion.finish_reason else None,
        "gen_ai.usage.input_tokens": completion.input_tokens,
        "gen_ai.usage.output_tokens": completion.output_tokens,
        "gen_ai.usage.cache_read.input_tokens": read.get("cached_tokens") or None,
        "gen_ai.usage.reasoning.output_tokens": written.get("reasoning_tokens") or None,
    }
