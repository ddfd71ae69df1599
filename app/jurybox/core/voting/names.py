"""Helpers that match different spellings of one name, and that write names and counts into sentences."""

import re
from collections.abc import Collection, Mapping
from itertools import islice
from unicodedata import normalize

from jurybox.core.errors import quote

# Compatibility normalisation would turn 10² into 102 and 1½ into 11⁄2.
_RAISED_OR_LOWERED = re.compile("([²³¹¼-¾⁰-ₜ⅐-⅟]+)")
_MOST_LISTED = 5


def fold(name: str) -> str:
    """Return a key that is equal for names that differ only in surrounding space, Unicode form or case."""
    if name.isascii():
        return name.strip().lower()
    pieces = _RAISED_OR_LOWERED.split(name)
    pieces[::2] = [normalize("NFKC", normalize("NFKC", piece).casefold()) for piece in pieces[::2]]
    return "".join(pieces).strip()


def best_spelling(uses: Mapping[str, int]) -> str:
    """Choose among spellings, given their counts: the most frequent, then the shortest, then by code point."""
    return min(uses, key=lambda spelling: (-uses[spelling], len(spelling), spelling))


def listed(names: Collection[str]) -> str:
    """Join names for a sentence, as in "'a', 'b' and 'c'". Of many names, give the first few and count the rest."""
    quoted = [quote(name) for name in islice(names, _MOST_LISTED)]
    if len(names) > _MOST_LISTED:
        quoted.append(f"{len(names) - _MOST_LISTED:,} more")
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def counted(number: float, noun: str) -> str:
    """Format a number with its noun in the singular or the plural, as in "1 seat" or "3 seats"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
