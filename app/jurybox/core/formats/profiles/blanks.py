"""Recognises what ballots, forms and cast vote records write where a voter named nobody."""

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
    """Say whether a cell holds no value, or only dashes and similar marks."""
    return cell in MISSING or bool(_DASHES.fullmatch(cell))


def is_skipped(cell: str) -> bool:
    """Say whether a cell states that the voter marked nothing, as `undervote`, `(blank)` and `No selection` do."""
    return bool(_SKIPPED.fullmatch(_lowercase_alphanumerics(cell)))


def is_overvote(cell: str) -> bool:
    """Say whether a cell is `overvote`: the voter marked several names where one was allowed."""
    return bool(_OVERVOTE.fullmatch(_lowercase_alphanumerics(cell)))


@lru_cache(maxsize=1024)
def is_unranked(cell: str) -> bool:
    """Say whether a cell holds no rank and no name: it is blank, skipped or `N/A`."""
    return is_blank(cell) or cell.lower() == "n/a" or is_skipped(cell)


def _lowercase_alphanumerics(cell: str) -> str:
    """Return a short cell's letters and digits in lower case, and "" for a cell too long to be a marker."""
    return "".join(filter(str.isalnum, cell.lower())) if len(cell) <= _LONGEST else ""
