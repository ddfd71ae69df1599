"""How large a request may be."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    """The sizes past which an election is refused."""

    ballots: int = 100_000
    candidates: int = 1_000
    cells: int = 10_000_000
    """Ballots times candidates."""
    name_length: int = 256
    text_length: int = 20_000
    """An answer or a reason, in characters."""
    metadata_bytes: int = 64 * 1024


DEFAULT_LIMITS = Limits()
