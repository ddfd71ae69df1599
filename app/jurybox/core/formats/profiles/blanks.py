"""What ballots, forms and cast vote records write where a voter named nobody."""

import re
from functools import lru_cache

from jurybox.core.formats.cells import MISSING

_DASHES = re.compile(r"[-‐–—_.?/]+")
_SKIPPED = re.compile(
    r"undervote[sd]?|skipped|(?:left)?blank|(?:un|not)(?:ranked|marked|answered)"
    r"|no(?:vote|selection|choice|preference|rank|ranking|response|mark)"
)
_OVERVOTE = re.compile(r"overvote[sd]?")
_LONGEST = 20


def is_blank(cell: str) -> bool:
    """No value, or only dashes."""
    return cell in MISSING or bool(_DASHES.fullmatch(cell))


def is_skipped(cell: str) -> bool:
    """`undervote`, `(blank)` or `No selection`."""
    return bool(_SKIPPED.fullmatch(_letters(cell)))


def is_overvote(cell: str) -> bool:
    """The voter marked several names where one was allowed, and the record does not say which."""
    return bool(_OVERVOTE.fullmatch(_letters(cell)))


@lru_cache(maxsize=1024)
def is_unranked(cell: str) -> bool:
    """`N/A` is something that a voter may answer, but it is no rank and no name."""
    return is_blank(cell) or cell.lower() == "n/a" or is_skipped(cell)


def _letters(cell: str) -> str:
    return "".join(filter(str.isalnum, cell.lower())) if len(cell) <= _LONGEST else ""
