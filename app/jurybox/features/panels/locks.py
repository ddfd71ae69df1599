"""Taking turns on one panel, across replicas."""

from hashlib import sha256

from sqlalchemy import BigInteger, Connection, func, literal, select


def lock_panel(connection: Connection, panel: str) -> None:
    """Held until the commit, and taken before the chain's lock. SQLite has one writer anyway."""
    if connection.dialect.name == "postgresql":
        key = int.from_bytes(sha256(f"panel {panel}".encode()).digest()[:8], signed=True)
        connection.execute(select(func.pg_advisory_xact_lock(literal(key, BigInteger))))
