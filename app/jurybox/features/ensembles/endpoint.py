"""One request to an OpenAI-compatible chat endpoint, and what its reply means."""

import asyncio
import json
import os
from dataclasses import dataclass
from typing import Any

import httpx

from jurybox.client.retry_after import seconds_to_wait
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.prompts import Prompt
from jurybox.features.ensembles.replies import well_formed
from jurybox.infra import clock

_MAX_REPLY_BYTES = 1024 * 1024
_DETAIL_LENGTH = 300
_SHORTEST_SECRET = 8  # local servers take stand-ins such as "x", and erasing those would mangle every reply
_PASSING_STATUSES = {408, 409, 425, 429}


@dataclass(frozen=True, slots=True)
class Completion:
    """What a model wrote. The counts and the cost are None where the endpoint did not report them."""

    text: str
    finish_reason: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None


class CallFailed(Exception):
    """`reason` is ours and short; `detail` is the endpoint's own message. Neither holds a key."""

    def __init__(
        self,
        reason: str,
        detail: str | None = None,
        *,
        status: int | None = None,
        retry: bool = False,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(reason)
        self.reason, self.detail, self.status = reason, detail, status
        self.retry, self.retry_after = retry, retry_after


def new_client() -> httpx.AsyncClient:
    """Members set their own timeouts and limits. Redirects are not followed, and loopback never goes by a proxy."""
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=32)
    tls = httpx.create_ssl_context()
    direct = httpx.AsyncHTTPTransport(verify=tls, limits=limits)
    loopback = {f"all://{host}": direct for host in ("localhost", "127.0.0.1", "[::1]")}
    return httpx.AsyncClient(verify=tls, timeout=None, limits=limits, mounts=loopback)


def request_body(member: Member, prompt: Prompt, temperature: float) -> dict[str, Any]:
    """`temperature` applies where the member has none of its own."""
    system = f"{member.prompt}\n\n{prompt.system}" if member.prompt else prompt.system
    body: dict[str, Any] = {
        "model": member.model_id,
        "messages": [{"role": "system", "content": system}, {"role": "user", "content": prompt.user}],
        "temperature": temperature if member.temperature is None else member.temperature,
        "max_tokens": member.max_tokens,
    }
    if member.json_schema and prompt.schema:
        schema = {"name": "ballot", "strict": True, "schema": prompt.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    return body | member.extra_body


def refused_parameter(member: Member, failure: CallFailed, body: dict[str, Any]) -> str | None:
    """The parameter that a 400 names, if we can do without it. A temperature that the member set is never dropped."""
    if failure.status not in (400, 422):
        return None
    negotiable = ["max_tokens"] if member.temperature is not None else ["max_tokens", "temperature"]
    # A limit that is too large is refused under the right name, and Ollama would ignore the other name.
    detail = (failure.detail or "").lower()
    if "too large" in detail or "context length" in detail:
        return None
    return next((name for name in negotiable if name in body and name in detail), None)


def without_parameters(body: dict[str, Any], refused: set[str]) -> dict[str, Any]:
    """OpenAI's reasoning models take no temperature, and call the token limit `max_completion_tokens`."""
    accepted = {name: value for name, value in body.items() if name not in refused}
    if "max_tokens" in refused:
        accepted["max_completion_tokens"] = body["max_tokens"]
    return accepted


def api_key(member: Member) -> str | None:
    if member.api_key_env is None:
        return None
    key = os.environ.get(member.api_key_env, "").strip()
    if not key:
        raise CallFailed(f"{member.api_key_env} is not set")
    if not (key.isascii() and key.isprintable()):
        raise CallFailed(f"{member.api_key_env} holds characters that a header cannot")
    return key


async def send(client: httpx.AsyncClient, member: Member, body: dict[str, Any], key: str | None) -> Completion:
    """One attempt. A timeout is final, since the model may well have run, and been paid for."""
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
    try:
        async with (
            asyncio.timeout(member.timeout_seconds),
            client.stream("POST", member.url, content=json.dumps(body), headers=headers) as response,
        ):
            content = bytearray()
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > _MAX_REPLY_BYTES:
                    raise CallFailed("the reply is too large")
    except TimeoutError:
        raise CallFailed("timeout") from None
    except httpx.HTTPError as error:
        # Only the type: httpx's messages can quote headers.
        raise CallFailed("connection failed", type(error).__name__, retry=True) from None
    return _interpret(response, content, key)


def _interpret(response: httpx.Response, content: bytearray, key: str | None) -> Completion:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        document = None
    choice = _at(document, "choices", 0)
    error = _at(document, "error") or _at(choice, "error")
    if not response.is_success:
        raise _failure(response.status_code, error or document, response, key)
    if error or _at(choice, "finish_reason") == "error":
        # A gateway has sent its 200 by the time that the provider behind it fails.
        code = str(_at(error, "code"))
        raise _failure(int(code) if len(code) == 3 and code.isdecimal() else 502, error, response, key)
    if not isinstance(_at(choice, "message"), dict):
        raise CallFailed("the reply is not a chat completion", retry=True)
    finish_reason = _at(choice, "finish_reason")
    input_tokens = _amount(_at(document, "usage", "prompt_tokens"))
    output_tokens = _amount(_at(document, "usage", "completion_tokens"))
    return Completion(
        text=_scrub(_text_of(_at(choice, "message", "content")), key),
        finish_reason=_scrub(finish_reason, key)[:_DETAIL_LENGTH] if isinstance(finish_reason, str) else None,
        input_tokens=None if input_tokens is None else int(input_tokens),
        output_tokens=None if output_tokens is None else int(output_tokens),
        cost=_amount(_at(document, "usage", "cost")),
    )


def _failure(status: int, error: Any, response: httpx.Response, key: str | None) -> CallFailed:
    parts = [error, _at(error, "message"), _at(error, "detail"), _at(error, "param"), _at(error, "metadata", "raw")]
    message = " | ".join(part for part in parts if isinstance(part, str))
    # Refusals of a key quote parts of it, which no search for the whole key would find.
    detail = None if status in (401, 403) else _scrub(message, key)[:_DETAIL_LENGTH] or None
    retry = status >= 500 or status in _PASSING_STATUSES
    if _at(error, "code") == "insufficient_quota":
        retry = False
    after = seconds_to_wait(response.headers.get("Retry-After", ""), clock.now()) if retry else None
    return CallFailed(f"HTTP {status}", detail, status=status, retry=retry, retry_after=after)


def _text_of(content: Any) -> str:
    """Content is a string, null, or a list of parts of which some are reasoning."""
    if isinstance(content, list):
        texts = (_at(part, "text") for part in content if _at(part, "type") == "text")
        return "".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


def _scrub(text: str, key: str | None) -> str:
    return well_formed(text.replace(key, "[key]") if key and len(key) >= _SHORTEST_SECRET else text)


def _amount(value: Any) -> float | None:
    return value if type(value) in (int, float) and 0 <= value < 1e12 else None


def _at(value: Any, *path: str | int) -> Any:
    """The value at a path into JSON of any shape, or None."""
    for step in path:
        if isinstance(step, str):
            value = value.get(step) if isinstance(value, dict) else None
        else:
            value = value[step] if isinstance(value, list) and step < len(value) else None
    return value
