"""Reads from each provider's errors why a call failed, whether to try it again, and when."""

import json
import os
import re
import socket
import ssl
from collections.abc import Iterator
from typing import Any

import httpx

from jurybox.client.retry_after import seconds_to_wait
from jurybox.features.ensembles.completion import Completion, at
from jurybox.infra import clock

DETAIL_LENGTH = 300
SHORTEST_SECRET = 8  # local servers take stand-ins such as "x", and erasing those would mangle every reply

_PASSING_STATUSES = {408, 409, 425, 429}
_FRAGMENT = 6
_WORD = re.compile(r"""[^\s"'`,:;()]+""")


class CallFailed(Exception):
    """A call to a member that gave no completion.

    `reason` is jurybox's short account, and `detail` is the endpoint's own message. Neither holds a key. `code` is
    the endpoint's name for the error. `billed` is the reply, where one that failed still reported its usage.
    `may_be_billed` is true where the model may have run, though no reply that says so was read.
    """

    def __init__(
        self,
        reason: str,
        detail: str | None = None,
        *,
        status: int | None = None,
        code: str | None = None,
        retry: bool = False,
        retry_after: float | None = None,
        may_be_billed: bool = False,
    ) -> None:
        super().__init__(reason)
        self.reason, self.detail, self.status, self.code = reason, detail, status, code
        self.retry, self.retry_after, self.may_be_billed = retry, retry_after, may_be_billed
        self.billed: Completion | None = None

    @property
    def kind(self) -> str:
        """Return the failure's HTTP status, or else its reason, such as `timeout`. Neither quotes the endpoint."""
        return str(self.status or self.reason)


def refusal(status: int, error: Any, headers: httpx.Headers, key: str | None) -> CallFailed:
    """Turn an endpoint's error into a `CallFailed` that says whether and when to retry.

    `error` is the reply's error object, or its text. The message of a 401 is dropped, since it quotes the key.
    """
    parts = [error, at(error, "message"), at(error, "detail"), at(error, "param"), at(error, "metadata", "raw")]
    said = [part if isinstance(part, str) else json.dumps(part) for part in parts[isinstance(error, dict) :] if part]
    message = _without_key(" | ".join(said).strip()[: 2 * DETAIL_LENGTH], key)[:DETAIL_LENGTH]
    code = at(error, "code")
    retry = (status >= 500 or status in _PASSING_STATUSES) and code != "insufficient_quota"
    return CallFailed(
        f"HTTP {status}",
        message if message and status != 401 else None,
        status=status,
        code=_without_key(code[:DETAIL_LENGTH], key) if isinstance(code, str) else None,
        retry=retry,
        retry_after=next(filter(None, _delays(error, headers)), None) if retry else None,
    )


def no_connection(error: httpx.HTTPError) -> CallFailed:
    """Turn a network error into a `CallFailed`.

    httpx's own messages can quote headers, so only the system's account of the fault is kept, or else its type.
    """
    cause: BaseException | None = error
    while cause is not None and not (isinstance(cause, OSError) and cause.errno):
        cause = cause.exceptions[0] if isinstance(cause, ExceptionGroup) else cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        remedy = "To trust a private authority, set SSL_CERT_FILE to a file that holds its certificate."
        return CallFailed("untrusted certificate", f"{cause.verify_message.rstrip('.')}. {remedy}")
    if isinstance(error, httpx.ProxyError):
        detail = "The proxy of HTTPS_PROXY or ALL_PROXY refused it."
    elif isinstance(cause, ssl.SSLError) and isinstance(error, httpx.ConnectError):
        detail = "The TLS handshake failed. A server without TLS needs http://."
    elif isinstance(cause, socket.gaierror):
        detail = "The host's name was not found."
    elif isinstance(cause, ConnectionError) and cause.errno:
        detail = os.strerror(cause.errno)
    else:
        detail = type(error).__name__
    was_sent = isinstance(error, httpx.ReadError | httpx.RemoteProtocolError)
    return CallFailed("connection failed", detail, retry=True, may_be_billed=was_sent)


def _delays(error: Any, headers: httpx.Headers) -> Iterator[float | None]:
    """Yield the seconds to wait before a retry, from each place where a provider may say so, most exact first.

    Those are OpenAI's and Azure's milliseconds, HTTP's own header, and Google's `RetryInfo`.
    """
    now = clock.now()
    yield (seconds_to_wait(headers.get("retry-after-ms", ""), now) or 0) / 1000
    yield seconds_to_wait(headers.get("retry-after", ""), now)
    if isinstance(details := at(error, "details"), list):
        for detail in details:
            yield seconds_to_wait(str(at(detail, "retryDelay")).removesuffix("s"), now)


def _without_key(message: str, key: str | None) -> str:
    """Mask every word of the message that holds a part of the API key.

    Endpoints quote a key in part, as `sk-ab***wxyz`, which no search for the whole of it would find.
    """
    if not key or len(key) < SHORTEST_SECRET:
        return message
    fragments = {key[start : start + _FRAGMENT] for start in range(len(key) - _FRAGMENT + 1)} | {key[-4:]}

    def masked(word: re.Match[str]) -> str:
        return "[key]" if "***" in word[0] or any(fragment in word[0] for fragment in fragments) else word[0]

    return _WORD.sub(masked, message)
