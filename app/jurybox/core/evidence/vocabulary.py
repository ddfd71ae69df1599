"""The words that titles are compared by: which say nothing, which mean the same, and which tell two titles apart."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

CHARACTERS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
"""The ranges of Chinese, Japanese and Korean characters, each of which is treated as a word."""

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_WORD = re.compile(rf"(?P<unspaced>[{_UNSPACED}]{{2,}})|[{CHARACTERS}]|[^ {CHARACTERS}]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ies|ied|ed|es|(?<!s)s|e|y|[ое]в|[аеиоуыя]{1,2}[мх]?)$")
_REGIONAL = re.compile(r"(?<=\w{3}o)u(?=r)|(?<=\w{3}i)z(?=e|ing|ation)")


def _set_of(words: str) -> frozenset[str]:
    """Split a string at its spaces into a set of words."""
    return frozenset(words.split())


FILLERS = _set_of(
    "a an the of in on at to for and as by with from is are was has have its s new say says"
    " le la les l d de du des un une en et el los las del y por con il di da do em e o"
    " der das den dem im am ist und von zu mit bei ein eine het van в на и с по за о في من على"
    " ने का की के में को है 的 了 の が に を は で と へ も"
)
"""Articles, prepositions and other words that say nothing about a title's story."""
MARKERS = _set_of(
    "january february march april may june july august september october november december"
    " jan feb apr jun jul aug sep sept oct nov dec first second third fourth ii iii iv"
)
"""Months and ordinals, which like figures tell one issue of a series from the next."""

OPPOSITES = re.compile(
    r"\b(?:export|import(?!an)|north|south|east|west|(?:wo)?men\b)|[进進出]口|輸[出入]|수[출입]"
    r"|[一二三四](?=季)|[上下]半|[一二三四五六七八九十]{1,2}月"
)
"""Words such as "export" and "import", or "north" and "south". Titles that differ in one are different stories."""

_SYNONYMS = {
    word: words.split()[0]
    for words in (
        "hit hits set sets reach reaches reached break breaks broke",
        "rise rises rose grow grows grew climb climbs climbed jump jumps jumped increase increases increased",
        "fall falls fell drop drops dropped decline declines declined",
    )
    for word in words.split()
}


@lru_cache(maxsize=16_384)
def words_of(token: str) -> tuple[str, ...]:
    """Split a token, which has no spaces, case or accents, into words.

    In scripts that are written without spaces, return its characters or pairs of them.
    """
    token = re.sub(r"(?<=\b\w)\.(?=\w\b)", "", token)  # U.S. is US
    # The vowel signs of Indic scripts are marks, which \w would split at.
    spaced = re.sub(r"[\W_]", lambda sign: sign[0] if unicodedata.category(sign[0])[0] == "M" else " ", token)
    words: list[str] = []
    for match in _WORD.finditer(spaced):
        words += map("".join, pairwise(match[0])) if match["unspaced"] else [match[0]]
    return tuple(words)


@lru_cache(maxsize=16_384)
def stem_of(word: str) -> str:
    """Return a word's stem, which is equal for its inflections, its regional spellings and a few synonyms."""
    return _ENDING.sub("", one_spelling(_SYNONYMS.get(word, word)))


def one_spelling(text: str) -> str:
    """Return the text respelt so that "harbour" equals "harbor", and "organise" equals "organize"."""
    return _REGIONAL.sub(lambda letter: "s" if letter[0] == "z" else "", text)
