"""API keys: who is calling, and what they may do."""

import base64
import hashlib
import hmac
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple, get_args

from jurybox.core.voting.request import PANEL_NAME_PATTERN
from jurybox.infra import clock
from jurybox.infra.entropy import random_hex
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


class Session(NamedTuple):
    """One browser's use of a key, from signing in until it signs out or the session expires."""

    id: str
    key: Key
    expires_at: datetime


class Keyring:
    """The API keys that are configured. If there are none, every caller is `ANONYMOUS`."""

    def __init__(self, settings: Settings) -> None:
        listed = settings.api_keys.get_secret_value().split(",") if settings.api_keys else []
        parsed = [_parse_key(entry.strip(), place) for place, entry in enumerate(listed, 1) if entry.strip()]
        self._keys = {_digest(secret.encode()): key for secret, key in parsed}
        if listed and not parsed:
            raise Misconfigured("JURYBOX_API_KEYS is set but holds no key.")
        if len(self._keys) < len(parsed):
            raise Misconfigured("JURYBOX_API_KEYS gives one secret to two keys. Give each key its own.")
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

    def identify(self, authorization: str) -> Key | None:
        """Return the key that an Authorization header proves, or None if it proves none.

        The time taken does not depend on which key matches, or on how nearly a secret matches.
        """
        if self.is_empty:
            return ANONYMOUS
        presented = _digest(_secret_in(authorization))
        matches = [key for digest, key in self._keys.items() if hmac.compare_digest(digest, presented)]
        return matches[0] if matches else None

    def read_session(self, token: str) -> Session | None:
        """Return the session that a token stands for, or None if no key signed the token or it has expired."""
        claims, presented = token.rpartition(".")[0], token.encode()
        signers = [key for digest, key in self._keys.items() if hmac.compare_digest(_sign(digest, claims), presented)]
        expiry, _, session_id = claims.partition(".")
        if not signers or not session_id:
            return None
        session = Session(session_id, signers[0], datetime.fromtimestamp(int(expiry, 16), UTC))
        return session if clock.now() < session.expires_at else None


def open_session(secret: str) -> str:
    """Return the token of a new session, which stands for an API key without revealing its secret.

    Any replica accepts the token until it expires or its holder signs out, as long as the key is still configured.
    """
    expiry = int((clock.now() + SESSION_LENGTH).timestamp())
    return _sign(_digest(secret.encode()), f"{expiry:x}.{random_hex()}").decode()


def check_default_panels(keys: Iterable[Key], ensembles: Collection[str]) -> None:
    """Raise `Misconfigured` unless each limited key has a panel of its own, KEY.ENSEMBLE, for each of its ensembles."""
    owners: dict[str, str] = {}
    for key in filter(lambda key: key.reach.is_limited, keys):
        for ensemble in filter(key.reach.matches, ensembles):
            panel = key.reach.default_panel(ensemble)
            if panel in ensembles:
                fault = "which is also the name of an ensemble"
            elif owners.setdefault(panel, key.name) != key.name:
                fault = f"and so would those of the key {owners[panel]}"
            elif "spend" in key.scopes and not re.fullmatch(PANEL_NAME_PATTERN, panel):
                fault = "but a panel's name has at most 64 letters, digits and . _ -"
            else:
                continue
            raise Misconfigured(
                f"JURYBOX_API_KEYS: the calls of the key {key.name} to the ensemble {ensemble} would be stored in the "
                f"panel {panel}, {fault}. Rename the key."
            )


def _sign(digest: bytes, claims: str) -> bytes:
    """Build a session's token: its claims, a dot, and their HMAC under the key's digest.

    The claims are the expiry, as Unix time in hexadecimal, a dot, and the session's id.
    """
    return f"{claims}.{hmac.digest(digest, f'session {claims}'.encode(), 'sha256').hex()}".encode()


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
            "secret ends. If the first of the two is part of the secret, choose a secret with no colon. If the second "
            "is the name of a panel, add * to the end of that name."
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
