"""Idempotency keys. A key is stored in the same transaction as the work, so neither exists without the other."""

import codecs
import hmac
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any, NamedTuple, Self

from msgspec.json import Encoder
from sqlalchemy import Connection, bindparam, delete, select

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import loads_stored
from jurybox.infra.reach import UNLIMITED, Reach
from jurybox.infra.storage.tables import idempotency_keys

_KEYS_DELETED_AT_ONCE = 5_000
_SORTED_JSON = Encoder(order="sorted", decimal_format="number")
_FIRST_USES = select(*idempotency_keys.c["key", "fingerprint", "memo"]).where(
    idempotency_keys.c.key.in_(bindparam("keys", expanding=True))
)


class KeyClaim(NamedTuple):
    """A request's claim to an idempotency key. Both parts are digests, so nothing that a caller wrote is kept."""

    key: str
    fingerprint: str
    """A digest of the request's body and query, which tells a true repeat from another use of the same key."""

    @classmethod
    def of(cls, actor: str, route: str, key: str, body: bytes, query: bytes = b"") -> Self:
        """Make the claim of a request whose body and query are compared byte for byte."""
        return cls(_scoped_digest(actor, route, key), hmac.digest(key.encode() + query, body, "sha256").hex())

    @classmethod
    def of_json(cls, actor: str, route: str, key: str, body: bytes) -> Self:
        """Make the claim of a request with a JSON body.

        Spacing, escapes and the order of keys are ignored, since a retry may well have been serialised afresh.
        """
        # A body that is not JSON is refused later, with a message that says why.
        with suppress(ValueError, ArithmeticError, RecursionError):
            body = _SORTED_JSON.encode(loads_stored(body.removeprefix(codecs.BOM_UTF8)))
        return cls.of(actor, route, key, body)


@dataclass(frozen=True, slots=True)
class Caller:
    """The name on whose behalf something is stored, and the request's claim to an idempotency key if it has one."""

    name: str
    claim: KeyClaim | None = None
    may_label: bool = True
    """False for an API key without the scope `label`. Its elections inherit outcomes on stricter conditions."""
    reach: Reach = UNLIMITED


class Repeat(Exception):
    """The request has been carried out before. `memo` is what the first request left for finding its reply."""

    def __init__(self, memo: Any) -> None:
        super().__init__(memo)
        self.memo = memo


class FirstUse(NamedTuple):
    """The fingerprint and the memo of the request that first used an idempotency key."""

    fingerprint: str
    memo: bytes

    def error_for(self, claim: KeyClaim) -> Repeat | InvalidInput:
        """Return the error for a later claim to the key: `Repeat` for the same request, `InvalidInput` for another."""
        if claim.fingerprint == self.fingerprint:
            return Repeat(loads_stored(self.memo))
        return InvalidInput.at(
            ["Idempotency-Key"], "This Idempotency-Key was already used with a different body or query."
        )


def first_uses(connection: Connection, keys: Collection[str]) -> dict[str, FirstUse]:
    """Return the first use of each of these idempotency keys that has been used, by key."""
    rows = connection.execute(_FIRST_USES, {"keys": list(keys)}) if keys else ()
    return {key: FirstUse(fingerprint, memo) for key, fingerprint, memo in rows}


def _scoped_digest(actor: str, route: str, key: str) -> str:
    """Return the digest under which an idempotency key is stored. It differs for each caller and each route."""
    return sha256(repr((actor, route, key)).encode()).hexdigest()


def forget_some(connection: Connection, cutoff: datetime) -> int:
    """Delete some idempotency keys from before the cutoff, few enough for a short transaction. Return how many."""
    old = select(idempotency_keys.c.key).where(idempotency_keys.c.created_at < cutoff).limit(_KEYS_DELETED_AT_ONCE)
    return connection.execute(delete(idempotency_keys).where(idempotency_keys.c.key.in_(old))).rowcount
