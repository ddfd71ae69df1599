"""The limits on the size of an election's request."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    """The sizes past which an election is refused."""

    ballots: int = 100_000
    candidates: int = 1_000
    cells: int = 10_000_000
    """The most that the number of ballots times the number of candidates may be."""
    name_length: int = 256
    text_length: int = 20_000
    """The most characters in an answer or a reason."""
    metadata_bytes: int = 64 * 1024
    work: int = 300_000_000
    """The steps that one request may take, each about a tenth of a microsecond."""

    def spelt(self, name: str) -> str:
        """Format the named limit with the setting that raises it, for an error: "1,000 (JURYBOX_MAX_CANDIDATES)"."""
        return spelt_limit(getattr(self, name), name)


def spelt_limit(limit: int, name: str) -> str:
    """Format a limit's value with the setting that raises it, for an error: "1,000 (JURYBOX_MAX_CANDIDATES)"."""
    return f"{limit:,} (JURYBOX_MAX_{name.upper()})"


DEFAULT_LIMITS = Limits()
