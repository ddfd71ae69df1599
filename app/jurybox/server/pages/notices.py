"""Carries the result of a form across the redirect that follows it, in a cookie that the next page reads once."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Literal, Self

import msgspec

COOKIE = "jurybox_notice"

_MOST_COOKIE_BYTES = 3_000
"""Browsers drop a cookie of over 4,096 bytes, and nginx by default refuses a response whose headers pass that."""
_MOST_UNPACKED_BYTES = 64 * 1024


class Notice(msgspec.Struct, frozen=True):
    """What a page says of the form that led to it, and the text to put back into that form."""

    tone: Literal["good", "warn", "bad"]
    lines: list[str]
    typed: str = ""
    comment: str = ""

    @classmethod
    def refusal(cls, cause: str, *, typed: str | None = None, comment: str | None = None) -> Self:
        """Return the notice that nothing was saved, and why."""
        return cls("bad", [f"Not saved. {cause}"], typed or "", comment or "")

    @classmethod
    def unpack(cls, cookie: str) -> Self | None:
        """Return the notice in a cookie, or None if the cookie is empty or is not one that `pack` made."""
        try:
            packed = urlsafe_b64decode(cookie + "==")
            return msgspec.json.decode(zlib.decompressobj().decompress(packed, _MOST_UNPACKED_BYTES), type=cls)
        except (ValueError, zlib.error, msgspec.DecodeError):
            return None

    def pack(self) -> str:
        """Return the notice as a cookie's value. If it is too long for that, its longest texts lose their ends."""
        texts = [self.typed, self.comment, *self.lines]
        while True:
            data = msgspec.json.encode(Notice(self.tone, texts[2:], *texts[:2]))
            cookie = urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")
            if len(cookie) <= _MOST_COOKIE_BYTES and len(data) <= _MOST_UNPACKED_BYTES:
                return cookie
            longest = max(map(len, texts)) * 3 // 4
            texts = [text if len(text) <= longest else text[: longest - 1] + "…" for text in texts]
