"""Sends one request to an OpenAI-compatible chat endpoint, and reads the response."""

import asyncio
import json
import os
import re
from collections.abc import Collection
from typing import Any

import httpx

from jurybox.core.formats.strict_json import dumps
from jurybox.features.ensembles.completion import Completion, at
from jurybox.features.ensembles.failures import SHORTEST_SECRET, CallFailed, no_connection, refusal
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.replies import well_formed

TIMEOUT, TOO_LARGE = "timeout", "the reply is too large"

_MAX_REPLY_BYTES = 1024 * 1024
_MOST_NESTING = 64
_OUT_OF_RANGE = re.compile(r"too large|context length|^(?!.*(?:unsupported|not support)).*\b\d{3,}\b", re.DOTALL)


def refused_parameter(failure: CallFailed, body: dict[str, Any], negotiable: Collection[str]) -> str | None:
    """Return the `negotiable` parameter of the body that a 400 or 422 complains of, or None if it names none."""
    if failure.status not in (400, 422):
        return None
    detail = (failure.detail or "").lower()
    if _OUT_OF_RANGE.search(detail):
        # A limit that is too large is refused under the right name, and Ollama would ignore the other name.
        negotiable = [name for name in negotiable if name != "max_tokens"]
    return next((name for name in negotiable if name in body and name in detail), None)


def without_parameters(body: dict[str, Any], refused: set[str]) -> dict[str, Any]:
    """Return the body without the refused parameters, and with a refused `max_tokens` under its other name.

    OpenAI's reasoning models take no temperature, and call the token limit `max_completion_tokens`.
    """
    accepted = {name: value for name, value in body.items() if name not in refused}
    if "max_tokens" in refused and "max_tokens" in body:
        accepted["max_completion_tokens"] = body.get("max_completion_tokens") or body["max_tokens"]
    return accepted


def api_key(member: Member) -> str | None:
    """Return the member's key from the environment, or None if it needs none. Raise `CallFailed` if it is unusable."""
    if member.api_key_env is None:
        return None
    key = os.environ.get(member.api_key_env, "").strip()
    if not key:
        raise CallFailed(f"{member.api_key_env} is not set")
    if not (key.isascii() and key.isprintable()):
        raise CallFailed(f"{member.api_key_env} holds characters that a header cannot")
    return key


async def send(client: httpx.AsyncClient, member: Member, body: dict[str, Any], key: str | None) -> Completion:
    """Send one request, and return its completion or raise `CallFailed`.

    A timeout is not to be retried, since the model may well have run, and been paid for.
    """
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
    try:
        async with (
            asyncio.timeout(member.timeout_seconds),
            client.stream("POST", member.url, content=dumps(body), headers=headers) as response,
        ):
            content = bytearray()
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > _MAX_REPLY_BYTES:
                    raise CallFailed(TOO_LARGE)
    except TimeoutError:
        raise CallFailed(TIMEOUT) from None
    except httpx.HTTPError as error:
        raise no_connection(error) from None
    return _interpret(response, content, key)


def _interpret(response: httpx.Response, content: bytearray, key: str | None) -> Completion:
    """Return the completion in an HTTP response, or raise `CallFailed` with the error that the response holds."""
    try:
        document = _scrubbed(json.loads(content), key)
    except (ValueError, RecursionError):
        is_text = response.headers.get("content-type", "").startswith("text/plain")
        document = content.decode(errors="replace") if is_text else None
    choice = at(document, "choices", 0)
    error = at(document, "error") or at(document, 0, "error") or at(choice, "error")  # Gemini's come in an array.
    if not response.is_success:
        raise refusal(response.status_code, error or document, response.headers, key)
    if error or at(choice, "finish_reason") == "error":
        # A gateway has sent its 200 by the time that the provider behind it fails.
        code = str(at(error, "code"))
        failure = refusal(int(code) if len(code) == 3 and code.isdecimal() else 502, error, response.headers, key)
    elif isinstance(at(choice, "message"), dict):
        return Completion(document)
    else:
        failure = CallFailed("the reply is not a chat completion", retry=True)
    failure.billed = Completion(document) if at(document, "usage") else None
    raise failure


def _scrubbed(value: Any, key: str | None, depth: int = 0) -> Any:
    """Return the JSON without the API key and without lone surrogates, so that it can be stored and passed on."""
    if depth > _MOST_NESTING:
        raise RecursionError
    if isinstance(value, str):
        return well_formed(value.replace(key, "[key]") if key and len(key) >= SHORTEST_SECRET else value)
    if isinstance(value, list):
        return [_scrubbed(each, key, depth + 1) for each in value]
    if isinstance(value, dict):
        return {_scrubbed(name, key): _scrubbed(each, key, depth + 1) for name, each in value.items()}
    return value
