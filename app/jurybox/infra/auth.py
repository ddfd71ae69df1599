"""API keys: who is calling, and what they may do."""

import base64
import hashlib
import hmac
import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, get_args

from jurybox.infra import clock
from jurybox.infra.errors import Misconfigured
from jurybox.infra.settings import Settings

Scope = Literal["read", "vote", "label", "spend"]
ALL_SCOPES: frozenset[str] = frozenset(get_args(Scope))

SESSION_COOKIE = "jurybox_session"
SESSION_LENGTH = timedelta(days=14)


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

    @property
    def keys(self) -> list[Key]:
        return list(self._keys.values())

    def identify(self, authorization: str | None, session: str | None = None) -> Key | None:
        """The key of an Authorization header or a session. The time taken does not depend on which, or how nearly.

        A browser cannot be made to forget a Basic password, so a session outranks one, even once it has ended.
        """
        if self.is_empty:
            return ANONYMOUS
        authorization = authorization or ""
        if session is None or authorization.lower().startswith("bearer "):
            presented = _digest(_secret_in(authorization))
            matches = [key for digest, key in self._keys.items() if hmac.compare_digest(digest, presented)]
        else:
            end, presented = session.partition(".")[0], session.encode()
            signed = [key for digest, key in self._keys.items() if hmac.compare_digest(_token(digest, end), presented)]
            matches = [key for key in signed if clock.now().timestamp() < int(end, 16)]
        return matches[0] if matches else None


def open_session(secret: str) -> str:
    """A token that stands for a key without revealing it. Any replica accepts it, for as long as the key is listed."""
    return _token(_digest(secret.encode()), f"{int((clock.now() + SESSION_LENGTH).timestamp()):x}").decode()


def _token(digest: bytes, end: str) -> bytes:
    return f"{end}.{hmac.digest(digest, f'session {end}'.encode(), 'sha256').hex()}".encode()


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
