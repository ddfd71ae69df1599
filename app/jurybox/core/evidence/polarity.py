"""Words that turn a statement into its opposite while leaving the rest of it the same."""

import re
from functools import lru_cache
from typing import NamedTuple

_LONGEST_WORD = 300
"""The most characters of a word that are searched. In a script without spaces, a word is a whole sentence."""

_NEGATION = re.compile(
    r"\b(?:not|no(?!\.)|never|none|neither|nor|without|cannot|den(?:y|ies|ied)|fail(?:s|ed)?|false"
    r"|nicht|kein\w*|pas|non|não|nunca|niet|inte|ikke|nie|не|нет|لا|لم|لن)\b|n't\b|[不未没沒无無非]|ない|ません|않|नहीं",
    re.IGNORECASE,
)
_UP = re.compile(
    r"\b(?:up|ris(?:e[sn]?|ing)|rose|rais(?:e[sd]?|ing)|gr[eo]w(?:s|n|th|ing)?|increas\w+|gain(?:s|ed)?|high(?:er|est)?"
    r"|(?:jump|climb|soar|boost)(?:s|ed)?|surge[sd]?|hikes?|w[io]ns?|approve[sd]?|accept(?:s|ed)?"
    r"|steig\w+|stieg\w*|hausse|augment\w+|sube[n]?|aument\w+|cre[s]?ce[n]?|вырос\w*|рост)\b"
    r"|[升涨漲增増高]|증가|상승|ارتف",
    re.IGNORECASE,
)
_DOWN = re.compile(
    r"\b(?:down|fall(?:s|en|ing)?|fell|drop(?:s|ped)?|de(?:creas|clin)\w+|shr[iau]nks?|cuts?|low(?:ers?|ered|est)?"
    r"|slump(?:s|ed)?|plunge[sd]?|s[ia]nks?|los(?:es?|t|s|ses)|reject(?:s|ed)?"
    r"|sink(?:t|en)|fällt|baisse\w*|recul\w*|baja[n]?|cae[n]?|diminu\w+|упал\w*|снизил\w+|падение)\b"
    r"|[降跌减減低]|감소|하락|انخف",
    re.IGNORECASE,
)


class Polarity(NamedTuple):
    """Whether a text holds a negation, and whether it speaks of a rise or a fall."""

    is_negated: bool
    direction: int
    """1 where a text speaks only of a rise or a success, -1 only of a fall or a defeat, and otherwise 0."""


def polarity_of(text: str) -> Polarity:
    """Return whether a text holds a negation, and whether it speaks of a rise or a fall."""
    signs = [sign for word in text.split() for sign in _signs_in(word[:_LONGEST_WORD])]
    return Polarity(_NEGATION in signs, (_UP in signs) - (_DOWN in signs))


@lru_cache(maxsize=16_384)
def _signs_in(word: str) -> tuple[re.Pattern[str], ...]:
    """Return which of the patterns for a negation, a rise and a fall match within one word."""
    return tuple(sign for sign in (_NEGATION, _UP, _DOWN) if sign.search(word))
