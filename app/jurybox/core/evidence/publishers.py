"""Who published a source, judged by its outlet's name."""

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
"""Whatever follows one of these is its section or edition."""
_LINKS = {"of", "for", "and", "the", "on", "de"}

WELL_KNOWN = frozenset({*_ALIASES.values(), *_BRANDS, "guardian", "economist", "axios", "npr", "msn", "dpa", "upi"})


def fold(text: str) -> str:
    """The text without case or accents."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())))


@lru_cache(maxsize=4096)
def outlet_key(outlet: str) -> str | None:
    """Equal for the spellings of one outlet. None for a blank, or for a stand-in such as "unknown"."""
    words = _name_words(outlet)
    key = words[0] if words and words[0] in _BRANDS else one_spelling("".join(words))
    if not key.isalnum():
        key = "".join(character for character in key if unicodedata.category(character)[0] in "LMN")
    return None if _BLANKS.fullmatch(key) else _ALIASES.get(key, key)


def initials_of(outlet: str) -> str | None:
    """Those of a name of three words or more, as a key: "iea" for the International Energy Agency."""
    if outlet.count(" ") < 2:
        return None
    initials = "".join(word[0] for word in _name_words(outlet) if word not in _LINKS)
    return initials if len(initials) >= 3 else None


def _name_words(outlet: str) -> list[str]:
    return _TRIMMINGS.sub("", " ".join(fold(outlet).replace("&", " and ").split())).split()
