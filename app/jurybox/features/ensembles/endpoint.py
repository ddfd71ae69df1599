"""Sends one request to an OpenAI-compatible chat endpoint, and reads the response."""

import asyncio
import json
import os
import zlib
from typing import Any

import httpx

from jurybox.core.formats.strict_json import dumps
from jurybox.features.ensembles.completion import Completion, at
from jurybox.features.ensembles.failures import SHORTEST_SECRET, CallFailed, no_connection, refusal
from jurybox.features.ensembles.members import Member
from jurybox.features.ensembles.replies import well_formed
from jurybox.infra import tracing

TIMEOUT, TOO_LARGE = "timeout", "the reply is too large"

_NOT_A_COMPLETION = "the reply is not a chat completion"
_MAX_REPLY_BYTES = 1024 * 1024
_MAX_REPLY_BYTES_WITH_LOGPROBS = 16 * _MAX_REPLY_BYTES  # Twenty alternatives take some kilobytes for each token.
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_MOST_NESTING = 64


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
    headers = {"Content-Type": "application/json", "Accept-Encoding": "gzip"}
    headers |= {"Authorization": f"Bearer {key}"} if key else {}
    headers |= tracing.tracer.headers() if tracing.tracer else {}
    limit = _MAX_REPLY_BYTES_WITH_LOGPROBS if body.get("logprobs") else _MAX_REPLY_BYTES
    try:
        async with (
            asyncio.timeout(member.timeout_seconds),
            client.stream("POST", member.url, content=dumps(body), headers=headers) as response,
        ):
            content = await _read_within(response, limit)
    except TimeoutError:
        raise CallFailed(TIMEOUT, may_be_billed=True) from None
    except httpx.HTTPError as error:
        raise no_connection(error) from None
    return _interpret(response, content, key)


async def _read_within(response: httpx.Response, limit: int) -> bytearray:
    """Read and unpack a response's body, and raise `CallFailed` as soon as it passes `limit` bytes.

    httpx would unpack each chunk whole, and a small chunk can unpack to a thousand times its size.
    """
    is_packed = response.headers.get("content-encoding", "").lower() in ("gzip", "deflate")
    unpacker, content, received = zlib.decompressobj(_GZIP_OR_ZLIB), bytearray(), 0
    async for chunk in response.aiter_raw():
        received += len(chunk)
        try:
            content += unpacker.decompress(chunk, limit + 1 - len(content)) if is_packed else chunk
        except zlib.error:
            raise CallFailed(_NOT_A_COMPLETION, retry=True, may_be_billed=True) from None
        if max(len(content), received) > limit:
            raise CallFailed(TOO_LARGE, may_be_billed=True)
    return content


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
        failure = refusal(response.status_code, error or document, response.headers, key)
    elif error or at(choice, "finish_reason") == "error":
        # A gateway has sent its 200 by the time that the provider behind it fails.
        code = str(at(error, "code"))
        failure = refusal(int(code) if len(code) == 3 and code.isdecimal() else 502, error, response.headers, key)
    elif isinstance(at(choice, "message"), dict):
        return Completion(document)
    else:
        failure = CallFailed(_NOT_A_COMPLETION, retry=True, may_be_billed=True)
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
