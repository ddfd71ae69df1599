"""What the audit log holds, and how one record is hashed onto the last. `docs/audit.md` gives the format."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import Any, NamedTuple, Self

from sqlalchemy import Connection, Table

from jurybox.core.formats.strict_json import dumps, loads_stored
from jurybox.infra import clock
from jurybox.infra.entropy import random_hex
from jurybox.infra.errors import Gone

FORMAT = 1


class Receipt(NamedTuple):
    """A record's place and hash, which together vouch for the whole chain up to it."""

    sequence: int
    hash: str


GENESIS = Receipt(0, "0" * 64)


class IndexRow(NamedTuple):
    """A row by which a feature finds a record. Stored with the record, it gets its `sequence` and `created_at`."""

    table: str
    values: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Entry:
    """A record that has no place in the chain yet. Making one is the slow part, and needs no lock."""

    kind: str
    subject: str
    """The id of what the record is about. An election and its outcomes share one."""
    parent: str | None
    """The subject whose contents this one copies, and with which it must be erased."""
    payload: bytes
    salt: str
    digest: str
    index: IndexRow | None

    @classmethod
    def of(
        cls, kind: str, subject: str, contents: object, *, parent: str | None = None, index: IndexRow | None = None
    ) -> Self:
        payload, salt = dumps(contents), random_hex()
        return cls(kind, subject, parent, payload, salt, digest_of(salt, payload), index)


class LogRecord(NamedTuple):
    """A row of the log."""

    sequence: int
    format: int
    kind: str
    subject: str
    parent: str | None
    actor: str
    created_at: datetime
    digest: str
    previous: str
    hash: str
    size: int
    redacted_by: int | None
    salt: str | None
    payload: bytes | None

    @classmethod
    def after(cls, head: Receipt, entry: Entry, actor: str, created_at: datetime) -> Self:
        envelope = (head.sequence + 1, FORMAT, entry.kind, entry.subject, entry.parent, actor, created_at, entry.digest)
        seal = _hash(*envelope, head.hash)
        return cls(*envelope, head.hash, seal, len(entry.payload), None, entry.salt, entry.payload)

    @property
    def receipt(self) -> Receipt:
        return Receipt(self.sequence, self.hash)

    def expected_hash(self) -> str:
        return _hash(*self[:9])

    def has_edited_contents(self) -> bool:
        return self.payload is not None and self.digest != digest_of(str(self.salt), self.payload)

    def raw_contents(self) -> bytes:
        if self.payload is None:
            raise Gone(f"The contents of {self.kind} {self.subject} were erased by audit record {self.redacted_by}.")
        return self.payload

    def contents(self) -> Any:
        return loads_stored(self.raw_contents())


def digest_of(salt: str, payload: bytes) -> str:
    """Salted, so that once the salt is erased the digest cannot confirm a guess at the contents."""
    digest = sha256(salt.encode())
    digest.update(payload)
    return digest.hexdigest()


def _hash(
    sequence: int,
    format: int,
    kind: str,
    subject: str,
    parent: str | None,
    actor: str,
    created_at: datetime,
    digest: str,
    previous: str,
) -> str:
    envelope = [format, sequence, kind, subject, parent, actor, clock.rfc3339(created_at), digest, previous]
    return sha256(dumps(envelope)).hexdigest()


class AuditFinding(NamedTuple):
    """Something that an audit must report about a record."""

    sequence: int
    message: str
    is_damage: bool = True
    """False where the record is intact, and today's engine merely decides it differently."""


Eraser = Callable[[Connection, Sequence[str]], None]
Check = Callable[[Sequence[LogRecord]], Awaitable[Iterable[AuditFinding]]]


@dataclass(frozen=True, slots=True)
class RecordKind:
    """What a feature tells the audit commands about one kind of record."""

    name: str
    check: Check | None = None
    """Decides a page of intact, unerased records again, and checks the feature's own tables against them."""
    erase: Eraser | None = None
    """Deletes what the feature's own tables hold about these subjects, of which some may not be its own."""
    columns: Callable[[Any], Mapping[str, object]] = field(default=lambda _: {})
    """Picks, from a record's contents, the fields that a CSV export has columns for."""
    is_erasable: bool = True
    """False for records that hold no ballots, and without which later ones could not be checked."""
    index: Table | None = None
    """The table that has a row for each unerased record of this kind, and no other rows."""
