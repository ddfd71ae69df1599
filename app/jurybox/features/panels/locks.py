"""Provides the locks by which work on one panel, or on one key's spending, takes turns, across replicas.

Each lock is held until the commit. SQLite has one writer anyway.
"""

from hashlib import sha256

from sqlalchemy import BigInteger, Connection, func, literal, select


def lock_panel(connection: Connection, panel: str) -> None:
    """Lock a panel until the commit, to change its imports, calibrations or task. Take it before the chain's lock."""
    _lock(connection, f"panel {panel}")


def lock_observations(connection: Connection, panel: str) -> None:
    """Lock a panel's observations for writing, until the commit."""
    _lock(connection, f"observations {panel}")


def lock_queue(connection: Connection, queue: str) -> None:
    """Lock a queue until the commit, to hand out or answer its items. Take it before the chain's lock."""
    _lock(connection, f"queue {queue}")


def lock_spending(connection: Connection, key_name: str) -> None:
    """Lock an API key's spending until the commit, to decide what its budget still has room for."""
    _lock(connection, f"spending {key_name}")


def _lock(connection: Connection, name: str) -> None:
    """Take PostgreSQL's advisory lock for this name until the transaction ends. On SQLite, do nothing."""
    if connection.dialect.name == "postgresql":
        key = int.from_bytes(sha256(name.encode()).digest()[:8], signed=True)
        connection.execute(select(func.pg_advisory_xact_lock(literal(key, BigInteger))))
