"""API keys: who is calling, and what they may do."""

import base64
import hashlib
import hmac
import re
from dataclasses import dataclass
from typing import Literal, get_args

from jurybox.infra.errors import Misconfigured
from jurybox.infra.settings import Settings

Scope = Literal["read", "vote", "label", "spend"]
ALL_SCOPES: frozenset[str] = frozenset(get_args(Scope))


@dataclass(frozen=True, slots=True)
class Key:
    name: str
    scopes: frozenset[str]


ANONYMOUS = Key("anonymous", ALL_SCOPES)


class Keyring:
    """The configured keys. With none, every caller is `ANONYMOUS`."""

    def __init__(self, settings: Settings) -> None:
        listed = settings.api_keys.get_secret_value().split(",") if settings.api_keys else []
        parsed = [_parse(entry.strip(), place) for place, entry in enumerate(listed, 1) if entry.strip()]
        self._keys = {_digest(secret.encode()): key for secret, key in parsed}
        if listed and not parsed:
            raise Misconfigured("JURYBOX_API_KEYS is set but holds no key.")
        if len(self._keys) < len(parsed):
            raise Misconfigured("JURYBOX_API_KEYS gives one secret to two keys.")

    @property
    def is_empty(self) -> bool:
        return not self._keys

    def identify(self, authorization: str | None) -> Key | None:
        """The key that an Authorization header holds. The time taken does not depend on which, or how nearly."""
        if self.is_empty:
            return ANONYMOUS
        presented = _digest(_secret_in(authorization or ""))
        matches = [key for digest, key in self._keys.items() if hmac.compare_digest(digest, presented)]
        return matches[0] if matches else None


def _digest(secret: bytes) -> bytes:
    return hashlib.sha256(secret).digest()


def _secret_in(authorization: str) -> bytes:
    scheme, _, credentials = authorization.partition(" ")
    try:
        match scheme.lower():
            case "bearer":
                return credentials.strip().encode("latin-1")
            case "basic":
                return base64.b64decode(credentials).partition(b":")[2]
    except ValueError:
        pass
    return b""


def _parse(entry: str, place: int) -> tuple[str, Key]:
    if ":" not in entry:
        # Named after itself, so that reordering the list does not rename it; slowly, as the name is no secret.
        fingerprint = hashlib.pbkdf2_hmac("sha256", entry.encode(), b"jurybox key name", 20_000)
        return entry, Key(f"key-{fingerprint[:4].hex()}", ALL_SCOPES)
    named = re.fullmatch(r"([\w.@-]{1,64}):(.+):([^:]+)", entry, re.ASCII)
    if not named:
        raise Misconfigured(
            f"JURYBOX_API_KEYS: key {place} must be a secret with no colon, or name:secret:scope+scope "
            "with a name of up to 64 letters, digits and . _ @ -"
        )
    name, secret, scopes = named.groups()
    key = Key(name, frozenset(scopes.split("+")))
    if not key.scopes <= ALL_SCOPES:
        raise Misconfigured(
            f"JURYBOX_API_KEYS: key {place} has an unknown scope. The scopes are {', '.join(get_args(Scope))}."
        )
    return secret, key
