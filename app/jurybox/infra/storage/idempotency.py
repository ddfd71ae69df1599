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
from jurybox.infra.storage.tables import idempotency_keys

_FORGOTTEN_AT_ONCE = 5_000
_SORTING = Encoder(order="sorted", decimal_format="number")
_FIRST_USES = select(*idempotency_keys.c["key", "fingerprint", "memo"]).where(
    idempotency_keys.c.key.in_(bindparam("keys", expanding=True))
)


class KeyClaim(NamedTuple):
    """Claims an idempotency key. Both parts are digests: nothing a caller wrote is kept."""

    key: str
    fingerprint: str

    @classmethod
    def of(cls, actor: str, route: str, key: str, body: bytes, query: bytes = b"") -> Self:
        return cls(_scoped(actor, route, key), hmac.digest(key.encode() + query, body, "sha256").hex())

    @classmethod
    def of_json(cls, actor: str, route: str, key: str, body: bytes) -> Self:
        """Spacing, escapes and the order of keys are ignored: a retry may well have been serialised afresh."""
        # What is not JSON is refused later, with its cause.
        with suppress(ValueError, ArithmeticError, RecursionError):
            body = _SORTING.encode(loads_stored(body.removeprefix(codecs.BOM_UTF8)))
        return cls.of(actor, route, key, body)


@dataclass(frozen=True, slots=True)
class Caller:
    """On whose behalf something is stored."""

    name: str
    claim: KeyClaim | None = None


class Repeat(Exception):
    """This request has been carried out before. `memo` is what the first one left for finding its reply."""

    def __init__(self, memo: Any) -> None:
        super().__init__(memo)
        self.memo = memo


class FirstUse(NamedTuple):
    fingerprint: str
    memo: bytes

    def objection_to(self, claim: KeyClaim) -> Repeat | InvalidInput:
        if claim.fingerprint == self.fingerprint:
            return Repeat(loads_stored(self.memo))
        return InvalidInput.at(
            ["Idempotency-Key"], "This Idempotency-Key was already used with a different body or query."
        )


def first_uses(connection: Connection, keys: Collection[str]) -> dict[str, FirstUse]:
    rows = connection.execute(_FIRST_USES, {"keys": list(keys)}) if keys else ()
    return {key: FirstUse(fingerprint, memo) for key, fingerprint, memo in rows}


def _scoped(actor: str, route: str, key: str) -> str:
    return sha256(repr((actor, route, key)).encode()).hexdigest()


def forget_some(connection: Connection, cutoff: datetime) -> int:
    """Delete keys from before the cutoff, few enough to keep the transaction short, and say how many."""
    old = select(idempotency_keys.c.key).where(idempotency_keys.c.created_at < cutoff).limit(_FORGOTTEN_AT_ONCE)
    return connection.execute(delete(idempotency_keys).where(idempotency_keys.c.key.in_(old))).rowcount
