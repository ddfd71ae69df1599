"""Folds case, except where it carries a meaning: 3 nM is not 3 nm, nor Δ the same as δ, nor `rm -R` as `rm -r`."""

import re
from collections import defaultdict

_UNITS = (
    "m", "g", "s", "A", "K", "M", "L", "N", "J", "W", "V", "F", "S", "T", "H", "C", "Ω", "Pa", "Hz", "eV", "Wh", "Ah",
    "Sv", "Gy", "mol", "bar",
)  # fmt: skip
_SYMBOLS = {
    *(prefix + unit for prefix in ("", *"fpnμumckMG") for unit in _UNITS),
    *(prefix + unit for prefix in "TP" for unit in ("W", "J", "Hz", "Wh")),
    *(prefix + unit + rate for prefix in "kKMGT" for unit in "bB" for rate in ("", "ps")),
    *("Nm", "Ns", "Cal", "cal", "ft", "Pg"),
} - {"MM"}


def _told_apart_by_case() -> frozenset[str]:
    """Return the unit symbols of two or more letters that differ from another symbol only in case, as nM and nm do."""
    spellings = defaultdict(list)
    for symbol in _SYMBOLS:
        spellings[symbol.casefold()].append(symbol)
    return frozenset(symbol for alike in spellings.values() if len(alike) > 1 for symbol in alike if len(symbol) > 1)


_CASED = _told_apart_by_case()
_LIKE_NO_WORD = frozenset(symbol for symbol in _CASED if symbol[0].islower() and not symbol.islower()) - {"mL"}
_ELEMENTS_LIKE_COMPOUNDS = {"Co", "Hf", "Cs", "Cn"}
CASED_ALONE = _LIKE_NO_WORD | _ELEMENTS_LIKE_COMPOUNDS
"""Symbols that keep their case as a whole answer, with no number beside them."""

_CASED_IN_A_PHRASE = _LIKE_NO_WORD | {symbol for symbol in _CASED if re.fullmatch(r"M(?:Wh?|Hz|Pa|eV)|.[bB].*", symbol)}
_WORD = re.compile(r"(?:(?P<number>[0-9] ?)|(?P<flag>(?<=\w )-))?(?P<word>\\?[^\W\d_]++)")
_LONE_GREEK_LETTER = re.compile("(?<![Ͱ-Ͽ])([Α-Ω])(?![Ͱ-Ͽ])")
_LITRES = {"ml": "mL", "Ml": "ML"}


def fold_case(text: str, *, is_formula: bool) -> str:
    """Return the text in lower case, except for unit symbols, command flags and the like, whose case has a meaning.

    In a formula a single letter keeps its case too: R/r is not r/R, nor is 5 M the same as 5 m.
    """

    def fold(match: re.Match[str]) -> str:
        """Return one matched word in lower case, unless its case has a meaning."""
        if match["flag"]:
            return match[0]
        number, word = match["number"] or "", match["word"]
        if is_formula or number:
            word = _LITRES.get(word, word)
        is_cased = word in (_CASED if is_formula or number else _CASED_IN_A_PHRASE)
        if is_cased or word[0] == "\\" or (is_formula and len(word) == 1):
            return number + word
        pieces = _LONE_GREEK_LETTER.split(word)
        pieces[::2] = map(str.casefold, pieces[::2])
        return number + "".join(pieces)

    return _WORD.sub(fold, text)
