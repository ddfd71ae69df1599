"""English number words, read strictly: "twenty-one" is 21, but "one two" and "nineteen eighty" are no numbers."""

from fractions import Fraction

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = ("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")

_BELOW_HUNDRED = {word: value for value, word in enumerate(_DIGITS + _TEENS)} | {
    f"{tens} {_DIGITS[digit]}" if digit else tens: 10 * position + digit
    for position, tens in enumerate(_TENS, start=2)
    for digit in range(10)
}
SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}
_ORDINALS = ("third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
PARTS = {"half": 2, "quarter": 4} | {word: parts for parts, word in enumerate(_ORDINALS, start=3)}

NUMBER_WORDS = frozenset({*_DIGITS, *_TEENS, *_TENS, *SCALES, "half"})
"""The words that can be a number by themselves."""

VOCABULARY = NUMBER_WORDS | {"a", "and", "point"} | PARTS.keys() | {part + "s" for part in PARTS}
"""Every word that can be part of a number."""


def read_number_words(words: list[str]) -> Fraction | None:
    """Return the number that all of the lower-case `words` spell, or None where they spell none."""
    if words in (["half"], ["a", "half"], ["a", "third"], ["a", "quarter"]):
        return Fraction(1, PARTS[words[-1]])
    if words[:1] == ["a"] and len(words) > 1 and words[1] in SCALES:
        words = ["one", *words[1:]]
    if words[-3:] == ["and", "a", "half"]:
        whole = _read_whole_number(words[:-3])
        return None if whole is None else whole + Fraction(1, 2)
    if "point" in words:
        return _read_decimal(words[: words.index("point")], words[words.index("point") + 1 :])
    if len(words) == 2 and words[0] in _DIGITS[1:]:
        count = _DIGITS.index(words[0])
        part = words[1] if count == 1 else words[1][:-1] if words[1].endswith("s") else ""
        if part in PARTS:
            return Fraction(count, PARTS[part])
    whole = _read_whole_number(words)
    return None if whole is None else Fraction(whole)


def _read_decimal(before: list[str], after: list[str]) -> Fraction | None:
    """Return the number spelt by the words before and after "point", as in "three point one four", or None."""
    whole = _read_whole_number(before)
    if whole is None or not after or any(word not in _DIGITS for word in after):
        return None
    return whole + Fraction(int("".join(str(_DIGITS.index(word)) for word in after)), 10 ** len(after))


def _read_whole_number(words: list[str]) -> int | None:
    """Return the whole number that English words spell, such as 205 for "two hundred and five", or None."""
    for name, scale in SCALES.items():
        if name in words:
            before, after = words[: words.index(name)], words[words.index(name) + 1 :]
            if len(after) > 1 and after[0] == "and":
                after = after[1:]
            times, rest = _read_whole_number(before), _read_whole_number(after) if after else 0
            if not times or times >= min(scale, 1000) or rest is None or rest >= scale:
                return None
            return times * scale + rest
    return _BELOW_HUNDRED.get(" ".join(words))
