"""The identification of a source's publisher from the name of its outlet."""

import re
import unicodedata
from functools import lru_cache

from jurybox.core.evidence.vocabulary import one_spelling

_BLANKS = re.compile(
    r"|n[ad]|none|null|undefined|unspecified|anonymous|various|other|web|website|internet|online|tbd"
    r"|(?:unknown|no)(?:source|outlet|publisher)?|not(?:available|specified|stated|given|provided|known)"
)
_TRIMMINGS = re.compile(
    r"^the |, the$| via .+|(?<=\w),? (?:inc|ltd|llc|plc|gmbh|corp|co|online|staff)\.?$|(?<=\w) \([^()]*\)$"
)
# Latin, Greek and Cyrillic accents, and the vowel points of Hebrew and Arabic.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u0655\u0670]")
_ALIASES = {
    "ap": "associatedpress", "apnews": "associatedpress", "afp": "agencefrancepresse", "thomsonreuters": "reuters",
    "ft": "financialtimes", "nyt": "newyorktimes", "nytimes": "newyorktimes", "wsj": "wallstreetjournal",
    "wapo": "washingtonpost",
}  # fmt: skip
_BRANDS = ("reuters", "bloomberg", "bbc", "cnn", "cnbc", "xinhua", "yahoo", "forbes", "politico", "nikkei")
"""Outlets whose name may be followed by a section or an edition, as in "BBC Sport", and still be one outlet."""
_LINKS = {"of", "for", "and", "the", "on", "de"}

WELL_KNOWN = frozenset({*_ALIASES.values(), *_BRANDS, "guardian", "economist", "axios", "npr", "msn", "dpa", "upi"})


def fold(text: str) -> str:
    """Return the text without case or accents."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())))


@lru_cache(maxsize=4096)
def outlet_key(outlet: str) -> str | None:
    """Return a key that is equal for the spellings of one outlet, or None for a blank or the likes of "unknown"."""
    words = _name_words(outlet)
    key = words[0] if words and words[0] in _BRANDS else one_spelling("".join(words))
    if not key.isalnum():
        key = "".join(character for character in key if unicodedata.category(character)[0] in "LMN")
    return None if _BLANKS.fullmatch(key) else _ALIASES.get(key, key)


def initials_of(outlet: str) -> str | None:
    """Return the initials of an outlet's name, such as "iea" for the International Energy Agency.

    Return None if the name has fewer than three words, not counting those such as "of".
    """
    if outlet.count(" ") < 2:
        return None
    initials = "".join(word[0] for word in _name_words(outlet) if word not in _LINKS)
    return initials if len(initials) >= 3 else None


def _name_words(outlet: str) -> list[str]:
    """Split an outlet's name into words, without case, accents or trimmings such as "The" and "Ltd"."""
    return _TRIMMINGS.sub("", " ".join(fold(outlet).replace("&", " and ").split())).split()
