"""The key under which an answer is grouped.

Merging two different answers is worse than leaving two equal ones apart, so every step rewrites only what has one
reading. Stored elections are recounted with these keys: a change to what merges is a change to past results, which is
why the steps depend on nothing but the standard library.
"""

import re
import unicodedata

from jurybox.core.voting.answers.characters import plain_characters
from jurybox.core.voting.answers.latex import plain_maths
from jurybox.core.voting.answers.number_words import NUMBER_WORDS
from jurybox.core.voting.answers.quantities import read_quantity
from jurybox.core.voting.answers.wrappers import unwrap

_PLACEHOLDER = re.compile(
    r"""</?[a-z][\w '/-]*+>
      | \{\{ [\w ]++ \}\}
      | (?-i: \$ (?:ANSWER|LETTER) )
      | \$? [\[{] (?: (?:insert|your|final|the)[ _] ){0,3} answer (?:[ _]here)? [\]}]""",
    re.IGNORECASE | re.VERBOSE,
)
_RELATIONS = frozenset({"<", ">", "=", "<=", ">=", "!="})

# "B) 12" picks option B. "B. Franklin" and "A: 12" need not, and "(A) or (C)" picks two.
_OPTION = re.compile(r"(?:(?:option|choice|letter) )?(?:\(([a-z])\)|\[([a-z])\]|([a-z])\)?)", re.IGNORECASE)
_LABELLED_OPTION = re.compile(
    r"""(?: (?i:option|choice)[ ] \(?([A-J])\)? [.:]
          | (?:(?i:option|choice)[ ])? \(?([A-J])\) [.:]?
          | ([A-J])\. (?=[ ]-?[$0-9])
        )[ ]""",
    re.VERBOSE,
)
_LOOSELY_LABELLED_OPTION = re.compile(r"(?:\(([A-Ja-j])\) ?|([A-Ja-j])(?:[.:)]| -) )(?![A-J]$)")
_QUALIFIES_OPTION = re.compile(
    r"""^(?: (?:and|or|nor|is|was|are|if|but|incorrect|wrong)\b | [,&/+*=] | \([IVX]++\) )
      | (?<![\w^]) [A-J] (?: \) | \.[ ] | [ ]is[ ](?:right|correct) )
      | \b (?:and|or|[Oo]ption) [ ][A-J]\b""",
    re.VERBOSE,
)
_BOLD_LABEL = re.compile(r"^\*\*(\(?[A-J][.):])\*\*(?= )")

_FORMULA = re.compile(r"[\^=]|\w[+*/(]\w")
_WORD = re.compile(r"[^\W\d_]+")
# A milliwatt is no megawatt, nor a bit a byte.
_CASED_UNIT = re.compile(r"[mM](?:W|Wh|V|A|J|N|Hz|Pa|eV|Ω)|m[mM]|[kKMGT][bB](?:ps)?")
_CASED_BESIDE_A_NUMBER = re.compile(r"[mM][gs]")
_PI = re.compile(r"(?<![^\W\d])pi(?![^\W\d])")
_SPACED_SIGN = re.compile(r" ?([-+*/^=<>,;:()\[\]{}|×±≤≥≠%°]) ?")
# 2*x is 2x, but 1/2*x need not be 1/2x, nor is 2*e3 the number 2e3.
_COEFFICIENT = re.compile(r"(?<![\w./^])(?<![/^]-)([0-9.]++)[*× ](?=[a-zπ]++(?![0-9]))")


def answer_key(text: str) -> str | None:
    """Return a key that is equal for answers of equal meaning, in time linear in the length of `text`.

    The key is None for what is no answer: a blank, bare punctuation or a template's placeholder.
    """
    if text.isascii():
        if text.isdigit() and text[0] != "0":
            return text
        if text.isalpha() and (word := text.lower()) not in NUMBER_WORDS and word != "pi":
            return word
    text = _bare(text)
    if _is_no_answer(text):
        return None
    if letter := _option_letter(text, _LABELLED_OPTION):
        return letter.lower()
    if quantity := read_quantity(text):
        return _PI.sub("π", quantity.amount + " ".join(map(_fold_symbol, quantity.unit.split())))
    return _PI.sub("π", _phrase_key(text))


def option_label(text: str) -> str | None:
    """The letter that `text` picks, given that it answers a multiple-choice question: "B. Franklin" then picks B."""
    return _option_letter(_bare(text), _LOOSELY_LABELLED_OPTION)


def _bare(text: str) -> str:
    text = unwrap(plain_characters(text))
    if "\\" in text or "{" in text or "√" in text:
        text = unwrap(plain_maths(text))
    return _BOLD_LABEL.sub(r"\1", " ".join(text.split()))


def _is_no_answer(text: str) -> bool:
    if text in _RELATIONS:
        return False
    return bool(_PLACEHOLDER.fullmatch(text)) or all(map(_is_punctuation, text))


def _is_punctuation(character: str) -> bool:
    if character.isascii():
        return not character.isalnum()
    return unicodedata.category(character).startswith("P")


def _option_letter(text: str, labelled: re.Pattern[str]) -> str | None:
    option = _OPTION.fullmatch(text)
    if not option:
        option = labelled.match(text)
        if not option or _QUALIFIES_OPTION.search(text[option.end() :]):
            return None
    return "".join(option.groups(""))


def _fold_unit(word: str) -> str:
    return word if _CASED_UNIT.fullmatch(word) else word.casefold()


def _fold_symbol(word: str) -> str:
    """Beside numbers a single letter keeps its case: R/r is not r/R, nor is 5 M the same as 5 m."""
    return word if len(word) == 1 or _CASED_BESIDE_A_NUMBER.fullmatch(word) else _fold_unit(word)


def _phrase_key(text: str) -> str:
    if _FORMULA.search(text) and text.upper() != "N/A":
        text = _WORD.sub(lambda word: _fold_symbol(word[0]), text)
    elif _CASED_UNIT.search(text):
        text = _WORD.sub(lambda word: _fold_unit(word[0]), text)
    else:
        text = text.casefold()
    if text.startswith("- "):  # a bullet or a minus: it joins neither reading
        return text
    return _COEFFICIENT.sub(r"\1", _SPACED_SIGN.sub(r"\1", text))
