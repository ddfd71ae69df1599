"""When two spellings are one name, and how to speak of names in a sentence."""

import re
from collections.abc import Collection, Mapping
from itertools import islice
from unicodedata import normalize

from jurybox.core.errors import quote

# Compatibility normalisation would turn 10² into 102 and 1½ into 11⁄2.
_RAISED_OR_LOWERED = re.compile("([²³¹¼-¾⁰-ₜ⅐-⅟]+)")
_MOST_LISTED = 5


def fold(name: str) -> str:
    """Equal for names that differ only in surrounding space, Unicode form or case."""
    if name.isascii():
        return name.strip().lower()
    pieces = _RAISED_OR_LOWERED.split(name)
    pieces[::2] = [normalize("NFKC", normalize("NFKC", piece).casefold()) for piece in pieces[::2]]
    return "".join(pieces).strip()


def best_spelling(uses: Mapping[str, int]) -> str:
    """The most frequent spelling, then the shortest, then the first by code point."""
    return min(uses, key=lambda spelling: (-uses[spelling], len(spelling), spelling))


def listed(names: Collection[str]) -> str:
    """'a', 'b' and 'c'; of many names, the first few."""
    quoted = [quote(name) for name in islice(names, _MOST_LISTED)]
    if len(names) > _MOST_LISTED:
        quoted.append(f"{len(names) - _MOST_LISTED:,} more")
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def counted(number: float, noun: str) -> str:
    """'1 seat', '3 seats'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
