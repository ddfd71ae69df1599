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
    work: int = 300_000_000
    """The steps that one request may take, each about a tenth of a microsecond."""

    def spelt(self, name: str) -> str:
        """A limit with the setting that raises it, for a refusal: "1,000 (JURYBOX_MAX_CANDIDATES)"."""
        return spelt_limit(getattr(self, name), name)


def spelt_limit(limit: int, name: str) -> str:
    return f"{limit:,} (JURYBOX_MAX_{name.upper()})"


DEFAULT_LIMITS = Limits()
