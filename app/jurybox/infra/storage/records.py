"""The records of the audit log, and how each is hashed onto the one before. See `docs/audit-format.md`.

A record has a payload, which holds its contents and can be erased, and an envelope, which is the rest and is hashed. A
record that holds text also has a textless payload, which takes the payload's place when only the text is erased. The
envelope holds a digest of each, so neither can be edited, before or after.
"""

from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import Any, NamedTuple, Self

from sqlalchemy import Connection, Table

from jurybox.core.formats.strict_json import dumps, loads_stored
from jurybox.infra import clock
from jurybox.infra.entropy import random_hex
from jurybox.infra.errors import Gone

FORMAT = 2
READABLE_FORMATS = (1, 2)
"""The formats that some release has written. Format 1 has no textless payloads."""

TEXT_ERASED = "text_erased"
"""The field that is true in every textless payload, by which a reader of the contents can tell."""

_SALT_DIGITS = 32


class Receipt(NamedTuple):
    """A record's place and hash, which together vouch for the whole chain up to it."""

    sequence: int
    hash: str


GENESIS = Receipt(0, "0" * 64)


class IndexRow(NamedTuple):
    """A row of a feature's own table, by which the feature finds a record.

    It is stored with the record, and gets the record's `sequence` and `created_at`.
    """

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
    textless: bytes | None = None
    textless_digest: str | None = None
    format: int = 1
    """The default is for the rows of an import that an earlier release staged, which do not say what their text is."""

    @classmethod
    def of(
        cls,
        kind: str,
        subject: str,
        contents: object,
        *,
        textless: Mapping[str, object] | None,
        parent: str | None = None,
        index: IndexRow | None = None,
    ) -> Self:
        """Make an entry from its contents: encode them as JSON, and compute their digest with a new salt.

        `textless` is what stays of the contents once their text is erased. None declares that they hold no text.
        """
        payload, salt = dumps(contents), random_hex()
        kept = None if textless is None else dumps({**textless, TEXT_ERASED: True})
        kept_digest = None if kept is None else digest_of(textless_salt(salt), kept)
        return cls(kind, subject, parent, payload, salt, digest_of(salt, payload), index, kept, kept_digest, FORMAT)


def keeping(contents: Mapping[str, object], names: Collection[str]) -> dict[str, object] | None:
    """Return the named fields of some contents as their `textless` form, or None where they have no other field.

    What stays is named, and not what goes, so that a field which is added later cannot outlive an erasure by mistake.
    """
    kept = only(contents, names)
    return None if len(kept) == len(contents) else kept


def only(fields: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    """Return those of a mapping's fields that are named, in the mapping's own order."""
    return {name: value for name, value in fields.items() if name in names}


class LogRecord(NamedTuple):
    """A row of the audit log. Once the record is erased, its `payload` and `salt` are None.

    Once only its text is erased, `payload` holds what was `textless`, and `salt` is the salt of that.
    """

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
    textless_digest: str | None
    text_erased_by: int | None
    textless: bytes | None

    @classmethod
    def after(cls, head: Receipt, entry: Entry, actor: str, created_at: datetime) -> Self:
        """Make the record that puts an entry in the chain directly after `head`."""
        about = entry.format, entry.kind, entry.subject, entry.parent
        envelope = (head.sequence + 1, *about, actor, created_at, entry.digest, head.hash)
        seal, kept = _envelope_hash(*envelope, entry.textless_digest), (entry.textless_digest, None, entry.textless)
        return cls(*envelope, seal, len(entry.payload), None, entry.salt, entry.payload, *kept)

    @property
    def receipt(self) -> Receipt:
        """The record's sequence number and hash."""
        return Receipt(self.sequence, self.hash)

    def expected_hash(self) -> str:
        """Compute the hash that the record's envelope should have. It equals `hash` unless the record was changed."""
        return _envelope_hash(*self[:9], self.textless_digest)

    def has_edited_contents(self) -> bool:
        """Return whether either payload no longer matches its digest. What an erasure leaves is not edited."""
        salt = str(self.salt)
        if self.format == 1 and self.textless_digest is not None:  # The hash of format 1 would not cover it.
            return True
        if self.payload is None:
            return self.textless is not None
        if len(salt) != _SALT_DIGITS:  # Or else the start of a payload could be moved into its salt.
            return True
        if self.text_erased_by is not None:
            return self.textless is not None or self.textless_digest != digest_of(salt, self.payload)
        of_textless = None if self.textless is None else digest_of(textless_salt(salt), self.textless)
        return (self.digest, self.textless_digest) != (digest_of(salt, self.payload), of_textless)

    def raw_contents(self) -> bytes:
        """Return the payload as the JSON bytes that were stored. Raise `Gone` if it has been erased."""
        if self.payload is None:
            raise Gone(f"The contents of {self.kind} {self.subject} were erased by audit record {self.redacted_by}.")
        return self.payload

    def contents(self) -> Any:
        """Return the payload, parsed from JSON. Raise `Gone` if it has been erased."""
        return loads_stored(self.raw_contents())


def digest_of(salt: str, payload: bytes) -> str:
    """Return the SHA-256 digest of a salt and a payload. Once the salt is erased, it cannot confirm a guess."""
    digest = sha256(salt.encode())
    digest.update(payload)
    return digest.hexdigest()


def textless_salt(salt: str) -> str:
    """Return the salt of a record's textless payload. It outlives the record's own salt, and does not give it away."""
    return sha256(salt.encode()).hexdigest()[:_SALT_DIGITS]


def _envelope_hash(
    sequence: int,
    format: int,
    kind: str,
    subject: str,
    parent: str | None,
    actor: str,
    created_at: datetime,
    digest: str,
    previous: str,
    textless_digest: str | None,
) -> str:
    """Return a record's hash: the SHA-256 of its envelope's fields and the previous hash, as a JSON array."""
    envelope = [format, sequence, kind, subject, parent, actor, clock.rfc3339(created_at), digest, previous]
    if format != 1:
        envelope.append(textless_digest)
    return sha256(dumps(envelope)).hexdigest()


class AuditFinding(NamedTuple):
    """Something that an audit must report about a record."""

    sequence: int
    message: str
    is_damage: bool = True
    """Whether the record is damaged. If not, it is intact and today's engine merely decides it differently."""


Eraser = Callable[[Connection, Sequence[str]], None]
Check = Callable[[Sequence[LogRecord]], Awaitable[Iterable[AuditFinding]]]


@dataclass(frozen=True, slots=True)
class RecordKind:
    """A feature's description of one kind of record, which tells the audit commands how to handle it."""

    name: str
    check: Check | None = None
    """A function that decides a page of intact, unerased records again, and checks the feature's tables against them.
    """
    erase: Eraser | None = None
    """A function that deletes what the feature's tables hold about some subjects, which may include other kinds'."""
    columns: Callable[[Any], Mapping[str, object]] = field(default=lambda _: {})
    """A function that picks, from a record's contents, the fields that a CSV export has columns for."""
    is_erasable: bool = True
    """Whether such records may be erased. False suits those that hold no ballots, and are needed to check later ones.
    """
    index: Table | None = None
    """The table that has a row for each unerased record of this kind, and no other rows."""
    may_hold_text: bool = True
    """Whether such a record in format 1, which does not say what its text is, must be taken to hold some."""
