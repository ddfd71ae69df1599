"""The tables of the audit log, and the column types that features share."""

from datetime import UTC, datetime

from sqlalchemy import (
    BigInteger,
    Column,
    DateTime,
    Dialect,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    text,
)

metadata = MetaData()

SequenceNumber = BigInteger().with_variant(Integer(), "sqlite")
"""The column type of a record's sequence number. On SQLite only INTEGER makes a primary key the row's own address."""


class Moment(TypeDecorator[datetime]):
    """A column type for a time that goes in and comes out in UTC, though SQLite keeps no zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        """Convert a time to UTC before it is stored."""
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        """Return a stored time in UTC. PostgreSQL gives it in the session's zone, and SQLite with no zone."""
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


class JsonBytes(TypeDecorator[bytes]):
    """A column type for JSON that is kept byte for byte.

    PostgreSQL's `jsonb` would refuse an escaped NUL, and would rewrite numbers and the order of keys.
    """

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> str | None:
        """Decode JSON bytes to text before they are stored."""
        return None if value is None else value.decode()

    def process_result_value(self, value: str | bytes | None, dialect: Dialect) -> bytes | None:
        """Encode stored text as the JSON bytes that it came from."""
        return value.encode() if isinstance(value, str) else value


_HOLDS_TEXT = text("textless IS NOT NULL")

audit_log = Table(
    "audit_log",
    metadata,
    Column("sequence", SequenceNumber, primary_key=True, autoincrement=False),
    Column("format", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("parent", Text),
    Column("actor", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("digest", Text, nullable=False),
    Column("previous", Text, nullable=False),
    Column("hash", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("redacted_by", BigInteger),
    Column("salt", Text),
    Column("payload", JsonBytes),
    Column("textless_digest", Text),
    Column("text_erased_by", BigInteger),
    Column("textless", JsonBytes),
    Index("audit_log_by_subject", "subject"),
    Index(
        "audit_log_by_parent",
        "parent",
        postgresql_where=text("parent IS NOT NULL"),
        sqlite_where=text("parent IS NOT NULL"),
    ),
    Index(
        "audit_log_reviews", "sequence", postgresql_where=text("kind = 'review'"), sqlite_where=text("kind = 'review'")
    ),
    Index("audit_log_with_text", "created_at", postgresql_where=_HOLDS_TEXT, sqlite_where=_HOLDS_TEXT),
)

audit_head = Table(
    "audit_head",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("sequence", BigInteger, nullable=False),
    Column("hash", Text, nullable=False),
)
"""A table with one row, which marks the end of the chain. A transaction that extends the chain locks that row."""

idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    Column("key", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("memo", JsonBytes, nullable=False),
    Column("created_at", Moment, nullable=False),
    Index("idempotency_keys_by_age", "created_at"),
)
