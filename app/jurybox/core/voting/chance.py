"""Seeded randomness that never changes: an audit must recount an election years later."""

from collections.abc import Iterable
from hashlib import sha256


def shuffled(names: Iterable[str], seed: int, purpose: str) -> list[str]:
    """Return the names in a random order that depends only on the seed and the purpose.

    The order is that of a hash, so neither the order given nor the version of Python affects it.
    """
    return sorted(names, key=lambda name: sha256(f"{purpose}:{seed}:{name}".encode()).digest())
