"""API keys: who is calling, and what they may do."""

import base64
import hashlib
import hmac
import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, get_args

from jurybox.core.voting.request import PANEL_NAME_PATTERN
from jurybox.infra import clock
from jurybox.infra.errors import Misconfigured
from jurybox.infra.reach import UNLIMITED, Reach
from jurybox.infra.settings import Settings

Scope = Literal["read", "vote", "label", "annotate", "spend"]
ALL_SCOPES: frozenset[str] = frozenset(get_args(Scope))

SESSION_COOKIE = "jurybox_session"
SESSION_LENGTH = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class Key:
    """An API key's name, the scopes that it grants, and its reach. The secret is not kept here."""

    name: str
    scopes: frozenset[str]
    reach: Reach = UNLIMITED

    @property
    def may_use_queues(self) -> bool:
        """Return whether the key opens the labelling queues, which show items and take answers."""
        return "annotate" in self.scopes or {"read", "label"} <= self.scopes


ANONYMOUS = Key("anonymous", ALL_SCOPES)


class Keyring:
    """The API keys that are configured. If there are none, every caller is `ANONYMOUS`."""

    def __init__(self, settings: Settings) -> None:
        listed = settings.api_keys.get_secret_value().split(",") if settings.api_keys else []
        parsed = [_parse_key(entry.strip(), place) for place, entry in enumerate(listed, 1) if entry.strip()]
        self._keys = {_digest(secret.encode()): key for secret, key in parsed}
        if listed and not parsed:
            raise Misconfigured("JURYBOX_API_KEYS is set but holds no key.")
        if len(self._keys) < len(parsed):
            raise Misconfigured("JURYBOX_API_KEYS gives one secret to two keys.")
        reaches: dict[str, Reach] = {}
        for key in self._keys.values():
            if reaches.setdefault(key.name, key.reach) != key.reach:
                raise Misconfigured(
                    f"JURYBOX_API_KEYS has two keys named {key.name} that reach different names. Keys with one name "
                    "share cached replies and idempotency keys, so give them the same reach, or different names."
                )

    @property
    def is_empty(self) -> bool:
        """Return whether no API key is configured."""
        return not self._keys

    @property
    def keys(self) -> list[Key]:
        """Return the name, scopes and reach of each configured API key."""
        return list(self._keys.values())

    def identify(self, authorization: str | None, session: str | None = None) -> Key | None:
        """Return the key that an Authorization header or a session token proves, or None if neither proves one.

        The time taken does not depend on which key matches, or on how nearly a secret matches. A Bearer header outranks
        a session. A session, even an expired one, outranks a Basic password, because a browser cannot be made to forget
        such a password.
        """
        if self.is_empty:
            return ANONYMOUS
        authorization = authorization or ""
        if session is None or authorization.lower().startswith("bearer "):
            presented = _digest(_secret_in(authorization))
            matches = [key for digest, key in self._keys.items() if hmac.compare_digest(digest, presented)]
        else:
            expiry, presented = session.partition(".")[0], session.encode()
            signed = [
                key
                for digest, key in self._keys.items()
                if hmac.compare_digest(_session_token(digest, expiry), presented)
            ]
            matches = [key for key in signed if clock.now().timestamp() < int(expiry, 16)]
        return matches[0] if matches else None


def open_session(secret: str) -> str:
    """Return a session token that stands for an API key without revealing its secret.

    Any replica accepts the token until it expires, as long as the key is still configured.
    """
    return _session_token(_digest(secret.encode()), f"{int((clock.now() + SESSION_LENGTH).timestamp()):x}").decode()


def _session_token(digest: bytes, expiry: str) -> bytes:
    """Build a session token: the expiry (Unix time in hexadecimal), a dot, and its HMAC under the key's digest."""
    return f"{expiry}.{hmac.digest(digest, f'session {expiry}'.encode(), 'sha256').hex()}".encode()


def _digest(secret: bytes) -> bytes:
    """Return the SHA-256 digest of a secret, which is the form in which secrets are kept and compared."""
    return hashlib.sha256(secret).digest()


def _secret_in(authorization: str) -> bytes:
    """Extract the secret from a Bearer or Basic Authorization header. Return empty bytes for any other header."""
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


def _parse_key(entry: str, place: int) -> tuple[str, Key]:
    """Parse one entry of JURYBOX_API_KEYS into its secret and its key. An error names the entry by its `place`."""
    if ":" not in entry:
        # The name comes from the secret, so that reordering the list does not rename the key. The hash is a slow one
        # because the name is public, and must not help to guess the secret.
        fingerprint = hashlib.pbkdf2_hmac("sha256", entry.encode(), b"jurybox key name", 20_000)
        return entry, Key(f"key-{fingerprint[:4].hex()}", ALL_SCOPES)
    named = re.fullmatch(r"([\w.@-]{1,64}):(.+):([^:]+)", entry, re.ASCII)
    if not named:
        raise Misconfigured(
            f"JURYBOX_API_KEYS: key {place} must be a secret with no colon, name:secret:scope+scope, or "
            "name:secret:scope+scope:panel+panel, with a name of up to 64 letters, digits and . _ @ -"
        )
    # A secret may hold colons, so the place of the scopes tells whether a reach follows them.
    name, middle, last = named.groups()
    secret, _, before_last = middle.rpartition(":")
    final_scopes, inner_scopes = _scopes_in(last), _scopes_in(before_last) if secret else None
    if final_scopes and inner_scopes:
        raise Misconfigured(
            f"JURYBOX_API_KEYS: the last two parts of key {place} both read as scopes, so it is unclear where its "
            "secret ends. Give it another secret or, if the last part names a panel, end that name with *."
        )
    if final_scopes:
        return middle, Key(name, final_scopes)
    if not inner_scopes:
        raise Misconfigured(
            f"JURYBOX_API_KEYS: key {place} has an unknown scope. The scopes are {', '.join(get_args(Scope))}."
        )
    patterns = tuple(sorted(set(last.split("+"))))
    if not all(re.fullmatch(PANEL_NAME_PATTERN, pattern.replace("*", "_")) for pattern in patterns):
        raise Misconfigured(
            f"JURYBOX_API_KEYS: key {place} must end in the names of panels and ensembles, joined by +. "
            "A name has letters, digits and . _ -, and * stands for any of those."
        )
    return secret, Key(name, inner_scopes, Reach(patterns, name))


def _scopes_in(text: str) -> frozenset[str] | None:
    """Return the scopes in text such as `read+vote`, or None if any part of it is no scope."""
    scopes = frozenset(text.split("+"))
    return scopes if scopes <= ALL_SCOPES else None
