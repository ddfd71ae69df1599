"""Seeded randomness that never changes: an audit must recount an election years later."""

from collections.abc import Iterable
from hashlib import sha256


def shuffled(names: Iterable[str], seed: int, purpose: str) -> list[str]:
    """The names in an order that depends on the seed and the purpose alone, not on the order given or on Python."""
    return sorted(names, key=lambda name: sha256(f"{purpose}:{seed}:{name}".encode()).digest())
