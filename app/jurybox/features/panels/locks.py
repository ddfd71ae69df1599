"""Taking turns on one panel, across replicas. Each lock is held until the commit. SQLite has one writer anyway."""

from hashlib import sha256

from sqlalchemy import BigInteger, Connection, func, literal, select


def lock_panel(connection: Connection, panel: str) -> None:
    """For imports and calibrations. It is taken before the chain's lock."""
    _lock(connection, f"panel {panel}")


def lock_observations(connection: Connection, panel: str) -> None:
    """For writing the panel's observations."""
    _lock(connection, f"observations {panel}")


def lock_queue(connection: Connection, queue: str) -> None:
    """For handing out and answering a queue's items. It is taken before the chain's lock."""
    _lock(connection, f"queue {queue}")


def _lock(connection: Connection, name: str) -> None:
    if connection.dialect.name == "postgresql":
        key = int.from_bytes(sha256(name.encode()).digest()[:8], signed=True)
        connection.execute(select(func.pg_advisory_xact_lock(literal(key, BigInteger))))
