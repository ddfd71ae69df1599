"""Stand-ins: the names that free-text answers go by once their text has been erased from the audit log.

A stand-in holds three digests of its answer, so that answers can still be matched in each way that their texts were: by
meaning within an election, as one label across a panel, and letter for letter. Stand-ins are stored for good, so the
layout and the digests must never change. Where no statistic needs to match an answer, its stand-in is only a number.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from string import ascii_lowercase
from typing import NamedTuple

from jurybox.core.voting.answers import answer_key
from jurybox.core.voting.names import fold

LONGEST_LABEL = 64
"""A candidate whose name is longer than this is text, whoever named it."""

VERDICT_WORDS = frozenset(
    ("true", "false", "yes", "no", "pass", "fail", "correct", "incorrect", "approve", "reject", "tie", "draw")
).union(ascii_lowercase, map(str, range(11)))
"""The answers that are labels wherever they are given."""

PREFIX = "erased_"
_STAND_IN = re.compile(PREFIX + "(?:([0-9a-f]{8})([0-9a-f]{10})([0-9a-f]{14})|([0-9]{1,9}))")
_LONGEST_PARSED_LABEL = 200


class _Digests(NamedTuple):
    """The three parts of a stand-in. In a numbered stand-in, each is the number."""

    meaning: str
    label: str
    spelling: str


def is_verdict_word(name: str) -> bool:
    """Tell whether a name is one of the `VERDICT_WORDS`, in any case, and perhaps with a full stop."""
    return len(name) <= LONGEST_LABEL and fold(name).removesuffix(".") in VERDICT_WORDS


@lru_cache(maxsize=64)  # An election and its outcome ask for the same few.
def stand_in_for(text: str) -> str:
    """Return the stand-in that holds a text's digests. That of a stand-in is itself."""
    return text if is_stand_in(text) else PREFIX + meaning_digest(text) + label_digest(text) + spelling_digest(text)


def numbered_stand_in(number: int) -> str:
    """Return a stand-in that holds nothing of its text."""
    return f"{PREFIX}{number}"


def is_stand_in(name: str) -> bool:
    """Tell whether a name is a stand-in of either kind."""
    return name.startswith(PREFIX) and _digests_in(name) is not None


def is_numbered(name: str) -> bool:
    """Tell whether a name is a stand-in that holds only a number, so that no text can be matched to it."""
    return is_stand_in(name) and len(name) < len(PREFIX) + 32


def label_spelling(name: str) -> str:
    """Return a text that is equal for spellings of one label. Long text is no label, so it is not worth parsing."""
    return _short_label_spelling(name) if len(name) <= _LONGEST_PARSED_LABEL else fold(name)


def meaning_digest(name: str) -> str:
    """Return a digest that is equal for answers of equal meaning, and for their stand-ins."""
    return own.meaning if (own := _digests_in(name)) else _digest(answer_key(name.strip()) or fold(name), 4)


def label_digest(name: str) -> str:
    """Return a digest that is equal for the spellings of one label, and for their stand-ins."""
    return _short_label_digest(name) if len(name) <= _LONGEST_PARSED_LABEL else _digest(label_spelling(name), 5)


def spelling_digest(name: str) -> str:
    """Return a digest that is equal only for one text and its stand-in."""
    return own.spelling if (own := _digests_in(name)) else _digest(name, 7)


def find_same_text(name: str, candidates: Sequence[str]) -> int | None:
    """Return the position of the candidate that is this very text, where either of the two may be its stand-in."""
    if name in candidates:
        return candidates.index(name)
    if not any(map(is_stand_in, (name, *candidates))):
        return None
    spellings, wanted = list(map(spelling_digest, candidates)), spelling_digest(name)
    return spellings.index(wanted) if wanted in spellings else None


def find_same_meaning(name: str, candidates: Sequence[str], same: Iterable[Sequence[str]]) -> int | None:
    """Return the position of the one candidate that means what a name does, where any of them may be a stand-in.

    Each of the groups in `same` lists spellings that are one answer.
    """
    meant, groups = {meaning_digest(name)}, [set(map(meaning_digest, group)) for group in same]
    while wider := set[str]().union(*(group for group in groups if group & meant)) - meant:
        meant |= wider
    found = [at for at, candidate in enumerate(candidates) if meaning_digest(candidate) in meant]
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=4096)
def _short_label_spelling(name: str) -> str:
    """Return the key of the answer that a short name means, or else the case-folded name. Results are cached."""
    folded = fold(name)
    return answer_key(folded) or folded


@lru_cache(maxsize=4096)
def _short_label_digest(name: str) -> str:
    """Return the `label_digest` of a short name. Results are cached."""
    return own.label if (own := _digests_in(name)) else _digest(label_spelling(name), 5)


def _digests_in(name: str) -> _Digests | None:
    """Return the parts of a stand-in, or None where the name is no stand-in."""
    if not (name.startswith(PREFIX) and (parts := _STAND_IN.fullmatch(name))):
        return None
    return _Digests(parts[1] or parts[4], parts[2] or parts[4], parts[3] or parts[4])


def _digest(text: str, size: int) -> str:
    """Return a BLAKE2b hash of a text, of so many bytes, in hexadecimal."""
    return blake2b(text.encode(errors="surrogatepass"), digest_size=size).hexdigest()
